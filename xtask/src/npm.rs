//! Installing and checking the project's folders of TypeScript.

use crate::run;
use anyhow::Result;
use std::fs;
use std::path::Path;
use std::process::Command;

pub(crate) const LOCK: &str = "package-lock.json";

/// Installs the packages of a folder's lock file, unless they are installed.
pub(crate) fn install(folder: &Path) -> Result<()> {
    let (lock, installed) = (fs::read(folder.join(LOCK))?, folder.join("node_modules/.installed"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        // npm warns if it runs on an older Node than one that it installs.
        run(command().current_dir(folder).args([
            "ci",
            "--no-audit",
            "--no-fund",
            "--loglevel=error",
        ]))?;
        fs::write(installed, lock)?;
    }
    Ok(())
}

/// Checks the types, layout and style of a folder's sources.
pub(crate) fn check(folder: &Path) -> Result<()> {
    let tool = |arguments: &[&str]| {
        run(command().current_dir(folder).args(["exec", "--no", "--"]).args(arguments))
    };
    tool(&["tsc"])?;
    tool(&["biome", "check", "--error-on-warnings"])
}

pub(crate) fn command() -> Command {
    Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
}
