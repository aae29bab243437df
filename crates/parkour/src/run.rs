//! The rules of a run: which blocks are shown, what scores, and what counts as a fall.

use std::collections::VecDeque;
use std::time::Duration;

use chunkwright_geom::{BlockPos, Seed};

use crate::{Course, Difficulty, Layout, RunConfig, Step, Theme};

/// Half the width of a player.
const HALF_WIDTH: f64 = 0.3;
/// The height of a fence, the tallest block that a player can stand on.
const TALLEST_BLOCK: f64 = 1.5;
/// The least time that a jump takes. One without a low ceiling takes at least twice as long.
const SHORTEST_JUMP: Duration = Duration::from_millis(200);

/// One player's progress along a [`Course`].
#[derive(Clone, Debug)]
pub struct Run {
    course: Course,
    /// The blocks that are shown, the oldest first.
    visible: VecDeque<Step>,
    /// The index in `visible` of the furthest block that the player has landed on.
    current: usize,
    behind: usize,
    max_fall: f64,
    score: u32,
    /// The number of landings, which is below the score if blocks were skipped.
    landings: u32,
    /// The position of the player's feet after the last move.
    feet: [f64; 3],
}

/// What a move means for a [`Run`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Nothing has changed.
    Nothing,
    /// The player has landed on a block ahead.
    Scored {
        /// The blocks to remove. They must be removed before the new ones are placed.
        gone: Vec<Step>,
        /// The new blocks ahead.
        placed: Vec<Step>,
    },
    /// The player stands on a block ahead that no jump could have reached. It does not count.
    TooFar,
    /// The player is too far below their block.
    Fell,
}

impl Run {
    /// A run whose player stands on the start block.
    pub fn new(
        layout: Layout,
        difficulty: &Difficulty,
        theme: &Theme,
        seed: Seed,
        config: &RunConfig,
    ) -> Self {
        let (ahead, behind) = (config.blocks_ahead, config.blocks_behind);
        let mut course = Course::new(layout, difficulty, theme, seed, ahead, behind);
        Self {
            visible: course.by_ref().take(1 + ahead).collect(),
            course,
            current: 0,
            behind,
            max_fall: config.max_fall.into(),
            score: 0,
            landings: 0,
            feet: on_top_of(layout.start),
        }
    }

    /// The score: how many jumps of the course the player has completed.
    pub fn score(&self) -> u32 {
        self.score
    }

    /// The blocks that are shown, the oldest first.
    pub fn visible(&self) -> impl Iterator<Item = Step> {
        self.visible.iter().copied()
    }

    /// The furthest block that the player has landed on.
    pub fn current(&self) -> Step {
        self.visible[self.current]
    }

    /// The block after the current one, or `None` if the player has reached the end of the course.
    pub fn next(&self) -> Option<Step> {
        self.visible.get(self.current + 1).copied()
    }

    /// Judges a move of the player's feet, `elapsed` after the run began.
    ///
    /// The time check covers the whole run, because a slow connection delivers moves in bursts.
    pub fn follow(&mut self, feet: [f64; 3], on_ground: bool, elapsed: Duration) -> Verdict {
        // The game moves a player vertically and then horizontally. So a player who lands on the
        // far edge can be reported on the ground, yet past the block.
        let before = std::mem::replace(&mut self.feet, feet);
        let is_on =
            |block| supports(block, feet) || supports(block, [before[0], feet[1], before[2]]);
        let mut ahead = self.current + 1..self.visible.len();
        match ahead.find(|&index| on_ground && is_on(self.visible[index].position)) {
            Some(index) if !self.is_reachable(index) => Verdict::TooFar,
            Some(_) if elapsed < SHORTEST_JUMP * (self.landings + 1) => Verdict::Nothing,
            Some(index) => self.land_on(index),
            None if feet[1] < f64::from(self.current().position.y) - self.max_fall => Verdict::Fell,
            None => Verdict::Nothing,
        }
    }

    /// Whether a block is in reach of one that the player has passed or stands on.
    fn is_reachable(&self, index: usize) -> bool {
        let mut passed = self.visible.range(..=self.current);
        passed.any(|from| is_in_reach(from.position, self.visible[index].position))
    }

    fn land_on(&mut self, index: usize) -> Verdict {
        let jumps = index - self.current;
        let gone = Vec::from_iter(self.visible.drain(..index.saturating_sub(self.behind)));
        let placed = Vec::from_iter(self.course.by_ref().take(jumps));
        self.visible.extend(&placed);
        self.current = index - gone.len();
        self.score = self.score.saturating_add(jumps as u32);
        self.landings += 1;
        Verdict::Scored { gone, placed }
    }
}

fn on_top_of(block: BlockPos) -> [f64; 3] {
    let [x, y, z] = block.to_array().map(f64::from);
    [x + 0.5, y + 1.0, z + 0.5]
}

fn supports(block: BlockPos, [x, y, z]: [f64; 3]) -> bool {
    let ([middle_x, _, middle_z], height) = (on_top_of(block), y - f64::from(block.y));
    let is_over = (x - middle_x).abs().max((z - middle_z).abs()) <= 0.5 + HALF_WIDTH;
    is_over && height > 0.0 && height <= TALLEST_BLOCK
}

/// A generous limit, above what any course requires and what the best players can jump.
fn is_in_reach(from: BlockPos, to: BlockPos) -> bool {
    let [x, rise, z] = (to - from).to_array().map(f64::from);
    rise <= 1.0 && x.hypot(z) <= 6.0 - rise * if rise > 0.0 { 1.0 } else { 0.5 }
}

#[cfg(test)]
mod tests;
