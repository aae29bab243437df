//! `/data`.

use chunkwright_testkit::{Layer, SUPPORTED_WORLDS, Tree, Value, differences, nbt};
use serde_json::json;

use super::level::read_dat;
use crate::docs::blocks;
use crate::support::{World, message};

const CHEST: &str = r#"//set chest{Items:[{Slot:0b,id:"minecraft:egg",count:3},{Slot:4b,id:"minecraft:bow",count:1}],
    odd:{"a b":1s,"x.y":[[9007199254740993L],[]],'q"':0.1f,ints:[I;1,2],text:"two  spaces \" ]"}}"#;
const PIG: &str = "00000001-0000-0002-0000-000300000004";

fn with_chest() -> World {
    let world = World::flat();
    world.edit(&["//pos 0,0,0 0,0,0", CHEST, "//clearhistory"]);
    world
}

/// A flat world with a zombie on a pig in chunk 0,0, and two cows.
fn with_entities() -> World {
    let world = World::flat();
    let cow = |n: i32| nbt!({ "id": "minecraft:cow", "UUID": [I; 0, 0, 0, n], "Pos": [(f64::from(n)), -60.0, 1.0] });
    let rider =
        nbt!({ "id": "minecraft:zombie", "UUID": [I; 5, 6, 7, 8], "Pos": [3.5, -59.0, 3.5] });
    let pig = nbt!({
        "id": "minecraft:pig", "UUID": [I; 1, 2, 3, 4], "Pos": [3.5, -60.0, 3.5],
        "Health": 10.0_f32, "Passengers": [rider],
    });
    let record =
        nbt!({ "DataVersion": 4671, "Position": [I; 0, 0], "Entities": [pig, (cow(2)), (cow(9))] });
    world.overworld().write(Layer::Entities, [0, 0], &record);
    world
}

fn entities(world: &World, chunk: [i32; 2]) -> Value {
    world.overworld().read(Layer::Entities, chunk).unwrap()
}

#[test]
fn each_row_of_the_tree_can_be_set_through_its_path_and_nothing_else_changes() {
    let world = with_chest();
    let start = world.overworld().block_entity([0, 0, 0]).unwrap();
    let tree = world.last(&["/data get block 0 0 0"]);
    assert_eq!(tree["value"]["odd"]["q\""], 0.1);
    let leaves = tree["rows"].as_array().unwrap().iter().filter(|row| row["depth"] != 1);
    let mut tried = 0;
    for row in leaves.filter(|row| row["snbt"].is_string()) {
        let [path, snbt, kind] = ["path", "snbt", "type"].map(|key| row[key].as_str().unwrap());
        let other = match kind {
            "string" => "'it\\'s  \"new\"'".to_owned(),
            "int_array" => "[I;7]".to_owned(),
            _ => format!("7{}", snbt.trim_start_matches(|it: char| !it.is_alphabetic())),
        };
        let set = |value| format!("/data modify block 0,0,0 {path} set value {value}");
        let read = world.last(&[&set(&*other), &format!("/data get block 0 0 0 {path}")]);
        assert_eq!(read["type"], kind, "{path}");
        let now = world.overworld().block_entity([0, 0, 0]).unwrap();
        assert_eq!(differences(&start, &now).len(), 1, "{path}");
        world.edit(&[&set(snbt)]);
        tried += 1;
    }
    assert_eq!((tried, world.overworld().block_entity([0, 0, 0])), (11, Some(start)));
}

