//! `/arena` on a server, and its editor.

use std::fs;

use serde_json::{Value, json};

use super::building::click_slot;
use super::harness::{Bot, Bots, Server};
use crate::arenas::SKY;
use crate::support::World;

/// Waits for a menu with that title, and gives its id.
#[track_caller]
fn opens(bot: &mut Bot, title: &str) -> Value {
    bot.gets("open_window", |it| it["windowTitle"]["text"] == title)["windowId"].clone()
}

/// Waits until a slot shows an item with those words on it, and gives the window's content.
#[track_caller]
fn shows(bot: &mut Bot, window: &Value, slot: usize, item: &str, words: &str) -> Value {
    let id = bot.item_id(item);
    bot.gets("window_items", |it| {
        let shown = &it["items"][slot];
        it["windowId"] == *window && shown["itemId"] == id && shown.to_string().contains(words)
    })
}

#[test]
fn an_arena_is_set_up_in_the_editor_and_no_item_leaves_it() {
    let Some(bots) = Bots::start() else { return };
    let world = World::flat();
    world.edit(&[&SKY[..], &["/arena create new"]].concat());
    let mut server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.chat("/arena edit");
    let list = opens(&mut ann, "Arenas");
    let content = shows(&mut ann, &list, 0, "gray_dye", "sky (shut)");
    assert_eq!(content["items"][1]["itemId"], ann.item_id("barrier"));
    server.run("arena enable sky", "is open");
    shows(&mut ann, &list, 0, "lime_dye", "sky (open)");

    // To the hotbar, cloned, dropped, dragged and collected.
    for mode in 2..=6 {
        click_slot(&ann, &list, 0, mode);
        let content = shows(&mut ann, &list, 0, "lime_dye", "sky (open)");
        assert_eq!(content["carriedItem"]["itemCount"], 0);
    }

    click_slot(&ann, &list, 1, 0);
    let menu = opens(&mut ann, "Arena new");
    click_slot(&ann, &menu, 22, 0);
    ann.hears("cannot be opened: it is incomplete");
    for (slot, item, feet, words) in [
        (3, "red_concrete", [-8.5, -60.0, -8.5], "corner-one: -9,-61,-9"),
        (4, "blue_concrete", [9.5, -50.0, 9.5], "corner-two: 9,-51,9"),
        (1, "emerald_block", [0.5, -58.0, 1.5], "start: 0,-59,1"),
        (2, "compass", [0.5, -58.0, 1.5], "heading: NORTH"),
        (2, "compass", [0.5, -58.0, 1.5], "heading: EAST"),
        (7, "feather", [0.5, -58.0, 1.5], "difficulty: easy"),
        (8, "stone", [0.5, -58.0, 1.5], "theme: stone"),
        (8, "oak_planks", [0.5, -58.0, 1.5], "theme: wood"),
        (22, "lime_dye", [9.5, -50.0, 9.5], "new (open)"),
    ] {
        ann.go(feet, [0.0, 0.0]);
        click_slot(&ann, &menu, slot, slot % 2);
        shows(&mut ann, &menu, slot as usize, item, words);
    }
    assert!(
        fs::read_to_string(world.arenas_conf())
            .unwrap()
            .contains("start { x = 0, y = -59, z = 1 }")
    );
    click_slot(&ann, &menu, 26, 0);
    ann.gets("close_window", |it| it["windowId"] == menu);
    ann.believes("/position", json!([0.5, -58, 1.5]));
    assert!(ann.state()["slots"].as_array().unwrap().iter().all(Value::is_null));

    ann.chat("/arena edit new");
    let menu = opens(&mut ann, "Arena new");
    server.run("deop Ann", "Removed");
    click_slot(&ann, &menu, 22, 0);
    ann.hears("needs the permission chunkwright.parkour.admin");
    server.run("arena delete new", "Deleted");
    ann.gets("close_window", |it| it["windowId"] == menu);
}

#[test]
fn a_long_list_has_pages_and_tab_knows_the_names() {
    let Some(bots) = Bots::start() else { return };
    let world = World::flat();
    fs::write(
        world.arenas_conf(),
        String::from_iter((0..50).map(|n| format!("arenas.a{n} {{}}\n"))),
    )
    .unwrap();
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.chat("/arena edit");
    let first = opens(&mut ann, "Arenas");
    click_slot(&ann, &first, 53, 0);
    let second = opens(&mut ann, "Arenas");
    shows(&mut ann, &second, 4, "barrier", "a49 (incomplete)");
    ann.write("tab_complete", json!({"transactionId": 1, "text": "/arena show a49"}));
    ann.gets("tab_complete", |it| it["matches"][0]["match"] == "a49");
}

#[test]
fn a_save_keeps_edits_by_hand_and_a_bad_reload_keeps_the_old_config() {
    let world = World::flat();
    fs::write(world.arenas_conf(), "arenas.old.heading = UP\n").unwrap();
    let mut server = Server::offline(&world, &[]);
    assert!(server.log.iter().any(|line| line.contains("line 1: the arena `old` is skipped")));
    server.run(SKY[0], "Created");
    let by_hand = fs::read_to_string(world.arenas_conf()).unwrap().replace("UP", "WEST # mended");
    fs::write(world.arenas_conf(), by_hand).unwrap();
    server.run(SKY[4], "set heading");
    assert!(fs::read_to_string(world.arenas_conf()).unwrap().contains("WEST # mended"));
    server.run("arena show old", "heading: WEST");

    world.configure(
        "themes.gold.blocks = ['gold_block']\nrun.fell.sound = 'Minecraft:UI.button.click'",
    );
    server.run("arena set sky theme gold", "no theme `gold`");
    server.run("arena reload", "2 arenas, 3 difficulties and 6 themes");
    for bad in [
        "themes.tin.blocks = ['tin']",
        "difficulties.odd.min-rise = 2",
        "run.blocks-ahead = 0",
        "run.fell.sound = 'block.note_blok.bass'",
    ] {
        world.configure(bad);
        server.run("arena reload", "the old config stays");
        server.run("arena set sky theme gold", "set theme to gold");
    }
}
