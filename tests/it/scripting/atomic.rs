//! `edit --atomic`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use chunkwright_testkit::files;
use serde_json::json;

use crate::support::{World, message};

/// Overlapping edits, with a clip, a sandbox and biomes.
const SCRIPT: &[&str] = &[
    "--seed=1",
    "pos -20,-61,-20 20,-58,20",
    "set stone,dirt",
    "replace dirt glass",
    "pos 0,-61,0 3,-58,3",
    "cut",
    "at 9,-40,9 paste",
    "sandbox set sand",
    "sandbox commit",
    "setbiome desert",
];

fn atomic<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    [&["--atomic"], lines].concat()
}

/// A world with a clip, an edit to undo and an edit to redo.
fn used_world() -> World {
    let world = World::flat();
    world.edit(&["pos 0,9,0 1,9,0", "set gold_block", "copy", "set iron_block", "undo"]);
    world
}

/// All files but the lock, which each run writes.
fn contents(world: &World) -> BTreeMap<PathBuf, Vec<u8>> {
    files(world.path()).into_iter().filter(|(path, _)| !path.ends_with("session.lock")).collect()
}

#[test]
fn a_run_builds_what_its_commands_do_and_is_one_entry() {
    let (world, plain) = (used_world(), used_world());
    let before = world.snapshot();
    plain.edit(SCRIPT);
    let replies = world.edit(&atomic(SCRIPT));
    plain.snapshot().assert_same(&world.snapshot());
    assert_eq!(replies.len(), SCRIPT.len() - 1);
    let entries = Vec::from_iter(replies.iter().filter_map(|reply| reply["entry"].as_u64()));
    assert_eq!(entries, [3; 6]);

    let row = &world.last(&["history"])["rows"][1];
    assert_eq!(row["command"], "set stone,dirt; replace dirt glass; cut; and 3 more");
    assert_eq!(row["changed"], plain.last(&["undo 6"])["changed"]);
    assert_eq!(world.last(&["undo"])["changed"], row["changed"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn a_failure_leaves_every_file_as_it_was_and_reports_no_change() {
    let world = used_world();
    let before = contents(&world);
    for (last, cause) in [
        ("paste --clip missing", "no clip"),
        ("undo", "cannot be part of an atomic run"),
        ("at 0,0,0 clearhistory", "cannot be part of an atomic run"),
        ("zone add plot", "cannot be part of an atomic run"),
    ] {
        let run = world.run("edit", &atomic(&[SCRIPT, &[last, "--json"]].concat()));
        let [failure] = &run.fails(1, &[cause, "taken back"]).json()[..] else { panic!("{last}") };
        assert_eq!(failure["error"]["line"], SCRIPT.len(), "{}", message(failure));
        assert!(contents(&world) == before, "{last}");
    }
}

#[test]
fn whole_chunks_and_settings_are_all_or_nothing_too() {
    let lines = [
        "pos -20,-61,0 20,-61,0",
        "set stone",
        "gamerule keep_inventory true",
        "chunks select 0,0 -2,-2",
        "chunks delete",
        "chunks generate --void",
        "at 3,0,3 sphere glass 2",
        "worldname Renamed",
    ];
    let (world, plain) = (used_world(), used_world());
    let (before, blocks) = (contents(&world), world.snapshot());
    let settings = |world: &World| {
        let replies = world.edit(&["gamerule keep_inventory", "data get level LevelName"]);
        Vec::from_iter(replies.into_iter().map(|mut reply| reply["value"].take()))
    };
    let old_settings = settings(&world);
    world
        .run("edit", &atomic(&[&lines[..], &["paste --clip missing"]].concat()))
        .fails(1, &["taken back"]);
    assert!(contents(&world) == before);

    plain.edit(&lines);
    world.edit(&atomic(&lines));
    plain.snapshot().assert_same(&world.snapshot());
    assert!(settings(&world) == settings(&plain) && settings(&world) != old_settings);
    world.edit(&["undo"]);
    blocks.assert_same(&world.snapshot());
    assert_eq!(settings(&world), old_settings);
    world.edit(&["redo"]);
    plain.snapshot().assert_same(&world.snapshot());
}

#[test]
fn a_dry_run_and_a_run_without_edits_leave_the_history_alone() {
    let world = used_world();
    let before = contents(&world);
    assert_eq!(world.last(&atomic(&[SCRIPT, &["--dry-run", "count sand"]].concat()))["count"], 64);
    assert_eq!(world.last(&atomic(&["pos 0,9,0 1,9,0", "set gold_block"]))["entry"], json!(null));
    assert!(contents(&world) == before);
}

#[cfg(unix)]
#[test]
fn ctrl_c_or_a_kill_in_the_middle_leaves_nothing() {
    use crate::support::{Run, signal};
    use std::process::{Command, Stdio};

    for name in ["-INT", "-KILL"] {
        let (world, folder) = (used_world(), chunkwright_testkit::TempDir::new().unwrap());
        let (before, pipe) = (contents(&world), folder.path().join("pipe.png"));
        Run::of(Command::new("mkfifo").arg(&pipe)).ok();
        // The picture tells the test that the first edits are done. Far more work follows it.
        let rest = ["set stone", "set dirt"].repeat(2000);
        let lines = [SCRIPT, &["render pipe.png", "pos -30,0,-30 30,99,30"], &rest].concat();
        let mut command = world.command("edit", &atomic(&lines));
        command.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.spawn().unwrap();
        std::fs::read(&pipe).unwrap();
        signal(&child, name);
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!(run.stdout, "");
        if name == "-INT" {
            run.fails(1, &["cancelled", "taken back"]);
        } else {
            // The next run restores the clip.
            world.edit(&["history"]);
        }
        assert!(contents(&world) == before, "{name}");
    }
}
