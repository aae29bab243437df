//! How long clicks and small commands take while large edits are saved in another region.

use crate::measure::Bench;
use crate::server::{Server, TICK};
use anyhow::{Context, Result};
use chunkwright_testkit::wire::{Player, RELEASES};
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

/// 94 million blocks. With the chunks around, which lose their light, they fill one region file.
const SELECTION: &str = "//pos1 0,-64,0\n//pos2 495,319,495";
const EDITS: [&str; 2] = ["mud_bricks,tuff_bricks", "bricks,quartz_block"];
const ROUNDS: usize = 6;

const CHEST: &str = r#"chest{Items:[{Slot:0b,id:"minecraft:egg",count:3}]}"#;

/// Something that a player repeats at a block. `act` gets the number of earlier repeats, and
/// returns when the server has answered.
struct Probe {
    title: &'static str,
    block: &'static str,
    prepare: fn(&mut Player, [i32; 3]),
    act: fn(&mut Player, [i32; 3], usize),
}

const PROBES: [Probe; 3] = [
    Probe {
        title: "Placing or breaking a block",
        block: "stone",
        prepare: |player, _| player.take(36, "bricks", 1),
        act: |player, [x, y, z], count| {
            if count % 2 == 0 {
                player.click([x, y, z]);
            } else {
                player.dig([x, y + 1, z]);
            }
            player.client.play_until("block_changed_ack").expect("still connected");
        },
    },
    Probe {
        title: "A click in a chest",
        block: CHEST,
        prepare: |player, at| {
            player.open(at);
            player.until(|it| it.counts.first() == Some(&3));
        },
        act: |player, _, count| {
            player.click_slot(0, false);
            player.until(|it| it.counts[0] == [0, 3][count % 2]);
        },
    },
    Probe {
        title: "The reply to a small `//set`",
        block: "stone",
        prepare: |_, _| {},
        act: |player, _, count| player.run(["//set glass", "//set ice"][count % 2], "Changed 1"),
    },
];

pub(crate) fn run(bench: &Bench) -> Result<()> {
    bench.fresh_world(64)?;
    let mut server = Server::start(bench)?;
    let address = server.logs("Listening on ")?.parse()?;
    let mut players = Vec::new();
    for (index, probe) in (0..).zip(&PROBES) {
        players.push(probe.join(&mut server, address, index)?);
    }
    let is_over = &AtomicBool::new(false);
    let (edited, delays) = thread::scope(|scope| {
        let threads =
            Vec::from_iter(PROBES.iter().zip(players).map(|(probe, (player, at))| {
                scope.spawn(move || probe.repeat(player, at, is_over))
            }));
        let edited = edit(&mut server);
        is_over.store(true, Relaxed);
        (edited, Vec::from_iter(threads.into_iter().map(|thread| thread.join())))
    });
    edited?;
    server.stop()?;

    println!("\n| During {ROUNDS} large edits and their saves | Count | Median | Longest |");
    println!("|---|--:|--:|--:|");
    for (Probe { title, .. }, delays) in PROBES.iter().zip(delays) {
        let mut delays = delays.ok().context("a player has panicked")?;
        delays.sort();
        let longest = delays.last().context("a player did nothing")?;
        let (count, median) = (delays.len(), delays[delays.len() / 2]);
        println!("| {title} | {count} | {median:.0?} | {longest:.0?} |");
    }
    Ok(())
}

fn edit(server: &mut Server) -> Result<()> {
    server.type_line(SELECTION)?;
    for blocks in EDITS.iter().cycle().take(ROUNDS) {
        server.type_line(&format!("//set {blocks}"))?;
        server.logs("Changed ")?;
    }
    Ok(())
}

impl Probe {
    /// Gives a player who flies beside the probe's block, in a chunk of their own, and that block.
    fn join(
        &self,
        server: &mut Server,
        address: SocketAddr,
        index: i32,
    ) -> Result<(Player, [i32; 3])> {
        let (name, [x, y, z]) = (format!("Probe{index}"), [808 + 64 * index, 300, 808]);
        let mut player = Player::join(address, RELEASES[2], &name);
        server.type_line(&format!("op {name}"))?;
        server.logs("to the operators")?;
        player.run(&format!("/tp {} {y} {z}", x + 2), "Teleported");
        player.until(Player::has_chunk);
        player.client.command(&format!("//pos {x},{y},{z} {x},{y},{z}"))?;
        player.run(&format!("//set {}", self.block), "Changed 1");
        (self.prepare)(&mut player, [x, y, z]);
        Ok((player, [x, y, z]))
    }

    fn repeat(&self, mut player: Player, at: [i32; 3], is_over: &AtomicBool) -> Vec<Duration> {
        let mut delays = Vec::new();
        while !is_over.load(Relaxed) {
            let start = Instant::now();
            (self.act)(&mut player, at, delays.len());
            delays.push(start.elapsed());
            thread::sleep(4 * TICK);
        }
        delays
    }
}
