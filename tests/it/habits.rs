//! What WorldEdit and the game have put in a builder's fingers, beyond the commands' names.

use std::fs::File;
use std::time::{Duration, UNIX_EPOCH};

use chunkwright_testkit::{TempDir, Tree};

use crate::support::{Run, World, message};

/// Runs commands that have `; ` between them in a dry run, and gives the last reply.
fn dry(world: &World, script: &str) -> serde_json::Value {
    world.last(&Vec::from_iter(["--dry-run"].into_iter().chain(script.split("; "))))
}

#[test]
fn positions_offsets_and_angles_may_count_from_the_view() {
    let world = World::flat();
    for (script, expected) in [
        ("tp 5,0,5; pos1 ^1 ^2 ^3", "pos1 6,2,8"),
        ("tp 5,0,5 90; pos1 ^1,^2,^3", "pos1 2,2,6"),
        ("tp 5,0,5 0 90; pos1 ^,^2,^3", "pos1 5,-3,7"),
        ("tp 5,0,5 45; pos1 ^0,0,10", "pos1 -2,0,12"),
        ("tp 5,0,5 -90; pos; stack 2 ^0,0,3 -s; size", "from 11,0,5"),
        ("tp 5,0,5; pos; move 2 ~,~1,~ -s; size", "from 5,2,5"),
        ("tp 5,0,5 300 80; tp ~ ~ ~ ~90 ~20", "yaw 30 and pitch 90"),
        ("tp 5,0,5 30 10; tp ~ ~ ~ ~ -5", "yaw 30 and pitch -5"),
    ] {
        let reply = dry(&world, script);
        assert!(message(&reply).contains(expected), "{script}: {reply}");
    }
    for mixed in ["pos1 ^,~,^", "pos1 1,^,^"] {
        world.run("edit", &[mixed]).fails(1, &["all three"]);
    }
}

#[test]
fn a_command_on_a_selection_takes_its_shell() {
    let world = World::flat();
    let cube = "pos 0,0,0 2,2,2; set stone";
    assert_eq!(dry(&world, &format!("{cube}; stack 2 up --padding 1"))["changed"], 52);
    assert_eq!(dry(&world, &format!("{cube}; move 9 up --padding 1; count stone"))["count"], 1);
    let plate = "pos 0,-50,0 2,-50,2; foundation --margin 1 --surface sponge";
    let top = format!("{plate}; pos -9,-52,-9 9,-52,9; count sponge");
    assert_eq!(dry(&world, &top)["count"], 25);
}

#[test]
fn size_and_distr_look_at_the_clip() {
    let world = World::flat();
    world.edit(&["pos 0,-62,0 4,-60,1", "copy", "rotate 90", "copy -m dirt --clip soil"]);
    let size = dry(&world, "size -c");
    assert!(size["count"] == 30 && message(&size).contains("2 x 3 x 5"), "{size}");
    assert_eq!(dry(&world, "size --clip soil")["count"], 10);
    let distr = dry(&world, "distr -c -m #existing");
    assert_eq!(message(&distr), "Counted 20 blocks.\n10  50.000% dirt\n10  50.000% grass_block");
}

#[test]
fn structure_void_is_pasted_only_on_request_or_by_a_move() {
    let world = World::flat();
    let pair = "tp 0,0,0; pos 0,0,0 1,0,0; set #repeat[stone,structure_void]";
    for (then, voids) in
        [("copy; at 9,0,0 paste", 0), ("copy; at 9,0,0 paste -v", 1), ("move; at 9,0,0 paste", 1)]
    {
        let script = format!("{pair}; {then}; shift 9 east; count structure_void");
        assert_eq!(dry(&world, &script)["count"], voids, "{then}");
    }
}

