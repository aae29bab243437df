//! What happens to the data in blocks and entities when they change type or world.

use chunkwright_testkit::{Layer, Tree, Value, nbt};

use crate::support::World;

const AT: [i32; 3] = [1, -60, 1];
const SELECT: &str = "//pos 1,-60,1 1,-60,1";

/// Runs commands on the block at [`AT`]. Gives its block entity, and the last one's warnings.
fn edit(world: &World, commands: &[&str]) -> (Option<Value>, String) {
    let reply = world.last(&[&[SELECT], commands].concat());
    let warnings = reply["warnings"].as_array().into_iter().flatten();
    let warnings = Vec::from_iter(warnings.filter_map(|it| it.as_str())).join("\n");
    (world.overworld().block_entity(AT), warnings)
}

fn stack(slot: i8, id: &str) -> Value {
    nbt!({ "Slot": slot, "id": id, "count": 1 })
}

#[test]
fn a_sign_keeps_its_text_through_every_pattern_after_a_caret() {
    let world = World::flat();
    let clip = ["//pos 9,-60,9 9,-60,9", "//set birch_sign|Other", "//copy"];
    world.edit(&[&clip[..], &[SELECT, "//set oak_sign[rotation=5]|Hello"]].concat());
    let before = world.snapshot();
    for (pattern, block) in [
        ("^spruce_sign", "spruce_sign"),
        ("^oak_hanging_sign", "oak_hanging_sign"),
        ("^*spruce_sign", "spruce_sign"),
        ("^##*ceiling_hanging_signs", "hanging_sign"),
        ("^#repeat[cherry_sign,2*oak_sign]", "cherry_sign"),
        ("#repeat[^*cherry_sign]", "cherry_sign"),
        ("^#clipboard", "birch_sign"),
        ("^^spruce_sign{is_waxed:1b}", "spruce_sign"),
    ] {
        let (sign, warnings) = edit(&world, &[&format!("//replace oak_sign {pattern}")]);
        let state = world.overworld().block(AT);
        assert!(state.contains(block) && state.contains("rotation=5"), "{pattern}: {state}");
        assert_eq!(sign.unwrap().at("front_text.messages.0").unwrap(), "Hello", "{pattern}");
        assert_eq!(warnings, "", "{pattern}");
        world.edit(&["//undo"]);
        before.assert_same(&world.snapshot());
    }
    let (sign, _) = edit(&world, &["//set ^acacia_sign|New"]);
    assert_eq!(sign.unwrap().at("front_text.messages.0").unwrap(), "New");
    let (sign, _) = edit(&world, &["//pos 9,-60,9 1,-60,1", "//replace acacia_sign ^pos1"]);
    assert_eq!(sign.unwrap().at("front_text.messages.0").unwrap(), "New");
    assert!(world.overworld().block(AT).contains("birch_sign[rotation=5"));
}

