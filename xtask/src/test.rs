//! `cargo xtask test`: everything that must pass before a change lands.

use anyhow::Result;
use std::path::PathBuf;
use std::process::Command;
use std::thread;

/// The folder of the independent reader of schematics.
const PEER: &str = "crates/clip/tests/peer";

const FORMAT: &str = "fmt --all --check";
const LINT: &str = "clippy --workspace --all-targets --locked -- --deny warnings";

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
        let installing = scope.spawn(|| crate::client::install().and_then(|()| python()));
        cargo(LINT)?;
        installing.join().expect("installing does not panic")
    })?;
    crate::features::check()?;
    crate::client::check()?;
    for check in ["ruff format --check", "ruff check", "mypy --strict --cache-dir target/mypy"] {
        let mut command = Command::new(&python);
        command.env("RUFF_NO_CACHE", "true").arg("-m").args(check.split(' ')).arg(PEER);
        finish(&mut command)?;
    }
    let tests = "test --workspace --locked --no-fail-fast".split(' ');
    finish(Command::new(env!("CARGO")).args(tests).env("CHUNKWRIGHT_PYTHON", python))
}

/// The Rust checks, and the tests that are not [`SLOW`] and need no corpus.
pub(crate) fn run_quick() -> Result<()> {
    cargo(FORMAT)?;
    cargo(LINT)?;
    let mut tests = Command::new(env!("CARGO"));
    tests.args("test --workspace --tests --locked --no-fail-fast --".split(' '));
    tests.args(SLOW.iter().flat_map(|name| ["--skip", name]));
    finish(tests.env_remove("CHUNKWRIGHT_CORPUS").env_remove("CI"))
}

/// A Python of the project's own, with the packages that the reader needs.
fn python() -> Result<PathBuf> {
    let folder = crate::root().join("target/python");
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        let system = if cfg!(windows) { "python" } else { "python3" };
        finish(Command::new(system).args(["-m", "venv"]).arg(folder))?;
    }
    let install = "-m pip install --quiet --disable-pip-version-check --requirement".split(' ');
    finish(Command::new(&python).args(install).arg(format!("{PEER}/requirements.txt")))?;
    Ok(python)
}

pub(crate) fn cargo(arguments: &str) -> Result<()> {
    finish(Command::new(env!("CARGO")).args(arguments.split(' ')))
}

fn finish(command: &mut Command) -> Result<()> {
    crate::run(command.current_dir(crate::root()))
}
