//! Entity filters, `/remove`, `/butcher`, `//entities` and `/summon`.

use chunkwright_blocks::DataVersion;
use chunkwright_testkit::{Dimension, Layer, SUPPORTED_WORLDS, Tree, Value, nbt};
use serde_json::json;

use super::find::column;
use crate::support::{World, message};

/// A chunk's entities, from its terrain and from the `entities` layer.
pub(super) fn stored_entities(dimension: &Dimension, chunk: [i32; 2]) -> Vec<Value> {
    let records = [Layer::Terrain, Layer::Entities].map(|layer| dimension.read(layer, chunk));
    let lists = records.iter().flatten().flat_map(|record| {
        ["Level.Entities", "Entities", "entities"].into_iter().flat_map(|path| record.items(path))
    });
    lists.cloned().collect()
}

/// The types in a chunk, without the namespace, each with its passengers in brackets.
fn types_in(world: &World, chunk: [i32; 2]) -> String {
    fn describe(entities: &[Value]) -> String {
        let one = |entity: &Value| {
            let id = entity.at("id").unwrap().as_str().unwrap().replace("minecraft:", "");
            let passengers = describe(entity.items("Passengers"));
            if passengers.is_empty() { id } else { format!("{id}[{passengers}]") }
        };
        Vec::from_iter(entities.iter().map(one)).join(" ")
    }
    describe(&stored_entities(&world.overworld(), chunk))
}

/// A flat world with these entities in chunk 0,0. Each is a type, and perhaps data after a space.
fn populated(entities: &[&str]) -> World {
    let world = World::flat();
    let lines = entities.iter().map(|it| format!("/summon {it}"));
    let lines = Vec::from_iter(["//tp 8,-60,8".to_owned()].into_iter().chain(lines));
    world.edit(&Vec::from_iter(lines.iter().map(String::as_str)));
    world
}

