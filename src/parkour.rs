//! The course generator of the parkour arenas. It is plain arithmetic, and needs no world.
//!
//! The same arena, difficulty, theme and seed give the same course on every machine and in every
//! release. It is the one that `/arena course` prints.
//!
//! ```
//! use chunkwright::parkour::{Arena, Difficulty, Heading, Theme};
//!
//! let arena = Arena::new([[-10, 80, 0], [20, 110, 90]], [5, 90, 3], Heading::South)?;
//! let course = arena.course(&Difficulty::stock("easy")?, &Theme::stock("wool")?, 7);
//! let steps: Vec<_> = course.take(4).collect();
//! assert_eq!(steps[0].position, [5, 90, 3]);
//! assert!(steps[3].position[2] >= 9 && steps[3].block.name().ends_with("_wool"));
//!
//! // Jumps of 2 or 3 blocks, straight ahead and on the level, on blocks of gold.
//! let (plain, gold) = (Difficulty::new(2..=3, 0, 0..=0)?, Theme::new(&["gold_block"])?);
//! assert!(arena.course(&plain, &gold, 7).take(20).all(|step| step.position[..2] == [5, 90]));
//! # Ok::<(), chunkwright::Error>(())
//! ```

use std::iter::FusedIterator;
use std::ops::RangeInclusive;

use chunkwright_geom::{Bounds, Seed};
use chunkwright_parkour as inner;

use crate::{Block, Error, Position, Result, checked};

/// A box, a start block inside it, and a heading.
#[derive(Clone, Copy, Debug)]
pub struct Arena {
    layout: inner::Layout,
    ahead: usize,
    behind: usize,
}

/// The direction in which a course begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heading {
    /// -z.
    North,
    /// +x.
    East,
    /// +z.
    South,
    /// -x.
    West,
}

/// The jumps that a course draws from.
#[derive(Clone, Debug)]
pub struct Difficulty(inner::Difficulty);

/// The blocks that a course draws from.
#[derive(Clone, Debug)]
pub struct Theme(inner::Theme);

/// The blocks of one run, the start block first. It ends only where no jump fits in any heading,
/// which in a roomy box is never.
#[derive(Clone, Debug)]
pub struct Course(inner::Course);

/// One block of a [`Course`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Where it stands.
    pub position: Position,
    /// What it is made of.
    pub block: Block,
}

fn error(noun: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot make the {noun}: {cause}"))
}

impl Arena {
    /// Takes opposite corners in any order. Both are inside the box, and so must the start be.
    pub fn new(corners: [Position; 2], start: Position, heading: Heading) -> Result<Self> {
        let bounds = Bounds::new(checked(corners[0])?, checked(corners[1])?);
        if !bounds.contains(start.into()) {
            return Err(error("arena", inner::Unplayable::StartOutside));
        }
        let (start, heading) = (start.into(), inner::Heading::ALL[heading as usize]);
        let run = inner::RunConfig::default();
        let layout = inner::Layout { bounds, start, heading };
        Ok(Self { layout, ahead: run.blocks_ahead, behind: run.blocks_behind })
    }

    /// Says how many blocks stand ahead of the player's own and behind it, if not 4 and 2. No jump
    /// lands where one of those is in the way.
    #[must_use]
    pub fn standing(self, ahead: usize, behind: usize) -> Self {
        Self { ahead, behind, ..self }
    }

    /// The course of a player who never falls.
    pub fn course(&self, difficulty: &Difficulty, theme: &Theme, seed: u64) -> Course {
        let Self { layout, ahead, behind } = *self;
        Course(inner::Course::new(layout, &difficulty.0, &theme.0, Seed::new(seed), ahead, behind))
    }
}

impl Difficulty {
    /// `easy`, `normal` or `hard`.
    pub fn stock(name: &str) -> Result<Self> {
        let stock = inner::Difficulties::default();
        stock.get(name).map(|(_, it)| Self(it.clone())).map_err(|it| error("difficulty", it))
    }

    /// The jumps within these ranges that a player can make. There must be one.
    pub fn new(
        forward: RangeInclusive<i32>,
        max_sideways: u32,
        rise: RangeInclusive<i32>,
    ) -> Result<Self> {
        let made = inner::Difficulty::new(forward, max_sideways, rise);
        made.map(Self).map_err(|it| error("difficulty", it))
    }
}

impl Theme {
    /// `stone`, `wood`, `quartz`, `glow` or `wool`.
    pub fn stock(name: &str) -> Result<Self> {
        let stock = inner::Themes::default();
        stock.get(name).map(|(_, it)| Self(it.clone())).map_err(|it| error("theme", it))
    }

    /// Takes one or more solid blocks, as commands spell them.
    pub fn new(blocks: &[&str]) -> Result<Self> {
        inner::Theme::new(blocks, None).map(Self).map_err(|it| error("theme", it))
    }
}

impl Iterator for Course {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let step = self.0.next()?;
        Some(Step { position: step.position.to_array(), block: Block(step.block) })
    }
}

impl FusedIterator for Course {}
