//! `//find item` and `//find text`.

use std::fs::{self, File};

use chunkwright::__program::commands::registry;
use chunkwright::__program::config::Config;
use chunkwright_builder::{Reply, Session};
use chunkwright_edit::{Editor, HistoryConfig};
use chunkwright_geom::Seed;
use chunkwright_testkit::{Layer, Tree, Value, fastnbt, nbt};
use chunkwright_world::{Access, DimensionId, Progress};
use flate2::write::GzEncoder;
use serde_json::json;

use super::column;
use crate::support::World;

const ANN: &str = "00000000-0000-0000-0000-00000000000a";

/// Puts block entities in chunk 0,0 as if that version had saved it, in a row along x.
fn with_block_entities(version: i32, all: Vec<Value>) -> World {
    let world = World::flat();
    world.overworld().rewrite(Layer::Terrain, [0, 0], |chunk| {
        chunk.fields_mut().insert("DataVersion".into(), nbt!(version));
        for (x, mut data) in (0..).zip(all) {
            let position = [("x", x), ("y", 0), ("z", 0)];
            data.fields_mut().extend(position.map(|(key, it)| (key.to_owned(), Value::Int(it))));
            chunk.list_mut("block_entities").push(data);
        }
    });
    world
}

fn with_player() -> World {
    let world = World::flat();
    let player = nbt!({
        "DataVersion": 4671, "Dimension": "minecraft:the_end", "Pos": [1.5, 70.0, -2.5],
        "Inventory": [{"id": "minecraft:elytra", "count": 1, "Slot": 0_i8}],
        "EnderItems": [{"id": "minecraft:elytra", "count": 1, "Slot": 0_i8,
            "components": {"minecraft:custom_name": "Spare Wings"}}],
        "recipeBook": {"recipes": ["minecraft:elytra"]},
        "bukkit": {"lastKnownName": "Ann"},
    });
    let folder = world.path().join("playerdata");
    fs::create_dir_all(&folder).unwrap();
    let file = File::create(folder.join(format!("{ANN}.dat"))).unwrap();
    fastnbt::to_writer(GzEncoder::new(file, flate2::Compression::fast()), &player).unwrap();
    fs::write(folder.join("00000000-0000-0000-0000-00000000000b.dat"), "damaged").unwrap();
    world
}

