//! `cargo xtask bench`: builds the program and the benchmark for release, and runs the benchmark.

use crate::python;
use anyhow::{Result, ensure};
use std::process::Command;

/// The newest release of the other Python package that has a wheel.
const PEER: &str = "nucleation==0.2.18";

pub(crate) fn run(jobs: &[String]) -> Result<()> {
    crate::test::cargo("build --release --locked --package chunkwright --package bench")?;
    if jobs.is_empty() || jobs.iter().any(|job| "python".starts_with(job)) {
        let python = python::install()?;
        python::install_package(&python, "release")?;
        python::run(&python, &format!("{} --only-binary :all: {PEER}", python::PIP))?;
    }
    let program = crate::root().join("target/release/bench");
    ensure!(Command::new(program).args(jobs).status()?.success(), "the benchmark failed");
    Ok(())
}
