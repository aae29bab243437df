//! The project's own tasks, run as `cargo xtask <task>`.

mod bench;
mod client;
mod data;
mod features;
mod fuzz;
mod npm;
mod packets;
mod python;
mod test;

use anyhow::{Context, Result, bail, ensure};
use std::path::Path;
use std::process::Command;

const USAGE: &str = "usage: cargo xtask test [--quick] | client | data | packets | bench [JOB]... | fuzz [TARGET]... [--minutes N]";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.split_first() {
        Some((task, [])) if task == "test" => test::run(),
        Some((task, [flag])) if task == "test" && flag == "--quick" => test::run_quick(),
        Some((task, [])) if task == "client" => client::install(),
        Some((task, [])) if task == "data" => data::run(),
        Some((task, [])) if task == "packets" => packets::run(),
        Some((task, jobs)) if task == "bench" => bench::run(jobs),
        Some((task, arguments)) if task == "fuzz" => fuzz::run(arguments),
        _ => bail!(USAGE),
    }
}

/// The folder that holds the workspace.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

/// Runs a program to its end, which must be a success.
fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
