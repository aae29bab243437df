//! Times queries, searching, deleting and importing against the read floor, and measures memory on
//! a world of a million chunks.

use crate::measure::{Bench, ROUNDS, Run, median, timed};
use crate::region::{self, SECTOR, ZLIB};
use crate::{peer, terrain};
use anyhow::{Context, Result, ensure};
use chunkwright_nbt::{List, compound};
use libdeflater::Decompressor;
use rayon::prelude::*;
use std::fs;
use std::hint::black_box;
use std::path::Path;

/// The side of the timed world in chunks, and of the large one in regions. A debug build only
/// shows that the jobs run.
const SIDES: (i32, i32) = if cfg!(debug_assertions) { (8, 2) } else { (96, 32) };
const MEMORY_GOAL: u64 = 200;

/// One run of `chunkwright edit`.
struct Job {
    name: &'static str,
    /// A script that is run beforehand, untimed. With one, each round gets a fresh world.
    setup: Option<String>,
    script: String,
    /// The key of the last reply that shows that the job did its work, by not being 0.
    proof: &'static str,
    /// The most that it should take, as a multiple of the read floor.
    goal: Option<f64>,
}

pub(crate) fn run(bench: &Bench, wanted: impl Fn(&str) -> bool) -> Result<()> {
    let jobs = Vec::from_iter(jobs(bench).into_iter().filter(|job| wanted(job.name)));
    if !jobs.is_empty() {
        println!("\n| Job | Chunks | Time | CPU | Read floor | Times the floor | Goal | Memory |");
        println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    }
    for job in &jobs {
        time(bench, job).with_context(|| format!("in the job `{}`", job.name))?;
    }
    if wanted("million") {
        million(bench).context("in the job `million`")?;
    }
    Ok(())
}

fn jobs(bench: &Bench) -> Vec<Job> {
    let reading = |name, script: &str, proof, goal| Job {
        name,
        setup: None,
        script: script.into(),
        proof,
        goal: Some(goal),
    };
    let select = format!("chunks select 0,0..{last},{last}\n", last = SIDES.0 - 1);
    let delete = format!("{select}chunks delete\n");
    let import = format!("{select}chunks import \"{}\"\n", bench.tiled(SIDES.0).display());
    let writing =
        |name, setup, script| Job { name, setup: Some(setup), script, proof: "chunks", goal: None };
    vec![
        reading("query", "chunks select InhabitedTime < 1000d", "chunks", 1.2),
        // The game stores the version after the sections, so this passes over the whole chunk.
        reading("query, 3 fields", THREE_FIELDS, "chunks", 1.2),
        reading("find block", "find block diamond_ore,deepslate_diamond_ore", "count", 1.5),
        reading("find item", "find item diamond", "ok", 1.5),
        writing("delete", select.clone(), delete.clone()),
        writing("import in place", delete, import),
    ]
}

const THREE_FIELDS: &str =
    "chunks select InhabitedTime < 1000d AND Status = full AND DataVersion > 1.18";

fn time(bench: &Bench, job: &Job) -> Result<()> {
    let (mut ours, mut floor) = (Vec::new(), Vec::new());
    for round in 0..if job.setup.is_some() { ROUNDS / 3 } else { ROUNDS } {
        if round == 0 || job.setup.is_some() {
            bench.fresh_world(SIDES.0)?;
        }
        floor.push(timed(bench.this().arg("read").arg(bench.world().join(terrain::REGIONS)))?);
        job.setup.iter().try_for_each(|setup| bench.script(setup).map(drop))?;
        ours.push(checked(bench, &job.script, job.proof)?);
    }
    let (time, floor) = (median(&ours, |run| run.time)?, median(&floor, |run| run.time)?);
    println!(
        "| {} | {} | {time:.3} s | {:.2} s | {floor:.3} s | {:.2} | {} | {} MiB |",
        job.name,
        SIDES.0 * SIDES.0,
        median(&ours, |run| run.cpu)?,
        time / floor,
        job.goal.map_or_else(String::new, |goal| format!("{goal:.1}")),
        ours.iter().map(|run| run.memory >> 20).max().unwrap_or(0),
    );
    Ok(())
}

fn checked(bench: &Bench, script: &str, proof: &str) -> Result<Run> {
    let (run, reply) = bench.script(script)?;
    ensure!(!reply[proof].is_null() && reply[proof] != 0, "it did nothing: {}", reply["message"]);
    Ok(run)
}

/// The read floor: reads the region files in a folder, and inflates every chunk, on all threads.
pub(crate) fn read_floor(folder: &Path) -> Result<()> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.par_iter().try_for_each(|path| {
        let file = fs::read(path)?;
        let codec = || (Decompressor::new(), vec![0; 1 << 20]);
        (0..1024).into_par_iter().with_min_len(64).try_for_each_init(
            codec,
            |(inflater, nbt), slot| {
                if let Some((_, packed)) = region::stored(&file, slot)? {
                    black_box(inflater.zlib_decompress(packed, nbt)?);
                }
                Ok(())
            },
        )
    })
}

fn million(bench: &Bench) -> Result<()> {
    make_large_world(bench)?;
    println!("\n| Job | Chunks | Time | Memory | Goal |\n|---|--:|--:|--:|--:|");
    let all = "chunks select xPos >= 0\n";
    for (name, script, proof) in [
        ("query", "chunks select InhabitedTime < 1min AND Border = 0", "chunks"),
        ("sorted list", "chunks list --sort inhabited --top 100", "chunks"),
        ("delete", &format!("{all}chunks delete"), "chunks"),
    ] {
        let Run { time, memory, .. } = checked(bench, script, proof)?;
        let chunks = SIDES.1 * SIDES.1 * 1024;
        println!("| {name} | {chunks} | {time:.1} s | {} MiB | {MEMORY_GOAL} MiB |", memory >> 20);
    }
    Ok(fs::remove_dir_all(bench.world())?)
}

/// Makes the working world a square of full regions. A record takes at least a sector, which would
/// come to 4 GiB, so all slots of a region point to the same one. Its position is then wrong, which
/// only the commands that open a chunk's blocks mind.
fn make_large_world(bench: &Bench) -> Result<()> {
    bench.fresh_world(1)?;
    let chunk = compound! {
        "DataVersion" => 4790,
        "Status" => "minecraft:full",
        "InhabitedTime" => 0_i64,
        "xPos" => 0,
        "zPos" => 0,
        "sections" => List::new(),
    };
    let mut file = vec![0; 2 * SECTOR];
    region::append(
        &mut file,
        0,
        ZLIB,
        &peer::deflate(&mut peer::compressor(), &chunk.to_bytes())?,
    )?;
    (1..1024).for_each(|slot| file.copy_within(..4, slot * 4));
    let folder = bench.world().join(terrain::REGIONS);
    for (x, z) in (0..SIDES.1).flat_map(|x| (0..SIDES.1).map(move |z| (x, z))) {
        fs::write(folder.join(format!("r.{x}.{z}.mca")), &file)?;
    }
    Ok(())
}