#[test]
fn lists_and_selectors_pick_what_they_say() {
    let world = populated(&[
        r#"zombie {Tags:["old","slow"],IsBaby:1b}"#,
        r#"creeper {CustomName:{text:"Big, Bob",bold:1b}}"#,
        r#"cow {Tags:["old"]}"#,
        "birch_boat",
        "arrow",
        "armor_stand",
        "mod:beast {PersistenceRequired:0b}",
    ]);
    let cow = world.last(&["find entity cow"])["rows"][0]["uuid"].as_str().unwrap().to_owned();
    assert!(message(&world.last(&["find entity cow"])).contains(&format!("cow ({cow})")));
    let cases = [
        ("Zombie,minecraft:cow", "zombie cow"),
        ("#hostile,!creeper", "zombie"),
        ("!#mobs,armor_stand", "birch_boat arrow"),
        ("#mobs,!#hostile,!cow", "mod:beast"),
        ("all", "birch_boat arrow"),
        ("boats", "birch_boat"),
        (&cow, "cow"),
        ("@e[tag=old]", "zombie cow"),
        ("@e[ tag=old, tag=!slow ]", "cow"),
        ("@e[tag=,type=#mobs,type=!creeper]", "mod:beast"),
        ("@e[tag=!]", "zombie cow"),
        (r#"@e[name="Big, Bob",type=creeper]"#, "creeper"),
        (r#"@e[name=!"",]"#, "creeper"),
        (r#"@e[nbt={Tags:["slow"],IsBaby:1b}]"#, "zombie"),
        ("@e[type=#hostile,nbt=!{IsBaby:1b}]", "creeper"),
    ];
    let lines = cases.map(|(filter, _)| format!("find entity {filter}"));
    for ((filter, expected), reply) in
        cases.iter().zip(world.edit(&lines.each_ref().map(String::as_str)))
    {
        let types: Vec<String> = serde_json::from_value(column(&reply, "type")).unwrap();
        assert_eq!(types.join(" ").replace("minecraft:", ""), *expected, "{filter}");
    }
}

#[test]
fn a_wrong_filter_is_refused_with_its_cause() {
    let world = World::flat();
    for (filter, cause) in [
        ("zombi", "did you mean `zombie`"),
        ("hostile", "write `#hostile`"),
        ("#friendly", "#animals"),
        ("zombie,", "missing"),
        ("!", "missing"),
        ("@a", "`@a` is not a selector"),
        ("@e[distance=..5]", "`distance` is not supported"),
        ("@e[limit=1]", "`limit` is not supported"),
        ("@e[type]", "option=value"),
        ("@e[nbt=3]", "{key:value}"),
        ("@e[type=cow]x", "option=value"),
    ] {
        world.run("edit", &[&format!("remove {filter} -1")]).fails(1, &[cause]);
    }
    world.run("edit", &["remove item"]).fails(1, &["no radius"]);
}

#[test]
fn every_mob_of_the_game_is_in_exactly_one_group_of_mobs() {
    let version = DataVersion::NEWEST;
    let world = World::new(&["--terrain=flat", "--radius=1", &format!("--game-version={version}")]);
    let mobs = version.mob_names();
    let stack = Vec::from_iter(mobs.iter().map(|id| format!("{{id:\"{id}\"}}"))).join(",");
    let summon = format!("/summon marker {{Passengers:[{stack}]}}");
    let groups = ["hostile", "animals", "water", "ambient", "golems", "npcs"]
        .map(|it| format!("entities #{it}"));
    let script =
        [&[&*summon, "entities !#mobs"], &groups.each_ref().map(String::as_str)[..]].concat();
    let replies = world.edit(&script);
    assert_eq!(column(&replies[1], "type"), json!(["minecraft:marker"]));
    assert_eq!(
        replies[2..].iter().map(|it| it["count"].as_u64().unwrap()).sum::<u64>(),
        mobs.len() as u64
    );
}

#[test]
fn passengers_and_vehicles_are_removed_on_their_own_and_undo_restores_the_bytes() {
    let start = populated(&["oak_boat {Passengers:[{id:pig,Passengers:[{id:zombie}]},{id:cow}]}"]);
    let before = start.snapshot();
    for (filter, removed, left) in [
        ("zombie", json!(["minecraft:zombie"]), "oak_boat[pig cow]"),
        ("pig", json!(["minecraft:pig"]), "oak_boat[cow] zombie"),
        ("boats,cow", json!(["minecraft:cow", "minecraft:oak_boat"]), "pig[zombie]"),
    ] {
        let (world, line) = (start.copy(), format!("remove {filter} -1"));
        assert_eq!(column(&world.last(&["--dry-run", &line]), "type"), removed);
        before.assert_same(&world.snapshot());
        assert_eq!(column(&world.last(&[&line]), "type"), removed);
        assert_eq!(types_in(&world, [0, 0]), left);
        let after = world.snapshot();
        world.edit(&["undo"]);
        let undone = world.snapshot();
        assert!(before.keys().all(|key| before.bytes(key) == undone.bytes(key)), "{filter}");
        world.edit(&["redo"]);
        after.assert_same(&world.snapshot());
    }
}

#[test]
fn a_radius_reaches_every_height_and_a_selection_only_its_own() {
    let start = populated(&["item 1,-200,1", "cow 1,0,1", "bat 1,900,1", "pig 7,0,1"]);
    for (script, left) in [
        (&["tp 1,0,1", "remove @e 5"][..], "pig"),
        (&["tp 1,0,1", "remove @e 6"], ""),
        (&["pos 0,-64,0 3,319,3", "remove @e"], "pig"),
        (&["pos 0,-64,0 9,0,3", "remove @e"], "item bat"),
        (&["pos 0,800,0 3,999,3", "remove @e"], "item cow pig"),
    ] {
        let world = start.copy();
        world.edit(script);
        assert_eq!(types_in(&world, [0, 0]), left, "{script:?}");
    }
    let found = start.last(&["find entity bat,item"]);
    assert_eq!(column(&found, "position"), json!([[1, -200, 1], [1, 900, 1]]));
}

#[test]
fn butcher_spares_what_its_flags_do_not_name() {
    let world = populated(&[
        "zombie",
        r#"husk {CustomName:"Hal"}"#,
        "cow",
        "wolf {Owner:[I;1,2,3,4]}",
        "horse {Tame:0b}",
        "sheep {leash:[I;8,-60,8]}",
        "cod",
        "bat",
        "iron_golem",
        "villager",
        "armor_stand",
        "mod:beast {PersistenceRequired:0b}",
        "item_frame",
    ]);
    for (flags, also) in [
        ("", ""),
        ("-t", "husk"),
        ("-a", "cow horse"),
        ("-ap", "cow horse wolf"),
        ("-a --leashed", "cow horse sheep"),
        ("-wb", "bat cod"),
        ("-gnr --modded", "armor_stand iron_golem villager mod:beast"),
        ("-f", "bat cod cow horse husk iron_golem sheep villager wolf mod:beast"),
    ] {
        let reply = world.last(&["--dry-run", &format!("butcher -1 {flags}")]);
        let mut types: Vec<String> = serde_json::from_value(column(&reply, "type")).unwrap();
        types.remove(types.iter().position(|it| it == "minecraft:zombie").unwrap());
        assert_eq!(types.join(" ").replace("minecraft:", ""), also, "{flags}");
    }
    let reply = world.last(&["butcher -1 -awbgnr"]);
    assert_eq!(reply["spared"], json!({"named": 1, "tamed": 1, "leashed": 1, "modded": 1}));
    assert_eq!(types_in(&world, [0, 0]), "husk wolf sheep mod:beast item_frame");
}

#[test]
fn zones_keep_the_entities_outside_and_the_rows_count_only_what_went() {
    let world = populated(&["cow 1,0,1", "pig 12,0,1", "pig 12,0,1"]);
    world.grant("plot", [0, -64, 0], [9, 319, 9], "Ann");
    let reply = world.last(&["--session=ann", "remove #animals -1"]);
    assert_eq!(reply["rows"], json!([{"type": "minecraft:cow", "count": 1}]));
    assert!(message(&reply).contains("Left 2 outside your zones"), "{reply}");
    let reply = world.last(&["--session=ann", "summon cow 12,0,1"]);
    assert_eq!(reply["skipped"], json!({"zone": 1}));
    assert_eq!(types_in(&world, [0, 0]), "pig pig");
}

#[test]
fn a_summoned_entity_has_what_the_game_needs_to_load_it() {
    let world = populated(&[
        "cow 1 2 3 {UUID:[I;1,1,1,1],Passengers:[{id:chicken}]}",
        "cow 1.25,2.5,3.0",
        "item_frame ~1,~,~0.25",
    ]);
    let [ridden, exact, frame] = &stored_entities(&world.overworld(), [0, 0])[..] else { panic!() };
    assert_eq!(ridden.at("Pos"), Some(&nbt!([1.5, 2.0, 3.5])));
    assert_eq!(ridden.at("Passengers.0.id"), Some(&nbt!("minecraft:chicken")));
    assert_eq!(exact.at("Pos"), Some(&nbt!([1.25, 2.5, 3.0])));
    assert_eq!(frame.at("Pos"), Some(&nbt!([9.5, -60.0, 8.75])));
    assert_eq!(frame.at("block_pos"), Some(&nbt!([I; 9, -60, 8])));
    let uuids = [ridden.at("UUID"), ridden.at("Passengers.0.UUID"), exact.at("UUID")];
    assert!(uuids.iter().all(|it| it.is_some_and(|it| *it != nbt!([I; 1, 1, 1, 1]))));
    for (line, code, cause) in [
        ("summon cow 1 2", 1, "neither a position nor"),
        ("summon player", 1, "does not save"),
        ("summon cow {Passengers:[{id:cwo}]}", 1, "no entity `cwo`"),
        ("summon cow 500,0,0", 1, "not generated"),
    ] {
        world.run("edit", &[line]).fails(code, &[cause]);
    }
}

#[test]
fn in_every_real_world_only_the_entities_change_and_undo_restores_the_bytes() {
    // One world is left out, since its 71,718 dropped items would take half a minute.
    for name in SUPPORTED_WORLDS.iter().filter(|name| !name.ends_with("external-mcc")) {
        let Some(world) = World::real(name) else { return };
        let before = world.snapshot();
        let anywhere =
            world.last(&["find block #existing --limit 1"])["rows"][0]["position"].clone();
        let [x, y, z]: [i32; 3] = serde_json::from_value(anywhere).unwrap();
        let summon = format!("summon pig {x},{y},{z} {{Passengers:[{{id:armor_stand}}]}}");
        let replies = world.edit(&[&summon, "remove #mobs,item -1", "entities #mobs,item"]);
        assert_eq!(replies[2]["count"], 0, "{name}");
        assert!(types_in(&world, [x >> 4, z >> 4]).contains("armor_stand"), "{name}");

        let after = world.snapshot();
        let mut difference = 0;
        for key in before.changed(&after) {
            let [old, new] = [&before, &after].map(|it| it.chunk(&key));
            difference += old.as_ref().map_or(0, count) - new.as_ref().map_or(0, count);
            if key.folder.ends_with("region") {
                let lines = chunkwright_testkit::differences(&old.unwrap(), &new.unwrap());
                assert!(lines.iter().all(|it| it.contains("ntities")), "{name}: {lines:?}");
            }
        }
        assert_eq!(replies[1]["count"], difference + 2, "{name}");
        world.edit(&["undo 2"]);
        let undone = world.snapshot();
        assert!(undone.keys().eq(before.keys()), "{name}");
        assert!(before.keys().all(|key| before.bytes(key) == undone.bytes(key)), "{name}");
    }
}

/// The entities and passengers in a record of either layer, or on an entity.
fn count(holder: &Value) -> i64 {
    let lists =
        ["Level.Entities", "Entities", "entities", "Passengers"].map(|path| holder.items(path));
    lists.into_iter().flatten().map(|entity| 1 + count(entity)).sum()
}
