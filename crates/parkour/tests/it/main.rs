//! Tests of courses against simple reference checks, and of the arena file against another HOCON
//! parser.
#![cfg(test)]

mod course;
mod file;
mod tables;

use proptest::test_runner::{Config, RngSeed};

fn cases(cases: u32) -> Config {
    Config { cases, failure_persistence: None, rng_seed: RngSeed::Fixed(7), ..Config::default() }
}
