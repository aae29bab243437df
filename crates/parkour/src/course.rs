//! Generating a course from a seeded random sequence.

use std::collections::VecDeque;
use std::iter::FusedIterator;

use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, Bounds, Seed};

use crate::{Difficulty, Heading, Jump, Theme};

/// The blocks above a landing that a player needs.
const HEADROOM: i32 = 2;

/// All that a course needs of an arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The box that every landing and the two blocks above it lie in.
    pub bounds: Bounds,
    /// The block that the first jump is made from.
    pub start: BlockPos,
    /// The way that the first jump goes, if there is room.
    pub heading: Heading,
}

/// One block of a [`Course`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Its position.
    pub position: BlockPos,
    /// Its block state.
    pub block: BlockState,
    /// The heading in which the jump to it was measured.
    pub heading: Heading,
}

/// The blocks of one run, the start block first. It ends only where no jump fits in any heading.
///
/// The same arguments give the same course on every machine and in every release.
#[derive(Clone, Debug)]
pub struct Course {
    layout: Layout,
    jumps: Vec<Jump>,
    blocks: Vec<BlockState>,
    seed: Seed,
    draws: u64,
    /// The positions of the blocks that are shown, the oldest first.
    visible: VecDeque<BlockPos>,
    max_visible: usize,
    is_exhausted: bool,
}

impl Course {
    /// A course for a run that shows `ahead` blocks ahead of the player's current one, and `behind`
    /// blocks behind it. On each landing the oldest block is removed before the new one is placed.
    pub fn new(
        layout: Layout,
        difficulty: &Difficulty,
        theme: &Theme,
        seed: Seed,
        ahead: usize,
        behind: usize,
    ) -> Self {
        Self {
            layout,
            jumps: difficulty.jumps().to_vec(),
            blocks: theme.blocks().to_vec(),
            seed,
            draws: 0,
            visible: VecDeque::new(),
            // This counts the player's current block, but not the one that is being placed.
            max_visible: ahead.saturating_add(behind).max(1),
            is_exhausted: false,
        }
    }

    /// The next random number below `bound`.
    fn draw(&mut self, bound: usize) -> usize {
        self.draws += 1;
        ((u128::from(self.seed.derive(self.draws).0) * bound as u128) >> 64) as usize
    }

    fn fits(&self, landing: BlockPos) -> bool {
        let space = Bounds::new(landing, landing.offset(0, HEADROOM, 0));
        self.layout.bounds.encloses(space) && !self.visible.iter().any(|&it| space.contains(it))
    }

    /// Whether a block there would take the headroom of a visible block.
    fn covers(&self, landing: BlockPos) -> bool {
        let below = Bounds::new(landing, landing.offset(0, -HEADROOM, 0));
        self.visible.iter().any(|&it| below.contains(it))
    }

    /// Tries the jumps in random order until one fits. A jump that covers another block is used
    /// only as a last resort. The course takes `heading` only if a jump is found.
    fn jump(&mut self, from: BlockPos, heading: Heading) -> Option<BlockPos> {
        let (mut untried, mut found) = (self.jumps.clone(), None);
        while !untried.is_empty() && found.is_none_or(|it| self.covers(it)) {
            let landing = from + heading.offset(untried.swap_remove(self.draw(untried.len())));
            found = Some(landing).filter(|&it| self.fits(it)).or(found);
        }
        found.inspect(|_| self.layout.heading = heading)
    }

    fn landing(&mut self, from: BlockPos) -> Option<BlockPos> {
        let heading = self.layout.heading;
        self.jump(from, heading).or_else(|| {
            let turns = [[1, 3, 2], [3, 1, 2]][self.draw(2)];
            turns.into_iter().find_map(|quarters| self.jump(from, heading.turned(quarters)))
        })
    }
}

impl Iterator for Course {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let position = match self.visible.back() {
            _ if self.is_exhausted => None,
            Some(&last) => self.landing(last),
            None => Some(self.layout.start),
        };
        self.is_exhausted = position.is_none();
        let position = position?;
        if self.visible.len() == self.max_visible {
            self.visible.pop_front();
        }
        self.visible.push_back(position);
        let material = self.draw(self.blocks.len());
        Some(Step { position, block: self.blocks[material], heading: self.layout.heading })
    }
}

impl FusedIterator for Course {}
