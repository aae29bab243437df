//! `cargo xtask client`: installs the outside clients, and the tools that test the page.

use crate::npm;
use anyhow::Result;
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::PathBuf;

/// Installs the outside clients under `target/client`, and the page's tools beside its sources.
pub(crate) fn install() -> Result<()> {
    npm::install(&page())?;
    let folder = crate::root().join("target/client");
    fs::create_dir_all(&folder)?;
    for file in ["package.json", npm::LOCK] {
        fs::copy(sources().join(file), folder.join(file))?;
    }
    npm::install(&folder)?;
    // Node looks for packages only beside a script and above it.
    let link = sources().join("node_modules");
    if !link.is_symlink() {
        symlink(PathBuf::from_iter(["..", "..", "target", "client", "node_modules"]), link)?;
    }
    Ok(())
}

/// Checks the clients' scripts and the page.
pub(crate) fn check() -> Result<()> {
    npm::check(&sources())?;
    npm::check(&page())
}

fn page() -> PathBuf {
    crate::root().join("crates/web/page")
}

fn sources() -> PathBuf {
    crate::root().join("tests/client")
}
