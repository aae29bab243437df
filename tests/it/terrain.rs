//! The terrain commands. What the tools do to each block is tested in their own crate.

use serde_json::json;

use crate::support::{World, message};

#[test]
fn a_search_gives_a_position_or_null() {
    let lines = World::flat().edit(&[
        "ground 3,99,4",
        "ground --mode LIQUID",
        "ground 999,0,0",
        "level 9 9",
        "level 99 99",
    ]);
    let positions: Vec<_> = lines.iter().map(|line| line.get("position")).collect();
    let (null, found) = (&json!(null), [json!([3, -61, 4]), json!([0, -61, 0])]);
    assert_eq!(positions, [&found[0], null, null, &found[1], null].map(Some));
    assert!(message(&lines[4]).contains("4 of the corners"));
}

#[test]
fn without_sizes_the_selection_is_the_building() {
    let world = World::flat();
    let lines = world.edit(&[
        "pos1 0,-50,0",
        "pos2 8,-45,8",
        "set stone",
        "clearance --corners 2",
        "count air",
        "foundation --surface gold_block",
    ]);
    assert!((6 * 61..6 * 81).contains(&lines[4]["count"].as_u64().unwrap()), "{}", lines[4]);
    assert_eq!(world.last(&["sel world", "count gold_block"])["count"], 11 * 11);
}

#[test]
fn wrong_sizes_are_refused() {
    let world = World::flat();
    for (line, cause) in [
        ("foundation 9 3", "three sizes"),
        ("foundation 513 3 9", "512"),
        ("clearance 9 3 9 --corners 7", "leave nothing"),
        ("level 9 9 --tolerance -1", "min or max"),
    ] {
        world.run("edit", &[line]).fails(1, &[cause]);
    }
    world.run("edit", &["sel world", "clearance"]).fails(1, &["limit", "512"]);
}

/// A hollow brick house of 5x4x5, in a clip with air around it.
const HOUSE: [&str; 9] = [
    "pos1 0,100,0",
    "pos2 4,103,4",
    "set bricks",
    "pos1 1,101,1",
    "pos2 3,102,3",
    "set air",
    "pos1 -3,97,-3",
    "pos2 7,106,7",
    "at 0,90,0 cut",
];

