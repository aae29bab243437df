//! A reply tells what happened, and claims nothing that did not.

use chunkwright::__program::commands::registry;
use chunkwright_builder::Command;
use chunkwright_testkit::{Layer, Tree, nbt};
use serde_json::{Value, json};

use crate::support::{World, message};

/// A flat world with an armour stand at each of these heights, in the column of 5,5.
fn with_stands(heights: &[i32]) -> World {
    let world = World::flat();
    let stands = Vec::from_iter(heights.iter().map(|&y| {
        let (uuid, y) =
            (chunkwright_testkit::fastnbt::IntArray::new(vec![1, 2, 3, y]), f64::from(y));
        nbt!({"id": "minecraft:armor_stand", "UUID": uuid, "Pos": [5.5, y, 5.5]})
    }));
    let chunk = nbt!({"DataVersion": 4671, "Position": [I; 0, 0], "Entities": stands});
    world.overworld().write(Layer::Entities, [0, 0], &chunk);
    world
}

/// How many entities the chunk at `x`,0 has on disk.
fn stored(world: &World, x: i32) -> usize {
    world.overworld().read(Layer::Entities, [x, 0]).map_or(0, |it| it.items("Entities").len())
}

fn counts(added: u64, removed: u64) -> Value {
    json!({"added": added, "removed": removed, "changed": 0})
}

#[test]
fn edits_undo_and_redo_tell_the_entities_that_they_add_and_remove() {
    let world = with_stands(&[0, 1]);
    let paste = world.last(&["pos 0,0,0 9,9,9", "copy -e", "paste -o -e"]);
    assert_eq!(message(&paste), "Changed 0 blocks. Added 2 entities.");
    assert_eq!((&paste["entities"], stored(&world, 0)), (&counts(2, 0), 4));
    for (command, entities, left) in [
        ("undo", counts(0, 2), 2),
        ("redo", counts(2, 0), 4),
        ("stack 2 up -e", counts(8, 0), 12),
        ("move 16 east -e", counts(4, 4), 8),
        ("undo 2", counts(4, 12), 4),
        ("cut -e", counts(0, 4), 0),
        ("undo 2", counts(2, 0), 2),
        ("sandbox cut -e", counts(0, 2), 2),
        ("set stone", Value::Null, 2),
    ] {
        let reply = world.last(&["pos 0,0,0 9,9,9", command]);
        assert_eq!((&reply["entities"], stored(&world, 0)), (&entities, left), "{command}");
    }
}

#[test]
fn a_cut_claims_only_the_entities_that_it_removes() {
    let world = with_stands(&[30]);
    let cut = ["pos 0,-61,0 9,40,9", "cut -e -m grass_block"];
    let hindered = world.last(&[&["--dry-run", "gmask grass_block"], &cut[..]].concat());
    assert!(!message(&hindered).contains("entit") && hindered["entities"].is_null(), "{hindered}");
    assert!(hindered["warnings"][0].as_str().unwrap().contains("entities not removed"));

    assert_eq!((&world.last(&cut)["entities"], stored(&world, 0)), (&counts(0, 1), 0));
    assert_eq!((&world.last(&["paste -o -e"])["entities"], stored(&world, 0)), (&counts(1, 0), 1));
}

#[test]
fn a_selection_of_whole_columns_takes_the_entities_outside_the_height() {
    let world = with_stands(&[-100, 0, 400]);
    let part = world.last(&["pos 0,0,0 9,319,9", "copy -e"]);
    assert!(message(&part).contains("and 1 entity"), "{part}");
    assert!(message(&world.last(&["sel world", "copy"])).contains("Left out 3 entities"));

    assert_eq!(world.last(&["sel world", "cut -e"])["entities"], counts(0, 3));
    assert_eq!(stored(&world, 0), 0);
    assert_eq!(world.last(&["paste -o -e"])["entities"], counts(3, 0));
    let moved = world.last(&["chunk 0,0 -c", "sandbox move 16 east -e", "sandbox commit"]);
    assert_eq!(moved["entities"], counts(3, 3));
    assert_eq!([0, 1].map(|x| stored(&world, x)), [0, 3]);
}

