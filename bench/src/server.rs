//! The server under load: 50 players fly about while huge edits run and a builder makes small ones.
//!
//! The players run in this process, so they take their share of the machine.

use crate::measure::Bench;
use anyhow::{Context, Result, ensure};
use chunkwright_testkit::wire::{Client, RELEASES};
use std::io::{BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};
use wait4::Wait4;

const PLAYERS: usize = 50;
pub(crate) const TICK: Duration = Duration::from_millis(50);
/// The time that the players get to load their surroundings.
const SETTLING: Duration = Duration::from_secs(20);
const PATIENCE: Duration = Duration::from_secs(600);

/// A quarter of the world at its full height, which is 100,663,296 blocks.
const SELECTION: &str = "//pos1 0,-64,0\n//pos2 511,319,511";
/// One after the other. Each changes every block, at random.
const EDITS: [&str; 3] = ["mud_bricks,tuff_bricks", "bricks,quartz_block", "sponge,melon"];

/// Enough edits for some hundreds of ticks.
const ROUNDS: usize = 12;

pub(crate) struct Server {
    process: Child,
    log: Receiver<String>,
}

/// Sends one player's moves.
struct Flyer {
    client: Client,
    position: [f64; 3],
}

pub(crate) fn run(bench: &Bench) -> Result<()> {
    bench.fresh_world(64)?;
    let mut server = Server::start(bench)?;
    let address = server.logs("Listening on ")?.parse()?;
    let join = |index| Flyer::join(address, index);
    let flyers = (0..PLAYERS).map(join).collect::<Result<Vec<_>>>()?;
    let mut builder = Client::hello(address, RELEASES[2], "Builder")?;
    builder.play_until("set_health")?;
    for line in ["/tp 900 200 900", "//pos1 900,193,900", "//pos2 904,197,904"] {
        builder.command(line)?;
    }

    let (is_editing, is_over) = (AtomicBool::new(false), AtomicBool::new(false));
    let (edits, delays, flown) = thread::scope(|scope| {
        let flying = scope.spawn(|| fly(flyers, &is_over));
        let building = scope.spawn(|| build(builder, &is_editing, &is_over));
        thread::sleep(SETTLING);
        is_editing.store(true, Relaxed);
        let edits = server.edit();
        is_over.store(true, Relaxed);
        (edits, building.join(), flying.join())
    });
    let (seconds, load) = edits?;
    flown.ok().context("the players have panicked")?.context("a player was dropped")?;
    let mut delays = delays.ok().context("the builder has panicked")??;
    delays.sort();
    let longest = delays.last().context("no small edit was made")?;
    let peak_memory = server.stop()?;

    println!("\n| Server, with {PLAYERS} players | Measured | Goal |\n|---|---|---|");
    println!("| An edit of 100 million blocks | {:.1} s | |", seconds / ROUNDS as f64);
    println!("| Meanwhile, by `tps` | {load} | 99th percentile under 50 ms |");
    let (count, median) = (delays.len(), delays[delays.len() / 2]);
    println!(
        "| {count} small edits show after | median {median:.0?}, longest {longest:.0?} | 250 ms |"
    );
    println!("| Peak memory | {} MiB | 1024 MiB |", peak_memory >> 20);
    Ok(())
}

impl Server {
    pub(crate) fn start(bench: &Bench) -> Result<Self> {
        let mut command = bench.program("serve");
        command.args(["--offline", "--bind", "127.0.0.1:0", "--op", "Builder"]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let lines = BufReader::new(process.stdout.take().context("no output")?).lines();
        let (sender, log) = mpsc::channel();
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Ok(Self { process, log })
    }

    /// The seconds that the huge edits take, and the server's report on that time.
    fn edit(&mut self) -> Result<(f64, String)> {
        self.type_line(SELECTION)?;
        let start = Instant::now();
        for blocks in EDITS.iter().cycle().take(ROUNDS) {
            self.type_line(&format!("//set {blocks}"))?;
            self.logs("Changed 100")?;
        }
        let seconds = start.elapsed().as_secs_f64();
        self.type_line(&format!("tps {}", seconds.ceil().min(600.0)))?;
        Ok((seconds, self.logs(" a second: ")?))
    }

    /// Stops it, and gives its peak memory in bytes.
    pub(crate) fn stop(&mut self) -> Result<u64> {
        self.type_line("stop")?;
        let end = self.process.wait4()?;
        ensure!(end.status.success(), "the server failed");
        Ok(end.rusage.maxrss)
    }

    pub(crate) fn type_line(&mut self, line: &str) -> Result<()> {
        Ok(writeln!(self.process.stdin.as_ref().context("no input")?, "{line}")?)
    }

    /// Waits for `words` in the log, and gives the rest of their line.
    pub(crate) fn logs(&self, words: &str) -> Result<String> {
        loop {
            let line =
                self.log.recv_timeout(PATIENCE).context(format!("no `{words}` was logged"))?;
            ensure!(!line.contains("ERROR"), "{line}");
            if let Some((_, rest)) = line.split_once(words) {
                return Ok(rest.to_owned());
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.type_line("stop");
    }
}

impl Flyer {
    /// The players share the three versions, so each chunk may be needed in all of them.
    fn join(address: SocketAddr, index: usize) -> Result<Self> {
        let mut client = Client::hello(address, RELEASES[index % 3], &format!("Flyer{index}"))?;
        let position = client.play_until("player_position")?.last().context("no spawn")?.position();
        let flyer = Self { client: client.twin()?, position };
        thread::spawn(move || while client.play().is_ok() {});
        Ok(flyer)
    }
}

/// Each player circles one point of a grid over the whole world, at the game's flying speed.
fn fly(mut flyers: Vec<Flyer>, is_over: &AtomicBool) -> Result<()> {
    const RADIUS: f64 = 100.0;
    const BLOCKS_PER_SECOND: f64 = 10.9;
    let start = Instant::now();
    while !is_over.load(Relaxed) {
        for (index, flyer) in flyers.iter_mut().enumerate() {
            let [x, z] = [index % 7, index / 7 % 7].map(|step| 200.0 + 100.0 * step as f64);
            let angle = index as f64 + start.elapsed().as_secs_f64() * BLOCKS_PER_SECOND / RADIUS;
            let target = [x + RADIUS * angle.cos(), 120.0, z + RADIUS * angle.sin()];
            for (now, target) in flyer.position.iter_mut().zip(target) {
                *now += (target - *now).clamp(-90.0, 90.0);
            }
            flyer.client.go(flyer.position)?;
        }
        thread::sleep(TICK);
    }
    Ok(())
}

/// The time from each small command to the packet that shows its blocks.
fn build(
    mut builder: Client,
    is_editing: &AtomicBool,
    is_over: &AtomicBool,
) -> Result<Vec<Duration>> {
    while !is_editing.load(Relaxed) {
        builder.command("/list")?;
        builder.play_until("system_chat")?;
        thread::sleep(TICK);
    }
    let mut delays = Vec::new();
    for block in ["glass", "ice"].into_iter().cycle().take_while(|_| !is_over.load(Relaxed)) {
        let (start, mut delay, mut is_answered) = (Instant::now(), None, false);
        builder.command(&format!("//set {block}"))?;
        while delay.is_none() || !is_answered {
            let packet = builder.play()?;
            is_answered |= packet.name == "system_chat" && packet.says("Changed 125");
            delay = delay.or((packet.name == "section_blocks_update").then(|| start.elapsed()));
            ensure!(start.elapsed() < PATIENCE, "a small edit never showed");
        }
        delays.extend(delay);
        thread::sleep(2 * TICK);
    }
    Ok(delays)
}
