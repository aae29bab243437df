//! A Python of the project's own: checking the Python code, and testing the package's wheel.

use crate::test::finish;
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// All Python code but the tests, which need no types.
const SOURCES: &str = "bench/python crates/clip/tests/peer crates/python/chunkwright examples";
pub(crate) const PIP: &str = "pip --quiet --disable-pip-version-check install";

/// Makes the environment, with the tools and the independent readers, and gives its interpreter.
pub(crate) fn install() -> Result<PathBuf> {
    let folder = crate::root().join("target/python");
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        let system = if cfg!(windows) { "python" } else { "python3" };
        finish(Command::new(system).args(["-m", "venv"]).arg(folder))?;
    }
    run(&python, &format!("{PIP} --requirement xtask/requirements.txt"))?;
    Ok(python)
}

pub(crate) fn check(python: &Path) -> Result<()> {
    run(python, &format!("ruff format --check {SOURCES} crates/python/tests"))?;
    run(python, &format!("ruff check {SOURCES} crates/python/tests"))?;
    run(python, &format!("mypy {SOURCES}"))
}

/// Builds the wheel with a profile of Cargo, and installs it.
pub(crate) fn install_package(python: &Path, profile: &str) -> Result<()> {
    let wheels = "target/wheels";
    // Only the new wheel may be found.
    let _ = fs::remove_dir_all(crate::root().join(wheels));
    let mut maturin = Command::new(python.with_file_name("maturin"));
    maturin.args(["build", "--quiet", "--profile", profile, "--out", wheels, "--interpreter"]);
    finish(maturin.arg(python))?;
    run(
        python,
        &format!("{PIP} --force-reinstall --no-deps --no-index --find-links {wheels} chunkwright"),
    )
}

/// Tests the installed wheel, and compares the stub with its native module.
pub(crate) fn test(python: &Path) -> Result<()> {
    install_package(python, "unoptimised")?;
    run(python, "mypy.stubtest chunkwright._native --mypy-config-file pyproject.toml")?;
    run(python, "pytest --quiet -p no:cacheprovider crates/python/tests")
}

/// Runs a module.
pub(crate) fn run(python: &Path, line: &str) -> Result<()> {
    let mut command = Command::new(python);
    command.envs([("RUFF_NO_CACHE", "true"), ("PYTHONDONTWRITEBYTECODE", "1")]);
    finish(command.arg("-m").args(line.split(' ')))
}
