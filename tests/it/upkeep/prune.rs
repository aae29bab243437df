//! Pruning: each protection on its own, and then deleting, undoing and forgetting.

use std::fs;
use std::io::Read;

use chunkwright_testkit::{Dimension, Layer, Tree, Value, fastnbt, files, nbt};
use chunkwright_upkeep::prune::as_generated;
use chunkwright_world::{Access, DimensionId, Progress};
use flate2::read::GzDecoder;
use serde_json::json;

use super::chunk_selections::{Chunks, chunks_of, rectangle};
use super::query::{patch_record, set_tag, write_dat, write_player};
use crate::support::{World, message};

/// The chunk that each protection is tried on.
const FAR: [i32; 2] = [4, -5];
const IN_FAR: [i32; 3] = [70, -61, -70];

/// A superflat of the chunks -6 to 5.
fn flat() -> World {
    World::new(&["--terrain", "flat", "--radius", "6"])
}

/// The same chunks, in a world whose overworld has a generator of this type.
fn generated_by(generator: &str) -> World {
    let world = flat();
    fs::remove_file(world.path().join("chunkwright/terrain.toml")).unwrap();
    let (path, mut bytes) = (world.path().join("level.dat"), Vec::new());
    GzDecoder::new(fs::File::open(&path).unwrap()).read_to_end(&mut bytes).unwrap();
    let mut level: Value = fastnbt::from_bytes(&bytes).unwrap();
    let place = "Data.WorldGenSettings.dimensions.minecraft:overworld.generator";
    *level.at_mut(place).unwrap() = nbt!({"type": generator});
    write_dat(&path, &level);
    world
}

/// The chunks beyond the spawn's that pruning with these flags keeps, and the reasons.
fn kept(world: &World, flags: &str) -> (Chunks, serde_json::Value) {
    let reply = world.last(&[&format!("//chunks prune --select {flags}")]);
    let mut reasons = reply["kept"].clone();
    assert_eq!(reasons.as_object_mut().unwrap().remove("spawn"), Some(json!(9)));
    (&(&rectangle(-6..=5, -6..=5) - &chunks_of(&reply)) - &rectangle(-1..=1, -1..=1), reasons)
}

