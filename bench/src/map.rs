//! Times the browser editor's map, by sending the requests that its page sends.

use crate::editor::Editor;
use crate::measure::{Bench, ROUNDS, median, timed};
use crate::terrain;
use anyhow::{Result, ensure};
use serde_json::Value;
use std::time::Instant;
use std::{fs, thread};

/// The side in chunks of the world that is opened, and of the one whose tiles are all drawn.
/// A debug build only shows that the jobs run.
const SIDES: (i32, i32) = if cfg!(debug_assertions) { (8, 8) } else { (200, 96) };

/// Half of what a window of 1920 by 1080 pixels shows at first, in blocks.
const REACH: [i64; 2] = [480, 270];

/// How many tiles the page asks for at once.
const REQUESTS: usize = 3;

pub(crate) fn run(bench: &Bench) -> Result<()> {
    println!("\n| Job | Chunks | Time | Goal |\n|---|--:|--:|--:|");
    bench.fresh_world(SIDES.0)?;
    let (mut first, mut second) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        clear_cache(bench)?;
        first.push(first_screen(bench)?);
        second.push(first_screen(bench)?);
    }
    let chunks = SIDES.0 * SIDES.0;
    println!("| first screen of the map | {chunks} | {:.3} s | 2 s |", median(&first, |&it| it)?);
    println!("| the second time | {chunks} | {:.3} s | 0.5 s |", median(&second, |&it| it)?);

    bench.fresh_world(SIDES.1)?;
    let (mut tiles, mut floor) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        clear_cache(bench)?;
        floor.push(timed(bench.this().arg("read").arg(bench.world().join(terrain::REGIONS)))?.time);
        let start = Instant::now();
        let editor = Editor::start(bench)?;
        fetch_tiles(&editor, |_| true)?;
        tiles.push(start.elapsed().as_secs_f64());
    }
    let (chunks, tiles) = (SIDES.1 * SIDES.1, median(&tiles, |&it| it)?);
    let multiple = tiles / median(&floor, |&it| it)?;
    println!("| all tiles | {chunks} | {tiles:.3} s, {multiple:.2} times the read floor | 2.0 |");
    Ok(())
}

fn clear_cache(bench: &Bench) -> Result<()> {
    let cache = bench.scratch.join("cache");
    if cache.exists() { Ok(fs::remove_dir_all(cache)?) } else { Ok(()) }
}

/// The seconds from starting the program until all that the first screen needs has arrived. The
/// screen lies on a corner of regions, where it needs the most.
fn first_screen(bench: &Bench) -> Result<f64> {
    let start = Instant::now();
    let editor = Editor::start(bench)?;
    let api = ["state", "start?dimension=overworld", "language", "selection"];
    let page = ["", "editor.js", "editor.css", "font.woff2"].map(String::from);
    for path in page.into_iter().chain(api.map(|route| format!("api/{route}"))) {
        editor.get(&path)?;
    }
    let centre = i64::from(SIDES.0) * 8 / 512 * 512;
    fetch_tiles(&editor, |region| {
        let shows = |axis: usize| (region[axis] * 512 + 256 - centre).abs() < REACH[axis] + 256;
        shows(0) && shows(1)
    })?;
    Ok(start.elapsed().as_secs_f64())
}

/// Fetches the finest tile of each region that is wanted.
fn fetch_tiles(editor: &Editor, is_wanted: impl Fn([i64; 2]) -> bool) -> Result<()> {
    let index: Value = serde_json::from_slice(&editor.get("api/map?dimension=overworld")?)?;
    let regions = index["regions"].as_array().into_iter().flatten();
    let regions = regions.filter_map(|it| Some([it["x"].as_i64()?, it["z"].as_i64()?]));
    let regions = &Vec::from_iter(regions.filter(|&region| is_wanted(region)));
    ensure!(!regions.is_empty(), "there is no tile to fetch");
    let fetch = |first: usize| {
        regions.iter().skip(first).step_by(REQUESTS).try_for_each(|[x, z]| {
            editor.get(&format!("api/tile?dimension=overworld&x={x}&z={z}")).map(drop)
        })
    };
    thread::scope(|scope| {
        let requests = Vec::from_iter((0..REQUESTS).map(|it| scope.spawn(move || fetch(it))));
        requests.into_iter().try_for_each(|it| it.join().expect("fetching does not panic"))
    })
}
