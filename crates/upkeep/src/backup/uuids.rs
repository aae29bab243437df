//! Finding the UUIDs that a world already has, and renewing those that would be doubled.

use chunkwright_blocks::DataVersion;
use chunkwright_chunk::entity::{uuid_of, with_passengers};
use chunkwright_chunk::{Fault, Layer, Record};
use chunkwright_edit::stored_chunks;
use chunkwright_geom::{ChunkPos, ChunkSet, Seed};
use chunkwright_nbt::{Compound, Kind, Reader, Value};
use chunkwright_world::{self as world, DimensionId, Key, Progress, World};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use uuid::Uuid;

use super::error::Result;

/// Before this version all entities lie in the terrain.
pub(super) const SEPARATE_ENTITIES: DataVersion = DataVersion(2681);

/// The UUIDs of the entities that one layer has in these chunks. Damaged records have none.
pub(super) fn uuids_in(
    world: &World,
    (dimension, layer): (&DimensionId, Layer),
    chunks: &ChunkSet,
    progress: &Progress,
) -> Result<Vec<(ChunkPos, u128)>> {
    let of_chunk = |chunk: ChunkPos| -> Result<Vec<_>> {
        progress.step()?;
        let record = match world.store().read(&Key { dimension: dimension.clone(), layer, chunk }) {
            Err(world::Error::Chunk(_)) => None,
            record => record?,
        };
        let list = record.and_then(|record| entity_list(&record).ok()?);
        let entities = list.iter().filter_map(Value::as_list).flat_map(|list| list.compounds());
        Ok(entities.flat_map(uuids_of).map(|uuid| (chunk, uuid)).collect())
    };
    progress.expect(chunks.len() as usize);
    let mut found = Vec::new();
    for region in chunks.regions() {
        let chunks = Vec::from_iter(chunks.in_region(region));
        found.extend(chunks.into_par_iter().map(of_chunk).collect::<Result<Vec<_>>>()?.concat());
    }
    Ok(found)
}

/// The UUIDs of an entity and its passengers.
pub(super) fn uuids_of(entity: &Compound) -> impl Iterator<Item = u128> {
    with_passengers(entity).into_iter().filter_map(uuid_of)
}

/// The UUIDs in all dimensions of a world, but for those in the `replaced` chunks of one.
pub(super) fn uuids_in_use(
    world: &World,
    (dimension, replaced): (&DimensionId, &ChunkSet),
    progress: &Progress,
) -> Result<FxHashSet<u128>> {
    let layer = if world.version() < SEPARATE_ENTITIES { Layer::Terrain } else { Layer::Entities };
    let mut in_use = FxHashSet::default();
    for id in world.dimensions().iter().map(|it| &it.id) {
        let mut chunks = stored_chunks(world, id, layer)?;
        if id == dimension {
            chunks.subtract(replaced);
        }
        in_use.extend(uuids_in(world, (id, layer), &chunks, progress)?.iter().map(|it| it.1));
    }
    Ok(in_use)
}

/// A record's list of entities, found without decoding the rest.
fn entity_list(record: &Record) -> Result<Option<Value>, Fault> {
    let nbt = record.inflate()?;
    let mut reader = Reader::new(&nbt);
    reader.root()?;
    while let Some((kind, name)) = reader.field()? {
        match (kind, name) {
            (Kind::List, b"Entities" | b"entities") => return Ok(Some(reader.value(kind)?)),
            // Its fields come next.
            (Kind::Compound, b"Level") => {}
            _ => reader.skip(kind)?,
        }
    }
    Ok(None)
}

/// A new UUID for each old one.
#[derive(Debug, Default)]
pub(super) struct Renewals(FxHashMap<u128, u128>);

impl Renewals {
    /// Draws UUIDs that are not `in_use`. Each depends only on the seed and the old one.
    pub(super) fn draw(
        doubled: impl Iterator<Item = u128>,
        in_use: &FxHashSet<u128>,
        seed: Seed,
    ) -> Self {
        let renew = |old: u128| {
            let mut seed = seed.derive((old >> 64) as u64).derive(old as u64);
            loop {
                let bits = joined(seed.derive(0).0, seed.derive(1).0).to_be_bytes();
                let new = uuid::Builder::from_random_bytes(bits).into_uuid().as_u128();
                if !in_use.contains(&new) {
                    return (old, new);
                }
                seed = seed.derive(2);
            }
        };
        Self(doubled.map(renew).collect())
    }

    pub(super) fn count(&self) -> u64 {
        self.0.len() as u64
    }

    /// Replaces each old UUID anywhere in `data`, in every form that the game has stored one in:
    /// four ints, two longs and text. Says whether it found any.
    pub(super) fn apply(&self, data: &mut Compound) -> bool {
        let highs = data.iter().filter(|(_, value)| matches!(value, Value::Long(_)));
        let pairs = highs.filter_map(|(high, _)| {
            let high = high.to_str().into_owned();
            let low = match high.strip_suffix("Most") {
                Some(stem) => format!("{stem}Least"),
                None => (high == "M").then(|| "L".into())?,
            };
            let old = joined(data.int(&high)? as u64, data.int(&low)? as u64);
            Some((high, low, *self.0.get(&old)?))
        });
        let pairs = Vec::from_iter(pairs);
        let mut found = !pairs.is_empty();
        for (high, low, new) in pairs {
            data.insert(high, (new >> 64) as i64);
            data.insert(low, new as i64);
        }
        data.iter_mut().for_each(|(_, value)| found |= self.apply_to_value(value));
        found
    }

    fn apply_to_value(&self, value: &mut Value) -> bool {
        let new = match value {
            Value::Compound(data) => return self.apply(data),
            Value::List(list) => {
                return list
                    .iter_mut()
                    .filter_map(|it| self.apply_to_value(it).then_some(()))
                    .count()
                    > 0;
            }
            Value::IntArray(ints) if ints.len() == 4 => {
                let old = ints.iter().fold(0, |high, &int| high << 32 | u128::from(int as u32));
                let ints = |new: &u128| [96, 64, 32, 0].map(|shift| (new >> shift) as i32);
                self.0.get(&old).map(|new| Vec::from(ints(new)).into())
            }
            Value::String(text) => {
                let old = Uuid::try_parse_ascii(text.as_bytes()).ok();
                let new = old.and_then(|old| self.0.get(&old.as_u128()));
                new.map(|&new| Uuid::from_u128(new).to_string().into())
            }
            _ => None,
        };
        new.map(|new| *value = new).is_some()
    }
}

fn joined(high: u64, low: u64) -> u128 {
    Uuid::from_u64_pair(high, low).as_u128()
}
