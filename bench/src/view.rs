//! Times the browser editor's 3D view, by sending the requests that its page sends.

use crate::editor::Editor;
use crate::measure::median;
use crate::measure::{Bench, ROUNDS};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

/// The side in chunks of the world that is viewed, which is one copy of the real terrain, and of
/// the one that is flown over. A debug build only shows that the jobs run.
const SIDES: (i32, i32) = if cfg!(debug_assertions) { (8, 20) } else { (26, 200) };

/// How far the page shows chunks in full, and how far it shows any.
const NEAR: i32 = 4;
const FAR: i32 = 12;

/// How many new chunks the page asks for in one request.
const BATCH: usize = 32;

/// A chunk's x and z, and whether it is far.
type Wanted = (i32, i32, bool);

/// The headers of the meshes that the page holds, by x and z.
type Held = BTreeMap<(i64, i64), Value>;

pub(crate) fn run(bench: &Bench) -> Result<()> {
    println!("\n| Job | Chunks | Figure | Goal |\n|---|--:|--:|--:|");
    bench.fresh_world(SIDES.0)?;
    let wanted = around(SIDES.0 / 2);
    let (mut seconds, mut held) = (Vec::new(), Held::new());
    for _ in 0..ROUNDS {
        let (editor, start) = (Editor::start(bench)?, Instant::now());
        editor.get("api/look")?;
        editor.get("api/atlas")?;
        held = fetch_new(&editor, &wanted)?;
        seconds.push(start.elapsed().as_secs_f64());
    }
    let (chunks, (triangles, draw_calls)) = (wanted.len(), count(&held));
    ensure!(triangles > 0, "nothing was drawn");
    println!(
        "| all meshes within {FAR} chunks | {chunks} | {:.3} s | 2 s |",
        median(&seconds, |&it| it)?
    );
    println!("| their triangles | {chunks} | {triangles} | 1500000 |");
    println!("| their draw calls | {chunks} | {draw_calls} | 500 |");
    let edit = small_edits(bench, &wanted, held)?;
    println!("| from a small edit to its meshes | {chunks} | {edit:.3} s | 0.15 s |");

    bench.fresh_world(SIDES.1)?;
    for rows in [SIDES.1 / 10, SIDES.1] {
        let (chunks, memory) = (rows * SIDES.1, fly(bench, rows)? >> 20);
        println!("| peak memory of a flight | {chunks} | {memory} MiB | 500 MiB |");
    }
    Ok(())
}

/// The chunks that are in view from the chunk at `centre`,`centre`. As in the page, they come in
/// squares of 4x4 chunks, nearest first.
fn around(centre: i32) -> Vec<Wanted> {
    let offsets = (-FAR..=FAR).flat_map(|x| (-FAR..=FAR).map(move |z| (x * x + z * z, x, z)));
    let mut squares = BTreeMap::<_, BTreeSet<_>>::new();
    for (distance, x, z) in offsets.filter(|&(distance, ..)| distance <= FAR * FAR) {
        let (x, z) = (centre + x, centre + z);
        squares.entry((x >> 2, z >> 2)).or_default().insert((distance, x, z));
    }
    let chunks = BTreeSet::from_iter(squares.into_values()).into_iter().flatten();
    chunks.map(|(distance, x, z)| (x, z, distance > NEAR * NEAR)).collect()
}

/// Asks for chunks that the page does not hold, one batch after another.
fn fetch_new(editor: &Editor, wanted: &[Wanted]) -> Result<Held> {
    let mut sent = Held::new();
    for batch in wanted.chunks(BATCH) {
        sent.extend(fetch(editor, batch, &Held::new())?);
    }
    Ok(sent)
}

/// Asks for these chunks in one request, and gives those that differ from the held ones.
fn fetch(editor: &Editor, wanted: &[Wanted], held: &Held) -> Result<Held> {
    let describe = |&(x, z, is_far): &Wanted| {
        let chunk = held.get(&(x.into(), z.into())).unwrap_or(&Value::Null);
        let hashes = Vec::from_iter(sections(chunk).map(|section| &section["hash"]));
        json!({"x": x, "z": z, "isFar": is_far, "version": chunk["version"], "hashes": hashes})
    };
    let chunks = Vec::from_iter(wanted.iter().map(describe));
    let body = editor.post("api/meshes", &json!({"dimension": "overworld", "chunks": chunks}))?;
    let (length, rest) = body.split_first_chunk().context("no header")?;
    let header = rest.get(..u32::from_le_bytes(*length) as usize).context("a short header")?;
    let header: Value = serde_json::from_slice(header)?;
    let placed =
        |chunk: &Value| Some(((chunk["x"].as_i64()?, chunk["z"].as_i64()?), chunk.clone()));
    Ok(header["chunks"].as_array().into_iter().flatten().filter_map(placed).collect())
}

fn sections(chunk: &Value) -> impl Iterator<Item = &Value> {
    chunk["sections"].as_array().into_iter().flatten()
}

/// The triangles and the draw calls. The page draws the opaque quads of 2x2 chunks in one call, and
/// their translucent ones in another.
fn count(held: &Held) -> (u64, usize) {
    let (mut quads, mut calls) = (0, BTreeSet::new());
    for ((x, z), chunk) in held {
        for kind in ["opaque", "translucent"] {
            let count: u64 = sections(chunk).filter_map(|section| section[kind].as_u64()).sum();
            calls.extend((count > 0).then_some((x >> 1, z >> 1, kind)));
            quads += count;
        }
    }
    (quads * 2, calls.len())
}

/// The median time from sending an edit of 27 blocks on the ground, until the page has asked for
/// all its chunks again. Each edit is on a fresh corner of four chunks.
fn small_edits(bench: &Bench, wanted: &[Wanted], mut held: Held) -> Result<f64> {
    let (editor, mut seconds) = (Editor::start(bench)?, Vec::new());
    editor.get("api/atlas")?;
    let run = |command: &str| {
        editor.post("api/submit", &json!({"command": command, "previewsEdits": false}))
    };
    for round in 0..ROUNDS as i32 {
        let [x, z] = [round % 3, round / 3].map(|step| (SIDES.0 / 2 + step - 1) * 16);
        let top = editor.get(&format!("api/column?dimension=overworld&x={x}&z={z}"))?;
        let y = serde_json::from_slice::<Value>(&top)?["y"].as_i64().context("no ground")?;
        run(&format!("//pos {},{y},{} {},{},{}", x - 1, z - 1, x + 1, y + 2, z + 1))?;
        let start = Instant::now();
        run("//set gold_block")?;
        let sent = fetch(&editor, wanted, &held)?;
        seconds.push(start.elapsed().as_secs_f64());
        ensure!(sent.values().flat_map(sections).any(|it| it["isSent"] == true), "nothing changed");
        held.extend(sent);
    }
    median(&seconds, |&it| it)
}

/// The program's peak memory when it has meshed this many rows of the world. It takes four rows at
/// a time, and one such strip in three is near, as in the path of a camera.
fn fly(bench: &Bench, rows: i32) -> Result<u64> {
    let editor = Editor::start(bench)?;
    let strip = |z: i32| (0..SIDES.1 * 4).map(move |it| (it / 4, z + it % 4, z % 3 != 0));
    for z in (0..rows).step_by(4) {
        fetch_new(&editor, &Vec::from_iter(strip(z)))?;
    }
    editor.peak_memory()
}
