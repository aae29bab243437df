//! The block log on a server.

use chunkwright_testkit::{Tree, nbt};
use serde_json::{Value, json};

use super::building::{click_slot, open, write_sign};
use super::harness::{Bots, Face, Server};
use crate::support::World;

const CREW: &str = "[sessions.groups.default]
permissions = ['*', '-others.*', '-server.*', '-zone.*']";

fn rows(world: &World, lookup: &str) -> Vec<Value> {
    serde_json::from_value(world.last(&[lookup])["rows"].take()).unwrap()
}

#[test]
fn a_wrecked_plot_is_traced_to_its_builder_and_rolled_back() {
    let Some(bots) = Bots::start() else { return };
    let (world, [chest, sign, door, wall]) =
        (World::bounded(), [[2, -60, 0], [3, -60, -2], [-2, -60, 0], [0, -60, -2]]);
    world.configure(CREW);
    world.edit(&[
        r#"/setblock 2 -60 0 chest{Items:[{Slot:0b,id:"minecraft:diamond",count:9},{Slot:1b,id:"minecraft:egg",count:2}]}"#,
        "/setblock 3 -60 -2 oak_sign|Home",
        "/fill -1 -60 -2 1 -58 -2 bricks",
    ]);
    let mut server = Server::offline(&world, &["Op"]);
    let [mut ann, mut eve, mut op] = ["Ann", "Eve", "Op"].map(|name| bots.join(&server, name));
    ann.place("oak_door", [-2, -61, 0], Face::Up);
    ann.place("item_frame", [1, -59, -2], Face::South);
    let frame = eve.meets("item_frame");
    ann.hold("clock");
    let anns_frame = ann.meets("item_frame");
    ann.interact(&anns_frame, 0.0, false);
    server.run("save-all", "Saved");
    let built = world.overworld();
    let kept = |at| built.block_entity(at).unwrap();
    let (full_chest, old_sign, entities) =
        (kept(chest), kept(sign), super::decorating::entities(&world));

    let window = open(&mut eve, chest);
    click_slot(&eve, &window, 0, 1);
    eve.write("close_window", json!({"windowId": window}));
    eve.click(sign, Face::South);
    write_sign(&eve, sign, "'); DROP TABLE records; --");
    eve.hit(&frame);
    eve.hit(&frame);
    [chest, door, wall, [-1, -60, -2]].into_iter().for_each(|at| eve.dig(at));
    eve.run("/fill 4 -60 4 5 -60 5 lava", "Changed 4 blocks");
    ann.place("gold_block", [-1, -61, -2], Face::Up);

    ann.run("/co i", "The inspector is on");
    ann.dig([0, -61, -1]);
    ann.hears("The log has nothing");
    ann.click([0, -61, -2], Face::Up);
    assert!(ann.hears("eve broke bricks").contains("console placed bricks"));
    ann.run("/co l u:Eve a:container", "eve changed chest (-9 diamond)");
    ann.run("/co l u:Eve a:sign", "DROP TABLE records");
    ann.run("/co rb u:Eve t:1h", "chunkwright.others.history");
    ann.run("/co l a:command", "chunkwright.others.commands");
    op.run("/co l a:command u:Eve", "eve ran `/fill 4 -60 4 5 -60 5 lava`");

    op.run("/co rb u:Eve t:1h #preview", "In your preview");
    op.sees(wall, "bricks");
    assert_eq!(ann.block(wall).unwrap(), "minecraft:air");
    op.run("/co apply", "Changed");
    ann.sees(wall, "bricks");
    eve.run("//undo", "Undid");
    eve.run("//redo", "rolled back");
    op.run("/co undo", "Undid");
    ann.sees(wall, "air");
    op.run("//redo", "Redid");
    server.stop();

    let saved = world.overworld();
    assert_eq!(saved.block_entity(chest).unwrap().at("Items"), full_chest.at("Items"));
    assert_eq!(saved.block_entity(sign).unwrap().at("front_text"), old_sign.at("front_text"));
    assert_eq!(super::decorating::entities(&world), entities);
    assert_eq!(entities[0].at("Item.id"), Some(&nbt!("minecraft:clock")));
    assert!(
        saved.block([-2, -59, 0]).contains("oak_door") && saved.block(door).contains("oak_door")
    );
    assert_eq!(
        [[-1, -60, -2], [4, -60, 4]].map(|at| saved.block(at)),
        ["minecraft:gold_block", "minecraft:air"]
    );
    let row = &rows(&world, "/co lookup u:Eve i:bricks")[0];
    assert_eq!(
        json!([row["builder"], row["position"], row["before"], row["after"]]),
        json!(["eve", [-1, -60, -2], "minecraft:bricks", "minecraft:air"])
    );
    assert!(row["time"].as_str().unwrap().ends_with('Z'));
}