#[test]
fn an_entity_is_not_pasted_where_its_block_is_cut_off() {
    let world = with_stands(&[5]);
    let paste = world.last(&["pos 0,0,0 9,9,9", "at 0,0,0 copy -e", "at 0,317,0 paste -e"]);
    assert!(paste["entities"].is_null() && paste["warnings"][0].is_string(), "{paste}");
}

#[test]
fn a_namespace_that_the_world_does_not_use_gets_a_warning() {
    let world = World::flat();
    let warnings = |arguments: &[&str]| {
        world.last(&[&["pos 0,0,0 0,0,0"], arguments].concat())["warnings"].to_string()
    };
    for command in [
        "set minecarft:stone",
        "set dirt,^minecarft:stone",
        "replace !minecarft:stone dirt",
        "setbiome minecarft:desert",
        "at 0,-55,0 foundation 3 9 3 --surface minecarft:stone",
    ] {
        let warnings = warnings(&["--dry-run", command]);
        assert!(
            warnings.contains("`minecarft`") && warnings.contains("mean `minecraft`"),
            "{command}"
        );
    }
    assert!(warnings(&["--dry-run", "set craft:stone"]).contains("`craft`"));
    assert!(warnings(&["at -30,0,-30 sphere create:shaft 0"]).contains("`create`"));
    for command in ["set create:cogwheel", "set minecraft:stone", "set 35:14"] {
        assert_eq!(warnings(&[command]), "null", "{command}");
    }
}

#[test]
fn the_mods_that_a_world_lists_get_no_warning() {
    let Some(world) = World::real("26.2-fabric") else { return };
    let count = |mask: &str| world.last(&["pos 0,0,0 0,0,0", &format!("count {mask}")]);
    assert!(count("cubeconquest:cube")["warnings"].is_null());
    assert!(count("cubeconqest:cube")["warnings"][0].is_string());
}

#[test]
fn a_mistyped_builder_is_refused() {
    let world = World::flat();
    world.edit(&["--session", "annie", "sphere stone 0"]);
    for (command, meant) in
        [("undo 3 consle", "console"), ("redo anie", "annie"), ("history anie", "annie")]
    {
        world.run("edit", &[command]).fails(1, &["no builder", &format!("mean `{meant}`")]);
    }
    world.edit(&["--session", "bob", "history console", "history bob", "undo annie"]);

    // A zone may be granted to somebody who has yet to come.
    let grants =
        ["pos 0,0,0 0,0,0", "zone add plot", "zone grant plot annie", "zone grant plot anie"];
    let lines = world.edit(&grants);
    assert!(lines[2]["warnings"].is_null());
    assert!(lines[3]["warnings"][0].as_str().unwrap().contains("mean `annie`"));
}

#[test]
fn no_reply_in_a_dry_run_claims_a_change_to_a_file() {
    const CLAIMS: &[&str] = &[
        "Added the",
        "Created",
        "Deleted",
        "Dropped",
        "Forgot",
        "Granted",
        "Removed the",
        "Saved",
        "Took",
        "Wrote",
        "is kept",
        ": set ",
    ];
    let world = World::flat().with_dots();
    let examples =
        registry().commands().filter(|it| !it.edits() && !it.needs_server()).map(Command::example);
    for example in examples {
        for line in world.edit(&[&["--dry-run"], Command::EXAMPLE_SETUP, example].concat()) {
            let line = format!("{} {}", line["message"], line["warnings"]);
            assert!(!CLAIMS.iter().any(|claim| line.contains(claim)), "{example:?}: {line}");
        }
    }
}

#[test]
fn entities_that_land_in_a_damaged_file_are_left_out_with_the_cause() {
    let world = World::released();
    let file = world.path().join("entities/r.0.0.mca");
    let zeroed = [&[0; 8192], &std::fs::read(&file).unwrap()[8192..]].concat();
    std::fs::write(&file, &zeroed).unwrap();
    let warnings = world.last(&["tp 12,-60,4", "paste -e --clip pen"])["warnings"].to_string();
    assert!(warnings.contains("entities/r.0.0.mca") && warnings.contains("zeroed"), "{warnings}");
    assert!(std::fs::read(&file).unwrap() == zeroed);
}
