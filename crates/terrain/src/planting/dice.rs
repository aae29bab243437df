//! The random choices for one plant.

use std::ops::RangeInclusive;

use chunkwright_geom::{BlockPos, Direction, Seed};

/// A sequence of random draws that depends only on a seed and a position.
pub(super) struct Dice {
    seed: Seed,
    draws: u64,
}

impl Dice {
    pub(super) fn new(seed: Seed, pos: BlockPos) -> Self {
        Self { seed: seed.derive(seed.at(pos).into()), draws: 0 }
    }

    /// A number from 0 up to 1, without 1.
    pub(super) fn fraction(&mut self) -> f64 {
        self.draws += 1;
        (self.seed.derive(self.draws).0 >> 32) as f64 / (1_u64 << 32) as f64
    }

    pub(super) fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    pub(super) fn between(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start() + (self.fraction() * f64::from(range.end() - range.start() + 1)) as i32
    }

    pub(super) fn one_of<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[(self.fraction() * N as f64) as usize]
    }

    pub(super) fn side(&mut self) -> Direction {
        self.one_of(Direction::HORIZONTAL)
    }

    /// One of the choices, each as likely as its weight. `None` if there are none.
    pub(super) fn weighted<T>(
        &mut self,
        choices: impl Iterator<Item = (f64, T)> + Clone,
    ) -> Option<T> {
        let mut rest = self.fraction() * choices.clone().map(|(weight, _)| weight).sum::<f64>();
        choices.into_iter().find_map(|(weight, choice)| {
            rest -= weight;
            (rest < 0.0).then_some(choice)
        })
    }
}
