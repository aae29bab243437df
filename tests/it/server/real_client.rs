//! What the game's own client needs, and mineflayer does without.

use chunkwright_testkit::wire::{Client, Player, RELEASES, Release};

use super::harness::Server;
use crate::support::World;

const SPAWN: [f64; 3] = [0.5, -60.0, 0.5];
const CHEST_SLOT: i16 = 6;
const FIRST_HOTBAR_SLOT: i16 = 36;
const STANDING: usize = 0;
const GLIDING: usize = 1;
const CROUCHING: usize = 5;

fn start(world: &World, config: &str) -> Server {
    world.configure(&format!("[server]\nview-distance = 2\n{config}"));
    Server::offline(world, &["Ann", "Bob"])
}

/// Ann and Bob, once Bob sees Ann.
fn pair(server: &Server, release: Release) -> [Player; 2] {
    let [ann, mut bob] = ["Ann", "Bob"].map(|name| Player::join(server.address, release, name));
    sees_pose(&mut bob, &ann, STANDING);
    [ann, bob]
}

#[track_caller]
fn sees_pose(viewer: &mut Player, other: &Player, pose: usize) {
    viewer.until(|it| it.poses.get(&other.entity) == Some(&pose));
}

#[test]
fn the_first_keep_alive_waits_until_the_client_is_in_play() {
    let world = World::flat();
    let server = start(&world, "silence-timeout = 3");
    let mut client = Client::hello(server.address, RELEASES[2], "Ann").unwrap();
    client.play_until("keep_alive").unwrap();
}

#[test]
fn a_hotfix_of_each_version_joins() {
    let world = World::flat();
    let server = start(&world, "");
    for (release, name) in RELEASES.into_iter().zip(["26.1.3", "26.2.1", "26.3.9"]) {
        let mut client = Client::hello(server.address, Release { name, ..release }, "Ann").unwrap();
        let packets = client.play_until("login").unwrap();
        let mut registries = packets.iter().filter(|it| it.name == "registry_data");
        assert!(registries.all(|it| it.fields().len() < 4096), "{name} was sent bodies");
    }
}

#[test]
fn every_teleport_into_a_missing_chunk_is_repeated() {
    let world = super::runs::world("");
    let server = start(&world, "");
    let mut ann = Player::join(server.address, RELEASES[2], "Ann");
    let far = [300.5, -60.0, 0.5];
    let lands = |ann: &mut Player, at| ann.until(|it| it.has_chunk() && it.position == at);

    ann.run("/tp 300 -60 0", "Teleported");
    lands(&mut ann, far);
    ann.run("/spawn", "Teleported");
    lands(&mut ann, SPAWN);
    ann.run("//tp 300,-60,0", "You are at");
    lands(&mut ann, far);
    ann.client.go([300.5, -140.0, 0.5]).unwrap();
    lands(&mut ann, SPAWN);
    ann.run("/parkour join far", "You run far");
    lands(&mut ann, [500.5, 1.0, 0.5]);
    ann.run("/parkour leave", "You left the run");
    lands(&mut ann, SPAWN);
}

#[test]
fn a_dig_that_breaks_nothing_leaves_a_sign_its_text() {
    let (world, sign) = (World::flat(), [2, -60, 0]);
    world.edit(&["//at 2,-60,0 //sphere oak_sign|Welcome 0"]);
    let mut server = start(&world, "[sessions.groups.operators]\nblocks-per-tick = 1");
    for release in RELEASES {
        let mut ann = Player::join(server.address, release, "Ann");
        ann.run("//wand", "Left click");
        let visitor = Player::join(server.address, release, "Eve");
        for mut player in [ann, visitor] {
            player.dig(sign);
            player.until(|it| it.reads(sign, "Welcome"));
        }
    }

    // A slow edit holds the chunk, so Bob's clicks pile up and the last are left out.
    let [mut ann, mut bob] = pair(&server, RELEASES[2]);
    ann.client.command("//at 8,0,8 //sphere stone 20").unwrap();
    ann.client.play_until("set_score").unwrap();
    (0..300).for_each(|_| bob.dig([0, -58, 2]));
    bob.dig(sign);
    bob.run("/say done", "done");
    server.run("//cancel Ann", "Cancelling");
    bob.hears("left out");
    bob.until(|it| it.reads(sign, "Welcome"));
}

#[test]
fn only_others_are_sent_a_crouch_and_not_in_flight() {
    let world = World::flat();
    let server = start(&world, "");
    let [mut ann, mut bob] = pair(&server, RELEASES[0]);
    let (sneak_key, flying) = ([0x20], [2]);
    ann.send("player_input", &sneak_key);
    sees_pose(&mut bob, &ann, CROUCHING);
    ann.send("player_abilities", &flying);
    sees_pose(&mut bob, &ann, STANDING);
    ann.run("/say done", "done");
    assert_eq!(ann.poses.get(&ann.entity), None);
}

#[test]
fn a_glide_is_seen_and_ends_with_a_landing_flight_or_the_elytra() {
    let world = World::flat();
    let server = start(&world, "");
    let [mut ann, mut bob] = pair(&server, RELEASES[2]);
    let endings: [fn(&Player); 3] = [
        |it| it.client.step(SPAWN, true).unwrap(),
        |it| it.take(CHEST_SLOT, "iron_chestplate", 1),
        |it| it.send("player_abilities", &[2]),
    ];
    for end in endings {
        ann.take(CHEST_SLOT, "elytra", 1);
        ann.client.go([0.5, -50.0, 0.5]).unwrap();
        ann.glide();
        sees_pose(&mut bob, &ann, GLIDING);
        ann.send("player_input", &[0x20]);
        ann.run("/say gliding", "gliding");
        assert!(ann.is_gliding);
        ann.send("player_input", &[0]);
        end(&ann);
        ann.until(|it| !it.is_gliding);
        sees_pose(&mut bob, &ann, STANDING);
    }
}

#[test]
fn the_reach_follows_the_game_mode() {
    let world = World::flat();
    let server = start(&world, "");
    for release in RELEASES {
        let mut ann = Player::join(server.address, release, "Ann");
        assert_eq!(ann.reach, 5.0);
        for (mode, reach) in [("survival", 4.5), ("creative", 5.0)] {
            ann.run(&format!("/gamemode {mode}"), "is now in");
            assert_eq!(ann.reach, reach);
        }
    }
}

#[test]
fn others_see_one_swing_for_each_block_placed() {
    let world = World::flat();
    let server = start(&world, "");
    for (release, z) in RELEASES.into_iter().zip(0..) {
        let [mut ann, mut bob] = pair(&server, release);
        ann.take(FIRST_HOTBAR_SLOT, "stone", 1);
        ann.click([2, -61, z]);
        ann.client.play_until("block_changed_ack").unwrap();
        ann.run("/say placed", "placed");
        bob.hears("placed");
        assert_eq!(bob.swings, [ann.entity], "{}", release.name);
    }
}

#[test]
fn a_stack_of_more_than_99_can_be_moved() {
    let world = World::flat();
    let server = start(&world, "");
    let mut ann = Player::join(server.address, RELEASES[2], "Ann");
    ann.take(FIRST_HOTBAR_SLOT, "stone", 255);
    ann.run("/say moved", "moved");
    server.stop();
    let files = chunkwright_testkit::files(world.path().join("chunkwright/players"));
    assert!(String::from_utf8_lossy(files.values().next().unwrap()).contains("count:255"));
}
