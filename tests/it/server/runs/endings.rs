//! What a player gets back when a run ends.

use serde_json::json;

use super::{LINE, hop, is_at, run_south, world};
use crate::server::building::{click_slot, open};
use crate::server::harness::{Bot, Bots, Server, wait_for};
use crate::support::World;

const SPAWN: [f64; 3] = [0.5, -60.0, 0.5];

#[test]
fn every_ending_is_recorded_and_gives_the_player_back() {
    let Some(bots) = Bots::start() else { return };
    let world = world("exhausted.message = '{score} in {arena}'");
    let mut server = Server::offline(&world, &["Ann"]);
    let (mut ann, mut bob) = (bots.join(&server, "Ann"), bots.join(&server, "Bob"));
    ann.hold("oak_door");
    let is_back = |ann: &Bot, place, mode: &str| {
        is_at(ann, place);
        ann.believes("/mode", json!(mode));
        ann.believes("/slots/36/name", json!("oak_door"));
    };

    ann.run("/parkour join short", "You run short");
    hop(&mut ann, [5, 0, 3], 1);
    hop(&mut ann, [5, 0, 6], 2);
    ann.hears("2 in short");
    is_back(&ann, SPAWN, "creative");
    run_south(&mut ann, 1);
    ann.run("//set stone", "during a run");
    ann.run("/parkour restart", "You run south");
    ann.run("/parkour leave", "You left the run, with a score of 0.");
    is_back(&ann, SPAWN, "creative");
    let there = [7.5, -60.0, 7.5];
    for (line, place, mode) in [
        ("/spawn", SPAWN, "creative"),
        ("/tp 7 -60 7", there, "creative"),
        ("/speed 2", there, "creative"),
        ("/gamemode survival", there, "survival"),
    ] {
        run_south(&mut ann, 0);
        ann.run(line, "You left the run");
        is_back(&ann, place, mode);
        bob.sees([0, 0, 3], "air");
    }
    run_south(&mut ann, 1);
    server.run("kick Ann", "Kicked");
    bob.sees([0, 0, 3], "air");
    let mut ann = bots.join(&server, "Ann");
    is_back(&ann, there, "survival");
    run_south(&mut ann, 1);
    ann.leave();
    server.logs("Ann left");

    bob.run("/parkour theme wool", "Your theme is wool");
    bob.run("/parkour", "(line, wool)");
    hop(&mut bob, [0, 0, 3], 1);
    server.stop();

    let mut server = Server::offline(&world, &["Bob"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|it| bots.join(&server, it));
    is_back(&ann, there, "survival");
    is_at(&bob, SPAWN);
    bob.believes("/mode", json!("creative"));
    ann.run("/parkour stats", "Your best is 2, with 5 jumps in 4 runs.");
    bob.run("/parkour stats", "Theme: wool");
    bob.run("/parkour", "(line, wool)");
    ann.run("/parkour top runs", "1. Ann: 4\n2. Bob: 1");
    server.run("parkour", "only for players");
}

#[test]
fn what_was_on_the_pointer_in_an_open_container_is_not_lost() {
    let Some(bots) = Bots::start() else { return };
    let world = world("");
    let chest = r#"//set chest{Items:[{Slot:0b,id:"minecraft:egg",count:3}]}"#;
    world.edit(&["//pos1 2,-60,0", "//pos2 2,-60,0", chest]);
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    let window = open(&mut ann, [2, -60, 0]);
    click_slot(&ann, &window, 0, 0);
    run_south(&mut ann, 0);
    ann.gets("close_window", |it| it["windowId"] == window);
    ann.run("/parkour leave", "You left");
    wait_for(|| {
        let slots = ann.state()["slots"].take();
        let eggs = json!({"name": "egg", "count": 3});
        slots.as_array().unwrap().contains(&eggs).then_some(()).ok_or(slots.to_string())
    });
}

#[test]
fn a_run_in_another_dimension_takes_the_player_there_and_back() {
    let (Some(bots), Some(world)) = (Bots::start(), World::real("26.1.2-paper")) else { return };
    world.configure(LINE);
    let arena = "arenas { roof { world = nether, heading = SOUTH, difficulty = line, theme = gold
        start { x = 0, y = 200, z = 0 }
        corner-one { x = 0, y = 200, z = 0 }, corner-two { x = 0, y = 202, z = 90 } } }";
    std::fs::write(world.path().join("chunkwright/arenas.conf"), arena).unwrap();
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    let home = ann.state()["position"].take();
    ann.hold("oak_door");
    ann.run("/parkour", "You run roof");
    ann.gets("respawn", |it| it["worldState"]["name"] == "minecraft:the_nether");
    ann.gets("map_chunk", |_| true);
    ann.gets("position", |it| it["y"] == 201);
    hop(&mut ann, [0, 200, 3], 1);
    ann.go([0.5, 190.0, 3.5], [0.0; 2]);
    ann.gets("respawn", |it| it["worldState"]["name"] == "minecraft:overworld");
    ann.believes("/position", home);
    ann.believes("/slots/36/name", json!("oak_door"));
}
