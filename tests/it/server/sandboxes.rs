//! Who sees a sandbox, and what it outlasts.

use std::collections::BTreeMap;
use std::path::PathBuf;

use chunkwright_testkit::files;
use serde_json::json;

use super::harness::{Bot, Bots, Face, Server, wait_for};
use super::hosting::Rcon;
use crate::docs::blocks;
use crate::support::World;

/// In the snow that the tests lay down, within reach of the spawn.
const NEAR: [i32; 3] = [2, -60, 0];
/// In it too, but in another chunk.
const BEYOND: [i32; 3] = [2, -60, -1];
const SNOW: [&str; 2] = ["//pos1 2,-60,-2", "//pos2 3,-60,2"];

/// A world that does not grow, and has a history.
fn world() -> World {
    let world = World::bounded();
    world.edit(&["pos1 9,-60,9", "pos2 9,-60,9", "set stone"]);
    world
}

/// The bytes of the region files and the cassettes.
fn kept(world: &World) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = files(world.path());
    all.retain(|path, _| path.extension().is_some_and(|it| it == "mca" || it == "cassette"));
    assert!(!all.is_empty());
    all
}

/// Sets a real block from the console, and waits until the bots see it.
fn set_real(server: &mut Server, at: [i32; 3], block: &str, bots: &[&Bot<'_>]) {
    let [x, y, z] = at;
    server.type_line(&format!("//pos1 {x},{y},{z}\n//pos2 {x},{y},{z}"));
    server.run(&format!("//set {block}"), "Changed 1 block");
    bots.iter().for_each(|bot| bot.sees(at, block));
}

/// Has a bot lose the chunks at the spawn, and get them again.
fn fly_away_and_back(server: &mut Server, bot: &Bot<'_>, name: &str) {
    server.run(&format!("/tp {name} 300,-60,0"), "Teleported");
    wait_for(|| bot.block(NEAR).map_or(Ok(()), Err));
    server.run(&format!("/tp {name} 0,-60,0"), "Teleported");
    wait_for(|| bot.block(NEAR).and(bot.block(BEYOND)).ok_or("no chunk".into()));
}

#[track_caller]
fn holds(bot: &Bot<'_>, block: &str) {
    for at in [NEAR, BEYOND] {
        assert_eq!(bot.block(at), Some(format!("minecraft:{block}")));
    }
}

#[test]
fn a_private_sandbox_is_seen_by_one_and_outlasts_clicks_new_chunks_and_real_edits() {
    let Some(bots) = Bots::start() else { return };
    let world = world();
    let mut server = Server::offline(&world, &["Ann", "Bob"]);
    let [mut ann, mut bob, cat] = ["Ann", "Bob", "Cat"].map(|name| bots.join(&server, name));
    let before = kept(&world);
    SNOW.iter().for_each(|line| ann.chat(line));
    ann.run("//sandbox set snow_block", "In your sandbox: Changed 10 blocks");
    [NEAR, BEYOND].into_iter().for_each(|at| ann.sees(at, "snow_block"));

    ann.dig(NEAR);
    ann.hears("part of a sandbox");
    ann.place("stone", NEAR, Face::Up);
    ann.place("stone", [2, -61, 0], Face::Up);
    holds(&ann, "snow_block");
    fly_away_and_back(&mut server, &ann, "Ann");
    holds(&ann, "snow_block");
    ann.run("//sandbox count snow_block", "Counted 10 blocks");
    ann.run("//count snow_block", "Counted 0 blocks");
    server.run("save-all", "Saved");
    assert!(kept(&world) == before);

    // Whoever sees the second edit of a chunk has been sent all that came before it.
    set_real(&mut server, NEAR, "gold_block", &[&bob, &cat]);
    set_real(&mut server, [1, -60, 1], "glass", &[&ann, &bob, &cat]);
    bob.dig(NEAR);
    bob.place("stone", [1, -60, 1], Face::Up);
    [&ann, &cat].into_iter().for_each(|bot| bot.sees([1, -59, 1], "stone"));
    holds(&ann, "snow_block");
    [&bob, &cat].into_iter().for_each(|bot| holds(bot, "air"));

    // A large edit comes as whole chunks.
    let updates = ann.packets("multi_block_change").len();
    ann.chat("//pos1 -30,0,-30");
    ann.chat("//pos2 30,40,30");
    ann.run("//sandbox set glass", "Changed 152,561 blocks");
    ann.sees([-30, 0, -30], "glass");
    ann.sees([0, 40, 0], "glass");
    assert_eq!(ann.packets("multi_block_change").len(), updates);
    ann.run("//sandbox clear", "Cleared your sandbox");
    [NEAR, BEYOND, [0, 40, 0]].into_iter().for_each(|at| ann.sees(at, "air"));
    ann.sees([1, -60, 1], "glass");

    SNOW.iter().for_each(|line| ann.chat(line));
    ann.chat("//sandbox set snow_block");
    ann.chat("//sandbox replace snow_block ice");
    ann.run("//sandbox commit", "Committed your sandbox. Changed 10 blocks");
    [&ann, &bob, &cat].into_iter().for_each(|bot| bot.sees(BEYOND, "ice"));
    assert_eq!(world.overworld().block(NEAR), "minecraft:ice");
    ann.chat("//undo");
    [&ann, &bob, &cat].into_iter().for_each(|bot| bot.sees(BEYOND, "air"));
}

#[test]
fn a_shared_sandbox_is_seen_by_the_invited_until_its_owner_leaves() {
    let Some(bots) = Bots::start() else { return };
    let world = world();
    let mut server = Server::offline(&world, &["Ann"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| bots.join(&server, name));
    let before = kept(&world);
    SNOW.iter().for_each(|line| ann.chat(line));
    ann.run("//sandbox create idea", "Created the sandbox idea");
    ann.run("//sandbox invite idea Bob", "Invited Bob");
    ann.run("//sandbox in idea set snow_block", "In the sandbox idea: Changed 10 blocks");
    [&ann, &bob].into_iter().for_each(|bot| bot.sees(NEAR, "snow_block"));

    let mut cat = bots.join(&server, "Cat");
    cat.sees(NEAR, "air");
    ann.chat("//sandbox invite idea Cat");
    cat.hears("ann shows you the sandbox idea");
    cat.run("//sandbox list", "idea, of ann: 10 blocks. Invited: Bob, Cat.");
    cat.leave();
    ann.hears("Cat left");
    let mut cat = bots.join(&server, "Cat");
    for bot in [&mut ann, &mut bob, &mut cat] {
        [NEAR, BEYOND].into_iter().for_each(|at| bot.sees(at, "snow_block"));
        bot.dig(NEAR);
        bot.click(BEYOND, Face::Up);
        holds(bot, "snow_block");
    }
    fly_away_and_back(&mut server, &bob, "Bob");
    holds(&bob, "snow_block");
    server.run("save-all", "Saved");
    assert!(kept(&world) == before);
    set_real(&mut server, NEAR, "gold_block", &[]);
    set_real(&mut server, [1, -60, 1], "glass", &[&ann, &bob, &cat]);
    [&ann, &bob, &cat].into_iter().for_each(|bot| holds(bot, "snow_block"));

    // The private one lies on top, also where it holds what the world does.
    ann.run("//sandbox set air", "Changed 1 block");
    [NEAR, BEYOND].into_iter().for_each(|at| ann.sees(at, "air"));
    holds(&bob, "snow_block");

    ann.run("//sandbox kick idea bob", "Bob no longer sees");
    bob.sees(NEAR, "gold_block");
    cat.run("//sandbox leave idea", "You have left idea");
    cat.sees(NEAR, "gold_block");
    ann.chat("//sandbox invite idea Bob");
    bob.sees(NEAR, "snow_block");
    ann.leave();
    bob.sees(NEAR, "gold_block");
    bob.run("//sandbox list", "no shared sandbox");
}

#[test]
fn bad_requests_and_a_sandbox_past_its_budget_change_nothing() {
    let Some(bots) = Bots::start() else { return };
    let world = world();
    world.configure("[sessions.groups.operators]\nmax-blocks = 25");
    let mut server = Server::offline(&world, &["Ann"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| bots.join(&server, name));
    server.run("//sandbox create theirs", "Created");
    ann.run("//sandbox create idea", "Created");
    SNOW.iter().for_each(|line| ann.chat(line));
    for line in ["in theirs set ice", "in theirs commit", "invite theirs Bob", "delete theirs"] {
        ann.run(&format!("//sandbox {line}"), "you own no sandbox `theirs`");
    }
    for (line, error) in [
        ("breakable ideas on", "did you mean `idea`"),
        ("create Theirs", "console has a sandbox `theirs` already"),
        ("invite idea Cat", "no player `Cat` is here"),
        ("kick idea Bob", "Bob is not invited"),
        ("leave theirs", "invited to no sandbox `theirs`"),
    ] {
        ann.run(&format!("//sandbox {line}"), error);
    }
    bob.run("//sandbox set ice", "needs the permission");

    // All of a builder's sandboxes count together, and a block that is set twice counts once.
    ann.run("//sandbox in idea set ice", "Changed 10 blocks");
    ann.run("//sandbox in idea set snow_block", "Changed 10 blocks");
    ann.chat("//shift 1 up");
    ann.run("//sandbox set glass", "Changed 10 blocks");
    ann.chat("//shift 1 up");
    ann.run("//sandbox in idea set ice", "more than your budget of 25 blocks");
    ann.run("//sandbox in idea count ice", "Counted 0 blocks");
    ann.run("//sandbox list", "idea, of ann: 10 blocks. Invited: nobody.\ntheirs, of console");
    ann.chat("//sandbox clear");
    ann.run("//sandbox in idea set ice", "Changed 10 blocks");
    ann.run("//sandbox in idea commit", "Committed the sandbox idea. Changed 20 blocks");
    bob.sees(NEAR, "snow_block");

    // A sandbox ends with its owner's session, a minion's too.
    ann.run("//minion create elf", "Created the minion");
    for line in ["//pos1 0,0,0", "//pos2 0,0,0", "//sandbox create own", "//sandbox in own set ice"]
    {
        ann.chat(&format!("//minion run elf {line}"));
    }
    ann.run("//minion run elf //sandbox invite own Bob", "Invited Bob");
    bob.sees([0, 0, 0], "ice");
    ann.chat("//minion close elf");
    bob.sees([0, 0, 0], "air");
}

#[test]
fn the_game_of_spleef_in_the_docs_is_played_over_rcon() {
    let Some(bots) = Bots::start() else { return };
    let world = world();
    world.configure("[server]\nrcon-password = 'spleef'\nrcon-bind = '127.0.0.1:0'");
    let mut server = Server::offline(&world, &[]);
    let line = server.log.iter().find(|line| line.contains("RCON is at")).unwrap();
    let mut rcon = Rcon::connect(line.rsplit(' ').next().unwrap());
    rcon.send(1, 3, "spleef").receive().unwrap();
    let [mut ann, mut bob, mut cat] = ["Ann", "Bob", "Cat"].map(|name| bots.join(&server, name));
    let before = kept(&world);
    let mut run = |lines: &[String]| lines.iter().for_each(|line| drop(rcon.run(line)));
    let [prepare, start, again, end] = &blocks("docs/reference/sandboxes.md", "console")[..] else {
        panic!("the game has four parts");
    };
    let (anns, bobs) = ([-2, -40, 0], [2, -40, 0]);

    run(prepare);
    ann.sees(anns, "snow_block");
    ann.dig(anns);
    assert_eq!(ann.block(anns).unwrap(), "minecraft:snow_block");
    run(start);
    bob.believes("/mode", json!("survival"));
    ann.dig(bobs);
    bob.dig(anns);
    for bot in [&ann, &bob] {
        [anns, bobs].into_iter().for_each(|at| bot.sees(at, "air"));
        bot.sees([0, -40, 0], "snow_block");
    }
    // Nobody else takes part, and a guest breaks no real block.
    server.run("/tp Cat 0,-39,0", "Teleported");
    cat.dig([0, -40, 0]);
    cat.believes("/mode", json!("adventure"));
    assert_eq!(cat.block([0, -40, 0]).unwrap(), "minecraft:air");
    server.run("//sandbox in spleef count air", "Counted 2 blocks");
    server.run("/tp Bob 0,-60,0", "Teleported");
    bob.dig([1, -61, 0]);
    bob.sees([1, -61, 0], "grass_block");

    run(again);
    bob.believes("/mode", json!("adventure"));
    bob.sees(anns, "snow_block");
    run(end);
    [&ann, &bob].into_iter().for_each(|bot| bot.sees(anns, "air"));
    server.stop();
    assert!(kept(&world) == before);
}

#[test]
fn a_player_who_is_put_on_a_new_floor_gets_there_after_the_floor() {
    let Some(bots) = Bots::start() else { return };
    let world = world();
    let mut server = Server::offline(&world, &[]);
    let mut ann = bots.join(&server, "Ann");
    ann.sees([-2, -40, 0], "air");
    // The typed lines wait together, so they run as fast as they can.
    let lines = &blocks("docs/reference/sandboxes.md", "console")[0];
    lines.iter().filter(|it| !it.contains("Bob")).for_each(|line| server.type_line(line));
    server.logs("Invited");
    server.logs("Teleported");
    ann.sees([-2, -40, 0], "snow_block");
    for _old_and_new in 0..2 {
        ann.gets("map_chunk", |it| it["x"] == -1 && it["z"] == 0);
    }
    ann.gets("position", |it| it["y"] == -39);
}
