//! `//find block`, the flags that all searches share, and masks that match data.

use std::collections::BTreeSet;

use chunkwright_testkit::{Dimension, Layer, Tree, nbt};
use serde_json::{Value, json};

use super::column;
use crate::support::{World, message};

const DIAMONDS: &str = r#"chest{Items:[{id:"minecraft:diamond"}]}"#;

fn positions(reply: &Value) -> Vec<[i32; 3]> {
    serde_json::from_value(column(reply, "position")).unwrap()
}

#[test]
fn the_rows_are_the_matching_blocks_and_a_limit_keeps_the_first_of_them() {
    let world = World::flat();
    world.edit(&["--seed=3", "pos -20,10,-20 20,20,20", "set 1%gold_block,99%air"]);
    let overworld = world.overworld();
    let cells =
        (-20..=20).flat_map(|x| (10..=20).flat_map(move |y| (-20..=20).map(move |z| [x, y, z])));
    let gold =
        BTreeSet::from_iter(cells.filter(|&at| overworld.block(at) == "minecraft:gold_block"));

    let all = world.last(&["tp 18,0,18", "find block gold_block"]);
    assert_eq!(BTreeSet::from_iter(positions(&all)), gold);
    assert_eq!((&all["count"], &all["scope"]), (&json!(gold.len()), &json!("dimension")));
    assert!(positions(&all)[0].iter().step_by(2).all(|&it| it >= 16), "the nearest chunk is first");
    assert_eq!(message(&all).lines().count(), 22);
    for (threads, limit) in [("--threads=1", 0), ("--threads=4", 7), ("--threads=4", 90)] {
        let find = format!("find block gold_block --limit {limit} --select gold");
        let replies = world.edit(&[threads, "tp 18,0,18", &find, "count gold_block --sel gold"]);
        assert_eq!(positions(&replies[1]), positions(&all)[..limit]);
        assert_eq!([&replies[1]["count"], &replies[2]["count"]], [&all["count"]; 2]);
    }
    let part = world.last(&["pos 0,12,-3 17,17,30", "find block gold_block"]);
    let inside = gold
        .into_iter()
        .filter(|&[x, y, z]| (0..=17).contains(&x) && (12..=17).contains(&y) && z >= -3);
    assert_eq!(BTreeSet::from_iter(positions(&part)), inside.collect());
}

#[test]
fn a_block_is_found_under_the_name_that_its_chunk_has_for_it() {
    let world = World::flat();
    let mut overworld = world.overworld();
    overworld.set_block([0, 0, 0], "minecraft:short_grass");
    overworld.set_block([1, 0, 0], "minecraft:tall_grass[half=lower]");
    overworld.set_block([-1, 0, 0], "short_grass");
    overworld.set_block([16, 0, 0], "minecraft:grass");
    overworld.rewrite(Layer::Terrain, [1, 0], |chunk| {
        chunk.fields_mut().insert("DataVersion".into(), nbt!(3578));
    });
    for (mask, count) in [("short_grass", 3), ("short_grass,##wool", 3), ("air", 36)] {
        let found = world.last(&["pos -8,0,0 31,0,0", &format!("find block {mask}")]);
        assert_eq!(found["count"], count, "{mask}");
    }
}

#[test]
fn a_row_summarises_the_block_entity_and_its_line_has_no_control_characters() {
    let world = World::flat();
    world.edit(&[
        "pos 0,0,0 0,0,0",
        r#"set command_block{Command:"say \x1b[2Jhi"}"#,
        "pos 1,0,0 1,0,0",
        "set oak_sign|Keep|out",
        "pos 2,0,0 2,0,0",
        r#"set spawner{SpawnData:{entity:{id:"minecraft:blaze"}}}"#,
    ]);
    let found = world.last(&["find block command_block,##signs,spawner"]);
    assert_eq!(column(&found, "command"), json!(["say \x1b[2Jhi", null, null]));
    assert_eq!(column(&found, "text"), json!([null, "Keep\nout", null]));
    assert_eq!(column(&found, "mob"), json!([null, null, "minecraft:blaze"]));
    assert!(message(&found).lines().count() == 4 && !message(&found).contains('\x1b'), "{found}");
}

