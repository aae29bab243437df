//! An item that moves between a player and a container is saved in exactly one of them.

use std::fs;

use chunkwright_testkit::wire::{Player, RELEASES};
use chunkwright_testkit::{Tree, Value, files};

use super::harness::Server;
use crate::support::World;

const CHEST: [i32; 3] = [2, -60, 0];
/// Where a click with Shift puts what it takes: the last slot of the hotbar.
const LAST_SLOT: i16 = 62;

/// A world whose chest has three eggs in its first slot.
fn world() -> World {
    let world = World::bounded();
    world.edit(&[r#"//at 2,-60,0 //sphere chest{Items:[{Slot:0b,id:"egg",count:3}]} 0"#]);
    world
        .configure("[server]\nview-distance = 2\n[sessions.groups.operators]\nblocks-per-tick = 1");
    world
}

/// A player who has a file already, and looks into the chest.
fn at_chest(server: &mut Server, name: &str) -> Player {
    let mut player = Player::join(server.address, RELEASES[2], name);
    server.run("save-all", "Saved");
    player.open(CHEST);
    player.until(|it| it.counts.len() > LAST_SLOT as usize);
    player
}

/// Waits until the server has written the files that it has begun to, and kills it.
fn kill_when_written(mut server: Server) {
    server.run("whitelist off", "The whitelist is off");
    server.kill();
}

/// The eggs in the chest, and in players' files, once the world has been opened again.
fn eggs(world: &World) -> [i32; 2] {
    world.edit(&["//history"]);
    let chest = world.overworld().block_entity(CHEST).unwrap();
    let count = |stack: &Value| stack.at("count").unwrap().as_i64().unwrap() as i32;
    let in_chest = chest.items("Items").iter().map(count).sum();
    let saved = files(world.path().join("chunkwright"));
    let players = saved.iter().filter(|(path, _)| path.starts_with("players"));
    let text = String::from_iter(players.map(|(_, bytes)| String::from_utf8_lossy(bytes)));
    let stacks = text.lines().filter(|line| line.contains("egg"));
    [in_chest, stacks.map(|it| (1..=3).find(|n| it.contains(&format!("count:{n}"))).unwrap()).sum()]
}

#[test]
fn a_kill_just_after_a_click_keeps_the_move_on_both_sides() {
    let world = world();
    // Out, in, and onto the pointer.
    for (slot, with_shift, left) in [(0, true, 0), (LAST_SLOT, true, 3), (0, false, 0)] {
        let mut server = Server::offline(&world, &["Ann"]);
        let mut ann = at_chest(&mut server, "Ann");
        ann.click_slot(slot, with_shift);
        ann.until(|it| it.counts[0] == left as usize);
        kill_when_written(server);
        assert_eq!(eggs(&world), [left, 3 - left]);
    }
}

#[test]
fn a_kill_amid_the_clicks_of_two_players_keeps_every_item_once() {
    let world = world();
    for moves in 1..=6 {
        let mut server = Server::offline(&world, &["Ann", "Bob"]);
        let [mut ann, bob] = ["Ann", "Bob"].map(|name| at_chest(&mut server, name));
        for slot in [0, LAST_SLOT].repeat(20) {
            [&ann, &bob].into_iter().for_each(|player| player.click_slot(slot, true));
        }
        // This writes the players' files too, as the server does every few seconds.
        server.type_line("save-all");
        for _ in 0..moves {
            let before = ann.counts.clone();
            ann.until(|it| it.counts != before);
        }
        server.kill();
        assert_eq!(eggs(&world).iter().sum::<i32>(), 3);
    }
}

#[test]
fn what_waits_to_go_back_from_the_pointer_of_one_who_left_outlasts_a_kill() {
    let world = world();
    let mut server = Server::offline(&world, &["Ann", "Bob"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| at_chest(&mut server, name));
    ann.click_slot(0, false);
    ann.until(|it| it.counts[0] == 0);
    server.run("save-all", "Saved");
    // Bob's slow edit holds the chest's chunk.
    bob.client.command("//at 8,0,8 //sphere stone 20").unwrap();
    bob.client.play_until("set_score").unwrap();
    server.run("kick Ann", "Kicked");
    server.run("save-all", "Saved");
    server.kill();
    assert_eq!(eggs(&world), [0, 3]);
}

#[test]
fn a_click_whose_save_fails_moves_nothing() {
    let world = world();
    let mut server = Server::offline(&world, &["Ann"]);
    let mut ann = at_chest(&mut server, "Ann");
    // No cassette can be written where a folder has its name.
    let names = (1..20).map(|n| world.path().join(format!("chunkwright/history/{n:08}.cassette")));
    let blocked = Vec::from_iter(names.filter(|path| fs::create_dir(path).is_ok()));
    ann.click_slot(0, true);
    ann.hears("could not be saved");
    blocked.into_iter().for_each(|path| drop(fs::remove_dir(path)));
    server.stop();
    assert_eq!(eggs(&world), [3, 0]);
}
