//! Work that was done after an edit is spared, kept, or at least counted.

use std::fs;

use serde_json::{Value, json};

use crate::support::World;

#[test]
fn a_block_that_is_already_right_is_no_conflict() {
    let world = World::flat();
    world.edit(&["pos 0,0,0 2,0,0", "set stone"]);
    for (command, right) in [("undo", "minecraft:air"), ("redo", "minecraft:stone")] {
        let x = i32::from(command == "redo");
        world.overworld().set_block([x, 0, 0], right);
        let reply = world.last(&[command]);
        assert_eq!(reply["skipped"]["conflict"].as_u64(), (x == 1).then_some(1), "{reply}");
        assert_eq!(world.overworld().block([2, 0, 0]), right);
    }
}

#[test]
fn a_redo_is_refused_while_overwritten_work_cannot_be_kept() {
    let world = World::flat();
    world.edit(&["pos 0,0,0 2,0,0", "set stone"]);
    world.overworld().put_chest([0, 0, 0], &[("minecraft:diamond", 3)]);
    let chest = world.overworld().block_entity([0, 0, 0]);
    world.edit(&["undo --force"]);
    world.overworld().set_block([0, 0, 0], "minecraft:sand");

    let (before, clips) = (world.snapshot(), world.path().join("chunkwright/clips"));
    fs::write(&clips, "").unwrap();
    world.run("edit", &["redo"]).fails(1, &["cannot be kept as a clip", "nothing was changed"]);
    before.assert_same(&world.snapshot());

    fs::remove_file(clips).unwrap();
    world.edit(&["redo", "paste -o --clip overwritten-1"]);
    assert_eq!(world.overworld().block_entity([0, 0, 0]), chest);
}

#[test]
fn a_cut_is_refused_while_its_clip_cannot_be_kept() {
    let world = World::flat();
    let before = world.snapshot();
    fs::write(world.path().join("chunkwright/clips"), "").unwrap();
    world.run("edit", &["pos 0,-61,0 2,-61,0", "cut"]).fails(1, &["clips"]);
    before.assert_same(&world.snapshot());
}

#[track_caller]
fn assert_overwrote(reply: &Value, count: u32) {
    let warning =
        format!("positions where this overwrote later work, which `//undo` brings back: {count}");
    assert_eq!(reply["warnings"], json!([warning]));
}

#[test]
fn a_commit_counts_the_later_work_that_it_overwrites() {
    let set = |x: i32, block: &str| format!("at {x},0,0 sphere {block} 0");
    let (earlier, beside, same) = (set(0, "sand"), set(9, "sand"), set(3, "glass"));
    let later =
        [set(1, "sand"), set(2, "sand"), "sandbox ".to_owned() + &set(9, "glass"), set(4, "sand")];
    let mut lines = vec![&*earlier, "pos 0,0,0 5,0,0", "sandbox set glass", &beside, &same];
    lines.extend(later.iter().map(String::as_str));
    lines.push("sandbox commit");
    // The second edit in the sandbox hides neither the work at 1 and 2, nor counts that at 9.
    assert_overwrote(&World::flat().last(&lines), 3);

    let undone = [&lines[..3], &[&*later[0], &later[2], "undo", "sandbox commit"]].concat();
    assert_eq!(World::flat().last(&undone).get("warnings"), None);
}

#[test]
fn a_leftover_counts_the_later_work_that_it_overwrites() {
    let world = World::flat();
    world.edit(&[
        "pos 0,0,0 0,0,0",
        "zone add plot",
        "zone grant plot console",
        "zone bypass off",
        "pos 0,0,0 3,0,0",
        "set glass",
    ]);
    world.overworld().set_block([2, 0, 0], "minecraft:sand");
    assert_overwrote(&world.last(&["leftovers apply"]), 1);
}
