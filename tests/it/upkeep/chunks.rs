//! The commands that change whole chunks.

use std::fs;
use std::path::Path;

use chunkwright_testkit::{Dimension, Layer, SUPPORTED_WORLDS, Tree, Value, files, nbt, snapshot};
use chunkwright_world::folder::read_dat;
use serde_json::json;

use crate::support::{World, message};

/// A field of a chunk in either layout.
fn field(chunk: &Value, name: &str) -> Option<Value> {
    chunk.at(name).or(chunk.at(&format!("Level.{name}"))).cloned()
}

#[test]
fn deleting_warns_of_partly_selected_chunks_and_takes_orphaned_records_too() {
    let world = World::flat();
    let mut game = world.overworld();
    game.write(Layer::Entities, [2, 0], &nbt!({"DataVersion": 4903, "Entities": []}));
    let before = world.snapshot();
    let reply = world.last(&["//pos 0,-64,0 40,319,15", "/delchunks"]);
    assert_eq!(message(&reply), "Deleted 3 chunks.");
    assert!(reply["warnings"][0].as_str().unwrap().contains("only a part of 1 chunk"), "{reply}");
    let gone = Vec::from_iter(before.changed(&world.snapshot()).into_iter().map(|key| key.chunk));
    assert_eq!(gone, [[2, 0], [0, 0], [1, 0]]);

    assert_eq!(message(&world.last(&["//undo"])), "Undid 1 edit. Changed 3 whole chunks.");
    before.assert_same(&world.snapshot());
    assert!(world.last(&["//chunks select 0,0", "//chunks delete"]).get("warnings").is_none());
}

#[test]
fn chunks_that_reach_outside_ones_zones_are_skipped_and_cannot_be_undone_from_there() {
    let world = World::flat();
    world.grant("plot", [0, -64, 0], [20, 319, 15], "Ann");
    let ann = |lines: &[&str]| world.last(&[&["--session=ann"], lines].concat());
    for command in ["//chunks blend", "//chunks set LastUpdate 5", "//chunks delete"] {
        let before = world.snapshot();
        let reply = ann(&["//chunks select -1,0..1,0", command]);
        assert_eq!([&reply["chunks"], &reply["chunks_outside_zones"]], [1, 2], "{reply}");
        let changed = before.changed(&world.snapshot());
        assert_eq!(Vec::from_iter(changed.iter().map(|key| key.chunk)), [[0, 0]]);
    }
    assert_eq!(ann(&["//chunks select 0,0 5,5", "//chunks generate"])["chunks"], 1);
    world.edit(&["//zone revoke plot Ann"]);
    world.run("edit", &["--session=ann", "//undo"]).fails(1, &["outside your zones"]);
    let in_sandbox = ["//chunks select 0,0", "//sandbox //chunks delete"];
    world.run("edit", &in_sandbox).fails(1, &["sandbox"]);
}

#[test]
fn an_undo_after_the_game_has_generated_the_chunk_anew_says_how_to_insist() {
    let world = World::flat();
    let fresh = world.overworld().chunk([0, 0]).unwrap();
    world.edit(&["//chunks select 0,0", "//replace grass_block gold_block"]);
    let built = world.snapshot();
    world.edit(&["//chunks select 0,0", "//chunks delete"]);
    world.overworld().write(Layer::Terrain, [0, 0], &fresh);
    let warning = world.last(&["//undo"])["warnings"][0].to_string();
    assert!(warning.contains("generated anew") && warning.contains("--whole-chunks"), "{warning}");
    assert_eq!(world.overworld().chunk([0, 0]), Some(fresh));
    world.edit(&["//redo", "//undo --whole-chunks"]);
    built.assert_same(&world.snapshot());
}

