//! Decorating by hand.

use chunkwright_testkit::{Layer, Tree, Value, nbt};
use serde_json::json;

use super::harness::{Bot, Bots, Face, Server};
use crate::support::World;

/// The saved entities around the spawn, by type.
pub(super) fn entities(world: &World) -> Vec<Value> {
    let chunks =
        [[0, 0], [-1, 0], [0, -1], [-1, -1]].map(|at| world.overworld().read(Layer::Entities, at));
    let mut all =
        Vec::from_iter(chunks.iter().flatten().flat_map(|it| it.items("Entities").to_vec()));
    all.sort_by_key(|it| format!("{:?}", it.at("id")));
    all
}

/// Has the bot write the book in its first slot, and with a title sign it.
fn write_book(bot: &mut Bot<'_>, title: Option<&str>) {
    bot.hold("writable_book");
    bot.write(
        "edit_book",
        json!({"hand": 0, "pages": ["One", "{\"text\":\"Two\"}"], "title": title}),
    );
    bot.gets("set_slot", |it| it["slot"] == 36);
}

#[test]
fn frames_paintings_and_stands_are_placed_filled_turned_and_broken() {
    let Some(bots) = Bots::start() else { return };
    for version in ["26.1", "1.21.11"] {
        let world = World::new(&["--terrain", "flat", "--radius", "2", "--game-version", version]);
        world.edit(&["/fill -2 -60 -3 1 -59 -3 bricks", "/setblock 3 -60 0 stone"]);
        let mut server = Server::offline(&world, &["Ann"]);
        let [mut ann, mut eve] = ["Ann", "Eve"].map(|name| bots.join(&server, name));
        ann.go([0.5, -60.0, 0.5], [180.0, 0.0]);

        ann.place("painting", [-1, -60, -3], Face::South);
        let painting = ann.meets("painting");
        ann.click([0, -60, -3], Face::South);
        ann.gets("action_bar", |it| it.to_string().contains("no room"));
        ann.place("glow_item_frame", [3, -60, 0], Face::West);
        let frame = ann.meets("glow_item_frame");
        ann.hold("clock");
        (0..3).for_each(|_| ann.interact(&frame, 0.0, false));
        ann.place("armor_stand", [0, -61, 3], Face::Up);
        let stand = ann.meets("armor_stand");
        for item in ["iron_helmet", "iron_boots", "iron_sword"] {
            ann.hold(item);
            ann.interact(&stand, 1.0, false);
        }
        ann.empty_hand();
        ann.interact(&stand, 0.1, false);
        ann.interact(&stand, 1.0, true);
        let seen = eve.meets("armor_stand");
        eve.gets("entity_equipment", |it| it["equipments"].as_array().unwrap().len() > 1);
        eve.hit(&seen);

        server.run("save-all", "Saved");
        let [saved_stand, saved_frame, saved_painting] = &entities(&world)[..] else {
            panic!("{:?}", entities(&world))
        };
        assert_eq!(saved_stand.at("equipment.head.id"), Some(&nbt!("minecraft:iron_helmet")));
        assert_eq!(
            (saved_stand.at("equipment.feet"), saved_stand.at("ShowArms")),
            (None, Some(&nbt!(1_i8)))
        );
        assert_eq!(saved_stand.at("Rotation"), Some(&nbt!([45.0_f32, 0.0_f32])));
        let fields = ["Item.id", "ItemRotation", "Facing", "block_pos"]
            .map(|it| saved_frame.at(it).unwrap().clone());
        assert_eq!(fields, [nbt!("minecraft:clock"), nbt!(2_i8), nbt!(4_i8), nbt!([I; 2, -60, 0])]);
        // The largest that fits is 4 by 2, and covers the whole wall.
        assert_eq!(saved_painting.at("Pos"), Some(&nbt!([0.0, -59.0, -1.96875])));
        assert!(saved_painting.at("UUID").is_some());

        [&frame, &frame, &painting, &stand].into_iter().for_each(|entity| ann.hit(entity));
        server.stop();
        assert!(entities(&world).is_empty());
    }
}