#[test]
fn nested_items_are_found_in_the_format_of_each_version() {
    let old = nbt!({"id": "minecraft:shulker_box", "Count": 1_i8, "tag": {"BlockEntityTag": {
        "id": "minecraft:shulker_box", "Items": [{"id": "minecraft:bundle", "Count": 1_i8, "tag": {
            "Items": [{"id": "minecraft:scute", "Count": 7_i8,
                "tag": {"display": {"Name": r#"{"text":"Old ","extra":["Shell"]}"#}}}]}}]}}});
    let in_components = |stack: Value| {
        nbt!({"id": "minecraft:shulker_box", "count": 1, "components": {"minecraft:container": [
            {"slot": 4, "item": {"id": "minecraft:bundle",
                "components": {"minecraft:bundle_contents": [stack]}}}]}})
    };
    let named = nbt!({"id": "minecraft:turtle_scute", "count": 7,
        "components": {"minecraft:custom_name": {"text": "Old Shell"}}});
    let new_path = r#"Items[0].components."minecraft:container"[0].item.components."minecraft:bundle_contents"[0]"#;
    for (version, stack, count, path) in [
        (3700, old, 7, "Items[0].tag.BlockEntityTag.Items[0].tag.Items[0]"),
        (4671, in_components(named), 7, new_path),
        (4786, in_components(nbt!("minecraft:turtle_scute")), 1, new_path),
    ] {
        let chest = nbt!({"id": "minecraft:chest", "Items": [stack]});
        let replies = with_block_entities(version, vec![chest]).edit(&[
            "find item turtle_scute",
            "find item shulker_box,bundle",
            r#"find item * --name "old sh""#,
            "find item chest",
        ]);
        let row = &replies[0]["rows"][0];
        assert_eq!((&replies[0]["count"], &replies[0]["items"]), (&json!(1), &json!(count)));
        assert_eq!((&row["count"], &row["path"]), (&json!(count), &json!(path)));
        assert_eq!(row["inside"], json!(["minecraft:shulker_box", "minecraft:bundle"]));
        let counts = [1, 2, 3].map(|index| replies[index]["count"].clone());
        assert_eq!(counts, [2, u64::from(count == 7), 0], "in {version}");
    }
}

#[test]
fn entities_hold_items_but_trades_and_spawners_do_not() {
    let stack = r#"{id:"minecraft:emerald",count:2}"#;
    let world = World::flat();
    let script = [
        "/summon item_frame 1,0,0 {Item:STACK}",
        "/summon item 2,400,0 {Item:STACK}",
        "/summon pig 3,0,0 {Passengers:[{id:zombie,equipment:{mainhand:STACK}}]}",
        "/summon villager 4,0,0 {Offers:{Recipes:[{buy:STACK,sell:STACK}]},Inventory:[STACK]}",
        "//pos 5,0,0 5,0,0",
        r#"//set spawner{SpawnData:{entity:{id:"minecraft:item",Item:STACK}}}"#,
    ];
    world.edit(&script.map(|line| line.replace("STACK", stack)).each_ref().map(String::as_str));
    let found = world.last(&["find item emerald"]);
    let holders = ["item_frame", "item", "zombie", "villager"].map(|it| format!("minecraft:{it}"));
    assert_eq!((column(&found, "entity"), &found["items"]), (json!(holders), &json!(8)));
    assert_eq!(
        column(&found, "path"),
        json!(["Item", "Item", "equipment.mainhand", "Inventory[0]"])
    );
    world.run("edit", &["find item emrald"]).fails(1, &["no item `emrald`", "`emerald"]);
}

#[test]
fn players_are_searched_only_everywhere() {
    let replies = with_player().edit(&[
        "find item elytra",
        "find item elytra --everywhere",
        "find text Wings --everywhere",
    ]);
    assert_eq!([0, 1, 2].map(|index| replies[index]["count"].clone()), [0, 2, 1]);
    let expected = json!({
        "dimension": "minecraft:the_end", "position": [1, 70, -3], "player": "Ann", "uuid": ANN,
        "item": "minecraft:elytra", "count": 1, "inside": [], "path": "Inventory[0]",
    });
    assert!(replies[1]["rows"].as_array().unwrap().contains(&expected), "{}", replies[1]);
    assert!(replies[1]["warnings"][0].as_str().unwrap().contains("0b.dat"));
}

#[test]
fn the_released_group_for_builders_may_not_read_the_files_of_players() {
    let world = with_player();
    let run = |permissions: &str, line: &str| -> Option<Reply> {
        let config = format!("[sessions.groups.default]\npermissions = [{permissions}]");
        let privileges =
            toml::from_str::<Config>(&config).unwrap().sessions.privileges("Bob", "", false, false);
        let opened = chunkwright_world::World::open(world.path(), Access::Read).unwrap();
        let session =
            Session::new("Bob".parse().unwrap(), &opened, DimensionId::overworld(), Seed(0));
        let (mut session, version) = (session.unwrap(), opened.version());
        session.prepare_for_command(privileges, session.place().clone(), None);
        let editor = Editor::open(opened, &HistoryConfig::default()).unwrap();
        session.run(registry().parse(line, version).unwrap(), &editor, &Progress::default()).ok()
    };
    for line in ["//find item elytra --everywhere", "//find text Wings --everywhere"] {
        let reply = run(r#""*", "-others.*", "-server.*""#, line).unwrap();
        assert_eq!(reply.count, Some(0));
        assert!(reply.warnings[0].contains("chunkwright.others.inventory"));
        assert!(run(r#""*""#, line).unwrap().count > Some(0));
    }
    let released = r#""session.*", "region.*", "analysis.*", "clipboard.*", "removenear""#;
    assert!(run(released, "//entities").is_some());
    for line in ["//find block chest", "/remove item -1", "/butcher -1", "/summon cow"] {
        assert!(run(released, line).is_none(), "{line}");
    }
}

#[test]
fn text_is_found_without_its_style_in_old_and_new_formats() {
    let click = r#"{"text":"Shop","clickEvent":{"action":"run_command","value":"/op Eve"}}"#;
    let old = vec![
        nbt!({"id": "minecraft:sign", "Text1": r#"{"text":"Eve's"}"#, "Text2": click, "Text3": "\"\""}),
        nbt!({"id": "minecraft:lectern", "Book": {"id": "minecraft:written_book", "Count": 1_i8,
            "tag": {"title": "Diary", "author": "Ann", "pages": [r#"{"text":"Met Eve"}"#]}}}),
        nbt!({"id": "minecraft:chest", "CustomName": r#"{"text":"Eve","color":"red"}"#, "Items": [
            {"id": "minecraft:writable_book", "Count": 1_i8, "tag": {"pages": ["\"Eve\""]}}]}),
    ];
    let click =
        nbt!({"text": "Shop", "click_event": {"action": "run_command", "command": "/op Eve"}});
    let new = vec![
        nbt!({"id": "minecraft:sign", "back_text": {"messages": [{"": "Eve's"}, click, {"": ""}]}}),
        nbt!({"id": "minecraft:lectern", "Book": {"id": "minecraft:written_book", "count": 1,
            "components": {"minecraft:written_book_content": {"title": {"raw": "Diary"},
                "author": "Ann", "pages": [{"raw": {"text": "Met Eve"}}]}}}}),
        nbt!({"id": "minecraft:chest", "CustomName": {"text": "Eve", "color": "red"}, "Items": [
            {"id": "minecraft:writable_book", "count": 1, "components": {
                "minecraft:writable_book_content": {"pages": [{"raw": "\"Eve\""}]}}}]}),
    ];
    for (version, all) in [(3337, old), (4671, new)] {
        let replies = with_block_entities(version, all).edit(&[
            "find text Eve",
            r#"find text "(?i)eve's shop""#,
            "find text ^Shop$",
            "find text ^Diary",
            "find text red|color|run_command",
        ]);
        let rows = replies[0]["rows"].as_array().unwrap().iter();
        let mut found =
            Vec::from_iter(rows.map(|row| ["kind", "text"].map(|key| row[key].as_str().unwrap())));
        found.sort_unstable();
        let expected = [
            ["book", "\"Eve\""],
            ["book", "Met Eve"],
            ["command", "/op Eve"],
            ["name", "Eve"],
            ["sign", "Eve's\nShop"],
        ];
        assert_eq!(found, expected, "in {version}");
        assert_eq!([1, 2, 3, 4].map(|index| replies[index]["count"].clone()), [1, 1, 1, 0]);
    }
    World::flat().run("edit", &[r#"find text "(a""#]).fails(1, &["unclosed group"]);
}
