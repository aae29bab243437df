//! Zones on a server: commands, minions and building by hand.

use chunkwright_testkit::{Tree, nbt};
use serde_json::json;

use super::building::{click_slot, open, write_sign};
use super::harness::{Bots, Face, Server};
use super::sessions::completions;
use crate::support::World;

const REFUSED: &str = "outside your zones";

#[test]
fn hands_and_commands_follow_the_grants_at_once() {
    let Some(bots) = Bots::start() else { return };
    let world = World::flat();
    let [door, chest, sign] = [[-2, -60, 0], [-2, -60, 2], [-2, -60, -2]];
    for (at, block) in [
        ("-2,-60,0", "oak_door[open=false]"),
        ("-2,-60,2", r#"chest{Items:[{Slot:0b,id:"minecraft:egg",count:3}]}"#),
        ("-2,-60,-2", "oak_sign"),
    ] {
        world.edit(&[&format!("//pos1 {at}"), &format!("//pos2 {at}"), &format!("//set {block}")]);
    }
    world.grant("plot", [0, -60, -9], [9, 0, 9], "Ann");
    world.grant("yard", [-9, -64, -9], [-1, 0, 9], "Bob");
    let before = world.overworld().chunk([-1, 0]).unwrap();
    let mut server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.go([1.5, -60.0, 0.5], [90.0, 0.0]);
    ann.sees(door, "oak_door");

    // The ground that she clicks on is not hers, but the block above it is.
    ann.place("stone", [3, -61, 0], Face::Up);
    ann.sees([3, -60, 0], "stone");
    ann.dig([3, -61, 1]);
    ann.gets("block_change", |it| it["location"] == json!({"x": 3, "y": -61, "z": 1}));
    ann.hears(REFUSED);
    // The head of the bed would lie outside.
    ann.place("red_bed", [0, -61, 1], Face::Up);
    ann.hears(REFUSED);
    for at in [door, chest, sign] {
        ann.click(at, Face::Up);
        ann.hears(REFUSED);
    }
    assert!(ann.packets("open_window").is_empty() && ann.packets("open_sign_entity").is_empty());

    // What she has opened, she can no longer change once the zone is gone.
    server.run("//zone grant yard Ann", "Granted");
    ann.click(sign, Face::Up);
    ann.gets("open_sign_entity", |_| true);
    server.run("//zone revoke yard Ann", "Took");
    write_sign(&ann, sign, "mine");
    ann.hears(REFUSED);
    ann.run("//status", "Zone bypass: off");
    ann.run("//zone bypass on", "bypass is on");
    ann.run("//status", "Zone bypass: on");
    ann.run("//sandbox create pond", "Created");
    assert_eq!(completions(&mut ann, "//zone revoke "), ["plot", "yard"]);
    assert_eq!(completions(&mut ann, "//sandbox invite p"), ["pond"]);
    ann.dig([4, -61, 1]);
    let window = open(&mut ann, chest);
    ann.run("//zone bypass off", "bypass is off");
    click_slot(&ann, &window, 0, 1);
    ann.hears(REFUSED);
    ann.gets("window_items", |it| it["items"][0]["itemCount"] == 3);

    ann.chat("//pos1 8,-50,0");
    ann.chat("//pos2 11,-50,0");
    ann.run("//set glass", "Changed 2 blocks. Skipped 2 outside your zones");
    ann.run("//minion create digger", "Created");
    ann.run("//minion run digger //at 5,-50,0 //sphere sand 0", "Skipped 1 outside your zones");
    world.configure("zones.open = ['*']");
    server.run("reload", "Reloaded");
    ann.run("//leftovers apply", "Changed 2 blocks");
    ann.dig([2, -61, 2]);
    server.stop();

    let saved = world.overworld();
    let after = saved.chunk([-1, 0]).unwrap();
    assert_eq!(after.at("block_entities"), before.at("block_entities"));
    assert_ne!(saved.block_entity(sign).unwrap().at("front_text.messages.0"), Some(&nbt!("mine")));
    assert!(saved.block(door).contains("open=false"));
    for (at, block) in [
        ([3, -61, 1], "grass_block[snowy=false]"),
        ([0, -60, 1], "air"),
        ([-1, -60, 1], "air"),
        ([4, -61, 1], "air"),
        ([2, -61, 2], "air"),
        ([5, -50, 0], "air"),
        ([11, -50, 0], "glass"),
    ] {
        assert_eq!(saved.block(at), format!("minecraft:{block}"), "{at:?}");
    }
}
