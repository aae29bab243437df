//! Reading and writing a box: from Rust, from our Python package, and with `nucleation`.

use crate::measure::{Bench, ROUNDS, median};
use crate::terrain::REGIONS;
use anyhow::{Context, Result, ensure};
use chunkwright::{Block, Grid, World};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/python/box.py");
const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/python/bin/python");
/// The box is 128 high. `nucleation` takes too long for a larger one.
const SIDE: i32 = 256;

pub(crate) fn run(bench: &Bench) -> Result<()> {
    println!("\n| A box of {SIDE}x128x{SIDE} | Reading | Writing and saving |\n|---|--:|--:|");
    for (name, rounds) in [("Rust", ROUNDS), ("chunkwright", ROUNDS), ("nucleation", 1)] {
        let mut runs = Vec::new();
        for _ in 0..rounds {
            bench.fresh_world(SIDE / 16)?;
            let mut command = if name == "Rust" { bench.this() } else { Command::new(PYTHON) };
            match name {
                "Rust" => command.arg("box").arg(bench.world()),
                "chunkwright" => {
                    command.args([SCRIPT, name]).arg(bench.world()).arg(SIDE.to_string())
                }
                // It looks for `region` only at the top of a world.
                _ => command
                    .args([SCRIPT, name])
                    .arg(bench.world().join(REGIONS).join(".."))
                    .arg(SIDE.to_string()),
            };
            let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            let times = String::from_utf8(output.stdout)?;
            runs.push(times.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?);
        }
        let [read, write] = [median(&runs, |run| run[0])?, median(&runs, |run| run[1])?];
        println!("| {name} | {read:.3} s | {write:.3} s |");
    }
    Ok(())
}

/// Does what `box.py` does, with the library.
pub(crate) fn from_rust(path: &Path) -> Result<()> {
    let (world, old, new): (_, Block, Block) =
        (World::open(path)?, "stone".parse()?, "andesite".parse()?);
    let (mut session, start) = (world.session("console")?, Instant::now());
    let blocks = session.blocks([0; 3], [SIDE - 1, 127, SIDE - 1])?;
    let read = start.elapsed();
    let (size, (indices, palette)) = (blocks.size(), blocks.into_parts());
    let blocks = Grid::new(
        size,
        indices,
        palette.into_iter().map(|it| if it == old { new } else { it }).collect(),
    )?;
    session.edit("andesite", |edit| edit.write_blocks([0; 3], &blocks))?;
    world.save()?;
    println!("{} {}", read.as_secs_f64(), (start.elapsed() - read).as_secs_f64());
    Ok(())
}
