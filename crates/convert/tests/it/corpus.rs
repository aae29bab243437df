//! The game's own data is the model of what conversion must give.

use crate::version;
use chunkwright_blocks::{BlockKind, BlockState, DataVersion};
use chunkwright_convert::{Converter, Losses, are_equivalent};
use chunkwright_nbt::{Compound, Value};
use chunkwright_testkit::{corpus, snapshot, world};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

/// A block entity with a block that has it, or an entity.
#[derive(Clone)]
struct Sample {
    version: DataVersion,
    block: Option<BlockState>,
    data: Compound,
}

impl Sample {
    fn converted(&self, to: DataVersion, losses: &mut Losses) -> Option<Self> {
        let (converter, data) = (Converter::new(self.version, to), self.data.clone());
        let data = match self.block {
            Some(state) => converter.block_entity(state, data, losses),
            None => converter.entity(data, losses),
        };
        Some(Self { version: to, block: self.block, data: data? })
    }
}

fn gather(holder: &Compound, version: DataVersion, samples: &mut Vec<Sample>) {
    let states = || BlockKind::all().map(BlockKind::default_state);
    for (key, value) in holder.iter() {
        let all = value.as_list().into_iter().flat_map(|list| list.compounds());
        match key.as_bytes() {
            b"Entities" => {
                samples.extend(all.map(|it| Sample { version, block: None, data: it.clone() }));
            }
            b"TileEntities" | b"block_entities" => {
                let release = version.release();
                let mut blocks = BTreeMap::new();
                samples.extend(all.filter_map(|data| {
                    let id = data.str("id")?;
                    let find = || states().find(|&it| release.block_entity(it) == Some(&id));
                    let block = (*blocks.entry(id.clone()).or_insert_with(find))?;
                    Some(Sample { version, block: Some(block), data: data.clone() })
                }));
            }
            _ => value.as_compound().into_iter().for_each(|it| gather(it, version, samples)),
        }
    }
}

fn of_world(name: &str) -> Option<Vec<Sample>> {
    let (chunks, mut samples) = (snapshot(world(name)?), Vec::new());
    for key in chunks.keys() {
        let chunk = Compound::from_bytes(chunks.bytes(key)?).unwrap();
        gather(&chunk, DataVersion(chunk.int("DataVersion").unwrap() as i32), &mut samples);
    }
    Some(samples)
}

fn of_schematic(path: &str, release: &str) -> Option<Vec<Sample>> {
    let file = std::fs::File::open(corpus()?.join("schematics").join(path)).unwrap();
    let (mut bytes, mut samples) = (Vec::new(), Vec::new());
    flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    gather(&Compound::from_bytes(&bytes).unwrap(), version(release), &mut samples);
    Some(samples)
}

/// Each tag's path and kind. An item starts a path of its own, wherever it lies.
fn shapes(path: &str, value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Compound(data) => {
            let path = if data.contains("count") || data.contains("Count") { "item" } else { path };
            for (key, inner) in data.iter() {
                let key = if path.ends_with(".levels") { "*".into() } else { key.to_str() };
                found.insert(format!("{path}.{key} {:?}", inner.kind()));
                shapes(&format!("{path}.{key}"), inner, found);
            }
        }
        Value::List(list) => list.iter().for_each(|inner| shapes(path, inner, found)),
        _ => {}
    }
}

fn shapes_of(samples: impl Iterator<Item = Sample>) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for Sample { data, .. } in samples {
        let id = data.str("id").unwrap().replace("minecraft:", "");
        shapes(&id, &data.into(), &mut found);
    }
    found
}

#[test]
fn old_builds_take_the_shapes_that_the_game_gives_the_same_things() {
    let Some(mut old) = of_schematic("litematic/all_items.litematic", "1.17.1") else { return };
    old.extend(of_schematic("mcedit/full-blocks-1.12.2.schematic", "1.12.2").unwrap());
    old.extend(of_schematic("litematic/demo.litematic", "1.20.1").unwrap());
    for (name, release, subjects) in [
        ("1.20.5-showcase", "1.20.5", "item sign item_frame banner chest skull beehive"),
        ("26.1.2-paper", "26.1.2", "furnace blast_furnace campfire hopper barrel bed beehive"),
    ] {
        let release = version(release);
        let games =
            shapes_of(of_world(name).unwrap().into_iter().filter(|it| it.version >= release));
        let ours =
            shapes_of(old.iter().filter_map(|it| it.converted(release, &mut Losses::default())));
        for subject in subjects.split(' ').map(|subject| format!("{subject}.")) {
            let ours = Vec::from_iter(ours.iter().filter(|shape| shape.starts_with(&subject)));
            let strange = Vec::from_iter(ours.iter().filter(|shape| !games.contains(**shape)));
            assert!(!ours.is_empty() && strange.is_empty(), "{subject} in {name}: {strange:#?}");
        }
    }
}

#[test]
fn every_item_of_1_17_has_a_name_in_the_newest_release() {
    let Some(samples) = of_schematic("litematic/all_items.litematic", "1.17.1") else { return };
    let mut losses = Losses::default();
    let converted = samples.iter().filter_map(|it| it.converted(DataVersion::NEWEST, &mut losses));
    assert!(converted.filter(|it| it.data.contains("Item")).count() > 100);
    assert_eq!(Vec::from_iter(losses.iter()), []);
}

#[test]
fn the_games_data_comes_back_from_other_versions_unless_a_loss_is_reported() {
    for (name, others) in
        [("1.20.5-showcase", ["1.20.4", "26.3"]), ("26.2-fabric", ["1.20.4", "26.3"])]
    {
        let Some(samples) = of_world(name) else { return };
        for other in others.map(version) {
            let mut whole = 0;
            for sample in &samples {
                let mut losses = Losses::default();
                let there = sample.converted(other, &mut losses);
                let back = there.and_then(|it| it.converted(sample.version, &mut losses));
                if let Some(back) = back.filter(|_| losses.is_empty()) {
                    let (ours, games) = (&back.data, &sample.data);
                    assert!(are_equivalent(ours, games), "by way of {other}:\n{ours}\n{games}");
                    whole += 1;
                }
            }
            assert!(whole * 3 > samples.len(), "{name} by way of {other}: {whole}");
        }
    }
}
