//! The rules of a run: which blocks stand, what scores, and what is a fall.

use std::collections::VecDeque;
use std::time::Duration;

use chunkwright_geom::{BlockPos, Seed};

use crate::{Course, Difficulty, Layout, RunConfig, Step, Theme};

/// From the middle of a player to their side.
const HALF_WIDTH: f64 = 0.3;
/// A fence is this high to stand on.
const TALLEST_BLOCK: f64 = 1.5;
/// No jump is over sooner. One in the open takes twice as long or more.
const SHORTEST_JUMP: Duration = Duration::from_millis(200);

/// One player's way along a [`Course`].
#[derive(Clone, Debug)]
pub struct Run {
    course: Course,
    /// The oldest is first.
    standing: VecDeque<Step>,
    /// Where among them the furthest is that the player has landed on.
    own: usize,
    behind: usize,
    max_fall: f64,
    score: u32,
    /// Fewer than the score if blocks were skipped.
    landings: u32,
    /// Where the last move ended.
    feet: [f64; 3],
}

/// What a move means for a [`Run`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Nothing has changed.
    Nothing,
    /// The player has landed on a block ahead.
    Scored {
        /// The blocks that no longer stand. They go before the new ones are placed.
        gone: Vec<Step>,
        /// The new blocks ahead.
        placed: Vec<Step>,
    },
    /// The player stands on a block ahead that no jump from the course leads to. It does not count.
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
            standing: course.by_ref().take(1 + ahead).collect(),
            course,
            own: 0,
            behind,
            max_fall: config.max_fall.into(),
            score: 0,
            landings: 0,
            feet: on_top_of(layout.start),
        }
    }

    /// How many jumps of the course lie behind the player.
    pub fn score(&self) -> u32 {
        self.score
    }

    /// The blocks that stand, the oldest first.
    pub fn standing(&self) -> impl Iterator<Item = Step> {
        self.standing.iter().copied()
    }

    /// The furthest block that the player has landed on.
    pub fn own(&self) -> Step {
        self.standing[self.own]
    }

    /// The block after that. Without one the course is exhausted, and the player at its end.
    pub fn next(&self) -> Option<Step> {
        self.standing.get(self.own + 1).copied()
    }

    /// Judges a move of the player's feet, `elapsed` after the run began.
    ///
    /// Time counts over the whole run, since a slow connection delivers moves in bursts.
    pub fn follow(&mut self, feet: [f64; 3], on_ground: bool, elapsed: Duration) -> Verdict {
        // The game moves a player down and then across, so one who lands on the far edge is on the
        // ground and already past it.
        let before = std::mem::replace(&mut self.feet, feet);
        let is_on = |block| bears(block, feet) || bears(block, [before[0], feet[1], before[2]]);
        let mut ahead = self.own + 1..self.standing.len();
        match ahead.find(|&index| on_ground && is_on(self.standing[index].position)) {
            Some(index) if !self.leads_to(index) => Verdict::TooFar,
            Some(_) if elapsed < SHORTEST_JUMP * (self.landings + 1) => Verdict::Nothing,
            Some(index) => self.land_on(index),
            None if feet[1] < f64::from(self.own().position.y) - self.max_fall => Verdict::Fell,
            None => Verdict::Nothing,
        }
    }

    /// Whether a block is in reach of one that the player has passed or stands on.
    fn leads_to(&self, index: usize) -> bool {
        let mut passed = self.standing.range(..=self.own);
        passed.any(|from| is_in_reach(from.position, self.standing[index].position))
    }

    fn land_on(&mut self, index: usize) -> Verdict {
        let jumps = index - self.own;
        let gone = Vec::from_iter(self.standing.drain(..index.saturating_sub(self.behind)));
        let placed = Vec::from_iter(self.course.by_ref().take(jumps));
        self.standing.extend(&placed);
        self.own = index - gone.len();
        self.score = self.score.saturating_add(jumps as u32);
        self.landings += 1;
        Verdict::Scored { gone, placed }
    }
}

fn on_top_of(block: BlockPos) -> [f64; 3] {
    let [x, y, z] = block.to_array().map(f64::from);
    [x + 0.5, y + 1.0, z + 0.5]
}

fn bears(block: BlockPos, [x, y, z]: [f64; 3]) -> bool {
    let ([middle_x, _, middle_z], height) = (on_top_of(block), y - f64::from(block.y));
    let is_over = (x - middle_x).abs().max((z - middle_z).abs()) <= 0.5 + HALF_WIDTH;
    is_over && height > 0.0 && height <= TALLEST_BLOCK
}

/// Allows more than any course asks, and than the best players manage.
fn is_in_reach(from: BlockPos, to: BlockPos) -> bool {
    let [x, rise, z] = (to - from).to_array().map(f64::from);
    rise <= 1.0 && x.hypot(z) <= 6.0 - rise * if rise > 0.0 { 1.0 } else { 0.5 }
}

#[cfg(test)]
mod tests;
