//! How long a player waits for a brush of radius 10, on real terrain.

use crate::measure::Bench;
use crate::server::{Server, TICK};
use anyhow::{Context, Result};
use chunkwright_testkit::wire::{Player, RELEASES};
use std::time::{Duration, Instant};

const BRUSHES: &[&str] = &[
    "sphere stone,andesite 10",
    "cylinder sand 10 4",
    "splatter gravel 10 3",
    "height 10",
    "flatten 10",
    "raise sphere 10",
    "deform sphere 10",
    "gravity 10",
    "smooth 10",
    "snowsmooth 10",
    "blendball 10",
    "erode 10",
    "surface stone,andesite 10",
    "layer 10 sand sand sandstone",
    "scatter poppy 10 20 -o",
    "paint sphere 10 40 item bone_meal",
    "forest sphere 10 oak",
    "snow sphere 10",
    "biome sphere 10 desert",
];

/// Each brush lands on this many corners of chunks, where it reaches the most of them.
const PLACES: i32 = 9;

pub(crate) fn run(bench: &Bench) -> Result<()> {
    bench.fresh_world(32)?;
    let places = (0..PLACES).map(|index| ground(bench, 224 + index % 3 * 32, 224 + index / 3 * 32));
    let places = places.collect::<Result<Vec<_>>>()?;
    let mut server = Server::start(bench)?;
    let mut player = Player::join(server.logs("Listening on ")?.parse()?, RELEASES[2], "Builder");
    player.run("/tp 256 200 256", "Teleported");
    player.until(Player::has_chunk);
    player.take(36, "stick", 1);

    println!("\n| From `//stroke` to its reply | Median | Longest | Within a tick |");
    println!("|---|--:|--:|--:|");
    for brush in BRUSHES {
        player.run(&format!("/brush {brush}"), "Bound");
        let mut delays = Vec::from_iter(places.iter().map(|place| stroke(&mut player, place)));
        delays.sort();
        let quick = delays.iter().filter(|&&delay| delay <= TICK).count();
        let (median, longest) = (delays[delays.len() / 2], delays[delays.len() - 1]);
        println!("| `/brush {brush}` | {median:.0?} | {longest:.0?} | {quick} of {PLACES} |");
        player.client.command(&format!("//undo {PLACES}"))?;
    }
    server.stop().map(drop)
}

/// The top of the ground or the water in a column, as a command takes it.
fn ground(bench: &Bench, x: i32, z: i32) -> Result<String> {
    let (_, reply) = bench.script(&format!("//tp {x},200,{z}\n//ground --mode under_air"))?;
    let y = reply["position"][1].as_i64().context("the column has no ground")?;
    Ok(format!("{x},{y},{z}"))
}

/// The reply comes once the edit is on disk, so this is more than a click takes to be seen.
fn stroke(player: &mut Player, place: &str) -> Duration {
    let start = Instant::now();
    player.run(&format!("//stroke {place}"), "Changed");
    start.elapsed()
}
