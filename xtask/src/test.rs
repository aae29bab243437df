//! `cargo xtask test`: everything that must pass before a change lands.

use crate::python;
use anyhow::Result;
use std::process::Command;
use std::thread;

const FORMAT: &str = "fmt --all --check";
const LINT: &str = "clippy --workspace --all-targets --locked -- --deny warnings";
const TEST: &str = "test --workspace --exclude chunkwright-python --locked --no-fail-fast";

/// Parts of the names of the tests that start servers, or repeat their work hundreds of times.
const SLOW: &[&str] = &[
    "browser::",
    "server::",
    "soak::",
    "network::",
    "failing_disk::",
    "random_sessions::",
    "mangled_lines::",
];

pub(crate) fn run() -> Result<()> {
    cargo(FORMAT)?;
    // Installing mostly waits for the network, so it goes on beside the compiler.
    let python = thread::scope(|scope| {
        let installing = scope.spawn(|| crate::client::install().and_then(|()| python::install()));
        cargo(LINT)?;
        installing.join().expect("installing does not panic")
    })?;
    crate::features::check()?;
    crate::client::check()?;
    python::check(&python)?;
    cargo(&format!("{TEST} --no-run"))?;
    // Many tests mostly wait, so the wheel is built beside them.
    thread::scope(|scope| {
        let wheel = scope.spawn(|| python::test(&python));
        let mut tests = Command::new(env!("CARGO"));
        finish(tests.args(TEST.split(' ')).env("CHUNKWRIGHT_PYTHON", &python))?;
        wheel.join().expect("testing the wheel does not panic")
    })
}

/// The Rust checks, and the tests that are not [`SLOW`] and need no corpus.
pub(crate) fn run_quick() -> Result<()> {
    cargo(FORMAT)?;
    cargo(LINT)?;
    let mut tests = Command::new(env!("CARGO"));
    tests.args(TEST.split(' ')).args(["--tests", "--"]);
    tests.args(SLOW.iter().flat_map(|name| ["--skip", name]));
    finish(tests.env_remove("CHUNKWRIGHT_CORPUS").env_remove("CI"))
}

pub(crate) fn cargo(arguments: &str) -> Result<()> {
    finish(Command::new(env!("CARGO")).args(arguments.split(' ')))
}

pub(crate) fn finish(command: &mut Command) -> Result<()> {
    crate::run(command.current_dir(crate::root()))
}
