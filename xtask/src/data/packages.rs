//! Pinned packages, fetched by each registry's own client. None of their code is run.

use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The folder of an npm package.
pub(super) fn npm(name: &str, version: &str) -> Result<PathBuf> {
    let folder = install(name, version, |folder| {
        let mut npm = crate::npm::command();
        npm.args(["install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund"]);
        npm.arg("--prefix").arg(folder).arg(format!("{name}@{version}"));
        npm
    })?;
    Ok(folder.join("node_modules").join(name))
}

/// The folder into which a wheel is unpacked.
pub(super) fn pip(name: &str, version: &str) -> Result<PathBuf> {
    install(name, version, |folder| {
        let mut pip = Command::new("pip");
        pip.args(["install", "--no-deps", "--no-compile", "--only-binary=:all:"]);
        // The wheels ask for a Python that need not be installed, as they are only read.
        pip.args(["--python-version=3.14", "--ignore-requires-python", "--upgrade", "--target"]);
        pip.arg(folder).arg(format!("{name}=={version}"));
        pip
    })
}

/// The folder of a crate, in Cargo's own cache: `cargo info` is the one command that unpacks a
/// crate without fetching its dependencies.
pub(super) fn cargo(name: &str, version: &str) -> Result<PathBuf> {
    run(Command::new(env!("CARGO")).args(["info", "--quiet", &format!("{name}@{version}")]))?;
    let home = std::env::var_os("CARGO_HOME").context("run this through `cargo xtask`")?;
    fs::read_dir(Path::new(&home).join("registry/src"))?
        .flatten()
        .map(|registry| registry.path().join(format!("{name}-{version}")))
        .find(|folder| folder.is_dir())
        .with_context(|| format!("cargo did not unpack {name} {version}"))
}

fn install(name: &str, version: &str, client: impl Fn(&Path) -> Command) -> Result<PathBuf> {
    let folder = crate::root().join(format!("target/data/{name}-{version}"));
    let done = folder.join(".installed");
    if !done.exists() {
        fs::create_dir_all(&folder)?;
        run(&mut client(&folder))?;
        fs::write(done, "")?;
    }
    Ok(folder)
}

fn run(command: &mut Command) -> Result<()> {
    crate::run(command.stdout(Stdio::null()))
}
