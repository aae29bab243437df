//! The entries of the history, as commands show and take them.

use serde_json::{Value, json};

use crate::support::{World, message};

/// The number of each row, which is negative if it is undone.
fn listed(world: &World) -> Vec<i64> {
    let signed =
        |row: &Value| row["entry"].as_i64().unwrap() * if row["undone"] == true { -1 } else { 1 };
    world.last(&["history"])["rows"].as_array().unwrap().iter().map(signed).collect()
}

fn row_of_blocks(world: &World) -> [String; 3] {
    [0, 1, 2].map(|x| world.overworld().block([x, 0, 0]).replace("minecraft:", ""))
}

#[test]
fn the_history_lists_every_entry_with_its_values() {
    let world = World::flat();
    let edits = ["set stone", "set dirt"].repeat(30);
    let replies = world.edit(&[&["pos 0,0,0 16,0,0"], &edits[..], &["undo 2"]].concat());
    assert_eq!([&replies[1]["entry"], &replies[60]["entry"]], [1, 60]);
    assert_eq!(listed(&world), Vec::from_iter((1..=58).chain([-59, -60])));

    let mut row = world.last(&["history"])["rows"][0].take();
    let time = row["time"].take();
    assert!(time.as_str().is_some_and(|it| it.len() == 20 && it.ends_with('Z')), "{time}");
    assert!(row["bytes"].take().as_u64() > Some(0));
    let expected = json!({
        "entry": 1, "command": "set stone", "dimension": "minecraft:overworld", "undone": false,
        "changed": 17, "biomes": 0, "chunks": 2,
        "entities": {"added": 0, "removed": 0, "changed": 0},
        "bounds": {"min": [0, 0, 0], "max": [16, 0, 0]},
        "time": null, "bytes": null,
    });
    assert_eq!(row, expected);
}

#[test]
fn one_entry_is_undone_and_the_advice_on_conflicts_works() {
    let world = World::flat();
    world.edit(&["pos 0,0,0 1,0,0", "set stone", "pos 1,0,0 2,0,0", "set dirt"]);
    let undone = world.last(&["undo --entry 1"]);
    assert_eq!([&undone["changed"], &undone["skipped"]["conflict"], &undone["entry"]], [1, 1, 1]);
    assert_eq!(listed(&world), [-1, 2]);
    assert_eq!(row_of_blocks(&world), ["air", "dirt", "dirt"]);

    world.edit(&Vec::from_iter(message(&undone).split('`').skip(1).step_by(2)));
    assert_eq!(listed(&world), [-1, 2]);
    assert_eq!(row_of_blocks(&world), ["air", "air", "dirt"]);

    for (line, cause) in [
        ("undo --entry 1", "undone already"),
        ("redo --entry 2", "has not been undone"),
        ("undo --entry 3", "has no entry 3"),
        ("undo 2 --entry 2", "one way only"),
        ("undo --since 10", "not a length of time"),
    ] {
        world.run("edit", &[line]).fails(1, &[cause]);
    }
    world.run("edit", &["--session=ann", "undo --entry 2"]).fails(1, &["ann has no entry 2"]);
}

#[test]
fn the_advice_after_redoing_older_entries_names_them() {
    let world = World::flat();
    for x in 0..3 {
        world.edit(&[format!("pos {x},0,0 {x},0,0").as_str(), "set dirt"]);
    }
    world.edit(&["undo --entry 2", "undo --entry 1"]);
    world.edit(&["--session=ann", "pos 0,0,0 0,0,0", "set glass"]);
    let redone = world.last(&["redo 2"]);
    let advice = "`//undo --entry N` for each of the entries 2, 1, then `//redo 2 --force`";
    assert!(message(&redone).contains(advice), "{redone}");

    world.edit(&["undo --entry 2", "undo --entry 1", "redo 2 --force"]);
    assert_eq!(row_of_blocks(&world), ["dirt", "dirt", "dirt"]);
}

#[test]
fn a_time_undoes_todays_edits_and_keeps_those_of_the_first_release() {
    let world = World::released();
    let mut old = listed(&world);
    old.retain(|&number| number > 0);
    let before = world.snapshot();
    world.edit(&["pos 0,0,0 1,0,0", "set gold_block", "set iron_block"]);
    assert_eq!(world.last(&["undo --since 1m"])["edits"], 2);
    before.assert_same(&world.snapshot());
    assert!(!old.is_empty() && listed(&world).starts_with(&old));
    assert!(message(&world.last(&["undo --since 1m"])).contains("nothing to undo"));
    assert_eq!(world.last(&["undo --since 999999y"])["edits"], old.len());
}
