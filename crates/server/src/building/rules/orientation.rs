//! Which way a new block is turned, and which of its variants it is.

use super::placing::{clings, is_replaceable};
use super::{Aim, Plan, facing, flag, is, is_horizontal, name, with};
use chunkwright_blocks::{BlockKind, BlockState};
use chunkwright_geom::Direction::{Down, Up};
use chunkwright_geom::{Axis, BlockPos, Direction};

/// The cell that a new block goes into.
pub(super) struct Spot<'a> {
    pub(super) plan: &'a Plan<'a>,
    pub(super) aim: &'a Aim,
    pub(super) pos: BlockPos,
    /// Whether the cell itself was clicked, and not a face next to it.
    pub(super) is_replacing: bool,
}

impl Spot<'_> {
    /// `None` for a block that needs something to hold on to, and finds nothing.
    pub(super) fn orient(&self, kind: BlockKind) -> Option<BlockState> {
        let (state, aim) = (kind.default_state(), self.aim);
        let (heading, half) = (aim.heading(), if aim.is_high() { "top" } else { "bottom" });
        if let Some(on_wall) = wall_variant(state) {
            return self.standing_or_on_wall(state, on_wall);
        }
        Some(match name(state) {
            _ if clings(state) => self.clinging(state)?,
            _ if is(state, "doors") => with(faced(state, heading), [("hinge", self.hinge())]),
            _ if is(state, "trapdoors") && is_horizontal(aim.face) && !self.is_replacing => {
                with(faced(state, aim.face), [("half", half)])
            }
            _ if is(state, "lanterns") => {
                let side = self.supports().find(|&side| !is_horizontal(side))?;
                with(state, [("hanging", flag(side == Up))])
            }
            _ if is(state, "speleothems") => {
                let side = self.supports().find(|&side| !is_horizontal(side))?;
                with(state, [("vertical_direction", side.opposite().name())])
            }
            _ if is(state, "rails") && heading.axis() == Axis::X => {
                with(state, [("shape", "east_west")])
            }
            _ if state.get("face").is_some() => match self.supports().next()? {
                Down => with(faced(state, heading), [("face", "floor")]),
                Up => with(faced(state, heading), [("face", "ceiling")]),
                wall => with(faced(state, wall.opposite()), [("face", "wall")]),
            },
            _ if state.get("type") == Some("single") => self.chest(state),
            "ladder" | "tripwire_hook" | "shelf_mushroom" => faced(state, self.wall()?.opposite()),
            "cocoa" => faced(state, self.wall()?),
            "bell" => self.bell(state)?,
            "crafter" | "jigsaw" => {
                let front = self.front(state);
                let top = match front {
                    Up if name(state) == "crafter" => heading,
                    Up | Down => heading.opposite(),
                    _ => Up,
                };
                with(state, [("orientation", &*format!("{}_{}", front.name(), top.name()))])
            }
            _ => with(
                faced(state, self.front(state)),
                [
                    ("axis", aim.face.axis().name()),
                    ("half", half),
                    ("type", half),
                    ("persistent", "true"),
                ],
            ),
        })
    }

    /// The direction that a free-standing block faces.
    fn front(&self, state: BlockState) -> Direction {
        let (face, heading, view) = (self.aim.face, self.aim.heading(), self.aim.directions()[0]);
        let clicked = self.plan.block(self.aim.pos);
        match name(state) {
            "hopper" if is_horizontal(face) => face.opposite(),
            "hopper" => Down,
            "observer" => view,
            "end_rod" if clicked == faced(state, face) => face.opposite(),
            "end_rod" | "jigsaw" => face,
            name if name.contains("amethyst") || name.ends_with("lightning_rod") => face,
            _ if is(state, "shulker_boxes") => face,
            name if name == "crafter" || state.with("facing", "up").is_some() => view.opposite(),
            "calibrated_sculk_sensor" | "decorated_pot" => heading,
            _ if ["stairs", "beds", "fence_gates", "campfires"].iter().any(|it| is(state, it)) => {
                heading
            }
            _ if is(state, "anvil") => heading.clockwise(),
            _ => heading.opposite(),
        }
    }

    /// The sides that could hold the block: the clicked one, then by the player's view.
    fn supports(&self) -> impl Iterator<Item = Direction> {
        let clicked = Some(self.aim.face.opposite()).filter(|_| !self.is_replacing);
        clicked.into_iter().chain(self.aim.directions()).filter(|&side| self.holds(side))
    }

    fn holds(&self, side: Direction) -> bool {
        let other = self.beside(side);
        !is_replaceable(other)
            && (other.is_solid() || is(other, "all_signs") || !other.boxes().is_empty())
    }

    fn beside(&self, side: Direction) -> BlockState {
        self.plan.block(self.pos.step(side))
    }

    fn wall(&self) -> Option<Direction> {
        self.supports().find(|&side| is_horizontal(side))
    }

    /// Torches, signs, banners, heads and coral fans.
    fn standing_or_on_wall(&self, state: BlockState, on_wall: BlockState) -> Option<BlockState> {
        let (hangs, is_head) = (is(state, "ceiling_hanging_signs"), is(state, "skulls"));
        let side = self.supports().find(|&side| side != if hangs { Down } else { Up });
        let side = side.or(is_head.then_some(Down))?;
        if is_horizontal(side) {
            // A hanging sign sticks out from its wall.
            let is_across = |it: &Direction| is_horizontal(*it) && it.axis() != side.axis();
            let back =
                if hangs { self.aim.directions().into_iter().find(is_across)? } else { side };
            return Some(faced(on_wall, back.opposite()));
        }
        let is_attached = self.aim.is_sneaking || !self.beside(Up).is_full_cube();
        let step = if hangs && !is_attached { 4.0 } else { 1.0 };
        let yaw = self.aim.look.yaw.rem_euclid(360.0) + if is_head { 0.0 } else { 180.0 };
        let rotation = (((yaw / 22.5 / step).round() * step) as u8 % 16).to_string();
        Some(with(state, [("rotation", &*rotation), ("attached", flag(is_attached))]))
    }

    /// Adds a side to the vine or lichen that is in the cell already.
    fn clinging(&self, state: BlockState) -> Option<BlockState> {
        let old = Some(self.plan.block(self.pos)).filter(|old| old.kind() == state.kind());
        let state = old.unwrap_or(state);
        let side = self.supports().find(|side| state.get(side.name()) == Some("false"))?;
        state.with(side.name(), "true")
    }

    fn bell(&self, state: BlockState) -> Option<BlockState> {
        let (front, attachment) = match self.supports().next()? {
            Down => (self.aim.heading(), "floor"),
            Up => (self.aim.heading(), "ceiling"),
            wall if self.holds(wall.opposite()) => (wall, "double_wall"),
            wall => (wall, "single_wall"),
        };
        Some(with(faced(state, front), [("attachment", attachment)]))
    }

    /// A door mirrors the one next to it, else hangs on the side with more wall, else on the side
    /// that was clicked.
    fn hinge(&self) -> &'static str {
        let right = self.aim.heading().clockwise();
        let [(left_door, left_wall), (right_door, right_wall)] =
            [right.opposite(), right].map(|side| {
                let (low, high) =
                    (self.beside(side), self.plan.block(self.pos.step(side).step(Up)));
                let is_door = is(low, "doors") && low.get("half") == Some("lower");
                (is_door, u8::from(low.is_full_cube()) + u8::from(high.is_full_cube()))
            });
        let is_right = if (left_door && !right_door) || right_wall > left_wall {
            true
        } else if (right_door && !left_door) || left_wall > right_wall {
            false
        } else {
            let axis = right.axis();
            let shift = (self.aim.pos - self.pos).along(axis) as f32;
            let from_middle = self.aim.cursor[axis as usize] + shift - 0.5;
            from_middle * right.offset().along(axis) as f32 > 0.0
        };
        if is_right { "right" } else { "left" }
    }

    /// A chest joins a single one that faces its way. Sneaking, it joins only one that is clicked.
    fn chest(&self, state: BlockState) -> BlockState {
        let single = |side: Direction| {
            let other = self.beside(side);
            let is_free = other.kind() == state.kind() && other.get("type") == Some("single");
            Some((side, facing(other).filter(|front| is_free && front.axis() != side.axis())?))
        };
        let front = self.aim.heading().opposite();
        let partner = if self.aim.is_sneaking {
            Some(self.aim.face.opposite()).filter(|&side| is_horizontal(side)).and_then(single)
        } else {
            let sides = [front.clockwise(), front.clockwise().opposite()];
            sides.into_iter().filter_map(single).find(|&(_, theirs)| theirs == front)
        };
        partner.map_or(faced(state, front), |(side, front)| {
            with(
                faced(state, front),
                [("type", if side == front.clockwise() { "left" } else { "right" })],
            )
        })
    }
}

fn faced(state: BlockState, front: Direction) -> BlockState {
    with(state, [("facing", front.name())])
}

/// `wall_torch` for `torch`, and `oak_wall_hanging_sign` for `oak_hanging_sign`.
fn wall_variant(state: BlockState) -> Option<BlockState> {
    let name = name(state);
    let last_word = || name.rfind('_').map_or(0, |at| at + 1);
    let (start, end) = name.split_at(name.find("hanging_sign").unwrap_or_else(last_word));
    BlockKind::named(&format!("{start}wall_{end}")).map(BlockKind::default_state)
}