#[test]
fn paths_and_operations_work_as_in_the_game_and_are_undone() {
    let world = with_chest();
    let before = world.snapshot();
    for (change, path, expected) in [
        ("merge block 0 0 0 {odd:{more:2b}}", "odd.\"a b\"", "1s"),
        ("modify block 0 0 0 Items[{Slot:4b}].count set value 2", "Items[-1].count", "2"),
        ("modify block 0 0 0 Items[] merge value {count:9}", "Items[0].count 0.5", "4L"),
        ("modify block 0 0 0 odd.ints insert 1 value 5", "odd.ints", "[I;1,5,2]"),
        ("modify block 0 0 0 odd.ints prepend value 0b", "odd.ints", "[I;0,1,5,2]"),
        ("modify block 0 0 0 \"new key\".list append value \"a\"", "'new key'", "{list:[\"a\"]}"),
        ("remove block 0 0 0 Items[{Slot:0b}]", "Items[].Slot", "4b"),
    ] {
        let replies =
            world.edit(&[&format!("/data {change}"), &format!("/data get block 0 0 0 {path}")]);
        assert_eq!((&replies[0]["changed"], &replies[1]["snbt"]), (&json!(1), &json!(expected)));
    }
    let chest = world.overworld().block_entity([0, 0, 0]).unwrap();
    assert_eq!(
        chest.at("Items"),
        Some(&nbt!([{ "Slot": 4_i8, "id": "minecraft:bow", "count": 9 }]))
    );
    world.edit(&["//undo 7"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn a_change_that_would_break_something_is_refused_with_its_cause() {
    let world = with_chest();
    let before = world.game_files();
    for (line, words) in [
        ("get block 0 -61 0", "grass_block, and has no data"),
        ("get block 900 0 0", "not generated"),
        ("get block 0 0 0 items", "did you mean `Items`"),
        ("get block 0 0 0 Items[]", "selects 2 tags"),
        ("get storage a:b", "not one of: block, entity, level"),
        ("get entity Nobody", "Nobody"),
        ("merge block 0 0 0 {x:5}", "`x` cannot be changed"),
        ("merge block 0 0 0 [1]", "only a compound"),
        ("remove block 0 0 0 Items[7]", "selects no tag"),
        ("modify block 0 0 0 Items[0 set value 1", "expected `]`"),
        ("modify block 0 0 0 odd.ints[0] set value 1.5", "cannot hold"),
        ("modify block 0 0 0 Items set from level", "`value`"),
        ("remove level LevelName", "must stay a string"),
        ("merge level {DataVersion:1}", "cannot be changed"),
    ] {
        world.run("edit", &[&format!("/data {line}")]).fails(1, &[words]);
    }
    let same = world.last(&["/data merge block 0 0 0 {odd:{'a b':1s}}"]);
    assert!(message(&same).starts_with("Nothing changed"), "{same}");
    assert!(world.game_files() == before);
}

#[test]
fn an_entity_or_its_passenger_is_changed_and_moved_to_another_chunk() {
    let world = with_entities();
    let before = world.snapshot();
    world.run("edit", &["/data get entity cow"]).fails(1, &["2 entities match"]);
    assert_eq!(
        world.last(&["//tp 12,-60,0", "/data get entity @n[type=cow] Pos[0]"])["value"],
        9.0
    );
    assert_eq!(world.last(&["//pos 0,-60,0 4,-60,4", "/data get entity cow Pos[0]"])["value"], 2.0);

    world.edit(&[
        "/data merge entity zombie {IsBaby:1b}",
        &format!("/data merge entity {PIG} {{Health:3f}}"),
    ]);
    let pig = entities(&world, [0, 0]).at("Entities.0").unwrap().clone();
    assert_eq!(pig.at("Health"), Some(&nbt!(3.0_f32)));
    assert_eq!(pig.at("Passengers.0.IsBaby"), Some(&nbt!(1_i8)));

    let far = format!("/data modify entity {PIG} Pos[0] set value 900d");
    world.run("edit", &[&far]).fails(1, &["in no chunk that you can change"]);
    world.edit(&[&format!("/data modify entity {PIG} Pos[0] set value -20d")]);
    assert_eq!(entities(&world, [0, 0]).items("Entities").len(), 2);
    assert_eq!(entities(&world, [-2, 0]).at("Entities.0.UUID"), pig.at("UUID"));
    world.edit(&["//undo 3"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn data_changes_obey_zones_and_sandboxes() {
    let world = with_chest();
    let (before, merge) = (world.snapshot(), "/data merge block 0 0 0 {mark:1b}");
    let sandboxed = format!("//sandbox {merge}");
    assert_eq!(world.last(&[&sandboxed, "//sandbox /data get block 0 0 0 mark"])["snbt"], "1b");
    world.run("edit", &["//sandbox /data merge level {Time:1L}"]).fails(1, &["sandbox"]);
    world.edit(&["//pos 5,0,5 6,0,6", "//zone add plot", "//zone grant plot ann"]);
    assert_eq!(world.last(&["--session=ann", merge])["skipped"]["zone"], 1);
    before.assert_same(&world.snapshot());
    world.edit(&[&sandboxed, "//sandbox commit"]);
    assert_eq!(world.overworld().block_entity([0, 0, 0]).unwrap().at("mark"), Some(&nbt!(1_i8)));
}

#[test]
fn the_level_and_a_saved_player_are_changed_and_undone_to_the_same_bytes() {
    let world = World::flat().with_steve();
    let before = world.game_files();
    world.edit(&["/data merge level {Time:99L}", "/data modify entity Steve XpLevel set value 1"]);
    assert_eq!(read_dat(&world.path().join("level.dat")).at("Data.Time"), Some(&nbt!(99_i64)));
    assert_eq!(read_dat(&world.steve_file()).at("XpLevel"), Some(&nbt!(1)));
    world.edit(&["//undo 2"]);
    assert!(world.game_files() == before);
}

#[test]
fn one_tag_of_a_real_block_and_a_real_entity_changes_in_every_version() {
    let mut changed = 0;
    for name in SUPPORTED_WORLDS {
        let Some(world) = World::real(name) else { return };
        let found =
            world.edit(&["//find block chest,spawner --limit 1", "//find entity --limit 1"]);
        let block = found[0]["rows"][0]["position"]
            .as_array()
            .map(|it| format!("block {} {} {}", it[0], it[1], it[2]));
        let entity = found[1]["rows"][0]["uuid"].as_str().map(|uuid| format!("entity {uuid}"));
        let lines = Vec::from_iter(
            block.iter().chain(&entity).map(|it| format!("/data merge {it} {{mark:7s}}")),
        );
        if lines.is_empty() {
            continue;
        }
        let before = world.snapshot();
        world.edit(&Vec::from_iter(lines.iter().map(String::as_str)));
        let after = world.snapshot();
        let mut tags = Vec::new();
        for key in before.changed(&after) {
            tags.extend(differences(&before.chunk(&key).unwrap(), &after.chunk(&key).unwrap()));
        }
        let marks = tags.iter().filter(|it| it.ends_with("mark: nothing became Short(7)"));
        assert_eq!(marks.count(), lines.len(), "{name}");
        changed += lines.len();
        world.edit(&["//undo 2"]);
        before.assert_same(&world.snapshot());
    }
    assert!(changed >= 15, "{changed}");
}

#[test]
fn the_examples_of_the_manual_work() {
    let world = with_entities().with_steve();
    world.edit(&["//pos 0,-60,0 0,-60,0", "//set chest"]);
    for block in blocks("docs/reference/world-data.md", "text") {
        for reply in world.edit(&Vec::from_iter(block.iter().map(String::as_str))) {
            assert!(!message(&reply).starts_with("Nothing changed"), "{reply}");
        }
    }
}
