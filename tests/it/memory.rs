//! Memory does not grow with the size of an edit, or with their number.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use chunkwright_testkit::files;

use crate::support::{Run, World};

#[test]
fn a_copy_and_paste_of_4096_whole_chunks_fits_in_1_gib() {
    let world = World::new(&["--terrain", "flat", "--radius", "32"]);
    let script = ["pos1 -512,-64,-512", "pos2 511,319,511", "copy", "at ~,~1,~ paste"];
    let mut capped = Command::new("sh");
    capped.args(["-c", r#"ulimit -v 1048576 && exec "$@""#, "sh"]);
    capped.args([env!("CARGO_BIN_EXE_chunkwright"), "edit", "--json", "--threads=2"]);
    let lines = Run::of(capped.arg(world.path()).args(script)).ok().json();
    // Bedrock covers dirt, dirt the grass, and grass the air.
    assert_eq!(lines[3]["changed"], 3 * 1024 * 1024);
}

#[test]
fn memory_stays_level_over_fifteen_edits_of_ten_million_blocks_and_all_undo() {
    const CAP: usize = 100 << 20;
    let world = World::new(&["--terrain", "flat", "--radius", "6"]);
    let before = world.snapshot();
    let mut edit = world.command("edit", &["--threads=2", "pos -96,-64,-96 95,207,95"]);
    edit.args(["set ##wool", "set ##terracotta"].iter().cycle().take(15)).arg("undo 15");
    // By default the allocator keeps freed memory for a time, so the peak would depend on speed.
    edit.env("MIMALLOC_PURGE_DELAY", "0");
    // More text than a pipe holds keeps the program alive until it has been measured. Replies wait
    // in memory for the save, so these have no rows.
    let mut child = edit.args(["help masks"; 200]).stdout(Stdio::piped()).spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let whole = replies.by_ref().take(17).filter(|it| it.ends_with("Changed 10,027,008 blocks."));
    assert_eq!(whole.count(), 16);

    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1);
    let peak = peak.unwrap().parse::<usize>().unwrap() << 10;
    drop(replies);
    assert!(child.wait().unwrap().success());
    let history = files(world.path().join("chunkwright/history")).into_values().map(|it| it.len());
    let history: usize = history.sum();
    assert!(peak < CAP && history > CAP, "{peak} bytes of memory for {history} of history");
    before.assert_same(&world.snapshot());
}