#[test]
fn a_container_keeps_what_fits_and_the_rest_is_counted() {
    let world = World::flat();
    let items = [(1, "egg"), (9, "bow"), (20, "apple"), (26, "diamond")];
    let items = items.map(|(slot, id)| format!(r#"{{Slot:{slot}b,id:"{id}",count:1}}"#)).join(",");
    let chest = format!(r#"//set chest{{CustomName:"Mine",Items:[{items}]}}"#);
    let (barrel, warnings) = edit(&world, &[&chest, "//set ^barrel"]);
    let barrel = barrel.unwrap();
    assert_eq!(barrel.at("id").unwrap(), "minecraft:barrel");
    assert_eq!((barrel.items("Items").len(), &*warnings), (4, ""));

    let (furnace, warnings) = edit(&world, &["//set ^furnace"]);
    let furnace = furnace.unwrap();
    assert_eq!(furnace.items("Items"), [stack(0, "bow"), stack(1, "egg"), stack(2, "apple")]);
    assert_eq!(furnace.at("CustomName").unwrap(), "Mine");
    assert!(warnings.ends_with("no slot for them (diamond): 1"), "{warnings}");

    let (stone, warnings) = edit(&world, &["//set ^stone"]);
    assert!(stone.is_none() && warnings.contains("cannot hold it (CustomName): 1"), "{warnings}");
    assert!(warnings.contains("(apple, bow, egg): 3"), "{warnings}");
    assert_eq!(edit(&world, &["//set oak_sign||", "//set ^stone"]), (None, String::new()));
}

#[test]
fn a_caret_keeps_scheduled_ticks_and_the_claim_on_a_bed() {
    let world = World::flat();
    let plot = "//pos 1,-60,1 3,-60,1";
    world.edit(&[plot, "//set #repeat[red_bed,oak_button,composter]"]);
    let mut game = world.overworld();
    let tick = |id: &str| nbt!([{ "i": id, "x": 2, "y": -60, "z": 1, "t": 9, "p": 0 }]);
    game.rewrite(Layer::Terrain, [0, 0], |chunk| {
        chunk.fields_mut().insert("block_ticks".into(), tick("minecraft:oak_button"));
    });
    let home = nbt!({ "pos": [I; 1, -60, 1], "type": "minecraft:home", "free_tickets": 0 });
    let job = nbt!({ "pos": [I; 3, -60, 1], "type": "minecraft:farmer", "free_tickets": 0 });
    let sections = nbt!({ "-4": { "Valid": 1_i8, "Records": [home.clone(), job] } });
    game.write(Layer::Poi, [0, 0], &nbt!({ "DataVersion": 4671, "Sections": sections }));

    world.edit(&[plot, "//set ^#repeat[blue_bed,stone_button,loom]"]);
    let game = world.overworld();
    assert_eq!(
        game.chunk([0, 0]).unwrap().at("block_ticks"),
        Some(&tick("minecraft:stone_button"))
    );
    let points = game.read(Layer::Poi, [0, 0]).unwrap();
    assert_eq!(points.at("Sections.-4").unwrap().items("Records"), [home]);
}

#[test]
fn a_formula_that_leaves_a_block_as_it_is_leaves_its_data() {
    let world = World::flat();
    let (chest, _) = edit(&world, &["//generate chest{LootTableSeed:7L} data += 0; 1"]);
    assert_eq!(chest.unwrap().at("LootTableSeed"), Some(&nbt!(7_i64)));
}

#[test]
fn a_mods_block_data_without_an_id_is_stored() {
    let world = World::flat();
    let stored = |commands: &[&str]| {
        let (data, warnings) = edit(&world, commands);
        let data = data.unwrap();
        (["id", "camo"].map(|key| data.at(key).unwrap().as_str().unwrap().to_owned()), warnings)
    };
    let (data, warnings) = stored(&[r#"//set somemod:panel{camo:"x"}"#]);
    assert!(data == ["somemod:panel", "x"] && warnings.contains("no `id`"), "{warnings}");
    let typed = [r#"//set somemod:panel{id:"somemod:tile"}"#, r#"//set somemod:panel{camo:"y"}"#];
    let (data, warnings) = stored(&[&["//set air"], &typed[..]].concat());
    assert!(data == ["somemod:tile", "y"] && warnings.is_empty(), "{data:?} {warnings}");
    let (data, warnings) = stored(&["//set ^somemod:slope"]);
    assert!(data == ["somemod:tile", "y"] && warnings.contains("may not read"), "{warnings}");
    let (data, _) = stored(&["//set somemod:pipe", r#"//set somemod:pipe{camo:""}"#]);
    assert_eq!(data, ["somemod:pipe", ""]);
}

#[test]
fn what_comes_from_an_older_world_does_not_wait_on_its_clock() {
    let (old, new) = (World::flat(), World::flat());
    let golem = nbt!({
        "id": "minecraft:copper_golem", "Pos": [1.5, -60.0, 1.5], "next_weather_age": 100_000_000_i64,
    });
    let entities = nbt!({ "DataVersion": 4671, "Position": [I; 0, 0], "Entities": [golem] });
    old.overworld().write(Layer::Entities, [0, 0], &entities);
    let file = old.path().join("trial.schem");
    let [save, load] = ["save", "load"].map(|it| format!("//schem {it} \"{}\"", file.display()));
    let set = "//set trial_spawner{cooldown_ends_at:100000000L,next_mob_spawns_at:40L}";
    let (typed, _) = edit(&old, &[set, "//copy -e", &save, "//site export trial"]);
    assert_eq!(typed.unwrap().at("cooldown_ends_at"), Some(&nbt!(100_000_000_i64)));

    let script = old.path().join("chunkwright/sites/trial.txt");
    let build = format!("//at 1,0,1 //site build \"{}\"", script.display());
    for command in ["//paste -o -e", "//set #clipboard", &build] {
        let (spawner, warnings) = edit(&new, &["//set air", &load, command]);
        let times = ["cooldown_ends_at", "next_mob_spawns_at"];
        let times = times.map(|key| spawner.as_ref()?.at(key)?.as_i64());
        assert_eq!(times, [Some(0), Some(40)], "{command}");
        assert!(warnings.contains("another world's game time (cooldown_ends_at"), "{warnings}");
    }
    assert_eq!(new.entities([0, 0])[0].at("next_weather_age"), Some(&nbt!(-1_i64)));
}

#[test]
fn a_timer_of_the_worlds_own_clock_keeps_running_when_it_is_moved() {
    let Some(world) = World::real("26.2-fabric") else { return };
    let [x, z] = world.overworld().finished_chunks().next().unwrap();
    let saved_at = world.overworld().chunk([x, z]).unwrap().at("LastUpdate").unwrap().as_i64();
    let (ends_at, x, z) = (saved_at.unwrap() + 36_000, x * 16, z * 16);
    assert!(ends_at > 36_000);
    let set = format!("//set trial_spawner{{cooldown_ends_at:{ends_at}L}}");
    world.edit(&[&format!("//pos {x},200,{z} {x},200,{z}"), &set, "//move 1 up"]);
    let spawner = world.overworld().block_entity([x, 201, z]).unwrap();
    assert_eq!(spawner.at("cooldown_ends_at"), Some(&nbt!(ends_at)));
}

/// Servers save `level.dat` less often than chunks, so its time can be behind theirs.
#[test]
fn what_stays_in_its_world_keeps_times_that_are_ahead_of_the_level_file() {
    let (world, time) = (World::flat(), 100_000_000_i64);
    let villager = nbt!({
        "id": "minecraft:villager", "UUID": [I; 1, 2, 3, 4], "Pos": [1.5, -60.0, 1.5],
        "LastRestock": time,
    });
    let entities = nbt!({ "DataVersion": 4671, "Position": [I; 0, 0], "Entities": [villager] });
    world.overworld().write(Layer::Entities, [0, 0], &entities);
    world.edit(&[SELECT, "//set trial_spawner{cooldown_ends_at:100000000L}"]);
    for commands in [
        &["//move 1 up -e"][..],
        &["//stack 1 up -e"],
        &["//tp 1,-60,1", "//copy -e", "//at 1,-59,1 //paste -e"],
        &["//copy", "//shift 1 up", "//set #clipboard"],
        &["//sandbox //move 1 up -e", "//sandbox commit"],
    ] {
        assert_eq!(edit(&world, commands).1, "", "{commands:?}");
        let spawner = world.overworld().block_entity([1, -59, 1]).unwrap();
        assert_eq!(spawner.at("cooldown_ends_at"), Some(&nbt!(time)), "{commands:?}");
        for villager in world.entities([0, 0]) {
            assert_eq!(villager.at("LastRestock"), Some(&nbt!(time)), "{commands:?}");
        }
        world.edit(&["//undo"]);
    }
}