#[test]
fn a_clip_settles_on_the_ground_as_one_edit() {
    let world = World::flat();
    world.edit(&HOUSE);
    let before = world.snapshot();
    let lines = world.edit(&["at 10,50,10 paste --settle --sink 2 -s", "count bricks"]);
    assert_eq!(lines[1]["count"], 100 - 18);
    let overworld = world.overworld();
    let column =
        |x| [-63, -62, -61, -60, -59].map(|y| overworld.block([x, y, 12])[10..13].to_owned());
    assert_eq!(column(12), ["dir", "bri", "air", "air", "bri"]);
    assert_eq!(column(9), ["dir", "dir", "gra", "air", "air"]);
    world.edit(&["undo"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn a_refusal_to_settle_changes_nothing_and_names_the_tolerance_that_passes() {
    let world = World::flat();
    world.edit(&[&HOUSE[..], &["pos1 14,-60,0", "pos2 20,-55,20", "set stone"]].concat());
    let before = world.snapshot();
    world.run("edit", &["at 10,50,10 paste --settle --tolerance 5"]).fails(1, &["--tolerance 6"]);
    world.run("edit", &["paste --sink 1"]).fails(1, &["--settle"]);
    before.assert_same(&world.snapshot());
    world.edit(&["at 10,50,10 paste --settle --tolerance 6"]);
    assert_eq!(world.overworld().block([10, -60, 10]), "minecraft:bricks");
}

#[test]
fn what_lies_beyond_the_world_counts_as_skipped() {
    let world = World::flat();
    for (command, reason) in [
        ("at 30,-50,0 foundation 5 3 5", "ungenerated"),
        ("at 30,-62,9 clearance 5 3 5", "ungenerated"),
        ("at 0,400,0 foundation 5 3 5", "height"),
    ] {
        let reply = world.last(&[command]);
        assert!(reply["skipped"][reason].as_u64() >= Some(45), "{command}: {reply}");
    }
}

#[test]
fn a_huge_plate_or_room_counts_each_block_that_has_no_chunk() {
    let world = World::flat();
    let skipped = |command| world.last(&["tp 1000,320,1000", command])["skipped"].clone();
    // The rim is a step with one or two blocks beneath it, of which only the step counts.
    assert_eq!(
        skipped("foundation 512 4064 512"),
        json!({"ungenerated": 512 * 512 * 384 + 4 * 513})
    );
    let room = skipped("at ~,-64,~ clearance 512 4064 512");
    assert_eq!(room, json!({"ungenerated": 512 * 512 * 384 + 4 * 513 * 383}));
}

#[test]
fn a_refusal_to_settle_blames_water_only_where_there_is_water() {
    let world = World::flat();
    world.edit(&[&HOUSE[..], &["pos -20,-60,-20 -10,-60,-10", "set water"]].concat());
    for (command, cause) in [
        ("at 500,50,500 paste --settle", "centre lies in a chunk that is not generated"),
        ("at 28,50,0 paste --settle", "2 of the corners lie in chunks that are not generated"),
        ("at 0,-90,0 paste --settle", "meets no ground or liquid"),
        ("at 0,50,0 paste --settle --mode liquid", "takes dry ground too"),
        ("at -17,50,-17 paste --settle", "on water"),
    ] {
        let run = world.run("edit", &[command]).fails(1, &[cause]);
        assert_eq!(run.stderr.contains("water"), cause == "on water", "{}", run.stderr);
    }
}

#[test]
fn a_skirt_reaches_the_floor_of_a_clip_a_foundation_and_a_site() {
    let start = World::flat();
    start.edit(&[&HOUSE[..], &["pos1 11,-60,0", "pos2 20,-55,20", "set stone"]].concat());
    start.site("post.txt", "A post\nG:6\nB(bricks)");
    for line in [
        "at 10,50,10 paste --settle --skirt 5",
        "at 10,-54,10 foundation 5 3 5 --skirt 5",
        "at 10,-54,12 site build post --here --skirt 5",
    ] {
        let world = start.copy();
        world.edit(&[line]);
        let found = world.edit(&["ground 9,0,12", "ground 7,0,12", "ground 4,0,12"]);
        let [near, middle, far] = [0, 1, 2].map(|n| found[n]["position"][1].as_i64().unwrap());
        assert!(near == -55 && (-60..-55).contains(&middle) && far == -61, "{line}: {found:?}");
    }
}

#[test]
fn wrong_paths_rocks_and_heightmaps_are_refused_and_change_nothing() {
    let world = World::flat();
    let saved = world.last(&["pos 0,-64,0 9,-50,4", "heightmap save plot"]);
    assert_eq!([&saved["width"], &saved["height"]], [10, 5]);
    std::fs::write(world.path().join("chunkwright/pictures/notes.png"), "no picture").unwrap();
    let before = world.snapshot();
    for (line, causes) in [
        ("path stone 3 0,0,0", &["two different positions"][..]),
        ("path stone 3 0,0,0 0,0,0", &["two different positions"]),
        ("path stone 65 0,0,0 9,0,0", &["64"]),
        ("path stone 3 0,0,0 4000,0,0 4000,0,4000 0,0,4000", &["limit", "8192"]),
        ("blob stone 3,65,3", &["64"]),
        ("erode smoth", &["smooth"]),
        ("paste --skirt 3", &["--settle"]),
        ("heightmap save plot", &["exists", "-f"]),
        ("heightmap load plott", &["no picture", "plot"]),
        ("heightmap load notes", &["notes.png", "PNG"]),
    ] {
        world.run("edit", &["pos 0,-64,0 9,-50,4", line]).fails(1, causes);
    }
    world.run("edit", &["sel world", "heightmap save all"]).fails(1, &["limit", "8192"]);
    before.assert_same(&world.snapshot());
}
