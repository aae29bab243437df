//! Copying, turning, pasting and moving.

use chunkwright_blocks::DataVersion;
use chunkwright_testkit::{Layer, Tree, Value, files, nbt};
use serde_json::json;

use crate::support::{World, message};

/// Commands that select one block and set it.
pub(crate) fn put(at: &str, block: &str) -> [String; 3] {
    [format!("pos1 {at}"), format!("pos2 {at}"), format!("set {block}")]
}

/// Runs the commands that [`put`] blocks, and then some more.
pub(crate) fn build(world: &World, blocks: &[(&str, &str)], then: &[&str]) -> serde_json::Value {
    let lines: Vec<_> = blocks.iter().flat_map(|(at, block)| put(at, block)).collect();
    world.last(&lines.iter().map(String::as_str).chain(then.iter().copied()).collect::<Vec<_>>())
}

/// A flat world of a release from 1.19 to 1.21.11, whose chunks all have the same layout.
pub(crate) fn flat(release: &str) -> World {
    let world = World::new(&["--terrain", "flat", "--radius", "2", "--game-version", "1.21.11"]);
    let (mut overworld, version) = (world.overworld(), release.parse::<DataVersion>().unwrap());
    for chunk in overworld.finished_chunks().collect::<Vec<_>>() {
        overworld.rewrite(Layer::Terrain, chunk, |nbt| {
            let Value::Compound(tags) = nbt else { panic!("a chunk is a compound") };
            tags.insert("DataVersion".into(), version.0.into());
        });
    }
    // Without it, a world has the version of its chunks.
    std::fs::remove_file(world.path().join("level.dat")).unwrap();
    world
}

pub(crate) fn entities(world: &World, chunk: [i32; 2]) -> Vec<Value> {
    let stored = world.overworld().read(Layer::Entities, chunk);
    match stored.as_ref().and_then(|it| it.at("Entities")) {
        Some(Value::List(entities)) => entities.clone(),
        _ => Vec::new(),
    }
}

/// A world of 1.21.11 with one entity in chunk 0,0.
pub(crate) fn world_with(entity: Value) -> World {
    let world = flat("1.21.11");
    let chunk = nbt!({"DataVersion": 4671, "Position": [I; 0, 0], "Entities": [entity]});
    world.overworld().write(Layer::Entities, [0, 0], &chunk);
    world
}

#[test]
fn directional_properties_turn() {
    let world = World::flat();
    for (block, turns, expected) in [
        (
            "oak_stairs[facing=north,shape=inner_left]",
            &["flip east", "rotate 90"][..],
            &["facing=east", "inner_right"][..],
        ),
        ("oak_stairs[facing=west,half=bottom]", &["flip up"], &["facing=west", "half=top"]),
        ("oak_slab[type=bottom]", &["flip up"], &["type=top"]),
        ("rail[shape=south_east]", &["rotate 90"], &["south_west"]),
        ("rail[shape=ascending_north]", &["rotate 90"], &["ascending_east"]),
        ("oak_door[facing=north,hinge=left]", &["flip east"], &["facing=north", "hinge=right"]),
        ("oak_sign[rotation=3]", &["flip east"], &["rotation=13"]),
    ] {
        build(&world, &[("0,0,0", block)], &[&["tp 0,0,0", "copy"], turns].concat());
        // The clip and its turns outlive the run.
        world.edit(&["tp 5,0,0", "paste"]);
        let pasted = world.overworld().block([5, 0, 0]);
        assert!(expected.iter().all(|part| pasted.contains(part)), "{block} became {pasted}");
    }
}

