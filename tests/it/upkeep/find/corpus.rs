//! Searching the worlds that the game wrote, against the independent reader.

use std::collections::BTreeMap;

use chunkwright_testkit::{Dimension, Layer, SUPPORTED_WORLDS, TOO_OLD_WORLDS, Tree, Value, world};
use serde_json::json;

use crate::support::{Run, chunkwright};
use crate::upkeep::entities::stored_entities;

/// How many chunks around the first hit are compared.
const REACH: i32 = 2;

fn dry_run(name: &str, script: &[&str]) -> Option<Run> {
    let path = world(name)?;
    Some(Run::of(chunkwright().arg("edit").arg(path).args(["--dry-run", "--json"]).args(script)))
}

/// The replies to a script that runs on a world of the corpus where it lies.
pub(super) fn read_only(name: &str, script: &[&str]) -> Option<Vec<serde_json::Value>> {
    Some(dry_run(name, script)?.ok().json())
}

/// Adds up the rows' `count` by the text under `key`. A row without one counts once.
fn totals(reply: &serde_json::Value, key: &str) -> BTreeMap<String, i64> {
    let mut totals = BTreeMap::new();
    for row in reply["rows"].as_array().unwrap() {
        let name = row[key].as_str().unwrap().to_owned();
        *totals.entry(name).or_default() += row["count"].as_i64().unwrap_or(1);
    }
    totals
}

/// Adds each compound that has an id and a count, apart from trades and the settings of vaults and
/// spawners.
fn add_items(value: &Value, totals: &mut BTreeMap<String, i64>) {
    match value {
        Value::List(items) => items.iter().for_each(|item| add_items(item, totals)),
        Value::Compound(fields) => {
            let count = fields.get("Count").or(fields.get("count")).and_then(Value::as_i64);
            if let (Some(id), Some(count @ 1..)) = (fields.get("id").and_then(Value::as_str), count)
                && id != "minecraft:air"
            {
                *totals.entry(id.to_owned()).or_default() += count;
            }
            let is_setting = |key: &str| {
                ["Offers", "Spawn", "config", "shared_data"].iter().any(|it| key.contains(it))
            };
            fields.iter().filter(|it| !is_setting(it.0)).for_each(|it| add_items(it.1, totals));
        }
        _ => {}
    }
}

fn add_types(entity: &Value, totals: &mut BTreeMap<String, i64>) {
    *totals.entry(entity.at("id").unwrap().as_str().unwrap().to_owned()).or_default() += 1;
    entity.items("Passengers").iter().for_each(|passenger| add_types(passenger, totals));
}

#[test]
fn items_entities_and_blocks_are_those_that_the_independent_reader_sees() {
    let (mut all_items, mut all_entities, mut all_ores) = (0, 0, 0);
    for name in SUPPORTED_WORLDS {
        let first =
            ["find item * --limit 1", "find entity --limit 1", "find block #existing --limit 1"];
        let Some(first) = read_only(name, &first) else { return };
        let centre = first.iter().find_map(|reply| reply["rows"].get(0)).unwrap();
        let [cx, cz] = [0, 2].map(|axis| centre["position"][axis].as_i64().unwrap() as i32 >> 4);
        let pos = |reach: i32, low, high| {
            let [x, z] = [cx, cz].map(|it| [(it - reach) * 16, (it + reach) * 16 + 15]);
            format!("pos {},{low},{} {},{high},{}", x[0], z[0], x[1], z[1])
        };
        let (around, column) = (pos(REACH, -2048, 2047), pos(0, 0, 47));
        let script = [
            &around,
            "find item *",
            "find entity",
            "entities",
            &column,
            "find block coal_ore,gravel",
        ];
        let replies = read_only(name, &script).unwrap();

        let overworld = Dimension::overworld(world(name).unwrap());
        let (mut items, mut types) = (BTreeMap::new(), BTreeMap::new());
        for at in
            (cx - REACH..=cx + REACH).flat_map(|x| (cz - REACH..=cz + REACH).map(move |z| [x, z]))
        {
            let Some(chunk) = overworld.read(Layer::Terrain, at) else { continue };
            let chunk = chunk.at("Level").unwrap_or(&chunk);
            if chunk.at("Status").and_then(Value::as_str).is_some_and(|it| it.ends_with("full")) {
                let entities = stored_entities(&overworld, at);
                let blocks =
                    chunk.items("block_entities").iter().chain(chunk.items("TileEntities"));
                blocks.chain(&entities).for_each(|holder| add_items(holder, &mut items));
                entities.iter().for_each(|entity| add_types(entity, &mut types));
            }
        }
        assert_eq!(replies[1]["items"], items.values().sum::<i64>(), "{name}");
        assert_eq!(totals(&replies[3], "type"), types, "{name}");
        // One world has more dropped items than a search lists.
        if replies[1]["count"].as_u64() <= Some(10_000) {
            assert_eq!(totals(&replies[1], "item"), items, "{name}");
            assert_eq!(totals(&replies[2], "type"), types, "{name}");
        }
        // A search for one item rules chunks out by their bytes, and must find as many.
        if let Some((id, count)) = items.iter().min_by_key(|(_, count)| **count) {
            let found = read_only(name, &[&around, &format!("find item {id}")]).unwrap();
            assert_eq!(found[1]["items"], *count, "{id} in {name}");
        }

        let cells = (0..48 * 256).map(|n| [cx * 16 + n % 16, n / 256, cz * 16 + n / 16 % 16]);
        let is_wanted = |&at: &[i32; 3]| {
            matches!(&*overworld.block(at), "minecraft:coal_ore" | "minecraft:gravel")
        };
        let ores = Vec::from_iter(cells.filter(is_wanted));
        assert_eq!(super::column(&replies[5], "position"), json!(ores), "{name}");
        all_items += items.len();
        all_entities += types.len();
        all_ores += ores.len();
    }
    assert!(all_items > 10 && all_entities > 10 && all_ores > 100);
}

#[test]
fn worlds_that_are_too_old_are_refused() {
    for name in TOO_OLD_WORLDS {
        for line in ["find item *", "remove @e -1"] {
            let Some(run) = dry_run(name, &[line]) else { return };
            assert!(
                run.code != Some(0) && run.stdout.contains("oldest supported"),
                "{name}: {run:?}"
            );
        }
    }
}
