//! Keeping, applying and dropping leftovers.

use std::fs;

use chunkwright_testkit::{Layer, nbt};
use serde_json::json;

use super::{ANN, ROW};
use crate::support::{World, message};

fn ids(world: &World) -> Vec<u32> {
    let list = world.last(&[ANN, "//leftovers list"]);
    message(&list)
        .lines()
        .skip(1)
        .map(|it| it.split(' ').next().unwrap().parse().unwrap())
        .collect()
}

#[test]
fn a_leftover_is_applied_as_far_as_the_zones_allow_and_can_be_undone() {
    let world = World::with_plot();
    world.set_row(&[ANN], "stone");
    world.set_row(&[ANN], "glass");
    assert_eq!(ids(&world), [1, 2]);
    assert!(message(&world.last(&["//leftovers list"])).contains("0 leftovers"));
    let barred = world.last(&[ANN, "//leftovers apply"]);
    assert_eq!((&barred["changed"], &barred["skipped"]), (&json!(0), &json!({"zone": 10})));

    world.grant("yard", [10, 0, 0], [16, 0, 0], "ann");
    let part = world.last(&[ANN, "//leftovers apply 1"]);
    assert_eq!((&part["changed"], &part["skipped"]), (&json!(7), &json!({"zone": 3})));
    assert!(message(&world.last(&[ANN, "//leftovers list"])).contains("//set stone: 3 blocks"));
    assert_eq!(world.last(&[ANN, "//leftovers select 1", "//count air"])["count"], 3);
    assert_eq!(world.last(&[ANN, "//leftovers select", "//size"])["count"], 10);

    let before = world.snapshot();
    world.grant("lane", [17, 0, 0], [19, 0, 0], "ann");
    assert_eq!(world.last(&[ANN, "//leftovers apply"])["changed"], 10);
    assert_eq!(world.overworld().block([19, 0, 0]), "minecraft:glass");
    world.edit(&[ANN, "//undo"]);
    before.assert_same(&world.snapshot());
    assert_eq!(ids(&world), [1]);
    world.edit(&[ANN, "//leftovers drop"]);
    world.run("edit", &[ANN, "//leftovers apply"]).fails(1, &["you have no leftovers"]);
}

#[test]
fn a_leftover_sets_only_its_own_positions() {
    let world = World::with_plot();
    world.set_row(&[ANN], "stone");
    world.edit(&["//pos1 5,0,0", "//pos2 12,1,0", "//set sand"]);
    world.edit(&[ANN, "//zone bypass on", "//leftovers apply"]);
    let blocks = [[5, 0, 0], [12, 1, 0], [12, 0, 0]].map(|at| world.overworld().block(at));
    assert_eq!(blocks, ["minecraft:sand", "minecraft:sand", "minecraft:stone"]);
}

#[test]
fn none_is_kept_where_nothing_would_change_or_in_a_sandbox() {
    let world = World::with_plot();
    assert_eq!(world.set_row(&[ANN], "air")["skipped"], json!({"zone": 10}));
    let lines = world.edit(&[ANN, ROW[0], ROW[1], "//sandbox set stone", "//sandbox commit"]);
    assert_eq!((&lines[2]["skipped"], &lines[3]["changed"]), (&json!({"zone": 10}), &json!(10)));
    assert!(!world.path().join("chunkwright/leftovers").exists());
}

#[test]
fn the_oldest_make_room() {
    let world = World::with_plot();
    let lines = world.edit(&[&[ANN], &ROW[..], &["//set stone"; 33]].concat());
    assert!(lines[34]["warnings"][0].as_str().unwrap().contains("1 old leftover"));
    assert_eq!(ids(&world), Vec::from_iter(2..=33));
}

#[test]
fn a_damaged_one_changes_nothing_and_can_be_dropped() {
    let world = World::with_plot();
    world.set_row(&[ANN], "stone");
    let (path, before) =
        (world.path().join("chunkwright/leftovers/ann/1.leftover"), world.snapshot());
    let good = fs::read(&path).unwrap();
    for at in [30, good.len() / 2, good.len() - 1] {
        let mut bytes = good.clone();
        bytes[at] ^= 1;
        fs::write(&path, bytes).unwrap();
        let run = world.run("edit", &[ANN, "//zone bypass on", "//leftovers apply"]);
        run.fails(1, &["1.leftover is damaged"]);
        assert_eq!(ids(&world), [1]);
    }
    before.assert_same(&world.snapshot());
    world.edit(&[ANN, "//leftovers drop 1"]);
    assert!(!path.exists());
}

#[test]
fn what_a_global_mask_keeps_out_stays_in_the_leftover() {
    let world = World::with_plot();
    world.set_row(&[ANN], "stone");
    let apply = [ANN, "//zone bypass on", "/gmask dirt", "//leftovers apply"];
    assert_eq!(world.last(&apply)["changed"], 0);
    assert_eq!(world.last(&[ANN, apply[1], apply[3]])["changed"], 10);
    assert!(ids(&world).is_empty());
}

#[test]
fn a_sandbox_stays_if_the_leftover_of_its_commit_cannot_be_kept() {
    let world = World::with_plot();
    fs::write(world.path().join("chunkwright/leftovers"), "in the way").unwrap();
    let fill = [ANN, ROW[0], ROW[1], "//zone bypass on", "//sandbox set stone"];
    let commits = ["//zone bypass off", "//sandbox commit", "//zone bypass on", "//sandbox commit"];
    let lines = world.edit(&[&fill[..], &commits].concat());
    assert_eq!([&lines[5]["changed"], &lines[7]["changed"]], [10, 10]);
    assert!(lines[5]["warnings"].to_string().contains("your sandbox stays"), "{}", lines[5]);
}

#[test]
fn an_entity_that_was_pasted_inside_is_not_in_the_leftover_too() {
    let world = World::with_plot();
    let stands = Vec::from([12, 2].map(|x| {
        nbt!({"id": "minecraft:armor_stand", "Pos": [f64::from(x) + 0.5, 0.0, 0.5],
            "UUID": [I; 1, 2, 3, x]})
    }));
    let record = nbt!({"DataVersion": 4903, "Position": [I; 0, 0], "Entities": stands});
    world.overworld().write(Layer::Entities, [0, 0], &record);
    world.edit(&[ANN, ROW[0], ROW[1], "//stack 1 up -e"]);
    world.edit(&[ANN, "//pos1 0,1,0", "//pos2 9,1,0", "//move 5 up -e"]);
    world.edit(&[ANN, "//zone bypass on", "//leftovers apply 1"]);
    assert_eq!(world.entities([0, 0]).len(), 4);
}
