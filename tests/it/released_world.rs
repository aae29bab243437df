//! A world as release 862037e left it, which every later release must open whole.
//!
//! `samples/862037e.sh` has the commands that made it.

use chunkwright_testkit::{Layer, Tree};

use crate::support::{World, message};

const AIR: &str = "minecraft:air";

/// The id and block position of each entity, sorted. They all lie in chunk 0,0.
fn entities(world: &World) -> Vec<String> {
    let Some(chunk) = world.overworld().read(Layer::Entities, [0, 0]) else { return Vec::new() };
    let describe = |entity: &chunkwright_testkit::Value| {
        let [x, z] = ["Pos.0", "Pos.2"].map(|it| entity.at(it).unwrap().as_f64().unwrap().floor());
        format!("{} {x},{z}", entity.at("id").unwrap().as_str().unwrap().replace("minecraft:", ""))
    };
    let mut entities = Vec::from_iter(chunk.items("Entities").iter().map(describe));
    entities.sort();
    entities
}

fn has_emeralds(world: &World, position: [i32; 3]) -> bool {
    world.overworld().block_entity(position).is_some_and(|chest| {
        chest.at("Items.0.id") == Some(&"minecraft:emerald".into())
            && chest.at("Items.0.count") == Some(&3.into())
    })
}

#[test]
fn check_finds_nothing_wrong() {
    let check = World::released().run("check", &[]).ok();
    assert_eq!(check.stderr, "");
}

#[test]
fn its_history_redoes_and_undoes_blocks_and_entities() {
    let world = World::released();
    let all = ["armor_stand 2,0", "armor_stand 8,2", "pig 1,0", "pig 8,1"];
    assert_eq!(entities(&world), all);
    assert!(message(&world.last(&["history"])).contains("3 edits to undo and 1 to redo"));

    world.edit(&["redo"]);
    assert_eq!(entities(&world), ["armor_stand 8,2", "pig 8,1"]);
    assert_eq!(world.overworld().block([0, -60, 0]), AIR);

    world.edit(&["undo 4"]);
    assert!(entities(&world).is_empty());
    let blocks = [[0, -60, 0], [8, -60, 0], [0, -55, 4]].map(|it| world.overworld().block(it));
    assert_eq!(blocks, [AIR; 3]);

    world.edit(&["redo 3"]);
    assert_eq!(entities(&world), all);
    assert!(has_emeralds(&world, [0, -60, 0]) && has_emeralds(&world, [8, -60, 0]));
}

#[test]
fn the_work_that_its_forced_undos_displaced_comes_back() {
    let world = World::released();
    world.edit(&["--session", "bob", "redo"]);
    let row = [0, 1].map(|x| world.overworld().block([x, -55, 8]));
    assert_eq!(row, ["minecraft:bricks", "minecraft:emerald_block"]);

    world.edit(&["paste -o --clip overwritten-1"]);
    assert_eq!(world.overworld().block([1, -55, 4]), "minecraft:gold_block");
}

#[test]
fn its_pending_move_is_completed_once() {
    let world = World::released();
    world.edit(&["tp 4,-60,12", "paste"]);
    assert!(has_emeralds(&world, [4, -60, 12]));
    assert_eq!(world.overworld().block([0, -60, 0]), AIR);
    assert!(!message(&world.last(&["clips"])).contains("to be moved"));
}

#[test]
fn its_named_clip_pastes_turned_and_with_its_entities() {
    let world = World::released();
    world.edit(&["tp 12,-60,4", "paste -e --clip pen"]);
    assert!(has_emeralds(&world, [12, -60, 4]));
    let mut pasted = entities(&world);
    pasted.retain(|it| it.contains(" 12,"));
    assert_eq!(pasted, ["armor_stand 12,6", "pig 12,5"]);
}

#[test]
fn its_zones_hold_and_its_leftover_applies() {
    let world = World::released();
    let edit = world.last(&["--session", "ann", "pos1 -1,-40,-1", "pos2 0,-40,0", "set sand"]);
    assert!(edit["changed"] == 2 && edit["skipped"]["zone"] == 2, "{edit}");

    world.edit(&["pos1 0,-64,-16", "pos2 15,0,-1", "zone add field", "zone grant field ann"]);
    world.edit(&["--session", "ann", "leftovers apply 1"]);
    assert_eq!([0, 1].map(|x| world.overworld().block([x, -50, -1])), ["minecraft:glass"; 2]);
}

#[test]
fn its_arena_gives_the_same_course() {
    let course = World::released().last(&["/arena course sky --seed 7 --jumps 3"]);
    let expected = [[0, 90, -8], [0, 90, -5], [0, 89, -2], [1, 90, 0]];
    assert_eq!(course["course"], serde_json::json!(expected));
}
