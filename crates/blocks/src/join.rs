//! Fences, panes, walls, gates and stairs take their shape from their neighbours.

use crate::name::bare;
use crate::{BlockKind, BlockState, PartialState, tag};
use chunkwright_geom::Direction;
use std::sync::LazyLock;

impl BlockState {
    /// Whether this is a fence, pane, bars, wall, fence gate or stairs of the game's own.
    pub fn joins(self) -> bool {
        !role(self).keys().is_empty()
    }

    /// The state that the game would give this block among these neighbours.
    ///
    /// A connection to stairs depends on their corner shape, and a wall depends on the final state
    /// of the block above it. So when joining many blocks, do the stairs first, and the rest from
    /// the top down.
    ///
    /// What depends on a mod's block stays as it is, since that block's shape is not known.
    #[must_use]
    pub fn joined(self, neighbour: impl Fn(Direction) -> Self) -> Self {
        match role(self) {
            Role::WoodenFence | Role::BrickFence | Role::Pane => {
                Direction::HORIZONTAL.into_iter().fold(self, |state, side| {
                    state.or_with(side.name(), flag(connects(self, side, neighbour(side))))
                })
            }
            Role::Wall => wall(self, neighbour),
            Role::Gate => {
                let is_wall = |side| role(neighbour(side)) == Role::Wall;
                let hinge = self.facing().map(Direction::clockwise);
                let in_wall = hinge.is_some_and(|side| is_wall(side) || is_wall(side.opposite()));
                self.or_with("in_wall", flag(in_wall))
            }
            Role::Stairs => self.or_with("shape", corner(self, neighbour).unwrap_or("straight")),
            Role::Aloof | Role::Other => self,
        }
    }
}

impl PartialState {
    /// Whether this block [joins](BlockState::joins) and none of its connections was stated.
    pub fn leaves_joins_open(&self) -> bool {
        self.state.joins() && !role(self.state).keys().iter().any(|key| self.is_stated(key))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    WoodenFence,
    BrickFence,
    Pane,
    Wall,
    Gate,
    Stairs,
    /// No block connects to it, even if its faces are sturdy.
    Aloof,
    Other,
}

impl Role {
    /// The properties that joining sets.
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::WoodenFence | Self::BrickFence | Self::Pane | Self::Wall => {
                &["north", "east", "south", "west", "up"]
            }
            Self::Gate => &["in_wall"],
            Self::Stairs => &["shape"],
            Self::Aloof | Self::Other => &[],
        }
    }
}

fn role(state: BlockState) -> Role {
    static ROLES: LazyLock<Vec<Role>> = LazyLock::new(|| {
        let tagged = [
            ("wooden_fences", Role::WoodenFence),
            ("fences", Role::BrickFence),
            ("bars", Role::Pane),
            ("walls", Role::Wall),
            ("fence_gates", Role::Gate),
            ("stairs", Role::Stairs),
            ("leaves", Role::Aloof),
            ("shulker_boxes", Role::Aloof),
        ];
        let tagged = tagged.map(|(name, role)| (tag::built_in(name), role));
        let role = |kind: BlockKind| match bare(kind.name()) {
            "barrier" | "pumpkin" | "carved_pumpkin" | "jack_o_lantern" | "melon" => Role::Aloof,
            name if name.ends_with("glass_pane") => Role::Pane,
            _ => tagged.iter().find(|(tag, _)| tag.contains(kind)).map_or(Role::Other, |t| t.1),
        };
        BlockKind::all().map(role).collect()
    });
    ROLES.get(state.kind().0 as usize).copied().unwrap_or(Role::Other)
}

/// Whether a fence, pane or wall connects to the block on that side.
fn connects(state: BlockState, side: Direction, other: BlockState) -> bool {
    if !other.kind().is_vanilla() {
        return !matches!(state.get(side.name()), Some("false" | "none"));
    }
    match (role(state), role(other)) {
        (_, Role::Aloof) | (Role::Pane, Role::Gate) => false,
        (_, Role::Gate) => other.facing().is_some_and(|facing| facing.axis() != side.axis()),
        (Role::Pane | Role::Wall, Role::Pane | Role::Wall) => true,
        (own, others) => own == others || other.shape().is_sturdy(side.opposite()),
    }
}

fn wall(state: BlockState, neighbour: impl Fn(Direction) -> BlockState) -> BlockState {
    static RAISES_POST: LazyLock<tag::Tag> = LazyLock::new(|| tag::built_in("wall_post_override"));
    let above = neighbour(Direction::Up);
    let is_known = above.kind().is_vanilla();
    let was = |key, value| !is_known && state.get(key) == Some(value);
    let heights = Direction::HORIZONTAL.map(|side| match connects(state, side, neighbour(side)) {
        false => "none",
        true if above.shape().covers_side(side) || was(side.name(), "tall") => "tall",
        true => "low",
    });

    let [north, east, south, west] = heights.map(|height| height != "none");
    let runs_through = north == south && east == west && (north || east);
    let is_tall_through = matches!(heights, ["tall", _, "tall", _] | [_, "tall", _, "tall"]);
    let continues_post = role(above) == Role::Wall && above.get("up") == Some("true");
    let bears_load =
        RAISES_POST.contains(above.kind()) || above.shape().covers_post() || was("up", "true");
    let has_post = continues_post || !runs_through || (bears_load && !is_tall_through);

    let sides = Direction::HORIZONTAL.into_iter().zip(heights);
    sides.fold(state.or_with("up", flag(has_post)), |state, (side, height)| {
        state.or_with(side.name(), height)
    })
}

/// The corner that stairs make with crossing stairs behind or before them.
fn corner(state: BlockState, neighbour: impl Fn(Direction) -> BlockState) -> Option<&'static str> {
    let facing = state.facing()?;
    let stairs_at = |side| {
        let other = neighbour(side);
        // Only stairs have both properties, so this also recognises a mod's stairs.
        let fits = other.get("shape").is_some() && other.get("half") == state.get("half");
        other.facing().filter(|_| fits)
    };
    let crossing_at = |side| stairs_at(side).filter(|other| other.axis() != facing.axis());
    // Neighbouring stairs that face the same way keep this one straight.
    let is_free = |side| stairs_at(side) != Some(facing);

    if let Some(other) = crossing_at(facing).filter(|other| is_free(other.opposite())) {
        return Some(if other == facing.clockwise() { "outer_right" } else { "outer_left" });
    }
    let other = crossing_at(facing.opposite()).filter(|&other| is_free(other))?;
    Some(if other == facing.clockwise() { "inner_right" } else { "inner_left" })
}

fn flag(value: bool) -> &'static str {
    if value { "true" } else { "false" }
}
