//! `//restore` and `//diff`.

use std::fs;

use chunkwright_geom::Bounds;
use chunkwright_testkit::{
    self as testkit, Dimension, Layer, SUPPORTED_WORLDS, TOO_OLD_WORLDS, Tree, files, nbt,
};
use serde_json::json;

use super::{damage_first_chunk, entities, put_entities, quoted, select_chunks, stand};
use crate::support::World;

fn positions(min: [i32; 3], max: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    Bounds::new(min.into(), max.into()).positions().map(|pos| pos.to_array())
}

#[test]
fn a_griefing_is_found_and_restored_within_the_selection_and_undone() {
    let world = World::flat();
    world.overworld().put_chest([3, -60, 3], &[("minecraft:diamond", 5)]);
    world.overworld().put_chest([4, -60, 3], &[("minecraft:egg", 1)]);
    let good = world.copy();
    world.edit(&["/backup monday", "//pos -20,-61,0 19,-61,1", "//set lava"]);
    world.overworld().put_chest([3, -60, 3], &[]);
    world.overworld().set_block([4, -60, 3], "minecraft:air");
    let griefed = world.snapshot();

    let found = world.last(&["//diff monday"]);
    assert_eq!((&found["count"], &found["chunks"]), (&json!(82), &json!(4)));
    assert_eq!(found["bounds"], json!({"min": [-20, -61, 0], "max": [19, -60, 3]}));
    let row = |key| &found["rows"][0][key];
    assert_eq!(
        [row("chunk"), row("count"), row("status")],
        [&json!([0, 0]), &json!(34), &json!("changed")]
    );
    let lava = json!({"block": "minecraft:lava", "in_world": 80, "in_backup": 0});
    assert!(found["blocks"].as_array().unwrap().contains(&lava), "{found}");

    let restored = world.last(&["//pos 0,-64,0 30,0,30", "//restore monday"]);
    assert_eq!(restored["changed"], 42);
    let (now, good) = (world.overworld(), good.overworld());
    assert_eq!(now.block([0, -61, 0]), good.block([0, -61, 0]));
    assert!(now.block([-1, -61, 0]).contains("lava"));
    for chest in [[3, -60, 3], [4, -60, 3]] {
        let items = |side: &Dimension| side.block_entity(chest).unwrap().items("Items").to_vec();
        assert_eq!(items(&now), items(&good));
    }
    let lines = world.edit(&["//diff monday rest", "//restore --sel rest", "//diff"]);
    assert_eq!([&lines[0]["selected"], &lines[1]["changed"], &lines[2]["count"]], [40, 40, 0]);
    world.edit(&["//undo 2"]);
    griefed.assert_same(&world.snapshot());
}

#[test]
fn a_masked_restore_equals_a_plain_model() {
    let world = World::flat();
    let (min, max) = ([-18, -62, -3], [5, -46, 17]);
    let fill = ["//pos -18,-62,-3 5,-46,17", "//set stone,sand,glass,air"];
    world.edit(&[&["--seed=1"], &fill[..], &["/backup"]].concat());
    let old = world.copy();
    world.edit(&[&["--seed=2"], &fill[..]].concat());
    let new = world.copy();
    let reply = world.last(&["//pos -17,-50,-1 2,-47,16", "//restore -m sand,air"]);

    let selected = Bounds::new([-17, -50, -1].into(), [2, -47, 16].into());
    let ([old, new, now], mut changed) = ([&old, &new, &world].map(World::overworld), 0);
    for pos in positions(min, max) {
        let passes = ["minecraft:sand", "minecraft:air"].contains(&&*old.block(pos));
        let is_selected = chunkwright_geom::Shape::contains(&selected, pos.into());
        let wanted = if passes && is_selected { old.block(pos) } else { new.block(pos) };
        changed += u64::from(wanted != new.block(pos));
        assert_eq!(now.block(pos), wanted, "at {pos:?}");
    }
    assert!(changed > 100 && reply["changed"] == changed, "{reply}");
}

