//! Positions, cuboids and named selections.

use crate::support::{World, message};

#[test]
fn commands_select_the_box_that_they_should() {
    let world = World::flat();
    let origin = "pos1 0,0,0; pos2 0,0,0";
    for (script, from, to) in [
        ("tp -0.5,64,-0.5; pos1; pos2 -3 60 2".into(), "-3,60,-1", "-1,64,2"),
        ("tp 10 20 30; //1 ~,~1,~-1.5; /2 1, 2, 3".into(), "1,2,3", "10,21,28"),
        ("tp 5,5,5; at 1 2 3 pos1; AT ~1,~,~ at ~1 ~ ~ //POS2".into(), "1,2,3", "7,5,5"),
        ("tp 0,0,0; cuboid shoot 5".into(), "0,0,0", "0,0,5"),
        ("tp 0,0,0 90; cuboid shoot 5".into(), "-5,0,0", "0,0,0"),
        ("tp 0,0,0 -45 -30; tp 0,1,0; cuboid shoot 10".into(), "0,1,0", "6,6,6"),
        (format!("{origin}; cuboid grow 1 2 3"), "0,0,0", "1,2,3"),
        (format!("{origin}; cuboid grow 2 -1 5 3"), "-1,0,0", "2,5,3"),
        (format!("{origin}; cuboid grow 1 2 -3 -4 5 -6"), "-2,-4,-6", "1,3,5"),
        ("pos1 5,5,5; pos2 0,0,0; cuboid grow 0 0 0; pos2 1,1,1".into(), "0,0,0", "1,1,1"),
        (format!("{origin}; sel copy default B; pos1 9,9,9; sel use b"), "0,0,0", "0,0,0"),
        (
            "pos1 --sel A 1 1 1; pos2 2 2 --sel=a 2; cuboid --sel a grow 1 0 0; sel use a".into(),
            "1,1,1",
            "3,2,2",
        ),
        ("sel world".into(), "-30000000,-64,-30000000", "30000000,319,30000000"),
    ] {
        let size = world.last(&script.split("; ").chain(["size"]).collect::<Vec<_>>());
        assert!(message(&size).ends_with(&format!("from {from} to {to}.")), "{script}: {size}");
    }
}

#[test]
fn the_whole_world_costs_what_its_chunks_cost() {
    let lines = World::flat().edit(&["sel world", "size", "replace dirt sand"]);
    let whole = 60_000_001_u64.pow(2) * 384;
    assert_eq!(lines[1]["count"], whole);
    assert_eq!(lines[2]["changed"], 64 * 64 * 2);
    assert_eq!(message(&lines[2]), "Changed 8,192 blocks.");
}

#[test]
fn the_whole_world_counts_as_skipped_only_what_lies_in_its_chunks() {
    let world = World::flat();
    for command in ["count stone", "distr", "copy", "overlay snow", "walls stone", "fixlighting"] {
        let reply = world.last(&["--dry-run", "sel world", command]);
        assert!(!message(&reply).contains("Skipped"), "{command}: {reply}");
    }
    let taller = world.last(&["sel world", "expand 2 up", "replace dirt sand"]);
    assert_eq!(taller["skipped"], serde_json::json!({"height": 64 * 64 * 2}));
}

#[test]
fn selections_are_listed_and_forgotten_and_end_with_the_run() {
    let world = World::flat();
    let lines = world.edit(&[
        "pos1 1,2,3",
        "pos2 --sel Roof",
        "sel list",
        "desel ROOF",
        "sel",
        "sel list",
        "sel world",
    ]);
    assert!(
        message(&lines[2])
            .starts_with("default (current): cuboid, pos1 1,2,3, pos2 not set\nroof:")
    );
    assert_eq!(message(&lines[5]), "Nothing is selected.");
    world.run("edit", &["size"]).fails(1, &["nothing is selected"]);
}

#[test]
fn a_session_starts_at_the_spawn_on_the_ground() {
    for terrain in ["flat", "void"] {
        let world = World::new(&["--terrain", terrain, "--radius", "1"]);
        assert_eq!(world.last(&["pos1", "pos2 ~,~-1,~", "count #existing"])["count"], 1);
    }
}

#[test]
fn tp_player_goes_to_where_the_game_saved_the_player() {
    use chunkwright_testkit::{Tree, Value, fastnbt};
    use std::io::Read;

    let Some(world) = World::real("1.16.5-forge") else { return };
    let mut level = Vec::new();
    let file = std::fs::File::open(world.path().join("level.dat")).unwrap();
    flate2::read::GzDecoder::new(file).read_to_end(&mut level).unwrap();
    let level: Value = fastnbt::from_bytes(&level).unwrap();
    let [x, y, z] = [0, 1, 2].map(|i| level.items("Data.Player.Pos")[i].as_f64().unwrap().floor());
    let dimension = level.at("Data.Player.Dimension").unwrap().as_str().unwrap();
    assert!(message(&world.last(&["tp player"])).contains(&format!("{x},{y},{z} in {dimension}")));
    world.run("edit", &["tp player nobody"]).fails(1, &["nobody"]);
}

#[test]
fn a_builder_at_negative_decimals_stands_in_the_block_below_them() {
    let reply = World::flat().last(&["tp -0.5,64,-0.5", "pos1"]);
    assert!(message(&reply).contains("pos1 -1,64,-1"), "{reply}");
}

#[test]
fn expand_vert_from_below_zero_takes_the_whole_height() {
    let reply = World::flat().last(&["pos 0,-10,0 0,-10,0", "expand vert", "size"]);
    assert!(message(&reply).contains("from 0,-64,0 to 0,319,0"), "{reply}");
}
