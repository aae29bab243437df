//! Upkeep in the page.

use std::fs;

use chunkwright_testkit::{Layer, nbt};

use super::harness::Editor;
use crate::support::World;

#[test]
fn chunks_are_selected_deleted_pruned_and_imported() {
    let world = World::new(&["--terrain", "flat", "--radius", "16"]);
    world.edit(&["//pos 200,-60,200 203,-57,203", "//set bricks"]);
    let source = World::new(&["--terrain", "flat", "--radius", "1"]);
    source.edit(&["//pos 0,-60,0 15,-60,15", "//set red_wool"]);
    let (original, has) = (world.snapshot(), |chunk| world.overworld().chunk(chunk).is_some());
    let editor = Editor::open(&world, &[]);
    let Some(mut scenario) = editor.play("chunks", &[source.path()]) else { return };

    scenario.until("previewed the deletion");
    original.assert_same(&world.snapshot());
    scenario.until("deleted");
    assert_eq!([[-6, -4], [-4, -2], [5, 5], [7, 5]].map(has), [false; 4]);
    assert_eq!([[-5, -3], [-7, -4], [5, 6]].map(has), [true; 3]);
    scenario.until("undid");
    original.assert_same(&world.snapshot());
    scenario.until("pruned");
    assert_eq!([[12, 12], [0, 0], [-16, 15]].map(has), [true, true, false]);
    scenario.until("imported");
    assert_eq!(world.overworld().block([5 * 16, -60, -3 * 16]), "minecraft:red_wool");
    scenario.finish();
}

#[test]
fn things_are_found_and_data_and_settings_are_changed() {
    let world = World::flat();
    world.overworld().put_chest([20, -60, -12], &[("minecraft:diamond", 5)]);
    world.edit(&["/summon zombie 3,-60,3", "/summon cow 5,-60,5"]);
    let editor = Editor::open(&world, &[]);
    let Some(scenario) = editor.play("finding", &[]) else { return };
    scenario.finish();

    let chest = format!("{:?}", world.overworld().block_entity([20, -60, -12]).unwrap());
    assert!(chest.contains("minecraft:emerald") && !chest.contains("diamond"), "{chest}");
    let entities = format!("{:?}", world.overworld().read(Layer::Entities, [0, 0]).unwrap());
    assert!(entities.contains("minecraft:cow") && !entities.contains("zombie"), "{entities}");
    let values = ["/worldname", "/difficulty", "/gamerule keep_inventory"];
    let values = Vec::from_iter(world.edit(&values).into_iter().map(|it| it["value"].to_string()));
    assert_eq!(values, [r#""Renamed""#, r#""hard""#, "true"]);
}

#[test]
fn a_backup_restores_a_selection_and_repairs_a_damaged_chunk() {
    let world = World::flat();
    world.edit(&["//pos 0,-60,0 7,-60,7", "//set bricks"]);
    let editor = Editor::open(&world, &[]);
    let zip = editor.home.path().join("release.zip");
    let Some(mut scenario) = editor.play("backups", &[&zip]) else { return };

    scenario.until("backed up");
    world.edit(&["//pos 0,-60,0 7,-60,7", "//set lava"]);
    let healthy = world.overworld().chunk([-1, -1]);
    let version = nbt!({"DataVersion": 4671, "xPos": -1, "zPos": -1});
    world.overworld().write(Layer::Terrain, [-1, -1], &version);
    scenario.finish();
    assert_eq!(
        [[0, -60, 0], [7, -60, 7]].map(|at| world.overworld().block(at)),
        ["minecraft:bricks", "minecraft:lava[level=0]"]
    );
    assert_eq!(world.overworld().chunk([-1, -1]), healthy);
    assert!(fs::read(zip).unwrap().starts_with(b"PK"));
}

#[test]
fn the_block_log_is_filtered_on_the_map_and_a_rollback_is_previewed() {
    let world = World::flat();
    let sign = |text| format!("/setblock -8 -60 -20 oak_sign|{text}");
    world.edit(&[
        "--session",
        "Ann",
        "/fill 0 -60 0 7 -60 7 blue_wool",
        "/setblock -20 -60 20 stone",
        &sign("Hello"),
    ]);
    world.edit(&["--session", "Eve", "/fill 1 -60 1 5 -60 5 red_wool", "/setblock 28 -60 12 tnt"]);
    world.edit(&["--session", "Ann", "/setblock 5 -60 5 glass", &sign("<b>Stop</b>")]);
    let (wrecked, block) = (world.snapshot(), |x, z| world.overworld().block([x, -60, z]));
    let editor = Editor::open(&world, &[]);
    let Some(mut scenario) = editor.play("blockLog", &[]) else { return };

    scenario.until("previewed");
    wrecked.assert_same(&world.snapshot());
    scenario.until("rolled back");
    assert_eq!([block(1, 1), block(5, 5)], ["minecraft:blue_wool", "minecraft:glass"]);
    assert!(block(28, 12).contains("tnt"));
    scenario.finish();
    assert_eq!(block(1, 1), "minecraft:red_wool");
}
