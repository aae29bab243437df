//! The server's tick while 50 players build by hand, each in a chunk of their own.

use crate::measure::Bench;
use crate::server::{Server, TICK};
use anyhow::{Context, Result};
use chunkwright_testkit::wire::{Player, RELEASES};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

const PLAYERS: usize = 50;
const DURATION: Duration = Duration::from_secs(30);

pub(crate) fn run(bench: &Bench) -> Result<()> {
    bench.fresh_world(64)?;
    let mut server = Server::start(bench)?;
    let (address, mut players) = (server.logs("Listening on ")?.parse()?, Vec::new());
    let is_over = Arc::new(AtomicBool::new(false));
    for index in 0..PLAYERS {
        let (name, [x, z]) =
            (format!("Hand{index}"), [index % 7, index / 7].map(|it| 200 + 48 * it as i32));
        server.type_line(&format!("op {name}\n//pos {x},300,{z} {x},300,{z}\n//set stone"))?;
        server.logs("Changed 1")?;
        let mut player = Player::join(address, RELEASES[index % 3], &name);
        player.run(&format!("/tp {} 300 {z}", x + 2), "Teleported");
        player.until(Player::has_chunk);
        player.take(36, "bricks", 1);
        let is_over = is_over.clone();
        players.push(thread::spawn(move || build(player, [x, 300, z], &is_over)));
    }
    thread::sleep(DURATION);
    server.type_line(&format!("tps {}", DURATION.as_secs() / 2))?;
    let load = server.logs(" a second: ")?;
    is_over.store(true, Relaxed);

    let mut delays = Vec::new();
    for player in players {
        delays.extend(player.join().ok().context("a player has panicked")?);
    }
    server.stop()?;
    delays.sort();
    let [median, slow] = [50, 99].map(|percent| delays[delays.len() * percent / 100]);
    println!(
        "\n| Server, with {PLAYERS} players building | Measured |\n|---|---|\n| By `tps` | {load} |"
    );
    println!(
        "| {} clicks are answered after | median {median:.1?}, 99th percentile {slow:.1?} |",
        delays.len()
    );
    Ok(())
}

/// Places and breaks a block five times a second until `is_over`, and times each click.
fn build(mut player: Player, [x, y, z]: [i32; 3], is_over: &AtomicBool) -> Vec<Duration> {
    let mut delays = Vec::new();
    while !is_over.load(Relaxed) {
        let start = Instant::now();
        match delays.len() % 2 {
            0 => player.click([x, y, z]),
            _ => player.dig([x, y + 1, z]),
        }
        player.client.play_until("block_changed_ack").expect("still connected");
        delays.push(start.elapsed());
        thread::sleep(4 * TICK);
    }
    delays
}
