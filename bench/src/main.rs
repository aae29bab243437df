//! Times whole runs of `chunkwright`, disk to disk, in turn with the floor and the fastest peer.
//!
//! `bench [JOB]...` runs the jobs whose names start with one of the words, or all of them. The
//! program must lie beside this one, and `CHUNKWRIGHT_CORPUS` must name the corpus.

mod block_log;
mod brushes;
mod builders;
mod chart;
mod clicks;
mod editor;
#[cfg(unix)]
mod interrupt;
mod jobs;
mod map;
mod measure;
mod parkour;
mod peer;
mod python;
mod region;
mod server;
mod terrain;
mod upkeep;
mod view;

use anyhow::{Context, Result};
use measure::Bench;
use std::path::PathBuf;

/// Runs a job that prints its own table.
type Measurement = fn(&Bench) -> Result<()>;

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let corpus = std::env::var_os("CHUNKWRIGHT_CORPUS");
    let corpus = PathBuf::from(corpus.context("CHUNKWRIGHT_CORPUS must name the corpus")?);
    match &words[..] {
        [part, arguments @ ..] if part == "peer" => return peer::run(arguments),
        [part, side, world] if part == "tile" => {
            return terrain::tile(&corpus, side.parse()?, world.as_ref());
        }
        [part, folder] if part == "read" => return upkeep::read_floor(folder.as_ref()),
        [part, world] if part == "log" => return block_log::fill(world.as_ref()),
        [part, world] if part == "box" => return python::from_rust(world.as_ref()),
        _ => {}
    }
    let bench = Bench::new(corpus)?;
    let wanted = |name: &str| words.is_empty() || words.iter().any(|it| name.starts_with(it));

    println!(
        "| Job | Chunks | Time | CPU | Floor | Times the floor | Goal | fastanvil | Memory | Size |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    let mut results = Vec::new();
    for job in jobs::all(&bench.corpus).into_iter().filter(|job| wanted(job.name)) {
        let result = bench.run(&job).with_context(|| format!("in the job `{}`", job.name))?;
        let multiple = |seconds: f64| format!("{:.2}", seconds / result.floor);
        println!(
            "| {} | {} | {:.3} s | {:.2} s | {:.3} s | {} | {} | {} | {} MiB | {:.3} |",
            job.name,
            job.floor_side * job.floor_side,
            result.time,
            result.cpu,
            result.floor,
            multiple(result.time),
            job.goal.map_or_else(String::new, |goal| format!("{goal:.1}")),
            result.peer.map_or_else(String::new, multiple),
            result.memory >> 20,
            result.size,
        );
        results.push((job.name, result));
    }
    if let Some(svg) = chart::draw(&results) {
        let path = bench.scratch.join("speed.svg");
        std::fs::write(&path, svg)?;
        println!("\nThe chart is {}", path.display());
    }
    upkeep::run(&bench, wanted)?;
    #[cfg(unix)]
    interrupt::run(&bench, wanted)?;
    let others: [(_, Measurement); _] = [
        ("map", map::run),
        ("view", view::run),
        ("server", server::run),
        ("clicks", clicks::run),
        ("builders", builders::run),
        ("brushes", brushes::run),
        ("parkour", parkour::run),
        ("block log", block_log::run),
        ("python", python::run),
    ];
    for (name, run) in others.into_iter().filter(|(name, _)| wanted(name)) {
        run(&bench).with_context(|| format!("in the job `{name}`"))?;
    }
    Ok(())
}
