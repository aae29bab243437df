//! The tools that are no brushes.

use std::collections::BTreeSet;

use chunkwright_geom::{BlockPos, Direction};

use super::{Scene, block, distance, name};

#[test]
fn a_flood_fill_follows_faces_within_its_range() {
    let start = BlockPos::new(0, -48, 0);
    let scene = Scene::flat(&[
        "//pos -9,-56,-9 9,-40,9",
        "//set *oak_log,stone",
        "//pos 0,-48,-1 0,-48,1",
        "//set oak_log",
    ]);
    let (mut found, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(pos) = pending.pop() {
        if name(scene.at(pos)) == "oak_log" && distance(pos, start) <= 6.0 && found.insert(pos) {
            pending.extend(Direction::ALL.map(|side| pos.step(side)));
        }
    }
    assert!(found.len() > 50);
    let filled = scene.changes(&["/floodfill glass 6", "//stroke 0,-48,0 12,-48,12"]);
    scene.assert_model(&filled, |pos| found.contains(&pos).then(|| block("glass")));
}

#[test]
fn a_stacker_stops_at_its_range_or_its_mask_and_copies_data() {
    let chest = r#"//set chest{Items:[{Slot:0b,id:"minecraft:egg",count:3}]}"#;
    let scene =
        Scene::flat(&["//pos 2,-50,0 2,-50,0", chest, "//pos -3,-50,0 -3,-50,0", "//set glass"]);
    for (tool, face, count) in
        [("", "west", 4), ("7 !stone", "west", 7), ("", "up", 10), ("3", "down", 3)]
    {
        let lines = [&*format!("/tool stacker {tool}"), &format!("//stroke 2,-50,0 --face {face}")];
        assert_eq!(scene.changes(&lines).len(), count, "{lines:?}");
    }
    let (world, _) = scene.after(&["/tool stacker", "//stroke 2,-50,0 --face west"]);
    assert!(format!("{:?}", world.overworld().block_entity([-2, -50, 0])).contains("egg"));
}

#[test]
fn a_cycler_steps_through_one_property_at_a_time() {
    let scene = Scene::flat(&["//pos 0,-50,0 0,-50,0", "//set oak_stairs[facing=east]"]);
    let (click, pick) = ("//stroke 0,-50,0", "//stroke 0,-50,0 --left");
    let after = |lines: &[&str]| {
        super::read(&scene.after(&[&["/cycler"], lines].concat()).0)[&BlockPos::new(0, -50, 0)]
    };
    assert_eq!(after(&[click]), block("oak_stairs[facing=north]"));
    assert_eq!(after(&[click; 4]), block("oak_stairs[facing=east]"));
    assert_eq!(after(&[pick, click]), block("oak_stairs[facing=east,half=top]"));
    scene.world.run("edit", &["/cycler", "//stroke 0,-62,0"]).fails(1, &["dirt has no properties"]);
}

#[test]
fn a_tree_is_planted_and_removed_only_once_it_floats() {
    let bare = Scene::flat(&["//pos 0,-60,0 0,-60,0", "//set short_grass"]);
    bare.world.run("edit", &["/tree", "//stroke 5,-50,5"]).fails(1, &["a tree cannot grow there"]);
    let scene = Scene::flat(&[
        "//pos 0,-60,0 0,-60,0",
        "//set short_grass",
        "/tree acacia",
        "//stroke 0,-60,0",
    ]);
    assert_eq!(name(scene.at(BlockPos::new(0, -60, 0))), "acacia_log");
    for (at, why) in [
        ("0,-59,0", "not floating: it touches the block at 0,-61,0"),
        ("3,-61,3", "not part of a tree"),
    ] {
        scene.world.run("edit", &["/deltree", &format!("//stroke {at}")]).fails(1, &[why]);
    }
    let (felled, _) =
        scene.after(&["/repl air", "//stroke 0,-60,0", "/deltree", "//stroke 0,-59,0"]);
    assert!(super::read(&felled).values().all(|it| it.is_air()));
}

#[test]
fn the_replacer_and_the_long_range_tool_use_both_clicks() {
    let scene = Scene::flat(&["//pos 0,-50,0 0,-50,0", "//set gold_block"]);
    let changed = |lines: &[&str]| {
        Vec::from_iter(scene.changes(lines).into_iter().map(|(pos, it)| (pos.to_array(), name(it))))
    };
    assert_eq!(
        changed(&["/repl sand", "//stroke 0,-50,0 --left", "//stroke 1,-50,0"]),
        [([1, -50, 0], "gold_block")]
    );
    assert_eq!(
        changed(&["/lrbuild air sand", "//stroke 0,-50,0 --face north"]),
        [([0, -50, -1], "sand")]
    );
    assert_eq!(changed(&["/lrbuild air sand", "//stroke 0,-50,0 --left"]), [([0, -50, 0], "air")]);
}
