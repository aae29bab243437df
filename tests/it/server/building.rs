//! Building by hand.

use chunkwright_testkit::{Layer, Tree, nbt};
use serde_json::{Value, json};

use super::harness::{Bot, Bots, Face, Server};
use crate::support::{World, message};

const MIDDLE: [f64; 3] = [0.5, -60.0, 0.5];
const NORTH: [f32; 2] = [180.0, 0.0];

fn location([x, y, z]: [i32; 3]) -> Value {
    json!({"x": x, "y": y, "z": z})
}

pub(super) fn write_sign(bot: &Bot, at: [i32; 3], line: &str) {
    let packet = json!({"location": location(at), "isFrontText": true,
        "text1": line, "text2": "", "text3": "", "text4": ""});
    bot.write("update_sign", packet);
}

/// Opens a container, and gives its window's id.
pub(super) fn open(bot: &mut Bot, at: [i32; 3]) -> Value {
    bot.click(at, Face::Up);
    bot.gets("open_window", |_| true)["windowId"].take()
}

/// Mode 0 is a plain click, and 1 one with Shift.
pub(super) fn click_slot(bot: &Bot, window: &Value, slot: i32, mode: i32) {
    let packet = json!({"windowId": window, "stateId": 0, "slot": slot, "mouseButton": 0,
        "mode": mode, "changedSlots": []});
    bot.write("window_click", packet);
}

#[track_caller]
fn shows(bot: &mut Bot, window: &Value, slot: usize, count: u8) {
    bot.gets("window_items", |it| {
        it["windowId"] == *window && it["items"][slot]["itemCount"] == count
    });
}

