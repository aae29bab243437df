//! What a paste, a stack and a move do with entities and with the data of blocks.

use chunkwright_testkit::{Tree, Value, fastnbt, nbt};

use crate::clipboard::{build, entities, world_with};
use crate::support::World;

fn stand(pos: [f64; 3]) -> Value {
    nbt!({"id": "minecraft:armor_stand", "UUID": [I; 1, 2, 3, 4], "Pos": [pos[0], pos[1], pos[2]]})
}

fn positions(world: &World, chunk: [i32; 2]) -> Vec<Value> {
    entities(world, chunk).iter().map(|it| it.at("Pos").unwrap().clone()).collect()
}

#[test]
fn a_hive_follows_its_flower_in_every_way_of_moving_it() {
    let world = World::flat();
    build(&world, &[("0,0,0", "beehive{flower_pos:[I;2,0,0]}")], &[]);
    for (commands, hive, flower) in [
        (&["move 5 east"][..], [5, 0, 0], nbt!([I; 7, 0, 0])),
        (&["stack 2 east"], [6, 0, 0], nbt!([I; 8, 0, 0])),
        (&["copy", "rotate 90", "at 9,0,0 paste"], [9, 0, 0], nbt!([I; 9, 0, 2])),
        (&["copy", "pos1 3,0,0", "pos2 8,0,0", "set #clipboard"], [6, 0, 0], nbt!([I; 8, 0, 0])),
        (
            &["copy", "schem save a.litematic", "schem load a", "at 9,0,0 paste"],
            [9, 0, 0],
            nbt!([I; 11, 0, 0]),
        ),
        (&["pos2 1,0,0", "move 5 east"], [5, 0, 0], nbt!([I; 2, 0, 0])),
    ] {
        world.edit(&[&["pos1 0,0,0", "pos2 2,0,0", "tp 0,0,0"], commands].concat());
        let hive = world.overworld().block_entity(hive).unwrap();
        assert_eq!(hive.at("flower_pos"), Some(&flower), "{commands:?}");
        world.edit(&["undo"]);
    }
}

#[test]
fn a_compass_follows_a_lodestone_of_its_own_dimension_only() {
    let compass = |slot, dimension| {
        let target = format!(r#"{{dimension:"minecraft:{dimension}",pos:[I;1,0,0]}}"#);
        let components = format!(r#"{{"minecraft:lodestone_tracker":{{target:{target}}}}}"#);
        format!(r#"{{Slot:{slot}b,id:"minecraft:compass",components:{components}}}"#)
    };
    let chest = format!("chest{{Items:[{},{}]}}", compass(0, "overworld"), compass(1, "the_end"));
    let world = World::flat();
    build(&world, &[("0,0,0", &chest), ("1,0,0", "lodestone")], &["pos1 0,0,0", "move 5 east"]);
    let chest = world.overworld().block_entity([5, 0, 0]).unwrap();
    for (slot, expected) in [(0, nbt!([I; 6, 0, 0])), (1, nbt!([I; 1, 0, 0]))] {
        let path = format!("Items.{slot}.components.minecraft:lodestone_tracker.target.pos");
        assert_eq!(chest.at(&path), Some(&expected));
    }
}

#[test]
fn an_entity_far_from_the_blocks_or_beyond_the_height_is_pasted_and_moved() {
    for y in [0.0, 30.0, 330.0, -70.0] {
        let world = world_with(stand([14.5, y, 0.5]));
        build(&world, &[("0,0,0", "gold_block")], &[]);
        let before = world.snapshot();
        let file = ["copy -e -m gold_block", "schem save a", "schem load a", "at 8,0,0 paste -e"];
        for (commands, left) in [
            (&file[..], 1),
            (&["stack 1 8,0,0 -r -e -m gold_block"], 1),
            (&["move 8 east -e -m gold_block"], 0),
            (&["move 8 east -e -m sponge"], 0),
        ] {
            world.edit(&[&["pos1 0,-80,0", "pos2 15,340,0", "tp 0,0,0"], commands].concat());
            assert_eq!(positions(&world, [1, 0]), [nbt!([22.5, y, 0.5])], "{commands:?}");
            assert_eq!(positions(&world, [0, 0]).len(), left, "{commands:?} at {y}");
            world.edit(&["undo"]);
            before.assert_same(&world.snapshot());
        }
    }
}

#[test]
fn a_structure_of_entities_alone_is_pasted() {
    let (world, pos) = (World::flat(), [0.5, 0.0, 0.5]);
    let file = nbt!({
        "DataVersion": 4671, "size": [1, 1, 1], "palette": [{"Name": "minecraft:structure_void"}],
        "blocks": [{"pos": [0, 0, 0], "state": 0}],
        "entities": [{"pos": [0.5, 0.0, 0.5], "nbt": stand(pos)}],
    });
    let path = world.path().join("stand.nbt");
    std::fs::write(&path, fastnbt::to_bytes(&file).unwrap()).unwrap();
    world.edit(&[&format!("schem load '{}'", path.display()), "at 8,0,0 paste -e"]);
    assert_eq!(positions(&world, [0, 0]), [nbt!([8.5, 0.0, 0.5])]);
}

#[test]
fn a_selection_of_entities_without_blocks_is_copied_cut_and_moved() {
    let world = world_with(stand([14.5, 30.0, 0.5]));
    let select = ["pos1 14,30,0", "pos2 15,31,1", "tp 0,0,0"];
    for (take, left) in [
        (&["copy -e -m #existing"][..], 1),
        (&["copy -e -m #existing", "schem save a", "schem load a"], 1),
        (&["cut -e -m #existing"], 0),
        (&["move -e -m #existing"], 0),
    ] {
        world.edit(&[&select, take, &["at 8,0,0 paste -e"]].concat());
        assert_eq!(positions(&world, [1, 0]), [nbt!([22.5, 30.0, 0.5])], "{take:?}");
        assert_eq!(positions(&world, [0, 0]).len(), left, "{take:?}");
        world.edit(&["undo 2"]);
    }
}

#[test]
fn what_a_move_or_a_cut_leaves_behind_keeps_no_items() {
    for leave in ["^barrel", "chest", "^glass"] {
        for (command, stacks) in [("//move 3 east", 1), ("//cut", 0)] {
            let world = World::flat();
            let reply = world.last(&[
                r#"/setblock 0 -60 0 chest{Items:[{Slot:0b,id:"minecraft:diamond",count:3}]}"#,
                "//pos 0,-60,0 0,-60,0",
                &format!("{command} {leave}"),
            ]);
            assert!(!reply.to_string().contains("lost"), "{reply}");
            let found = world.last(&["//sel world", "//find item diamond"]);
            assert_eq!(found["count"], stacks, "{command} {leave}");
        }
    }
}

#[test]
fn a_moved_fence_joins_the_one_that_is_left_behind() {
    let world = World::flat();
    world.edit(&[
        "//pos 0,-60,0 1,-60,0",
        "//set oak_fence[west=false]",
        "//move 1 east oak_fence",
    ]);
    let land = world.overworld();
    assert!(
        land.block([0, -60, 0]).contains("east=true")
            && land.block([1, -60, 0]).contains("west=true")
    );
}