#[test]
fn deleting_all_of_the_end_resets_the_dragon_fight_in_each_layout() {
    for (name, file) in [
        ("1.20.4-paper", "world_the_end/level.dat"),
        ("1.20.5-showcase", "level.dat"),
        ("26.2-fabric", "dimensions/minecraft/the_end/data/minecraft/ender_dragon_fight.dat"),
    ] {
        let Some(world) = World::real(name) else { return };
        let path = world.path().join(file);
        let fight = || {
            let root = read_dat(&path).unwrap()?;
            let of_level = root.compound("Data").and_then(|data| data.compound("DragonFight"));
            Some(of_level.unwrap_or(&root).len()).filter(|&fields| fields > 0)
        };
        let in_end = |lines: &[&str]| world.last(&[&["--dimension=end"], lines].concat());
        in_end(&["//chunks select 900,0..901,0", "//chunks generate --void"]);
        let before = fs::read(&path).unwrap();
        assert_eq!(
            in_end(&["//chunks select 900,0", "//chunks delete"])["dragon_fight_reset"],
            false
        );
        assert!(fight().is_some(), "{name}");
        assert_eq!(in_end(&["//sel world", "//chunks delete"])["dragon_fight_reset"], true);
        assert_eq!(fight(), None, "{name}");
        let is_ends =
            |path: &Path| ["DIM1", "the_end"].iter().any(|it| path.iter().any(|part| part == *it));
        let mut left = files(world.path()).into_iter().filter(|(_, bytes)| !bytes.is_empty());
        assert!(!left.any(|(path, _)| is_ends(&path) && path.extension() == Some("mca".as_ref())));
        world.edit(&["//undo"]);
        assert!(fs::read(&path).unwrap() == before, "{name}");
    }
}

#[test]
fn fields_are_set_and_void_is_generated_in_every_version() {
    for name in SUPPORTED_WORLDS {
        let Some(world) = World::real(name) else { return };
        let at @ [x, z] = world.overworld().finished_chunks().next().unwrap();
        let mut wanted = world.overworld().chunk(at).unwrap();
        let old = wanted.clone();
        let replies = world.edit(&[
            &format!("//chunks select {x},{z}"),
            "//chunks set InhabitedTime 1min",
            "//chunks set compression gzip",
            "//chunks set status features --force",
            "//chunks select 999,-999",
            "//chunks generate --void",
            "//pos 15984,70,-15984 15984,70,-15984",
            "//set gold_block",
        ]);
        assert!(replies[1..6].iter().all(|reply| reply["chunks"] == 1), "{name}: {replies:?}");
        let status = field(&old, "Status").unwrap().as_str().unwrap().replace("full", "features");
        let fields =
            if old.at("Level").is_some() { wanted.at_mut("Level").unwrap() } else { &mut wanted };
        fields.fields_mut().extend([
            ("InhabitedTime".into(), Value::Long(1200)),
            ("Status".into(), status.into()),
        ]);
        let game = world.overworld();
        assert!(game.chunk(at) == Some(wanted), "{name}");
        let blocks = [70, 71].map(|y| game.block([15984, y, -15984]));
        assert_eq!(blocks, ["minecraft:gold_block", "minecraft:air"], "{name}");

        world.edit(&["//undo 5"]);
        let game = world.overworld();
        assert!(game.chunk(at) == Some(old) && game.chunk([999, -999]).is_none(), "{name}");
    }
}

#[test]
fn fields_are_set_in_chunks_that_are_too_old_or_too_new_and_damaged_ones_are_named() {
    let world = World::flat();
    let mut game = world.overworld();
    game.write(Layer::Terrain, [0, 0], &nbt!({"Level": {"xPos": 0, "zPos": 0}}));
    game.write(Layer::Terrain, [1, 0], &nbt!({"DataVersion": 9999, "status": "minecraft:full"}));
    let path = game.path().join("region/r.-1.0.mca");
    let mut bytes = fs::read(&path).unwrap();
    bytes[4 * 31] = 9;
    fs::write(&path, bytes).unwrap();

    let lines = ["//chunks select -1,0..1,0", "//chunks set LastUpdate 77", "//chunks blend"];
    let replies = world.edit(&lines);
    assert_eq!([&replies[1]["chunks"], &replies[2]["chunks"]], [2, 1]);
    assert!(replies[1]["warnings"][0].as_str().unwrap().contains("chunk -1,0"));
    let [old, new] = [0, 1].map(|x| game.read(Layer::Terrain, [x, 0]).unwrap());
    assert!([&old, &new].iter().all(|it| field(it, "LastUpdate") == Some(Value::Long(77))));
    assert_eq!(new.at("blending_data"), Some(&nbt!({"min_section": -4, "max_section": 20})));
    assert_eq!(world.last(&["//chunks count Edited"])["chunks"], 0);
    world.run("edit", &["//chunks select -1,0", lines[1]]).fails(1, &["chunk -1,0", "damaged"]);
}

