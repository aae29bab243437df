//! `cargo xtask client`: installs the outside clients that `tests/client` names.

use crate::run;
use anyhow::Result;
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::PathBuf;

const LOCK: &str = "package-lock.json";

/// Installs under `target/client`, unless the same lock file is installed there.
pub(crate) fn install() -> Result<()> {
    let folder = crate::root().join("target/client");
    let (lock, installed) =
        (fs::read(sources().join(LOCK))?, folder.join("node_modules/.installed"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        fs::create_dir_all(&folder)?;
        for file in ["package.json", LOCK] {
            fs::copy(sources().join(file), folder.join(file))?;
        }
        // npm warns that it runs on an older Node than the one that it installs.
        run(crate::npm()
            .args(["ci", "--no-audit", "--no-fund", "--loglevel=error"])
            .current_dir(&folder))?;
        fs::write(installed, lock)?;
    }
    // Node looks for packages only beside a script and above it.
    let link = sources().join("node_modules");
    if !link.is_symlink() {
        symlink(PathBuf::from_iter(["..", "..", "target", "client", "node_modules"]), link)?;
    }
    Ok(())
}

/// Checks the scripts' types, layout and style.
pub(crate) fn check() -> Result<()> {
    let tool = |arguments: &[&str]| {
        run(crate::npm().args(["exec", "--no", "--"]).args(arguments).current_dir(sources()))
    };
    tool(&["tsc"])?;
    tool(&["biome", "check", "--error-on-warnings"])
}

fn sources() -> PathBuf {
    crate::root().join("tests/client")
}
