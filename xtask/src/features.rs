//! Checks that the package builds without its default features, and leaves out what they bring.

use anyhow::{Result, ensure};
use std::process::Command;

/// Sets of features, each with crates that it must not depend on.
const EXCLUDED: [(&str, &[&str]); 4] = [
    ("", &["tokio", "sqlx", "rustls", "clap", "mimalloc", "rustyline"]),
    ("cli", &["tokio", "sqlx", "rustls"]),
    ("cli,server", &["sqlx-mysql", "sqlx-postgres", "axum"]),
    ("cli,web", &["sqlx", "rustls"]),
];

pub(crate) fn check() -> Result<()> {
    for (features, excluded) in EXCLUDED {
        let tree = dependencies(features)?;
        let names = Vec::from_iter(tree.lines().filter_map(|line| line.split(' ').next()));
        ensure!(names.contains(&"chunkwright-edit"), "cannot read the output of cargo tree");
        for name in excluded {
            ensure!(!names.contains(name), "the features [{features}] must not bring in {name}");
        }
    }
    // With the default features, this one set covers both sides of every `cfg` in the library and
    // the program. No code depends on `cli` or `remote-db` in that way.
    crate::test::cargo(
        "clippy --package chunkwright --no-default-features --features cli --locked -- --deny warnings",
    )
}

/// One line for each crate that the package is built from, which starts with its name.
fn dependencies(features: &str) -> Result<String> {
    let tree =
        "tree --package chunkwright --edges normal --prefix none --locked --no-default-features";
    let mut command = Command::new(env!("CARGO"));
    command.args(tree.split(' ')).args(["--features", features]).current_dir(crate::root());
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
