//! 100 parkour runs at once, all in one arena and in sight of each other.
//!
//! The players run in this process, so they take their share of the machine.

use crate::measure::Bench;
use crate::server::{Server, TICK};
use anyhow::{Context, Result, ensure};
use chunkwright_geom::{BlockPos, Bounds, Seed};
use chunkwright_parkour::{Difficulties, Heading, Layout, Run, RunConfig, Themes};
use chunkwright_testkit::wire::{Client, RELEASES};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, thread};

const PLAYERS: usize = 100;
/// The time that the players get to load their surroundings.
const SETTLING: Duration = Duration::from_secs(20);
const MEASURED: Duration = Duration::from_secs(60);
/// A level jump in the game takes as many.
const JUMP_TICKS: usize = 12;

const CONFIG: &str = "server.max-players = 100\nrun.announce-seed = true";
const ARENAS: &str = "arenas { sky { world = overworld, heading = SOUTH
    start { x = 500, y = 250, z = 500 }
    corner-one { x = 450, y = 230, z = 450 }
    corner-two { x = 550, y = 270, z = 550 } } }";

/// Follows the course of the seed that the server has announced.
struct Runner {
    client: Client,
    run: Run,
    /// The jumps that the server has shown as scored.
    scored: Arc<AtomicU32>,
}

pub(crate) fn run(bench: &Bench) -> Result<()> {
    bench.fresh_world(64)?;
    let folder = bench.world().join("chunkwright");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("config.toml"), CONFIG)?;
    fs::write(folder.join("arenas.conf"), ARENAS)?;
    let mut server = Server::start(bench)?;
    let address = server.logs("Listening on ")?.parse()?;
    let join = |index| Runner::join(address, index);
    let mut runners = (0..PLAYERS).map(join).collect::<Result<Vec<_>>>()?;
    thread::sleep(SETTLING);

    let start = Instant::now();
    for tick in (0_usize..).take_while(|_| start.elapsed() < MEASURED) {
        // Their landings are spread over the ticks.
        for (index, runner) in runners.iter_mut().enumerate() {
            if let Some(ticks) = tick.checked_sub(index % JUMP_TICKS) {
                runner.step(ticks % JUMP_TICKS + 1)?;
            }
        }
        thread::sleep((TICK * (tick as u32 + 1)).saturating_sub(start.elapsed()));
    }
    server.type_line(&format!("tps {}", MEASURED.as_secs()))?;
    let load = server.logs(" a second: ")?;
    thread::sleep(20 * TICK);
    let jumps: u32 = runners.iter().map(|it| it.run.score()).sum();
    let scored: u32 = runners.iter().map(|it| it.scored.load(Relaxed)).sum();
    ensure!(scored == jumps, "the server has scored {scored} of {jumps} jumps");

    println!("\n| Parkour, with {PLAYERS} runs at once | Measured | Goal |\n|---|---|---|");
    println!("| {jumps} jumps, by `tps` | {load} | 99th percentile under 10 ms |");
    Ok(())
}

impl Runner {
    fn join(address: SocketAddr, index: usize) -> Result<Self> {
        let mut client = Client::hello(address, RELEASES[index % 3], &format!("Runner{index}"))?;
        client.play_until("set_health")?;
        client.command("/parkour")?;
        let seed = loop {
            let chat = client.play_until("system_chat")?.pop().context("no chat")?.fields();
            if let Some((_, rest)) = String::from_utf8_lossy(&chat).split_once("The seed is ") {
                break Seed(rest.split('.').next().context("no seed")?.parse()?);
            }
        };
        let bounds = Bounds::new([450, 230, 450].into(), [550, 270, 550].into());
        let layout = Layout { bounds, start: [500, 250, 500].into(), heading: Heading::South };
        let (difficulties, themes) = (Difficulties::default(), Themes::default());
        let (difficulty, theme) = (difficulties.choose(&[]).1, themes.choose(&[]).1);
        let run = Run::new(layout, difficulty, theme, seed, &RunConfig::default());
        let runner = Self { client: client.twin()?, run, scored: Arc::default() };
        let scored = runner.scored.clone();
        thread::spawn(move || {
            while let Ok(packet) = client.play() {
                scored.fetch_add((packet.name == "set_action_bar_text").into(), Relaxed);
            }
        });
        Ok(runner)
    }

    /// Moves along an arc, which ends on the next block after [`JUMP_TICKS`].
    fn step(&mut self, ticks: usize) -> Result<()> {
        let next = self.run.next().context("a course is exhausted")?;
        let top = |block: BlockPos| {
            let [x, y, z] = block.to_array().map(f64::from);
            [x + 0.5, y + 1.0, z + 0.5]
        };
        let (from, to) = (top(self.run.current().position), top(next.position));
        let (part, has_landed) = (ticks as f64 / JUMP_TICKS as f64, ticks == JUMP_TICKS);
        let mut feet = std::array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * part);
        feet[1] += 5.0 * part * (1.0 - part);
        self.run.follow(feet, has_landed, Duration::MAX);
        Ok(self.client.step(feet, has_landed)?)
    }
}