#[test]
fn values_that_would_harm_the_world_are_refused() {
    let world = World::flat();
    let before = files(world.path().join("region"));
    for (line, words) in [
        ("//chunks set Status empty", "--force"),
        ("//chunks set Status done --force", "not a status"),
        ("//chunks set Compression zstd", "not a compression"),
        ("//chunks set InhabitedTime -5", "not a length of time"),
    ] {
        world.run("edit", &["//chunks select 0,0", line]).fails(1, &[words]);
    }
    let huge = ["//chunks select 0,0..1024,1023", "//chunks generate"];
    world.run("edit", &huge).fails(1, &["limit is 1,048,576"]);
    let lacking = world.last(&["//chunks select 0,0", "//chunks set Status heightmaps --force"]);
    assert_eq!(
        lacking["warnings"],
        json!(["chunks skipped, as their version has no such status: 1"])
    );
    assert!(files(world.path().join("region")) == before);

    let Some(old) = World::real("tiny-1.9-to-1.20/1_20_4") else { return };
    old.run("edit", &["//sel world", "//chunks set Compression lz4"]).fails(1, &["1.20.5"]);
}

#[test]
fn generating_and_regenerating_give_the_land_that_new_makes() {
    let [small, large] = ["--radius=1", "--radius=2"].map(|it| World::new(&["--seed=5", it]));
    assert_eq!(small.last(&["//chunks select -2,-2..1,1", "//chunks generate"])["chunks"], 12);
    large.snapshot().assert_same(&small.snapshot());
    assert_eq!(small.last(&["//chunks count Edited"])["chunks"], 0);

    let regen = ["//pos -3,40,-3 3,90,3", "//set gold_block", "//pos -3,40,-3 3,90,2", "//regen"];
    assert_eq!(small.last(&regen)["changed"], 7 * 51 * 6);
    let [ours, theirs] = [&small, &large].map(World::overworld);
    for (x, y) in (-3..=3).flat_map(|x| (40..=90).map(move |y| (x, y))) {
        assert_eq!(ours.block([x, y, 2]), theirs.block([x, y, 2]));
        assert_eq!(ours.block([x, y, 3]), "minecraft:gold_block");
    }
    let biomes = ["//chunks select 1,1", "//setbiome mushroom_fields", "//regen", "//regen -b"];
    let replies = small.edit(&biomes);
    assert_eq!(
        [&replies[2]["biomes"], &replies[3]["biomes"]],
        [&json!(null), &replies[1]["biomes"]]
    );
}

#[test]
fn land_that_only_the_game_can_generate_is_explained() {
    let world = World::bounded();
    let before = snapshot(world.path());
    world.run("edit", &["//chunks select 0,0", "//regen"]).fails(1, &["//chunks delete"]);
    world.run("edit", &["//chunks select 5,5", "//chunks generate"]).fails(1, &["--void"]);
    before.assert_same(&snapshot(world.path()));
    world.edit(&["//chunks select 5,5", "//chunks generate --void"]);
    assert_eq!(Dimension::overworld(world.path()).block([80, -64, 80]), "minecraft:air");
    assert_eq!(world.last(&["//chunks count Edited"])["chunks"], 1);
}