#[test]
fn tools_pots_rails_and_the_debug_stick_change_blocks() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    world.edit(&[
        "/setblock 2 -60 2 oak_log[axis=x]",
        "/setblock 3 -60 2 waxed_exposed_copper",
        "/setblock -3 -60 0 crafting_table",
        "/setblock 2 -60 -4 stone",
    ]);
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.place("iron_shovel", [1, -61, 1], Face::Up);
    ann.place("iron_hoe", [2, -61, 1], Face::Up);
    ann.place("iron_axe", [2, -60, 2], Face::Up);
    (0..2).for_each(|_| ann.click([3, -60, 2], Face::Up));
    ann.place("flower_pot", [-1, -61, 2], Face::Up);
    ann.place("poppy", [-1, -60, 2], Face::Up);
    ann.place("candle", [-2, -61, 2], Face::Up);
    ann.click([-2, -60, 2], Face::Up);
    ann.place("flint_and_steel", [-2, -60, 2], Face::Up);
    ann.place("oak_slab", [-3, -61, 2], Face::Up);
    ann.click_at([-3, -60, 2], Face::Up, [0.5; 3]);
    ann.hold("rail");
    [[0, -61, -2], [1, -61, -2], [2, -61, -2], [2, -61, -3], [2, -60, -4]]
        .into_iter()
        .for_each(|at| ann.click(at, Face::Up));
    ann.place("oak_fence", [0, -61, 3], Face::Up);
    ann.hold("debug_stick");
    ann.dig([0, -60, 3]);
    ann.click([0, -60, 3], Face::Up);
    ann.gets("action_bar", |it| it.to_string().contains("north: true"));

    ann.empty_hand();
    (0..2).for_each(|_| ann.click([-3, -60, 0], Face::Up));
    ann.place("pig_spawn_egg", [0, -61, 1], Face::Up);
    ann.hears("`/summon` places an entity");
    let notices = ann
        .packets("@message")
        .into_iter()
        .filter(|it| it.as_str().unwrap().contains("crafting table does nothing"));
    assert_eq!(notices.count(), 1);
    for (at, block) in [
        ([1, -61, 1], "dirt_path"),
        ([2, -61, 1], "farmland"),
        ([2, -60, 2], "stripped_oak_log[axis=x]"),
        ([3, -60, 2], "copper_block"),
        ([-1, -60, 2], "potted_poppy"),
        ([-2, -60, 2], "candle[candles=2,lit=true]"),
        ([-3, -60, 2], "oak_slab[type=double]"),
        ([0, -60, -2], "rail[shape=east_west]"),
        ([2, -60, -2], "rail[shape=north_west]"),
        ([2, -60, -3], "rail[shape=ascending_north]"),
        ([2, -59, -4], "rail[shape=north_south]"),
        ([0, -60, 3], "oak_fence[north=true,south=false]"),
    ] {
        ann.sees(at, block);
    }
}

#[test]
fn books_are_written_and_put_on_lecterns_and_shelves() {
    let Some(bots) = Bots::start() else { return };
    let (world, [lectern, bookshelf, shelf]) =
        (World::bounded(), [[2, -60, 0], [0, -60, -2], [1, -60, -2]]);
    world.edit(&[
        "/setblock 2 -60 0 lectern",
        "/setblock 0 -60 -2 chiseled_bookshelf[facing=south]",
        "/setblock 1 -60 -2 oak_shelf[facing=south]",
    ]);
    let mut server = Server::offline(&world, &["Ann", "Bob"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| bots.join(&server, name));
    write_book(&mut ann, None);
    ann.click_at(bookshelf, Face::South, [0.9, 0.2, 1.0]);
    write_book(&mut ann, Some("Rules"));
    ann.write(
        "use_item",
        json!({"hand": "main_hand", "sequence": 0, "rotation": {"x": 0, "y": 0}}),
    );
    ann.gets("open_book", |_| true);
    ann.click(lectern, Face::Up);
    ann.hold("diamond");
    ann.click_at(shelf, Face::South, [0.1, 0.5, 1.0]);
    bob.sees(bookshelf, "chiseled_bookshelf[slot_5_occupied=true,slot_0_occupied=false]");
    bob.sees(lectern, "lectern[has_book=true]");
    bob.gets("tile_entity_data", |it| it["nbtData"]["Items"][0]["id"] == "minecraft:diamond");

    server.run("save-all", "Saved");
    let field = |at, path| {
        let data = world.overworld().block_entity(at).unwrap();
        data.at(path).unwrap_or_else(|| panic!("no {path} in {data:?}")).clone()
    };
    assert_eq!(
        field(lectern, "Book.components.minecraft:written_book_content.author"),
        nbt!("Ann")
    );
    assert_eq!(
        field(lectern, "Book.components.minecraft:written_book_content.pages.1.raw"),
        nbt!("{\"text\":\"Two\"}")
    );
    assert_eq!(
        field(bookshelf, "Items.0.components.minecraft:writable_book_content.pages.0.raw"),
        nbt!("One")
    );
    assert_eq!(field(shelf, "Items.0.Slot"), nbt!(0_i8));

    let window = super::building::open(&mut bob, lectern);
    bob.write("enchant_item", json!({"windowId": window, "enchantment": 2}));
    bob.gets("craft_progress_bar", |it| it["value"] == 1);
    bob.write("enchant_item", json!({"windowId": window, "enchantment": 3}));
    ann.sees(lectern, "lectern[has_book=false]");
    bob.believes("/slots/36/name", json!("written_book"));
}

#[test]
fn a_sandbox_gives_no_item_to_the_real_inventory() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    world.edit(&[
        "/setblock 3 -60 0 stone",
        r#"/summon item_frame 2.5,-59.5,0.5 {Facing:4b,Item:{id:"minecraft:iron_sword",count:1,components:{"minecraft:damage":7}}}"#,
    ]);
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    let frame = ann.meets("item_frame");
    ann.run("//sandbox enter", "You now build in");
    ann.hit(&frame);
    ann.run("//undo", "Undid 1 change");
    assert!(!ann.state()["slots"].to_string().contains("iron_sword"));
    ann.run("//sandbox exit", "the real world");
    ann.hit(&frame);
    ann.believes("/slots/36/name", json!("iron_sword"));
    assert_eq!(ann.state()["slots"].to_string().matches("iron_sword").count(), 1);
}