#[test]
fn what_is_built_is_seen_and_saved_but_not_in_the_history() {
    let Some(bots) = Bots::start() else { return };
    let world = World::flat();
    let mut server = Server::offline(&world, &["Ann", "Bob"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| bots.join(&server, name));
    ann.go(MIDDLE, NORTH);
    ann.sees([-1, -61, -1], "grass_block");

    ann.place("oak_stairs", [2, -61, 0], Face::Up);
    ann.gets("block_change", |it| it["location"] == location([2, -60, 0]));
    ann.gets("acknowledge_player_digging", |it| it["sequenceId"] == 1);
    bob.gets("entity_equipment", |it| it["equipments"][0]["item"]["itemCount"] == 1);
    // These two lie across a chunk's border.
    ann.place("red_bed", [3, -61, 0], Face::Up);
    ann.place("oak_fence", [0, -61, 3], Face::Up);
    ann.click([-1, -61, 3], Face::Up);
    ann.place("oak_door", [-2, -61, 0], Face::Up);
    ann.click([-2, -59, 0], Face::South);
    ann.place("oak_door", [-3, -61, -2], Face::Up);
    ann.dig([-3, -59, -2]);
    ann.dig([1, -61, 1]);
    ann.place("torch", [1, -62, 1], Face::Up);
    ann.place("torch", [0, -61, 0], Face::Up);
    ann.dig([0, -60, 0]);
    // Ann stands there, and the others are out of her reach.
    ann.place("stone", [0, -61, 0], Face::Up);
    ann.click([9, -61, 0], Face::Up);
    ann.dig([0, -61, 9]);
    ann.write(
        "pick_item_from_block",
        json!({"position": location([3, -60, -1]), "includeData": false}),
    );
    ann.believes("/slots/37/name", json!("red_bed"));
    ann.believes("/held", json!(1));

    let (sign, line) = ([0, -60, -2], r#"{"text":"x","color":"red"}"#);
    ann.place("oak_sign", [0, -61, -2], Face::Up);
    ann.gets("open_sign_entity", |it| it["location"] == location(sign));
    write_sign(&ann, sign, line);
    bob.gets("tile_entity_data", |it| it["nbtData"]["front_text"]["messages"][0] == line);
    write_sign(&ann, sign, "the editor is shut");
    write_sign(&bob, sign, "never opened");

    ann.go([-3.5, -59.0, 3.5], [0.0, 90.0]);
    ann.hold("water_bucket");
    ann.write(
        "use_item",
        json!({"hand": "main_hand", "sequence": 0, "rotation": {"x": 0, "y": 90}}),
    );

    let mut eve = bots.join(&server, "Eve");
    eve.believes("/mode", json!("adventure"));
    eve.dig([2, -60, 0]);
    eve.click([-2, -60, 0], Face::South);
    server.type_line("op Eve");
    eve.believes("/mode", json!("creative"));
    eve.place("stone", [2, -61, 2], Face::Up);
    server.type_line("deop Eve");
    eve.believes("/mode", json!("adventure"));
    eve.click([1, -61, -1], Face::Up);

    let expected = [
        ([2, -60, 0], "oak_stairs[facing=north,half=bottom,shape=straight,waterlogged=false]"),
        ([3, -60, -1], "red_bed[facing=north,occupied=false,part=head]"),
        ([0, -60, 3], "oak_fence[east=false,north=false,south=false,waterlogged=false,west=true]"),
        ([-2, -60, 0], "oak_door[facing=north,half=lower,hinge=left,open=true,powered=false]"),
        ([-3, -60, -2], "air"),
        ([1, -61, 1], "torch"),
        ([-4, -60, 3], "water[level=0]"),
        ([0, -60, 0], "air"),
        ([9, -60, 0], "air"),
        ([0, -61, 9], "grass_block[snowy=false]"),
        ([2, -60, 2], "stone"),
        ([1, -60, -1], "air"),
    ];
    expected.iter().for_each(|&(at, block)| bob.sees(at, block));
    server.stop();
    let saved = world.overworld();
    for (at, block) in expected {
        assert_eq!(saved.block(at), format!("minecraft:{block}"));
    }
    assert_eq!(saved.block_entity(sign).unwrap().at("front_text.messages.0"), Some(&nbt!(line)));
    let history = world.last(&["--session", "Ann", "//history"]);
    assert!(message(&history).contains("0 edits to undo"), "{history}");
}

#[test]
fn an_old_world_shows_its_fittings_and_keeps_its_items() {
    let Some(bots) = Bots::start() else { return };
    let world = World::new(&["--terrain", "flat", "--radius", "2", "--game-version", "1.21.11"]);
    let [chest, loot, spent, sign] = [[2, -60, 0], [2, -60, 2], [3, -60, 2], [-2, -60, 0]];
    let wand = r#"id:"mod:wand",Count:2b,tag:{mana:7},ForgeCaps:{a:1b}"#;
    world.edit(&[
        "//pos1 2,-60,0",
        "//pos2 2,-60,0",
        &format!("//set chest{{Items:[{{Slot:0b,{wand}}}]}}"),
        "//pos1 2,-60,2",
        "//pos2 3,-60,2",
        r#"//set barrel{LootTable:"minecraft:chests/igloo_chest"}"#,
        "//pos1 -2,-60,0",
        "//pos2 -2,-60,0",
        r#"//set oak_sign{Text2:'{"text":"old"}'}"#,
    ]);
    // What was typed is in the form of 1.19.4, and so is the rest of these chunks.
    for chunk in [[0, 0], [-1, 0]] {
        let date =
            |nbt: &mut chunkwright_testkit::Value| *nbt.at_mut("DataVersion").unwrap() = nbt!(3337);
        world.overworld().rewrite(Layer::Terrain, chunk, date);
    }
    let frame = nbt!({"id": "minecraft:item_frame", "Pos": [5.5, -59.97, 5.5], "UUID": [I; 1, 2, 3, 4],
        "TileX": 5, "TileY": -60, "TileZ": 5, "Facing": 1_i8,
        "Item": {"id": "minecraft:grass", "Count": 1_i8}});
    let entities = nbt!({"DataVersion": 3337, "Position": [I; 0, 0], "Entities": [frame]});
    world.overworld().write(Layer::Entities, [0, 0], &entities);
    let mut original =
        world.overworld().block_entity(chest).unwrap().at("Items.0").unwrap().clone();

    let server = Server::offline(&world, &["Ann", "Bob"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| bots.join(&server, name));
    ann.sees(sign, "oak_sign");
    ann.click(sign, Face::South);
    write_sign(&ann, sign, "new");
    bob.gets("tile_entity_data", |it| it["nbtData"]["front_text"]["messages"][0] == "new");
    ann.place("copper_bulb", [0, -61, 2], Face::Up);
    ann.hears("1.19.4, which cannot hold minecraft:copper_bulb");
    open(&mut ann, loot);
    ann.hears("loot");
    ann.hold("stone");
    let window = open(&mut ann, spent);
    click_slot(&ann, &window, 54, 1);
    shows(&mut ann, &window, 0, 1);
    let mut eve = bots.join(&server, "Eve");
    eve.click(chest, Face::Up);

    // The chest becomes the first half of a double one, whose window has the hotbar at 81.
    ann.go(MIDDLE, [0.0, 0.0]);
    ann.place("chest", [1, -61, 0], Face::Up);
    ann.hold("mace");
    bob.hold("short_grass");
    let (anns, bobs) = (open(&mut ann, chest), open(&mut bob, [1, -60, 0]));
    click_slot(&ann, &anns, 81, 1);
    ann.hears("cannot hold minecraft:mace");
    click_slot(&bob, &bobs, 81, 1);
    shows(&mut ann, &anns, 1, 1);
    click_slot(&ann, &anns, 0, 1);
    shows(&mut bob, &bobs, 0, 0);
    for slot in [89, 5] {
        click_slot(&ann, &anns, slot, 0);
    }
    shows(&mut bob, &bobs, 5, 2);
    // What Bob has on his pointer when he leaves goes back.
    click_slot(&bob, &bobs, 1, 0);
    shows(&mut ann, &anns, 5, 2);
    shows(&mut ann, &anns, 1, 0);
    eve.dig([1, -60, 0]);
    assert!(eve.packets("open_window").is_empty());
    bob.leave();
    shows(&mut ann, &anns, 0, 1);
    ann.dig([1, -60, 0]);
    ann.gets("close_window", |it| it["windowId"] == anns);

    let frame = eve.gets("spawn_entity", |it| it["x"] == 5)["entityId"].take();
    ann.chat("//pos1 5,-60,5");
    ann.chat("//pos2 5,-60,5");
    ann.chat("//cut -e");
    eve.gets("entity_destroy", |it| it["entityIds"] == json!([frame]));
    server.stop();

    let saved = world.overworld();
    *original.at_mut("Slot").unwrap() = nbt!(5_i8);
    let grass = nbt!({"Slot": 0_i8, "id": "minecraft:grass", "Count": 1_i8});
    assert_eq!(saved.block_entity(chest).unwrap().at("Items"), Some(&nbt!([original, grass])));
    assert!(saved.block_entity(loot).unwrap().at("LootTable").is_some());
    let spent = saved.block_entity(spent).unwrap();
    assert_eq!((spent.at("LootTable"), spent.items("Items").len()), (None, 1));
    assert_eq!(saved.block_entity(sign).unwrap().at("Text1"), Some(&nbt!("\"new\"")));
    assert_eq!(saved.block([0, -60, 2]), "minecraft:air");
}

#[test]
fn no_item_is_lost_by_leaving() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let chest = [2, -60, 0];
    let items = r#"{Slot:0b,id:"minecraft:egg",count:3},{Slot:1b,id:"minecraft:coal",count:5}"#;
    world.edit(&[&format!("//at 2,-60,0 //sphere chest{{Items:[{items}]}} 0")]);
    world.configure("[sessions.groups.operators]\nblocks-per-tick = 1");
    let mut server = Server::offline(&world, &["Ann", "Bob"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| bots.join(&server, name));

    // Bob's slow edit holds the chunk, so Ann's click is made only when she is gone.
    let (anns, bobs) = (open(&mut ann, chest), open(&mut bob, chest));
    bob.chat("//at 8,0,8 //sphere stone 20");
    bob.gets("scoreboard_score", |_| true);
    click_slot(&ann, &anns, 0, 1);
    ann.run("bye", "<Ann> bye");
    ann.leave();
    server.logs("Ann left");
    bob.chat("//cancel");
    shows(&mut bob, &bobs, 0, 0);

    // The chest goes while Bob has a stack of it on his pointer, and no room.
    click_slot(&bob, &bobs, 1, 0);
    shows(&mut bob, &bobs, 1, 0);
    for slot in 9..45 {
        let item = json!({"itemCount": 1, "itemId": 1, "addedComponentCount": 0,
            "removedComponentCount": 0, "components": [], "removeComponents": []});
        bob.write("set_creative_slot", json!({"slot": slot, "item": item}));
    }
    bob.run("full", "<Bob> full");
    server.run("//at 2,-60,0 //sphere air 0", "Changed 1 block");
    bob.gets("close_window", |_| true);
    bob.leave();
    server.logs("Bob left");
    server.stop();

    let server = Server::offline(&world, &["Ann", "Bob"]);
    let [ann, bob] = ["Ann", "Bob"].map(|name| bots.join(&server, name));
    ann.believes("/slots/44", json!({"name": "egg", "count": 3}));
    bob.write("set_creative_slot", json!({"slot": 20, "item": {"itemCount": 0}}));
    bob.write("close_window", json!({"windowId": 0}));
    bob.believes("/slots/20", json!({"name": "coal", "count": 5}));
}
