//! Timing processes.

use crate::jobs::{Job, Work};
use crate::{peer, region, terrain};
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// Each figure is the median of this many runs, or of a third as many for the largest worlds.
pub(crate) const ROUNDS: usize = 9;

/// The programs, and a folder for worlds beside them.
#[derive(Debug)]
pub(crate) struct Bench {
    pub(crate) corpus: PathBuf,
    this: PathBuf,
    pub(crate) scratch: PathBuf,
}

/// Times are in seconds.
#[derive(Debug)]
pub(crate) struct Figures {
    pub(crate) time: f64,
    pub(crate) cpu: f64,
    pub(crate) floor: f64,
    pub(crate) peer: Option<f64>,
    /// The highest peak of any run, in bytes.
    pub(crate) memory: u64,
    /// The stored size of the chunks afterwards, as a multiple of what libdeflate's level 1 gives.
    pub(crate) size: f64,
}

pub(crate) struct Run {
    pub(crate) time: f64,
    pub(crate) cpu: f64,
    pub(crate) memory: u64,
}

impl Bench {
    pub(crate) fn new(corpus: PathBuf) -> Result<Self> {
        let this = std::env::current_exe()?;
        Ok(Self { corpus, scratch: this.with_file_name("bench-worlds"), this })
    }

    pub(crate) fn run(&self, job: &Job) -> Result<Figures> {
        let (mut ours, mut floor, mut peer) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..if job.side > 64 { ROUNDS / 3 } else { ROUNDS } {
            floor.push(match &job.own_floor {
                Some(script) => self.fresh_world(job.side).and_then(|()| self.edit(script))?,
                None => self.peer("floor", ("fill", -64, 319), job)?,
            });
            peer.extend(job.peer.map(|it| self.peer("fastanvil", it, job)).transpose()?);
            self.fresh_world(job.side)?;
            if !job.setup.is_empty() {
                self.edit(&job.setup)?;
            }
            ours.push(self.work(job)?);
        }
        Ok(Figures {
            time: median(&ours, |run| run.time)?,
            cpu: median(&ours, |run| run.cpu)?,
            floor: median(&floor, |run| run.time)?,
            peer: median(&peer, |run| run.time).ok(),
            memory: ours.iter().map(|run| run.memory).max().context("no runs")?,
            size: self.relative_size()?,
        })
    }

    fn work(&self, job: &Job) -> Result<Run> {
        match &job.work {
            Work::Script(script) => self.edit(script),
            Work::Picture(view) => {
                let mut command = self.program("render");
                command.args(["--view", view, "-o"]).arg(self.scratch.join("picture.png"));
                timed(command.stdout(Stdio::null()))
            }
        }
    }

    pub(crate) fn world(&self) -> PathBuf {
        self.scratch.join("world")
    }

    /// The world that is copied for each run.
    pub(crate) fn tiled(&self, side: i32) -> PathBuf {
        self.scratch.join(format!("tiled-{side}"))
    }

    /// This program, for work that needs a process of its own.
    pub(crate) fn this(&self) -> Command {
        Command::new(&self.this)
    }

    /// Replaces the working world with a synced copy of the tiled one.
    pub(crate) fn fresh_world(&self, side: i32) -> Result<()> {
        let tiled = self.tiled(side);
        if !tiled.exists() {
            let draft = tiled.with_extension("draft");
            // A child's peak memory starts at its parent's, so this process stays small.
            timed(self.this().arg("tile").arg(side.to_string()).arg(&draft))?;
            fs::rename(draft, &tiled)?;
        }
        if self.world().exists() {
            fs::remove_dir_all(self.world())?;
        }
        for entry in walkdir::WalkDir::new(&tiled) {
            let from = entry?.into_path();
            let to = self.world().join(from.strip_prefix(&tiled)?);
            if from.is_dir() {
                fs::create_dir_all(to)?;
            } else {
                fs::copy(from, &to)?;
                File::options().write(true).open(to)?.sync_all()?;
            }
        }
        Ok(())
    }

    fn peer(&self, name: &str, (what, min_y, max_y): (&str, i32, i32), job: &Job) -> Result<Run> {
        self.fresh_world(job.side)?;
        let last = job.floor_side * 16 - 1;
        let mut command = self.this();
        command.args(["peer", name, what]).arg(self.world().join(terrain::REGIONS));
        timed(command.args([0, min_y, 0, last, max_y, last].map(|number| number.to_string())))
    }

    /// A subcommand of `chunkwright` on the working world.
    pub(crate) fn program(&self, subcommand: &str) -> Command {
        let mut command = Command::new(self.this.with_file_name("chunkwright"));
        command.arg(subcommand).arg(self.world());
        command
    }

    fn edit(&self, script: &str) -> Result<Run> {
        let (run, last) = self.script(script)?;
        ensure!(last["changed"] != 0, "it did nothing: {last}");
        Ok(run)
    }

    /// Runs a script on the working world, and gives its last reply too.
    pub(crate) fn script(&self, script: &str) -> Result<(Run, serde_json::Value)> {
        let [commands, replies] = ["script.txt", "replies.json"].map(|it| self.scratch.join(it));
        fs::write(&commands, script)?;
        let mut command = self.program("edit");
        command.args(["--json", "--seed", "1", "-f"]).arg(commands);
        let run = timed(command.stdout(File::create(&replies)?));
        let replies = fs::read_to_string(replies)?;
        let last: serde_json::Value = replies.lines().next_back().unwrap_or("null").parse()?;
        ensure!(last["ok"] == true, "it failed: {last}");
        Ok((run?, last))
    }

    /// Measured on the first region.
    fn relative_size(&self) -> Result<f64> {
        let file = fs::read(self.world().join(Path::new(terrain::REGIONS)).join("r.0.0.mca"))?;
        let sizes = (0..1024).into_par_iter().map_init(peer::compressor, |deflater, slot| {
            let Some((nbt, stored)) = region::inflated(&file, slot)? else { return Ok((0, 0)) };
            anyhow::Ok((stored, peer::deflate(deflater, &nbt)?.len()))
        });
        let (stored, plain) = sizes.try_reduce(|| (0, 0), |a, b| Ok((a.0 + b.0, a.1 + b.1)))?;
        Ok(stored as f64 / plain as f64)
    }
}

pub(crate) fn median<T>(runs: &[T], figure: fn(&T) -> f64) -> Result<f64> {
    let mut figures = Vec::from_iter(runs.iter().map(figure));
    figures.sort_by(f64::total_cmp);
    figures.get(figures.len() / 2).copied().context("no runs")
}

pub(crate) fn timed(command: &mut Command) -> Result<Run> {
    let start = Instant::now();
    let end = command.spawn()?.wait4()?;
    let time = start.elapsed().as_secs_f64();
    ensure!(end.status.success(), "{command:?} failed");
    Ok(Run {
        time,
        cpu: (end.rusage.utime + end.rusage.stime).as_secs_f64(),
        memory: end.rusage.maxrss,
    })
}
