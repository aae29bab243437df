//! A course's blocks, and the world beneath them.

use serde_json::json;

use super::{hop, is_at, run_south, world};
use crate::docs::blocks;
use crate::server::harness::{Bots, Face, Server};

#[test]
fn crossing_runs_keep_their_shared_block_and_no_edit_moves_them() {
    let Some(bots) = Bots::start() else { return };
    let (world, shared) = (world("blocks-behind = 0"), [0, 0, 6]);
    world.edit(&["//pos1 0,0,6", "//pos2 0,0,6", "//set oak_sign|under"]);
    let mut server = Server::offline(&world, &["Cid"]);
    let [mut ann, mut bob, mut cid] = ["Ann", "Bob", "Cid"].map(|it| bots.join(&server, it));
    run_south(&mut ann, 0);
    bob.run("/parkour join east", "You run east");
    cid.sees(shared, "gold_block");
    cid.sees([3, 0, 6], "gold_block");

    // It outlasts a click, an edit beneath, and its chunk being sent again.
    cid.run("/tp 1 1 7", "Teleported");
    cid.dig(shared);
    cid.click(shared, Face::Up);
    assert_eq!(cid.block(shared).unwrap(), "minecraft:gold_block");
    server.run("pos1 0,0,3", "0,0,3");
    server.run("pos2 1,0,3", "1,0,3");
    server.run("set glass", "Changed 2");
    cid.sees([1, 0, 3], "glass");
    cid.sees([0, 0, 3], "gold_block");
    server.run("pos1 0,-50,0", "0,-50,0");
    server.run("pos2 15,-40,15", "15,-40,15");
    server.run("set stone", "Changed");
    cid.sees([0, -50, 0], "stone");
    cid.sees(shared, "gold_block");

    server.run("arena set south heading NORTH", "south");
    server.run("arena delete east", "east");
    (1..=3).for_each(|jump| hop(&mut ann, [0, 0, 3 * jump as i32], jump));
    cid.sees([0, 0, 21], "gold_block");
    cid.sees([0, 0, 3], "glass");
    ann.run("/parkour leave", "with a score of 3");
    cid.sees([0, 0, 9], "air");
    cid.sees(shared, "gold_block");
    (1..=3).for_each(|jump| hop(&mut bob, [3 * jump as i32 - 6, 0, 6], jump));
    cid.sees(shared, "oak_sign");
    cid.gets("tile_entity_data", |it| it["nbtData"].to_string().contains("under"));
    bob.run("/parkour restart", "there is no arena `east`");
}

#[test]
fn a_kill_leaves_the_world_and_the_player_as_before_the_run() {
    let Some(bots) = Bots::start() else { return };
    let world = world(&blocks("docs/reference/parkour.md", "toml")[0][1..].join("\n"));
    world.edit(&["//pos1 0,0,0", "//pos2 0,0,20", "//set glass"]);
    let before = world.snapshot();
    let mut server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.hold("oak_door");
    ann.go([4.25, -50.0, -7.0], [0.0; 2]);
    run_south(&mut ann, 4);
    ann.sees([0, 0, 3], "glass");
    server.run("save-all", "Saved");
    drop(server);
    before.assert_same(&world.snapshot());

    let server = Server::offline(&world, &["Ann"]);
    let ann = bots.join(&server, "Ann");
    is_at(&ann, [4.25, -50.0, -7.0]);
    ann.believes("/mode", json!("creative"));
    ann.believes("/slots/36/name", json!("oak_door"));
}

#[test]
fn with_overwrite_a_course_leaves_air_outside_any_history() {
    let Some(bots) = Bots::start() else { return };
    let world = world("overwrite = true\nblocks-ahead = 1");
    world.edit(&["//pos1 0,0,0", "//pos2 0,0,20", "//set glass"]);
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    run_south(&mut ann, 4);
    ann.sees([0, 0, 3], "air");
    ann.run("/parkour leave", "score of 4");
    ann.run("//undo", "othing");
    server.stop();
    let saved = world.overworld();
    let air = Vec::from_iter((0..=20).filter(|&z| saved.block([0, 0, z]) == "minecraft:air"));
    assert_eq!(air, [3, 6, 9, 12, 15]);
}

#[test]
fn a_course_outside_the_worlds_height_harms_nothing() {
    let Some(bots) = Bots::start() else { return };
    let world = world("overwrite = true");
    let pieces = ["corner-one 0 400 0", "corner-two 0 402 90", "start 0 400 0", "enabled true"];
    world.edit(&pieces.map(|it| format!("/arena set south {it}")).each_ref().map(String::as_str));
    let before = world.snapshot();
    let server = Server::offline(&world, &[]);
    assert!(server.log.iter().any(|line| line.contains("`south` reaches past")));
    let mut ann = bots.join(&server, "Ann");
    ann.run("/parkour", "You run south");
    ann.run("/parkour leave", "You left the run");
    ann.run("/parkour join east", "You run east");
    ann.sees([0, 0, 6], "gold_block");
    let log = server.stop().join("\n");
    assert!(!log.contains("cannot be cleared"), "{log}");
    before.assert_same(&world.snapshot());
}