type Case = (&'static str, fn(&World));

/// Checks that each change keeps [`FAR`] and nothing else, for the reason that it names.
fn assert_each_keeps(start: &World, cases: &[Case]) {
    assert_eq!(kept(start, "--margin 0"), (Chunks::new(), json!({})));
    for (index, &(reason, change)) in cases.iter().enumerate() {
        let world = start.copy();
        change(&world);
        assert_eq!(kept(&world, "--margin 0"), ([FAR].into(), json!({reason: 1})), "case {index}");
    }
}

fn unfinish(world: &World, chunk: [i32; 2]) {
    set_tag(world, chunk, "Status", nbt!("minecraft:features"));
}

#[test]
fn a_player_whose_file_cannot_be_read_stops_the_pruning() {
    let (world, name) = (flat(), "00000000-0000-0000-0000-000000000001.dat");
    fs::create_dir_all(world.path().join("playerdata")).unwrap();
    fs::write(world.path().join("playerdata").join(name), "not a player").unwrap();
    let before = world.snapshot();
    world.run("prune", &[]).fails(1, &["which chunks to keep", name]);
    before.assert_same(&world.snapshot());
}

#[test]
fn each_protection_keeps_its_chunk() {
    assert_each_keeps(
        &generated_by("minecraft:noise"),
        &[
            ("inhabited", |it| set_tag(it, FAR, "InhabitedTime", nbt!(601_i64))),
            ("edited", |it| drop(it.edit(&["//pos 70,-61,-70 70,-61,-70", "//set dirt"]))),
            ("edited", |it| {
                it.edit(&["//pos 70,-61,-70 70,-61,-70", "//set dirt", "//clearhistory"]);
            }),
            ("forced", |it| {
                let forced = nbt!({"data": {"Forced": [L; (-5_i64 << 32) | 4]}});
                write_dat(&it.path().join("data/chunks.dat"), &forced);
            }),
            ("forced", |it| write_dat(&it.path().join("data/chunks.dat"), &tickets())),
            ("forced", |it| {
                write_dat(&it.path().join("data/minecraft/chunk_tickets.dat"), &tickets());
            }),
            ("zone", |it| drop(it.edit(&["//pos 70,0,-70 71,0,-70", "//zone add plot"]))),
            ("arena", |it| {
                let arenas =
                    "version = 1\narenas.a { world = overworld, start { x = 70, y = 0, z = -70 } }";
                fs::write(it.path().join("chunkwright/arenas.conf"), arenas).unwrap();
            }),
            ("player", |it| write_player(&it.path().join("playerdata"), FAR, [0, 0])),
            ("player", |it| write_player(&it.path().join("playerdata"), [0, 0], FAR)),
            ("portal", |it| it.overworld().set_block(IN_FAR, "minecraft:nether_portal[axis=x]")),
            ("portal", |it| it.overworld().set_block(IN_FAR, "minecraft:end_portal")),
            ("unreadable", |it| set_tag(it, FAR, "InhabitedTime", nbt!("soon"))),
            ("unreadable", |it| set_tag(it, FAR, "InhabitedTime", nbt!(-1_i64))),
            ("unreadable", |it| patch_record(it, FAR, |record| record[20] ^= 0xff)),
            ("unreadable", |it| patch_record(it, FAR, |record| record[4] = 127)),
            ("unsupported", |it| set_tag(it, FAR, "DataVersion", nbt!(1343))),
            ("unsupported", |it| set_tag(it, FAR, "DataVersion", nbt!(99_999))),
            ("unsupported", |it| {
                unfinish(it, FAR);
                set_tag(it, FAR, "below_zero_retrogen", nbt!({"target_status": "heightmaps"}));
            }),
            ("built", |it| it.overworld().set_block(IN_FAR, "minecraft:beacon")),
            ("unfinished", |it| unfinish(it, FAR)),
            ("structure_start", |it| {
                let references =
                    nbt!({"References": {"minecraft:village_plains": [L; (-5_i64 << 32) | 4]}});
                set_tag(it, [1, -1], "structures", references);
            }),
        ],
    );
}

fn tickets() -> Value {
    nbt!({"data": {"tickets": [
        {"type": "minecraft:forced", "chunk_pos": [I; 4, -5], "level": 31},
        {"type": "minecraft:ender_pearl", "chunk_pos": [I; 5, 5], "level": 31},
    ]}})
}

#[test]
fn in_a_flat_world_any_difference_from_the_generator_keeps_a_chunk() {
    assert_each_keeps(
        &flat(),
        &[
            ("differs", |it| it.overworld().set_block(IN_FAR, "minecraft:dirt")),
            ("differs", |it| it.overworld().set_block(IN_FAR, "minecraft:air")),
            ("differs", |it| it.overworld().set_block([70, 319, -70], "minecraft:dirt")),
            ("differs", |it| {
                let entities =
                    nbt!({"DataVersion": 4671, "Entities": [{"id": "minecraft:marker"}]});
                it.overworld().write(Layer::Entities, FAR, &entities);
            }),
            ("differs", |it| {
                it.overworld().rewrite(Layer::Terrain, FAR, |chunk| {
                    *chunk.at_mut("sections.3.biomes.palette.0").unwrap() =
                        nbt!("minecraft:desert");
                });
            }),
        ],
    );
}

#[test]
fn the_options_move_the_limits() {
    let world = generated_by("minecraft:noise");
    set_tag(&world, FAR, "InhabitedTime", nbt!(600_i64));
    set_tag(&world, [-6, 5], "DataVersion", nbt!(1343));
    assert_eq!(kept(&world, "--margin 0").0, [[-6, 5]].into());
    let (chunks, reasons) = kept(&world, "--inhabited 29s");
    let around_spawn = &rectangle(-3..=3, -3..=3) - &rectangle(-1..=1, -1..=1);
    assert_eq!(chunks, &around_spawn | &rectangle(2..=5, -6..=-3));
    assert_eq!(reasons, json!({"inhabited": 1, "margin": chunks.len() - 1}));

    let list = world.path().join("keep these.csv");
    fs::write(&list, "0;-1;4;-5\r\n").unwrap();
    let flags =
        ["--json", "--dry-run", "--inhabited=1h", "--margin=0", "--keep", list.to_str().unwrap()];
    assert_eq!(world.run("prune", &flags).ok().json()[0]["kept"], json!({"listed": 1, "spawn": 9}));
    let inside = world
        .last(&["//chunks select 1,1..2,2", "//chunks prune --inside default --margin 0 --select"]);
    assert_eq!(chunks_of(&inside), [[1, 2], [2, 1], [2, 2]].into());
}

#[test]
fn land_that_the_game_may_not_make_again_is_kept() {
    let modded = generated_by("somemod:caves");
    assert_eq!(kept(&modded, "").1, json!({"unknown_generator": 135}));
    assert_eq!(kept(&modded, "--inhabited 30s --margin 0").1, json!({}));
    let hills = World::new(&["--radius", "3", "--seed", "1"]);
    let reply =
        &hills.run("prune", &["--json", "--inhabited", "1y", "--margin", "0"]).ok().json()[0];
    assert!(reply["chunks"] == 0 && reply["kept"]["landscape"].as_u64() >= Some(27), "{reply}");
}

#[test]
fn a_file_that_may_hide_a_protection_stops_the_prune() {
    for (file, words) in
        [("data/chunks.dat", "chunks.dat"), ("chunkwright/arenas.conf", "arenas.conf")]
    {
        let world = flat();
        fs::create_dir_all(world.path().join("data")).unwrap();
        fs::write(world.path().join(file), "arenas { a { start = ").unwrap();
        let before = world.snapshot();
        world.run("prune", &[]).fails(1, &[words]);
        before.assert_same(&world.snapshot());
    }
}

/// A world with entities and points of interest, and with an End that has two chunks.
fn with_every_layer() -> World {
    let world = generated_by("minecraft:noise");
    let (mut overworld, mut end) = (world.overworld(), Dimension::open(world.path().join("DIM1")));
    for [x, z] in [[12, 0], [15, 0]] {
        let mut chunk = overworld.chunk([0, 0]).unwrap();
        chunk.fields_mut().extend([("xPos".into(), nbt!(x)), ("zPos".into(), nbt!(z))]);
        chunk.list_mut("sections").clear();
        end.write(Layer::Terrain, [x, z], &chunk);
    }
    for chunk in [FAR, [0, 0]] {
        overworld.write(
            Layer::Entities,
            chunk,
            &nbt!({"DataVersion": 4671, "Entities": [{"id": "minecraft:bat"}]}),
        );
        overworld.write(Layer::Poi, chunk, &nbt!({"DataVersion": 4671, "Sections": {}}));
    }
    world
}

#[test]
fn a_prune_deletes_every_layer_in_every_dimension_and_one_undo_brings_all_back() {
    let world = with_every_layer();
    let (before, untouched) = (world.snapshot(), files(world.path()));
    let planned = world.run("prune", &["--json", "--dry-run"]).ok().json().remove(0);
    assert!(
        files(world.path()) == untouched && message(&planned).starts_with("Would delete 96 chunks")
    );

    let reply = world.run("prune", &["--json"]).ok().json().remove(0);
    for key in
        ["chunks", "chunks_before", "chunks_after", "bytes_before", "bytes_after", "kept", "rows"]
    {
        assert_eq!(reply[key], planned[key], "{key}");
    }
    assert_eq!(reply["kept"], json!({"spawn": 9, "end_island": 1, "margin": 40}));
    assert_eq!([&reply["bytes_before"], &reply["bytes_after"]], [150 * 4096, 52 * 4096]);
    assert!(
        message(&reply).contains("//clearhistory")
            && reply["warnings"].to_string().contains("another editor")
    );
    let after = world.snapshot();
    let left = |folder: &str| {
        Chunks::from_iter(after.keys().filter(|it| it.folder == *folder).map(|it| it.chunk))
    };
    assert_eq!(left("region"), rectangle(-3..=3, -3..=3));
    assert_eq!(
        [left("entities"), left("poi"), left("DIM1/region")],
        [[0, 0], [0, 0], [12, 0]].map(|it| [it].into())
    );

    world.edit(&["//undo"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn one_dimension_is_pruned_alone() {
    let world = with_every_layer();
    let before = world.snapshot();
    world.run("prune", &["--dimension", "end"]).ok();
    let changed = before.changed(&world.snapshot());
    assert!(
        matches!(&changed[..], [key] if key.chunk == [15, 0] && key.folder.starts_with("DIM1"))
    );
}

#[test]
fn forgetting_needs_consent_and_leaves_earlier_history_alone() {
    let world = flat();
    world.edit(&["//pos 0,0,0 0,0,0", "//set stone"]);
    let (before, size) =
        (world.snapshot(), || files(world.path()).values().map(Vec::len).sum::<usize>());
    let size_before = size();
    world.run("prune", &["--forget"]).fails(1, &["--yes"]);
    world.run("edit", &["//chunks prune --forget"]).fails(1, &["--yes"]);
    world.run("prune", &["--forget", "--dry-run"]).ok();
    before.assert_same(&world.snapshot());

    let reply = world.run("prune", &["--json", "--forget", "--yes"]).ok().json().remove(0);
    assert!(reply["chunks"] == 95 && reply.get("entry").is_none(), "{reply}");
    assert!(size() + 90 * 4096 < size_before);
    assert_eq!(world.last(&["//undo 9"])["changed"], 1);
    assert_eq!(world.snapshot().keys().len(), 49);
}

#[test]
fn a_builder_who_is_held_to_zones_prunes_nothing() {
    let world = flat();
    world.edit(&["//pos 0,0,0 1,1,1", "//zone add plot", "//zone grant plot ann"]);
    let before = world.snapshot();
    for line in ["//chunks prune", "//chunks prune --forget --yes"] {
        let run = world.run("edit", &["--session=ann", line]);
        assert!(format!("{}{}", run.stdout, run.stderr).contains("zones"), "{run:?}");
        before.assert_same(&world.snapshot());
    }
}

#[test]
fn only_what_a_flat_generator_would_make_again_counts_as_generated() {
    let count = |world: &World| {
        let world = chunkwright_world::World::open(world.path(), Access::Read).unwrap();
        as_generated(&world, &DimensionId::overworld(), &Progress::default()).unwrap().len()
    };
    let world = flat();
    world.overworld().set_block(IN_FAR, "minecraft:dirt");
    patch_record(&world, [0, 0], |record| record[20] ^= 0xff);
    unfinish(&world, [1, 0]);
    unfinish(&world, [2, 0]);
    set_tag(
        &world,
        [2, 0],
        "structures",
        nbt!({"starts": {"village": {"id": "minecraft:village"}}}),
    );
    assert_eq!([count(&world), count(&generated_by("minecraft:noise"))], [144 - 3, 0]);
}

#[test]
fn a_real_world_loses_only_chunks_where_nobody_stayed() {
    let Some(world) = World::real("26.2-fabric") else { return };
    let before = world.snapshot();
    let reply = world.run("prune", &["--json", "--inhabited", "2min"]).ok().json().remove(0);
    let (after, mut deleted) = (world.snapshot(), 0);
    for key in before.changed(&after) {
        assert!(after.bytes(&key).is_none(), "{key:?} was changed");
        if key.folder.ends_with("region") {
            assert!(
                before.chunk(&key).unwrap().at("InhabitedTime").unwrap().as_i64() <= Some(2400)
            );
            deleted += 1;
        }
    }
    assert!(deleted > 0 && reply["chunks"] == deleted, "{reply}");
    world.edit(&["//undo"]);
    before.assert_same(&world.snapshot());
}
