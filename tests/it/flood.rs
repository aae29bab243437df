//! `//mould flood`.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{World, message};

#[test]
fn it_takes_what_a_walk_from_face_to_face_reaches() {
    let world = World::flat();
    let (low, high) = ([-9, -53, -9], [8, -44, 8]);
    let noise = "//set 40%oak_log[axis=x],5%oak_log[axis=y],55%dirt";
    let start = "//pos 0,-48,0 0,-48,0";
    world.edit(&["--seed=3", "//pos -9,-53,-9 8,-44,8", noise, start, "//set oak_log"]);
    let mut blocks = BTreeSet::new();
    let before = world.overworld();
    let inside = |at: [i32; 3]| (0..3).all(|axis| (low[axis]..=high[axis]).contains(&at[axis]));
    let mut pending = vec![[0, -48, 0]];
    while let Some(at) = pending.pop() {
        if inside(at) && before.block(at).contains("oak_log") && blocks.insert(at) {
            for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
                pending.push(std::array::from_fn(|it| at[it] + step * i32::from(it == axis)));
            }
        }
    }
    assert!(blocks.len() > 500, "{}", blocks.len());

    let lines = world.edit(&["//mould flood wood 0,-48,0", "//set glass --sel wood"]);
    assert_eq!((&lines[0]["cut_off"], &lines[1]["changed"]), (&json!(false), &json!(blocks.len())));
    let after = world.overworld();
    assert!(blocks.iter().all(|&at| after.block(at) == "minecraft:glass"));
    assert!(world.last(&["//pos -9,-53,-9 8,-44,8", "//count oak_log"])["count"] != 0);
}

#[test]
fn a_mask_says_what_counts_and_the_radius_is_reported() {
    let world = World::flat();
    let size = |line| world.edit(&[line, "//size"]);
    assert_eq!(size("//mould flood default 0,-61,0")[1]["count"], 64 * 64);
    assert_eq!(size("//mould flood default 0 -61 0 grass_block,dirt")[1]["count"], 64 * 64 * 3);
    let lines = size("//mould flood default -1,-61,-1 --radius 3");
    assert_eq!((&lines[0]["cut_off"], &lines[1]["count"]), (&json!(true), &json!(49)));
    assert!(lines[0]["warnings"].to_string().contains("radius of 3"), "{}", message(&lines[0]));
    for (line, words) in [
        ("//mould flood a 0,-61,0 stone", "the mask leaves out"),
        ("//mould flood a 0,400,0", "no block at 0,400,0"),
        ("//mould flood a 900,-61,0", "no block at"),
        ("//mould flood a 0,-61,0 --radius 513", "512"),
    ] {
        world.run("edit", &[line]).fails(1, &[words]);
    }
}