#[test]
fn a_painting_and_its_anchor_move_together() {
    let world = world_with(nbt!({
        "id": "minecraft:painting", "variant": "minecraft:match", "facing": 0_i8, "UUID": [I; 1, 2, 3, 4],
        "Pos": [3.0, 5.0, 1.03125], "block_pos": [I; 2, 4, 1],
    }));
    let before = world.snapshot();
    let lines = world.edit(&[
        "pos1 0,0,0",
        "pos2 5,8,5",
        "tp 0,0,0",
        "copy",
        "copy -e",
        "tp 16,0,0",
        "paste",
        "paste -e",
    ]);
    assert!([3, 6].iter().all(|&line| message(&lines[line]).contains("Left out 1 entity")));
    let [copy] = &entities(&world, [1, 0])[..] else { panic!("one painting") };
    assert_eq!(copy.at("Pos"), Some(&nbt!([19.0, 5.0, 1.03125])));
    assert_eq!(copy.at("block_pos"), Some(&nbt!([I; 18, 4, 1])));
    world.edit(&["undo"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn an_item_frame_turns_on_its_block_and_each_copy_has_its_own_uuid() {
    let world = world_with(nbt!({
        "id": "minecraft:item_frame", "Facing": 2_i8, "UUID": [I; 1, 2, 3, 4],
        "Pos": [3.5, 4.5, 1.96875], "block_pos": [I; 3, 4, 1], "Rotation": [180.0_f32, 0.0_f32],
    }));
    world.edit(&["pos1 0,0,0", "pos2 5,8,5", "tp 0,0,0", "copy -e", "rotate 90"]);
    for _ in 0..2 {
        world.edit(&["--seed=1", "tp 8,0,8", "paste -e"]);
    }
    let all = entities(&world, [0, 0]);
    for copy in &all[1..] {
        assert_eq!(copy.at("Facing"), Some(&nbt!(5_i8)));
        assert_eq!(copy.at("block_pos"), Some(&nbt!([I; 7, 4, 11])));
        assert_eq!(copy.at("Pos"), Some(&nbt!([7.03125, 4.5, 11.5])));
    }
    let uuids: std::collections::BTreeSet<_> =
        all.iter().map(|it| format!("{:?}", it.at("UUID"))).collect();
    assert_eq!(uuids.len(), 3);

    let before = world.snapshot();
    world.edit(&["pos1 0,0,0", "pos2 5,8,5", "move 16 east -e"]);
    assert_eq!([[0, 0], [1, 0]].map(|chunk| entities(&world, chunk).len()), [2, 1]);
    world.edit(&["undo"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn a_stacked_sign_has_the_same_text() {
    let world = flat("1.21.5");
    let sign = r#"oak_sign{front_text:{messages:[{text:"Hi",color:"red"},{text:""},{text:""},{text:""}]}}"#;
    build(&world, &[("0,0,0", sign)], &["stack 1"]);
    let [old, new] = [0, 1].map(|z| world.overworld().block_entity([0, 0, z]).unwrap());
    assert_eq!(new.at("front_text.messages.0.color"), Some(&nbt!("red")));
    assert_eq!(old.at("front_text"), new.at("front_text"));
}

#[test]
fn the_first_paste_after_a_move_removes_what_has_not_changed_in_the_same_edit() {
    let world = World::flat();
    let blocks = [("0,0,0", "stone"), ("1,0,0", "stone"), ("2,0,0", "chest")];
    build(&world, &blocks, &["pos1 0,0,0", "tp 0,0,0", "move"]);
    world.overworld().set_block([1, 0, 0], "minecraft:sand");
    world.overworld().put_chest([2, 0, 0], &[("minecraft:diamond", 3)]);
    let before = world.snapshot();
    let reply = world.last(&["tp 0,9,0", "paste"]);
    assert_eq!(reply["warnings"], json!(["blocks that stay, as they changed after the copy: 2"]));
    let row = |y| [0, 1].map(|x| world.overworld().block([x, y, 0]));
    assert_eq!([row(0), row(9)], [["minecraft:air", "minecraft:sand"], ["minecraft:stone"; 2]]);
    assert!(world.overworld().block_entity([2, 0, 0]).unwrap().at("Items.0").is_some());
    world.edit(&["undo"]);
    before.assert_same(&world.snapshot());
    world.edit(&["tp 0,9,0", "paste"]);
    assert_eq!(row(0)[0], "minecraft:stone");
}

#[test]
fn a_move_crosses_dimensions_as_one_edit() {
    let Some(world) = World::real("26.2-fabric") else { return };
    let nether =
        chunkwright_testkit::Dimension::open(world.path().join("dimensions/minecraft/the_nether"));
    let [x, z] = nether.finished_chunks().next().unwrap().map(|chunk| chunk * 16);
    build(&world, &[("0,200,16", "gold_block")], &["tp 0,200,16", "move"]);
    let before = world.snapshot();
    assert_eq!(
        world.last(&["--dimension=nether", &format!("tp {x},200,{z}"), "paste"])["changed"],
        2
    );
    assert_eq!(world.overworld().block([0, 200, 16]), "minecraft:air");
    world.edit(&["undo"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn moves_stacks_and_patterns_agree_with_a_model() {
    let world = World::flat();
    let source =
        || (-3..=17).flat_map(|x| (14..=17).flat_map(move |y| (-2..=1).map(move |z| [x, y, z])));
    let select = ["pos1 -3,14,-2", "pos2 17,17,1", "tp 1,15,0"];
    world.edit(&[&["--seed=1"], &select[..], &["set stone,sand,glass,air,oak_log"]].concat());
    let old = world.overworld();
    let old: std::collections::BTreeMap<_, _> = source().map(|pos| (pos, old.block(pos))).collect();
    let copy = |by: [i32; 3]| {
        old.iter().map(move |(pos, it)| ([0, 1, 2].map(|i| pos[i] + by[i]), it.as_str()))
    };
    let fill = |block| source().map(move |pos| (pos, block));
    let solid = |(_, block): &(_, &str)| *block != "minecraft:air";
    let sand = |(_, block): &(_, &str)| *block == "minecraft:sand";
    let cases: [(&[&str], Vec<_>); 7] = [
        (&["move 2 1,0,1 dirt"], fill("minecraft:dirt").chain(copy([2, 0, 2])).collect()),
        (&["stack 2 north"], copy([0, 0, -4]).chain(copy([0, 0, -8])).collect()),
        (
            &["stack 2 -3,1,0 -r -a"],
            copy([-3, 1, 0]).chain(copy([-6, 2, 0])).filter(solid).collect(),
        ),
        (&["cut", "at 2,16,0 paste"], fill("minecraft:air").chain(copy([1, 1, 0])).collect()),
        (&["copy", "at 2,16,0 paste -m sand"], copy([1, 1, 0]).filter(sand).collect()),
        (
            &["copy -m sand --clip a", "copy", "at 2,16,0 paste --clip A"],
            copy([1, 1, 0]).filter(sand).collect(),
        ),
        (
            &["copy", "pos1 0,20,0", "pos2 20,23,7", "set #clipboard"],
            copy([3, 6, 2]).chain(copy([3, 6, 6])).collect(),
        ),
    ];
    for (commands, changes) in cases {
        world.edit(&[&["clearhistory"], &select[..], commands].concat());
        let model: std::collections::BTreeMap<_, _> = copy([0; 3]).chain(changes).collect();
        let now = world.overworld();
        for pos in
            (-10..22).flat_map(|x| (13..25).flat_map(move |y| (-11..9).map(move |z| [x, y, z])))
        {
            assert_eq!(
                now.block(pos),
                *model.get(&pos).unwrap_or(&"minecraft:air"),
                "{commands:?} at {pos:?}"
            );
        }
        world.edit(&["undo 2"]);
    }
}

#[test]
fn biomes_and_selections_follow_a_paste_on_request() {
    let lines = World::flat().edit(&[
        "pos1 0,0,0",
        "pos2 7,3,3",
        "setbiome desert",
        "tp 0,0,0",
        "copy -b",
        "rotate 90",
        "tp -9,0,8",
        "paste -n",
        "count $desert",
        "paste",
        "count $desert",
        "paste -bs",
        "count $desert",
    ]);
    assert_eq!([8, 10, 12].map(|line| &lines[line]["count"]), [0, 0, 128]);
}

#[test]
fn each_builder_has_their_own_clips_and_a_dry_run_keeps_none() {
    let world = World::flat();
    build(&world, &[("0,0,0", "stone")], &["tp 0,0,0", "copy", "copy --clip con"]);
    world.run("edit", &["--session=ann", "paste"]).fails(1, &["clipboard is empty"]);
    let before = files(world.path());
    let lines = world.edit(&[
        "--dry-run",
        "pos1 0,-64,0",
        "pos2 1,-64,0",
        "copy",
        "rotate 90",
        "schem save a",
        "clearclipboard",
        "schem load a",
        "at 0,9,0 paste",
        "schem delete a",
        "clearclipboard --clip con",
        "clips",
    ]);
    assert_eq!(lines[7]["changed"], 2);
    assert_eq!(message(&lines[10]), "current: 2 blocks (1 by 1 by 2)");
    assert!(before == files(world.path()));
    assert_eq!(
        message(&world.last(&["clips"])),
        "con: 1 block (1 by 1 by 1)\ncurrent: 1 block (1 by 1 by 1)"
    );
}

#[test]
fn the_stored_turn_of_version_1_is_read_and_a_newer_or_bent_one_is_refused() {
    let world = World::flat();
    build(&world, &[("0,0,-2", "stone")], &["tp 0,0,0", "copy"]);
    let path = world.path().join("chunkwright/clips/console/current.json");
    let sample = r#"{"version":1,"transform":{"images":[[0,0,1],[0,1,0],[-1,0,0]]},"moving_from":"minecraft:overworld"}"#;
    for (old, new, cause) in
        [("\"version\":1", "\"version\":2", "newer"), ("[0,0,1]", "[0,0,9]", "damaged")]
    {
        std::fs::write(&path, sample.replace(old, new)).unwrap();
        world.run("edit", &["paste"]).fails(1, &[cause]);
    }
    std::fs::write(&path, sample).unwrap();
    assert_eq!(world.last(&["paste -o"])["changed"], 2);
    assert_eq!(world.overworld().block([2, 0, 0]), "minecraft:stone");
}

#[test]
fn a_container_becomes_what_the_source_holds_even_if_that_is_nothing() {
    let world = World::flat();
    // The game makes the block entity of such a chest when it loads the chunk.
    world.overworld().set_block([0, 0, 0], "minecraft:chest");
    world.overworld().put_chest([1, 0, 0], &[("minecraft:diamond", 3)]);
    world.site("bare.txt", "A chest\nH:0\nB(chest)");
    world.edit(&["pos1 0,0,0", "pos2 0,0,0", "tp 0,0,0", "copy"]);
    let before = world.snapshot();
    for commands in [
        &["at 1,0,0 paste"][..],
        &["pos1 0,0,0", "pos2 0,0,0", "stack 1 east"],
        &["pos1 1,0,0", "pos2 1,0,0", "set #clipboard"],
        &["pos1 1,0,0", "pos2 1,0,0", "deform -r x-=1"],
        &["at 1,0,0 site build bare"],
    ] {
        assert_eq!(world.last(commands)["changed"], 1, "{commands:?}");
        let chest = world.overworld().block_entity([1, 0, 0]).unwrap();
        assert_eq!(chest.at("Items"), None, "{commands:?}");
        world.edit(&["undo"]);
        before.assert_same(&world.snapshot());
    }
}

#[test]
fn a_chest_that_had_no_data_and_is_filled_after_a_move_stays() {
    let world = World::flat();
    world.overworld().set_block([0, 0, 0], "minecraft:chest");
    world.edit(&["pos1 0,0,0", "pos2 0,0,0", "tp 0,0,0", "move"]);
    world.overworld().put_chest([0, 0, 0], &[("minecraft:diamond", 3)]);
    world.edit(&["at 5,0,0 paste"]);
    assert!(world.overworld().block_entity([0, 0, 0]).unwrap().at("Items.0").is_some());
}

#[test]
fn equal_block_entities_each_get_their_place_and_their_warning() {
    let (new, old) = (World::flat(), flat("1.20.4"));
    let chest = r#"set chest{Items:[{Slot:0b,id:"minecraft:mace"},{Slot:1b,id:"minecraft:egg"}]}"#;
    let file = format!("'{}'", new.path().join("a.schem").display());
    new.edit(&["pos1 0,0,0", "pos2 2,0,0", chest, "copy", &format!("schem save {file}")]);
    let reply = old.last(&[&format!("schem load {file}"), "paste -o"]);
    assert_eq!(reply["warnings"], json!(["items left out, as the version lacks them (mace): 3"]));
    for x in 0..3 {
        let items = nbt!([{"Slot": 1_i8, "id": "minecraft:egg", "Count": 1_i8}]);
        assert_eq!(old.overworld().block_entity([x, 0, 0]).unwrap().at("Items"), Some(&items));
    }
}

#[test]
fn scheduled_ticks_go_with_their_blocks() {
    let world = World::flat();
    build(&world, &[("1,0,0", "repeater"), ("2,0,0", "water")], &[]);
    let tick = |id: &str, x: i32, z: i32| nbt!({"i": id, "t": 3, "p": -1, "x": x, "y": 0, "z": z});
    let lists = [("block_ticks", "minecraft:repeater", 1), ("fluid_ticks", "minecraft:water", 2)];
    world.overworld().rewrite(Layer::Terrain, [0, 0], |chunk| {
        let Value::Compound(tags) = chunk else { panic!("a chunk is a compound") };
        tags.extend(lists.map(|(list, id, x)| (list.into(), Value::List(vec![tick(id, x, 0)]))));
    });
    let before = world.snapshot();
    world.edit(&["pos1 0,0,0", "pos2 2,0,0", "tp 0,0,0", "copy", "rotate 90", "at 20,0,0 paste"]);
    let chunk = world.overworld().chunk([1, 0]).unwrap();
    for (list, id, x) in lists {
        assert_eq!(chunk.items(list), [tick(id, 20, x)]);
    }
    world.edit(&["undo"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn up_to_1_16_pasted_entities_go_into_the_chunk_itself() {
    let Some(world) = World::real("1.16.5-forge") else { return };
    let source = world_with(nbt!({
        "id": "minecraft:armor_stand", "UUID": [I; 1, 2, 3, 4], "Pos": [0.5, 0.0, 0.5],
        "equipment": {"head": {"id": "minecraft:diamond_helmet", "count": 1}},
    }));
    let file = format!("'{}'", source.path().join("a.schem").display());
    let save = format!("schem save {file}");
    source.edit(&["pos1 0,0,0", "pos2 0,0,0", "tp 0,0,0", "copy -e", &save]);
    let stands = |chunk| {
        let chunk = world.overworld().chunk(chunk).unwrap();
        let is_stand = |it: &&Value| it.at("id") == Some(&nbt!("minecraft:armor_stand"));
        Vec::from_iter(chunk.items("Level.Entities").iter().filter(is_stand).cloned())
    };
    let before = world.snapshot();
    world.edit(&[&format!("schem load {file}"), "at 15,200,0 paste -e"]);
    let [stand] = &stands([0, 0])[..] else { panic!("one armour stand") };
    assert_eq!(stand.at("ArmorItems.3.id"), Some(&nbt!("minecraft:diamond_helmet")));
    world.edit(&["pos1 15,200,0", "pos2 15,200,0", "move 1 east -e"]);
    assert_eq!([[0, 0], [1, 0]].map(|chunk| stands(chunk).len()), [0, 1]);
    assert!(!world.path().join("entities").exists());
    world.edit(&["undo 2"]);
    before.assert_same(&world.snapshot());
}