#[test]
fn generate_lets_its_expression_choose_the_block() {
    let world = World::flat();
    let line = "g -r orange_wool if (x == 3) type = 1; if (x == 4) type = 999; data += x; x < 5";
    assert_eq!(world.last(&["pos 0,0,0 5,0,0", line])["changed"], 5);
    let row = ["orange_wool", "magenta_wool", "light_blue_wool", "polished_diorite", "orange_wool"];
    for (x, name) in (0..).zip(row) {
        assert_eq!(world.overworld().block([x, 0, 0]), format!("minecraft:{name}"));
    }
}

#[test]
fn deform_stretches_the_clip_over_the_selection() {
    let world = World::flat();
    let source = ["pos 0,0,0 1,0,0", "set #repeat[sponge,barrel{a:7}]", "copy"];
    world.edit(&[&source[..], &["pos 14,5,0 17,5,0", "deform -l x = -x"]].concat());
    let game = world.overworld();
    assert_eq!([16, 17].map(|x| game.block([x, 5, 0])), ["minecraft:sponge"; 2]);
    assert!([14, 15].iter().all(|&x| game.block_entity([x, 5, 0]).unwrap().at("a").is_some()));
    assert_eq!(dry(&world, "pos 0,-61,0 3,-61,0; deform -l -r y = 0")["changed"], 2);
}

#[test]
fn schematics_are_listed_by_date_and_loaded_by_format_or_from_home() {
    let world = World::flat();
    let saves = ["schem save a", "pos 0,0,0 1,0,0", "copy", "schem save a.nbt", "schem save b"];
    world.edit(&[&["pos", "copy"], &saves[..]].concat());
    for (seconds, name) in (1..).zip(["a.schem", "b.schem", "a.nbt"]) {
        let path = world.path().join("chunkwright/schematics").join(name);
        let file = File::options().write(true).open(path).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds * 100_000)).unwrap();
    }
    for (script, expected) in [
        ("schem list", "a.nbt\na.schem\nb.schem"),
        ("schem list -d", "a.schem\nb.schem\na.nbt"),
        ("schem list -n -p 1", "a.nbt\nb.schem\na.schem\nPage 1 of 1."),
        ("schem load a", "Loaded 1 block"),
        ("schem load a structure", "Loaded 2 blocks"),
    ] {
        let reply = dry(&world, script);
        assert!(message(&reply).starts_with(expected), "{script}: {reply}");
    }

    let home = TempDir::new().unwrap();
    let mut edit = world.command("edit", &["schem save ~/hut", "schem load ~/hut"]);
    Run::of(edit.env("HOME", home.path()).env("USERPROFILE", home.path())).ok();
    assert!(home.path().join("hut.schem").is_file());
}

#[test]
fn a_bare_offset_mask_means_any_existing_block() {
    let world = World::flat();
    let scene = "pos 0,0,0 0,1,0; set stone; pos -2,-2,-2 2,3,2";
    for (mask, count) in [(">", 2), ("<", 2), ("~", 12), ("'> air'", 1), ("!>", 148)] {
        assert_eq!(dry(&world, &format!("{scene}; count {mask}"))["count"], count, "{mask}");
    }
    world.run("edit", &["count !"]).fails(1, &["name is missing"]);
}

#[test]
fn the_block_at_pos1_or_in_hand_takes_properties() {
    let world = World::flat();
    let barrel = ["pos 0,0,0 0,0,0", "set barrel[facing=up,open=true]{a:7}"];
    world.edit(&[&barrel[..], &["at 2,0,0 sphere pos1[facing=east] 0"]].concat());
    assert_eq!(world.overworld().block([2, 0, 0]), "minecraft:barrel[facing=east,open=true]");
    assert!(world.overworld().block_entity([2, 0, 0]).unwrap().at("a").is_some());
    for (mask, count) in [("pos1", 2), ("pos1[facing=east]", 1)] {
        assert_eq!(dry(&world, &format!("pos 0,0,0 2,0,0; count {mask}"))["count"], count);
    }
    world.run("edit", &["pos 0,0,0 0,0,0", "set pos1[axis=x]"]).fails(1, &["no property `axis`"]);
    world.run("edit", &["sphere hand[facing=east] 0"]).fails(1, &["only a player has hands"]);
}