#[test]
fn a_builder_takes_back_their_own_last_clicks() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let server = Server::offline(&world, &["Ann", "Bob"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| bots.join(&server, name));
    ann.run("//undo --hand", "no click to undo");
    ann.dig([2, -61, 2]);
    ann.place("stone", [2, -61, 0], Face::Up);
    ann.place("oak_door", [3, -61, 0], Face::Up);
    bob.place("glass", [2, -60, 0], Face::Up);

    ann.run("//undo --hand", "Undid 1 click");
    [[3, -60, 0], [3, -59, 0]].into_iter().for_each(|at| bob.sees(at, "air"));
    bob.sees([2, -60, 0], "stone");
    ann.run("//undo 5 --hand", "Undid 2 clicks");
    bob.sees([2, -61, 2], "grass_block");
    bob.sees([2, -60, 0], "air");
    bob.sees([2, -59, 0], "glass");
    ann.run("//undo", "Undid");
    bob.sees([2, -60, 0], "stone");
}

#[test]
fn commands_and_rights_are_logged_without_passwords_and_a_kill_parts_no_click_from_its_record() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    world.configure(&format!("[sessions]\nlock = 'own'\n{CREW}"));
    let mut server = Server::offline(&world, &[]);
    let mut ann = bots.join(&server, "Ann");
    ann.chat("//session password hunter2-secret");
    ann.chat("//sesion start hunter2-secret");
    ann.run("//session start hunter2-secret", "open");
    ann.run("/setblock 5 -50 5 stone", "Changed 1 block");
    server.run("op Bob", "Bob");
    server.run("whitelist add Cy", "Cy");
    ann.dig([1, -61, 1]);
    server.run("save-all", "Saved");
    (2..5).for_each(|x| ann.dig([x, -61, 1]));
    let log = server.kill().join("\n");

    let recorded = rows(&world, "/co lookup u:Ann a:-block").len();
    assert_eq!(
        recorded,
        (1..5).filter(|&x| world.overworld().block([x, -61, 1]) == "minecraft:air").count()
    );
    assert!(recorded > 0);
    let texts = |action| json!(rows(&world, &format!("/co lookup a:{action}"))).to_string();
    assert!(
        texts("command").contains("//session start")
            && texts("command").contains("/setblock 5 -50 5 stone")
    );
    assert!(
        texts("rights").contains("Bob") && texts("rights").contains("Cy"),
        "{}",
        texts("rights")
    );
    assert!(!log.contains("hunter2"));
    for (path, bytes) in chunkwright_testkit::files(world.path()) {
        assert!(!String::from_utf8_lossy(&bytes).contains("hunter2"), "{path:?}");
    }
    assert_eq!(rows(&world, "//builders")[0]["builder"], "ann");
}

#[test]
fn a_builder_can_neither_hide_work_from_a_rollback_nor_bring_it_back() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    world.configure(CREW);
    let server = Server::offline(&world, &["Op"]);
    let [mut eve, mut op] = ["Eve", "Op"].map(|name| bots.join(&server, name));
    eve.dig([2, -61, 2]);
    eve.run("//undo --hand", "Undid 1 click");
    eve.run("//undo", "Undid 1 edit");
    op.run("/co l u:Eve", "eve broke grass_block at 2,-61,2 by `//undo`");

    eve.run("//minion create digger", "digger");
    eve.run("//minion run digger /setblock 4 -60 4 lava", "Changed 1 block");
    op.run("/co l u:Eve i:lava", "digger, a minion of eve, placed lava");
    op.run("/co rb u:Eve t:1h #preview", "Changed 2 blocks");
    eve.place("stone", [3, -61, 0], Face::Up);
    op.run("/co apply", "Changed 2 blocks");
    eve.run("/co restore u:Eve t:1h", "chunkwright.others.history");

    eve.run("//sandbox create session", "Created");
    eve.run("//sandbox in session setblock 1 -60 1 tnt", "Changed 1 block");
    op.run("/co l a:command", "setblock 1 -60 1 tnt");
    server.stop();
    assert_eq!(
        [[2, -61, 2], [4, -60, 4], [3, -60, 0]].map(|at| world.overworld().block(at)),
        ["minecraft:grass_block[snowy=false]", "minecraft:air", "minecraft:stone"]
    );
}
