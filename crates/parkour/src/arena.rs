//! An arena, and the rules for opening and shutting it.

use std::fmt;

use chunkwright_geom::{BlockPos, Bounds};

use crate::{Heading, Id, Layout};

/// A box in one world, a start block inside it, and a heading.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arena {
    /// Its name.
    pub name: Id,
    /// `overworld`, `nether`, `end` or the id of a dimension, which need not exist.
    pub world: String,
    /// The block that the first jump is made from.
    pub start: Option<BlockPos>,
    /// The direction in which courses begin.
    pub heading: Option<Heading>,
    /// Opposite corners in any order. Both are inside.
    pub corners: [Option<BlockPos>; 2],
    /// The difficulty for a player who has chosen none.
    pub difficulty: Option<Id>,
    /// The theme for a player who has chosen none.
    pub theme: Option<Id>,
    /// Whether players may join, provided that it has a [layout](Self::layout).
    pub enabled: bool,
}

/// Whether an [`Arena`] is complete, and whether players may join it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// The start, the heading or a corner is missing.
    Incomplete,
    /// All is set, but players may not join.
    Shut,
    /// Players may join.
    Open,
}

/// Why an [`Arena`] has no course.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unplayable {
    /// The keys of the pieces that are not set.
    #[error("it is incomplete, missing {}", .0.join(", "))]
    Incomplete(Vec<&'static str>),
    /// The start block is not in the box.
    #[error("its start is outside the box")]
    StartOutside,
}

impl Arena {
    /// An arena that is incomplete and shut.
    pub fn new(name: Id, world: &str) -> Self {
        Self {
            name,
            world: world_name(world),
            start: None,
            heading: None,
            corners: [None; 2],
            difficulty: None,
            theme: None,
            enabled: false,
        }
    }

    /// Where its courses run.
    pub fn layout(&self) -> Result<Layout, Unplayable> {
        let (Some(start), Some(heading), [Some(one), Some(two)]) =
            (self.start, self.heading, self.corners)
        else {
            let pieces = [
                ("start", self.start.is_none()),
                ("heading", self.heading.is_none()),
                ("corner-one", self.corners[0].is_none()),
                ("corner-two", self.corners[1].is_none()),
            ];
            let missing = pieces.into_iter().filter_map(|(key, lacks)| lacks.then_some(key));
            return Err(Unplayable::Incomplete(missing.collect()));
        };
        let bounds = Bounds::new(one, two);
        let layout = Layout { bounds, start, heading };
        bounds.contains(start).then_some(layout).ok_or(Unplayable::StartOutside)
    }

    /// Whether it is incomplete, shut or open.
    pub fn state(&self) -> State {
        match self.layout() {
            Err(Unplayable::Incomplete(_)) => State::Incomplete,
            Ok(_) if self.enabled => State::Open,
            Ok(_) | Err(Unplayable::StartOutside) => State::Shut,
        }
    }

    /// Opens it, if it can be played.
    pub fn enable(&mut self) -> Result<(), Unplayable> {
        self.layout().map(|_| self.enabled = true)
    }

    /// Changes pieces. If that makes an open arena unplayable, the arena is shut and the reason is
    /// returned. An edit never opens an arena.
    pub fn edit(&mut self, change: impl FnOnce(&mut Self)) -> Option<Unplayable> {
        let was_open = self.state() == State::Open;
        change(self);
        let fault = self.layout().err();
        self.enabled = was_open && fault.is_none();
        fault.filter(|_| was_open)
    }

    /// Sets its world. If the world changes, all positions are cleared.
    pub fn move_to(&mut self, world: &str) {
        let world = world_name(world);
        if world != self.world {
            (self.world, self.start, self.corners) = (world, None, [None; 2]);
        }
    }
}

/// The canonical name of a world. Bukkit servers name the three vanilla dimensions by their
/// folders.
pub fn world_name(world: &str) -> String {
    let world = world.trim().to_lowercase();
    match world.strip_prefix("minecraft:").unwrap_or(&world) {
        "overworld" | "world" => "overworld",
        "the_nether" | "world_nether" => "nether",
        "the_end" | "world_the_end" => "end",
        _ => &world,
    }
    .into()
}

/// Formats it as in a list, for example `cloud-1 (open)`.
impl fmt::Display for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.state())
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["incomplete", "shut", "open"][*self as usize])
    }
}