#[test]
fn biomes_and_entities_come_back_only_when_asked_for() {
    let world = World::flat();
    let [stays, killed, strayed] = [1, 2, 3].map(|id| stand([id, -60, 1], id));
    put_entities(&world, [0, 0], vec![stays.clone(), killed.clone(), strayed.clone()]);
    let select = "//pos 0,-64,0 7,-1,7";
    world.edit(&["/backup", select, "//setbiome desert"]);
    let (spawned, outside) = (stand([5, -60, 5], 4), stand([12, -60, 12], 5));
    put_entities(&world, [0, 0], vec![stays.clone(), spawned, outside.clone()]);
    put_entities(&world, [1, 1], vec![stand([20, -60, 20], 3)]);
    let before = world.snapshot();

    world.edit(&[select, "//restore"]);
    before.assert_same(&world.snapshot());
    let reply = world.last(&[select, "//restore -eb"]);
    assert_eq!([&reply["biomes"], &reply["renewed_uuids"]], [8 * 8 * 64, 1]);
    let mut now = entities(&world, [0, 0]);
    let copy = now.pop().unwrap();
    assert_eq!(now, [stays, outside, killed]);
    assert!(copy.at("Pos") == strayed.at("Pos") && copy.at("UUID") != strayed.at("UUID"));
    assert!(!format!("{:?}", world.overworld().chunk([0, 0])).contains("desert"));
    world.edit(&["//undo"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn missing_and_damaged_chunks_come_back_if_they_are_selected_whole() {
    let world = World::flat();
    put_entities(&world, [1, 0], vec![stand([17, -60, 1], 1)]);
    let backup = world.copy();
    backup.overworld().delete(Layer::Terrain, [0, 1]);
    for chunk in [[1, 0], [1, 1]] {
        world.overworld().delete(Layer::Terrain, chunk);
    }
    world.overworld().delete(Layer::Entities, [1, 0]);
    damage_first_chunk(&world.overworld());
    let (restore, diff) = (
        format!("//restore {}", quoted(backup.path())),
        format!("//diff {}", quoted(backup.path())),
    );

    let found = world.last(&[&diff]);
    let rows = found["rows"].as_array().unwrap().iter();
    let mut rows = Vec::from_iter(
        rows.map(|it| format!("{} {}", it["chunk"], it["status"].as_str().unwrap())),
    );
    rows.sort();
    assert_eq!(rows, ["[0,0] unreadable", "[0,1] added", "[1,0] removed", "[1,1] removed"]);

    let reply = world.last(&["//pos 0,-64,0 31,319,20", &restore]);
    assert_eq!([&reply["chunks"], &reply["lacking"]], [2, 1], "{reply}");
    let (now, backup) = (world.overworld(), backup.overworld());
    for chunk in [[0, 0], [1, 0]] {
        assert_eq!(
            now.chunk(chunk).unwrap().at("sections"),
            backup.chunk(chunk).unwrap().at("sections")
        );
    }
    assert_eq!(entities(&world, [1, 0]), [stand([17, -60, 1], 1)]);
    assert!(now.chunk([1, 1]).is_none() && now.chunk([0, 1]).is_some());

    world.edit(&["//undo"]);
    assert_eq!(world.last(&[&diff])["rows"], found["rows"]);
    assert!(entities(&world, [1, 0]).is_empty());
    let region = fs::read(now.path().join("region/r.0.0.mca")).unwrap();
    let start = u32::from_be_bytes([0, region[0], region[1], region[2]]) as usize * 4096;
    assert_eq!(region[start + 5..start + 40], [0xAB; 35]);
}

#[test]
fn a_damaged_chunk_of_the_backup_is_skipped_with_its_cause() {
    let world = World::flat();
    let backup = world.copy();
    damage_first_chunk(&backup.overworld());
    let restore = format!("//restore {}", quoted(backup.path()));
    let reply = world.last(&["//pos 15,0,0 16,0,0", "//set stone", &restore]);
    assert_eq!([&reply["changed"], &reply["unusable"]], [1, 1]);
    assert!(reply["warnings"][0].as_str().unwrap().contains("other world's chunk 0,0"), "{reply}");
    assert_eq!(world.overworld().block([15, 0, 0]), "minecraft:stone");
}

#[test]
fn every_real_world_is_restored_from_its_original() {
    for name in SUPPORTED_WORLDS {
        let (Some(world), Some(original)) = (World::real(name), testkit::world(name)) else {
            return;
        };
        let old = Dimension::overworld(&original);
        let Some([x, z]) = old.finished_chunks().next() else { continue };
        let (min, max) = ([x * 16, 0, z * 16], [x * 16 + 15, 90, z * 16 + 7]);
        let select = format!("//pos {},0,{} {},90,{}", min[0], min[2], max[0], max[2]);
        let (restore, diff) =
            (format!("//restore {}", quoted(&original)), format!("//diff {}", quoted(&original)));
        let lines = world.edit(&[&select, "//set gold_block", &diff, &restore, &diff]);
        let changed = &lines[1]["changed"];
        assert_eq!([&lines[2]["count"], &lines[3]["changed"]], [changed; 2], "{name}");
        assert_eq!(lines[4]["count"], 0, "{name}");
        let now = world.overworld();
        for pos in positions(min, max) {
            // The game may leave out properties that have their default value.
            let (ours, theirs) = (now.block(pos), old.block(pos));
            assert!(
                ours == theirs || ours.starts_with(&format!("{theirs}[")),
                "{name} at {pos:?}: {ours} for {theirs}"
            );
            assert_eq!(now.block_entity(pos).is_some(), old.block_entity(pos).is_some(), "{name}");
        }
        world.edit(&["//undo 2"]);
        assert_eq!(world.overworld().chunk([x, z]), old.chunk([x, z]), "{name}");
    }
}

#[test]
fn a_backup_of_another_version_and_layout_is_converted() {
    let [old, new] = ["--game-version=1.21.11", "--game-version=26.2"]
        .map(|version| World::new(&["--terrain=flat", "--radius=1", version]));
    old.edit(&["//pos 1,0,1 1,0,1", "//set oak_sign|Hello"]);
    new.edit(&["//pos 2,0,2 2,0,2", "//set oak_log[axis=x]"]);
    let restore = |from: &World| format!("//restore {}", quoted(from.path()));
    assert_eq!(new.last(&["//pos 1,0,1 1,0,1", &restore(&old)])["changed"], 1);
    assert!(format!("{:?}", new.overworld().block_entity([1, 0, 1])).contains("Hello"));

    old.overworld().delete(Layer::Terrain, [-1, 0]);
    let reply = old.last(&[&select_chunks([-1, 0], [0, 0]), &restore(&new)]);
    assert_eq!([&reply["changed"], &reply["chunks"], &reply["unusable"]], [1, 0, 1]);
    assert!(reply["warnings"][0].as_str().unwrap().contains("too new"), "{reply}");
    assert_eq!(old.overworld().block([2, 0, 2]), "minecraft:oak_log[axis=x]");
    assert_eq!(old.overworld().chunk([0, 0]).unwrap().at("DataVersion"), Some(&nbt!(4671)));
}

#[test]
fn a_backup_from_before_the_deep_overworld_leaves_the_new_layers_alone() {
    let Some(original) = testkit::world("1.16-region") else { return };
    let (world, old) = (World::flat(), Dimension::overworld(&original));
    let [x, z] = old.finished_chunks().next().unwrap();
    let select = select_chunks([x, z], [x, z]);
    let reply =
        world.last(&[&select, "//chunks generate", &format!("//restore -b {}", quoted(&original))]);
    assert!(reply["changed"].as_u64() > Some(1000), "{reply}");
    let now = world.overworld();
    assert_eq!(now.block([x * 16, -64, z * 16]), "minecraft:bedrock");
    let name = |block: String| block.split('[').next().unwrap().replace("short_grass", "grass");
    for pos in positions([x * 16, 0, z * 16], [x * 16 + 15, 100, z * 16]) {
        assert_eq!(name(now.block(pos)), name(old.block(pos)), "at {pos:?}");
    }
}

#[test]
fn a_backup_that_is_too_old_is_an_error() {
    for name in TOO_OLD_WORLDS {
        let Some(original) = testkit::world(name) else { return };
        let (world, before, source) = (World::flat(), files(&original), quoted(&original));
        let listed = world.last(&[&format!("//chunks source {source}")]);
        let chunk = serde_json::from_value(listed["rows"][0]["chunk"].clone()).unwrap();
        let select = select_chunks(chunk, chunk);
        world.edit(&[&select, "//chunks generate"]);
        let generated = world.snapshot();
        for command in ["//restore", "//diff"] {
            let run = world.run("edit", &[&select, &format!("{command} {source}")]);
            run.fails(1, &["the other world's chunk", "oldest supported version"]);
        }
        generated.assert_same(&world.snapshot());
        assert!(before == files(&original));
    }
}

#[test]
fn a_dry_run_reads_the_backup_that_it_would_have_written() {
    let world = World::flat();
    let before = files(world.path());
    let script = [
        "--dry-run",
        "//pos 0,0,0 1,0,0",
        "//set stone",
        "/backup",
        "//set sand",
        "//restore",
        "//count stone",
    ];
    let lines = world.edit(&script);
    assert_eq!([&lines[4]["changed"], &lines[5]["count"]], [2, 2]);
    assert!(before == files(world.path()));
}
