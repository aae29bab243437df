//! Parkour against plain checkers, and its file against another reader of HOCON.
#![cfg(test)]

mod course;
mod file;
mod tables;

use proptest::test_runner::{Config, RngSeed};

fn cases(cases: u32) -> Config {
    Config { cases, failure_persistence: None, rng_seed: RngSeed::Fixed(7), ..Config::default() }
}