#[test]
fn everywhere_searches_all_dimensions_and_selects_only_in_this_one() {
    let world = World::flat();
    world.edit(&["pos 1,5,1 2,5,1", "set beacon"]);
    let mut nether = Dimension::open(world.path().join("DIM-1"));
    nether.write(Layer::Terrain, [0, 0], &world.overworld().chunk([0, 0]).unwrap());
    nether.set_block([9, 9, 9], "minecraft:beacon");
    let found = world.last(&["pos 1,5,1 1,5,1", "find block beacon --everywhere --select here"]);
    let [home, other] = ["minecraft:overworld", "minecraft:the_nether"];
    assert_eq!(column(&found, "dimension"), json!([home, home, other, other, other]));
    assert_eq!((&found["count"], &found["selected"]["count"]), (&json!(5), &json!(2)));
    assert_eq!(found["bounds"], json!({"min": [1, 5, 1], "max": [2, 5, 1]}));
}

#[test]
fn a_chunk_that_cannot_be_read_is_named_and_the_others_are_searched() {
    let world = World::flat();
    world.overworld().rewrite(Layer::Terrain, [1, 1], |chunk| {
        chunk.fields_mut().insert("DataVersion".into(), nbt!(1343));
    });
    let found = world.last(&["find block grass_block --limit 0"]);
    assert_eq!(found["count"], 15 * 256);
    assert!(found["warnings"][0].as_str().unwrap().contains("1,1"), "{found}");
    world.run("edit", &["pos 16,0,16 17,0,17", "find block stone"]).fails(1, &["1.12.2"]);
    world.run("edit", &["find block stone --sel nowhere"]).fails(1, &["nowhere"]);
}

#[test]
fn a_mask_matches_data_as_the_game_does_in_every_command_that_takes_one() {
    let start = World::flat();
    let mut overworld = start.overworld();
    overworld.put_chest([0, 0, 0], &[("minecraft:stick", 1), ("minecraft:diamond", 5)]);
    overworld.put_chest([1, 0, 0], &[("minecraft:stick", 1)]);
    overworld.put_chest([2, 0, 0], &[]);
    for (mask, count) in [
        (DIAMONDS, 1),
        (r#"{Items:[{id:"minecraft:stick"}]}"#, 2),
        (r#"chest[facing=north]{Items:[{count:5},{count:1}]}"#, 1),
        (r#"chest[facing=east]{Items:[{count:5}]}"#, 0),
        // Numbers must be of the same kind, and the keys of one element must be in one element.
        ("chest{Items:[{count:5b}]}", 0),
        (r#"chest{Items:[{id:"minecraft:stick",count:5}]}"#, 0),
        ("chest{Items:[]}", 1),
        ("chest{}", 3),
        ("!chest{Items:[]}", 3),
    ] {
        let [counted, found] = ["count", "find block"].map(|name| format!("{name} {mask}"));
        let replies = start.edit(&["pos 0,0,0 3,0,0", &counted, &found]);
        assert_eq!([&replies[1]["count"], &replies[2]["count"]], [count; 2], "{mask}");
    }
    for script in [
        "replace MASK air",
        "gmask MASK; set air",
        "tp 1,0,0; removenear MASK 4",
        "tp 1,0,0; replacenear 4 MASK air",
        "mould filter full default --only MASK; set air --sel full",
        "move 1 up -m MASK",
        "copy -m MASK; at ~,~9,~ paste; replace MASK air",
    ] {
        let (world, script) = (start.copy(), script.replace("MASK", DIAMONDS));
        world.edit(&Vec::from_iter(["pos 0,0,0 3,0,0"].into_iter().chain(script.split("; "))));
        let chests = [0, 1, 2].map(|x| world.overworld().block_entity([x, 0, 0]).is_some());
        assert_eq!(chests, [false, true, true], "{script}");
    }
    let paste = format!("at ~,~9,~ paste -m {DIAMONDS}");
    assert_eq!(start.last(&["pos 0,0,0 3,0,0", "copy", &paste])["changed"], 1);
    start.run("edit", &["count stone{a:1}"]).fails(1, &["no block entity"]);
}
