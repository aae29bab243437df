//! Builds the page with npm, for `src/assets.rs` to embed. If that fails, the crate builds
//! without the page.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};
use walkdir::WalkDir;

const LOCK: &str = "package-lock.json";
const SOURCES: [&str; 5] = ["build.js", "package.json", LOCK, "src", "tsconfig.json"];

fn main() -> io::Result<()> {
    println!("cargo::rustc-check-cfg=cfg(has_page)");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    // A package's folder may be read-only, so npm works on a copy.
    let page = out.join("page");
    copy_sources(Path::new("page"), &page)?;
    match install(&page).and_then(|()| npm(&page, &["run", "build", "--", "../dist"])) {
        Ok(()) => println!("cargo::rustc-cfg=has_page"),
        Err(cause) => {
            println!(
                "cargo::warning=this build has no browser editor: {cause}. For `chunkwright open`, \
                 install Node.js 20 or later and build again."
            );
            // Cargo runs the script on each build while a file that it watches is missing.
            println!("cargo::rerun-if-changed={}", out.join("missing").display());
        }
    }
    Ok(())
}

fn copy_sources(from: &Path, to: &Path) -> io::Result<()> {
    if to.join("src").exists() {
        fs::remove_dir_all(to.join("src"))?;
    }
    fs::create_dir_all(to)?;
    for source in SOURCES.map(|name| from.join(name)) {
        println!("cargo::rerun-if-changed={}", source.display());
        for entry in WalkDir::new(source) {
            let path = entry?.into_path();
            let copy = to.join(path.strip_prefix(from).map_err(io::Error::other)?);
            if path.is_dir() {
                fs::create_dir_all(copy)
            } else {
                fs::write(copy, fs::read(path)?)
            }?;
        }
    }
    Ok(())
}

/// Installs the packages of the lock file, unless they are installed.
fn install(page: &Path) -> io::Result<()> {
    let (lock, installed) = (fs::read(page.join(LOCK))?, page.join("node_modules/.installed"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(page, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::write(installed, lock)?;
    }
    Ok(())
}

fn npm(folder: &Path, arguments: &[&str]) -> io::Result<()> {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    // Cargo takes what a build script prints for instructions.
    npm.args(arguments).current_dir(folder).stdout(io::stderr());
    let status =
        npm.status().map_err(|cause| io::Error::other(format!("cannot run npm: {cause}")))?;
    let failure = || io::Error::other(format!("`npm {}` failed", arguments.join(" ")));
    status.success().then_some(()).ok_or_else(failure)
}
