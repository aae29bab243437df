//! `//chunks import`.

use std::collections::BTreeSet;

use chunkwright_testkit::{
    self as testkit, Dimension, Layer, SUPPORTED_WORLDS, TOO_OLD_WORLDS, Tree, Value, nbt,
};
use serde_json::json;

use super::{damage_first_chunk, entities, put_entities, quoted, select_chunks, stand};
use crate::support::World;

const LAYERS: [Layer; 3] = [Layer::Terrain, Layer::Entities, Layer::Poi];

fn void() -> World {
    World::new(&["--terrain=void", "--radius=1", "--game-version=26.3"])
}

fn import(from: &World, flags: &str) -> String {
    format!("//chunks import {} {flags}", quoted(from.path()))
}

#[test]
fn only_missing_chunks_are_filled_unless_told_to_overwrite() {
    let (world, source) = (World::flat(), World::flat());
    source.edit(&["//pos 0,0,0 31,0,0", "//set gold_block"]);
    put_entities(&world, [0, 0], vec![stand([1, -60, 1], 1)]);
    world.overworld().delete(Layer::Terrain, [1, 0]);
    let (before, select) = (world.snapshot(), select_chunks([0, 0], [5, 0]));
    let blocks = || [0, 16].map(|x| world.overworld().block([x, 0, 0]));

    let reply = world.last(&[&select, &import(&source, "")]);
    assert_eq!([&reply["chunks"], &reply["kept"]], [1, 1]);
    assert_eq!(reply["bounds"], json!({"min": [16, -64, 0], "max": [31, 319, 15]}));
    assert_eq!(blocks(), ["minecraft:air", "minecraft:gold_block"]);
    let reply = world.last(&["//pos 0,0,0 0,0,0", &import(&source, "--overwrite --blend")]);
    assert!(reply["warnings"][0].as_str().unwrap().contains("partly selected"), "{reply}");
    assert_eq!(blocks(), ["minecraft:gold_block"; 2]);
    assert!(entities(&world, [0, 0]).is_empty());
    let chunk = world.overworld().chunk([0, 0]).unwrap();
    assert_eq!(chunk.at("blending_data.min_section"), Some(&nbt!(-4)));

    world.edit(&["//undo 2"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn a_doubled_uuid_is_renewed_with_the_references_to_it() {
    let world = World::flat();
    let mut leashed = stand([17, -60, 1], 2);
    leashed.fields_mut().insert("leash".into(), nbt!({"UUID": [I; 1, 2, 3, 1]}));
    leashed.fields_mut().insert("Owner".into(), nbt!([I; 9, 9, 9, 9]));
    put_entities(&world, [0, 0], vec![stand([15, -60, 1], 1)]);
    put_entities(&world, [1, 0], vec![leashed]);

    // The world is its own source, with an edit that is not saved yet.
    let (select, copy) = (select_chunks([40, -7], [41, -7]), import(&world, "--offset 40,-7"));
    let reply = world.last(&["//pos 0,0,0 0,0,0", "//set stone", &select, &copy]);
    assert_eq!([&reply["chunks"], &reply["renewed_uuids"]], [2, 2]);
    assert_eq!(world.overworld().block([640, 0, -112]), "minecraft:stone");
    let [holder, leashed] = [40, 41].map(|x| entities(&world, [x, -7]).remove(0));
    assert_eq!(holder.at("Pos"), stand([655, -60, -111], 1).at("Pos"));
    assert_ne!(holder.at("UUID"), Some(&nbt!([I; 1, 2, 3, 1])));
    assert_eq!(leashed.at("leash.UUID"), holder.at("UUID"));
    assert_eq!(leashed.at("Owner"), Some(&nbt!([I; 9, 9, 9, 9])));

    // A UUID that only the replaced chunk has is not doubled.
    let reply =
        world.last(&[&select_chunks([0, 0], [1, 0]), &import(&world.copy(), "--overwrite")]);
    assert_eq!(reply["renewed_uuids"], 0);
}

#[test]
fn what_does_not_fit_is_refused_and_nothing_changes() {
    let old = World::new(&["--terrain=flat", "--radius=1", "--game-version=1.21.11"]);
    let new = World::new(&["--terrain=flat", "--radius=2", "--game-version=26.2"]);
    let (taller, before) = (World::flat(), old.snapshot());
    let refused =
        |line: &str, words: &[&str]| drop(old.run("edit", &["//sel world", line]).fails(1, words));
    refused(&import(&new, "--overwrite"), &["is newer than this world's 1.21.11"]);
    refused(&import(&new, "--from-dimension end"), &["has no dimension minecraft:the_end"]);
    refused(&import(&new, "--offset 1"), &["not an offset"]);
    refused(&import(&new, "--offset 3000000,0"), &["lands in the selection"]);
    std::fs::remove_file(new.path().join("level.dat")).unwrap();
    refused(&import(&new, ""), &["is newer than"]);
    std::fs::remove_file(taller.path().join("level.dat")).unwrap();
    taller.overworld().rewrite(Layer::Terrain, [1, 1], |chunk| {
        chunk.fields_mut().insert("yPos".into(), nbt!(-8));
    });
    refused(&import(&taller, ""), &["chunk 1,1", "same height"]);
    if let (Some(paper), Some(ancient)) =
        (testkit::world("1.20.4-paper"), testkit::world("1.12.2-region"))
    {
        refused(
            &format!("//chunks import {} --from-dimension end", quoted(paper)),
            &["same height"],
        );
        refused(&format!("//chunks import {} --offset 50,50", quoted(ancient)), &["can be moved"]);
    }
    before.assert_same(&old.snapshot());
}

#[test]
fn a_damaged_chunk_is_not_moved_and_one_outside_the_zones_is_not_replaced() {
    let (world, source) = (World::flat(), World::flat());
    source.edit(&["//pos -32,0,0 31,0,0", "//set gold_block"]);
    damage_first_chunk(&source.overworld());
    world.grant("plot", [-16, -64, 16], [20, 319, 31], "ann");
    let (select, copy) =
        (select_chunks([-1, 1], [1, 1]), import(&source, "--offset 0,1 --overwrite"));
    let reply = world.last(&["--session=ann", &select, &copy]);
    assert_eq!([&reply["chunks"], &reply["unusable"], &reply["outside_zones"]], [1; 3], "{reply}");
    let blocks = [-1, 0, 16].map(|x| world.overworld().block([x, 0, 16]));
    assert_eq!(blocks, ["minecraft:gold_block", "minecraft:air", "minecraft:air"]);
}

#[test]
fn terrain_that_stays_in_place_is_not_inflated() {
    let (world, source) = (World::flat(), World::flat());
    // Inflating this chunk would fail.
    damage_first_chunk(&source.overworld());
    let reply = world.last(&[&select_chunks([0, 0], [0, 0]), &import(&source, "--overwrite")]);
    assert_eq!([&reply["chunks"], &reply["unusable"]], [1, 0]);
}

/// A chunk's terrain as its region file holds it.
fn stored_record(dimension: &Dimension, [x, z]: [i32; 2]) -> Vec<u8> {
    let path = dimension.path().join(format!("region/r.{}.{}.mca", x >> 5, z >> 5));
    let bytes = std::fs::read(path).unwrap();
    let number = |at: usize| u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    let start = (number(((x & 31) + 32 * (z & 31)) as usize * 4) >> 8) * 4096;
    bytes[start + 4..][..number(start)].to_vec()
}

#[test]
fn every_real_world_is_imported_in_place_as_it_is_stored() {
    let world = void();
    let before = world.snapshot();
    for name in SUPPORTED_WORLDS.iter().chain(TOO_OLD_WORLDS) {
        let Some(path) = testkit::world(name) else { return };
        let (source, quoted) = (Dimension::overworld(&path), quoted(&path));
        let listed = world.last(&[&format!("//chunks source {quoted}")]);
        let rows = listed["rows"].as_array().unwrap();
        let [x, z]: [i32; 2] =
            serde_json::from_value(rows[rows.len() / 2]["chunk"].clone()).unwrap();
        let lines =
            [&*select_chunks([x, z], [x + 2, z]), &format!("//chunks import {quoted} --overwrite")];
        assert!(world.last(&lines)["chunks"].as_u64() > Some(0), "{name}");
        let now = world.overworld();
        for chunk in
            (x..x + 3).map(|x| [x, z]).filter(|&it| source.read(Layer::Terrain, it).is_some())
        {
            // This world's records state a length that is one byte short. The independent reader
            // needs the byte after each, which is no part of the record and so is not copied.
            if name.ends_with("1_13_1") {
                assert!(stored_record(&now, chunk) == stored_record(&source, chunk));
                continue;
            }
            for layer in LAYERS {
                assert!(now.read(layer, chunk) == source.read(layer, chunk), "{name} {chunk:?}");
            }
        }
        world.edit(&["//undo"]);
        before.assert_same(&world.snapshot());
    }
}

/// The paths, without list indices, of the numbers that differ, each with its difference.
fn shifts(path: &str, a: &Value, b: &Value, found: &mut BTreeSet<(String, i64)>) {
    match (a, b) {
        (Value::Compound(a), Value::Compound(b)) => {
            assert_eq!(a.len(), b.len(), "{path}");
            let is_uuid = |key: &str| key.starts_with("UUID");
            for (key, value) in a.iter().filter(|(key, _)| !is_uuid(key)) {
                shifts(&format!("{path}.{key}"), value, &b[key], found);
            }
        }
        (Value::List(a), Value::List(b)) => {
            a.iter().zip(b).for_each(|(a, b)| shifts(path, a, b, found));
        }
        (Value::IntArray(a), Value::IntArray(b)) => {
            let moved = a.iter().zip(b.iter()).filter(|(a, b)| a != b);
            found.extend(moved.map(|(a, b)| (path.to_owned(), i64::from(*b) - i64::from(*a))));
        }
        (Value::LongArray(a), Value::LongArray(b)) => {
            for (a, b) in a.iter().zip(b.iter()).filter(|(a, b)| a != b) {
                let halves = [(*b as i32 - *a as i32).into(), (b >> 32) - (a >> 32)];
                found.extend(halves.map(|by| (path.to_owned(), by)));
            }
        }
        _ if a == b => {}
        _ => {
            let by = b.as_f64().unwrap() - a.as_f64().unwrap();
            found.insert((path.to_owned(), by.round() as i64));
        }
    }
}

#[test]
fn real_chunks_move_with_their_positions_and_nothing_else_changes() {
    let (world, mut found) = (void(), BTreeSet::new());
    let names =
        SUPPORTED_WORLDS.iter().filter(|name| name.starts_with("tiny") && !name.ends_with("PRE1"));
    for name in names.chain(&["1.20.4-paper", "26.2-lz4"]) {
        let Some(path) = testkit::world(name) else { return };
        let source = Dimension::overworld(&path);
        world.edit(&[
            "//sel world",
            &format!("//chunks import {} --offset 1000,-333", quoted(&path)),
        ]);
        let now = world.overworld();
        for [x, z] in source.finished_chunks().take(60) {
            for layer in LAYERS {
                let (old, new) = (source.read(layer, [x, z]), now.read(layer, [x + 1000, z - 333]));
                assert_eq!(old.is_some(), new.is_some(), "{name}");
                old.iter().zip(&new).for_each(|(old, new)| shifts("", old, new, &mut found));
            }
        }
        world.edit(&["//undo"]);
    }
    let wrong =
        Vec::from_iter(found.iter().filter(|it| ![1000, -333, 16_000, -5328].contains(&it.1)));
    assert!(wrong.is_empty(), "{wrong:?}");
    for part in [
        ".xPos",
        ".Level.zPos",
        ".Position",
        ".Entities.Pos",
        "entities.x",
        "Records.pos",
        "References",
        "memories",
    ] {
        assert!(found.iter().any(|(path, _)| path.contains(part)), "no {part} in {found:?}");
    }
}
