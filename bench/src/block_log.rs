//! The block log's size and lookups at 10 million records.

use crate::measure::{Bench, timed};
use crate::server::Server;
use anyhow::{Context, Result};
use chunkwright_blocks::DataVersion;
use chunkwright_edit::{Editor, HistoryConfig, Job, Mask, Selection};
use chunkwright_geom::{BlockPos, Mould, Seed};
use chunkwright_world::{Access, DimensionId, Progress, World};
use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

const RECORDS: u64 = 10_000_000;
/// The records lie within this many blocks of the origin, which is 100 plots.
const REACH: i32 = 240;
/// So many blocks are changed at a time, all over, so that the records of a place lie far apart.
const BATCH: usize = 100_000;
const SAMPLES: usize = 50;

/// Each lookup, and the start of its answer.
const LOOKUPS: [(&str, &str); 5] = [
    ("/co inspect", "At "),
    ("/co near", "Page 1"),
    ("/co lookup r:20", "Page 1"),
    ("/co lookup r:20 u:builder7", "Page 1"),
    ("/co lookup r:10 #count", "The log has"),
];

pub(crate) fn run(bench: &Bench) -> Result<()> {
    let _ = fs::remove_dir_all(bench.world());
    timed(
        bench.program("new").args(["--terrain", "flat", "--radius", "15"]).stdout(Stdio::null()),
    )?;
    // A lookup refuses the name of a builder who has neither joined nor made an edit.
    timed(bench.program("edit").args([
        "--quiet",
        "--session",
        "builder7",
        "/setblock 0 0 0 stone",
    ]))?;
    timed(bench.this().arg("log").arg(bench.world()))?;
    let bytes = fs::metadata(bench.world().join("chunkwright/history/blocks.db"))?.len();
    println!(
        "\n| Block log of {RECORDS} records, {} MiB, {} bytes each | Median | Longest |",
        bytes >> 20,
        bytes / RECORDS
    );
    println!("|---|--:|--:|");

    let (mut server, mut random) = (Server::start(bench)?, fastrand::Rng::with_seed(2));
    server.logs("Listening on ")?;
    for (lookup, answer) in LOOKUPS {
        let mut delays = Vec::new();
        for _ in 0..SAMPLES {
            let (place, start) = (position(&mut random), Instant::now());
            server.type_line(&format!("//at {place} {lookup}"))?;
            server.logs(answer)?;
            delays.push(start.elapsed());
        }
        delays.sort();
        println!(
            "| `{lookup}` | {:.1?} | {:.1?} |",
            delays[SAMPLES / 2],
            delays.last().context("no samples")?
        );
    }
    server.stop().map(drop)
}

/// Makes the records in a flat world, in the way that the server does.
pub(crate) fn fill(world: &Path) -> Result<()> {
    let editor = Editor::open(World::open(world, Access::Write)?, &HistoryConfig::default())?;
    let (dimension, progress) = (&DimensionId::overworld(), &Progress::default());
    let (mut random, mut records) = (fastrand::Rng::with_seed(1), 0);
    for name in
        ["stone", "oak_planks", "air", "glass", "bricks", "air", "oak_stairs"].iter().cycle()
    {
        let (builder, block) = (
            &*format!("builder{}", random.u8(..10)),
            DataVersion::NEWEST.release().parse(name)?.state(),
        );
        let cells = Selection::new(Mould::from_iter(
            (0..BATCH.min((RECORDS - records) as usize)).map(|_| position(&mut random)),
        ));
        let job = Job { builder, command: "by hand", dimension, seed: Seed::new(1), progress };
        records += editor
            .edit_by_hand(&job, |edit| edit.change(&cells, &Mask::Any, &block.into()))?
            .changed;
        editor.save()?;
        if records == RECORDS {
            break;
        }
    }
    Ok(editor.purge_log(0, progress).map(drop)?)
}

fn position(random: &mut fastrand::Rng) -> BlockPos {
    BlockPos::new(random.i32(-REACH..REACH), random.i32(-60..-44), random.i32(-REACH..REACH))
}
