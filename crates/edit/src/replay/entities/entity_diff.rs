//! The entities that a change added and removed.

use crate::Result;
use crate::cassette::{Frames, load};
use crate::entity_changes::EntityCounter;
use crate::recorder::usable;
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Entities, Layer, Record};
use chunkwright_chunk::{checksum, entity};
use chunkwright_nbt::Compound;
use chunkwright_world as world;
use chunkwright_world::{DimensionId, Extent, Key, World};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The entities that are in a record on one side of its frame, and absent or different on the
/// other. One that moved or changed counts as both removed and added.
#[derive(Default)]
pub(super) struct EntityDiff {
    pub(super) removed: Vec<StoredEntity>,
    pub(super) added: Vec<StoredEntity>,
}

/// An entity with its passengers, in a record.
pub(super) struct StoredEntity {
    pub(super) key: Key,
    pub(super) version: DataVersion,
    pub(super) data: Compound,
}

impl EntityDiff {
    pub(super) fn of(frames: &Frames, dimension: &DimensionId, world: &World) -> Result<Self> {
        let changes = frames.changes.par_iter().filter(|(key, frame)| {
            key.dimension == *dimension && (key.layer == Layer::Entities || frame.effect.otherwise)
        });
        let compare = changes.map(|(key, frame)| {
            let side = |side: &Option<Extent>| stored_entities(world, key, load(side));
            let (before, after) = (side(&frame.before)?, side(&frame.after)?);
            Ok(Self { removed: without(&before, &after), added: without(&after, &before) })
        });
        compare.try_reduce(Self::default, |mut all, more| {
            all.removed.extend(more.removed);
            all.added.extend(more.added);
            Ok(all)
        })
    }

    pub(super) fn count(&self, counter: &mut EntityCounter) {
        self.removed.iter().for_each(|it| counter.removed(&it.data));
        self.added.iter().for_each(|it| counter.added(&it.data));
    }
}

impl StoredEntity {
    /// It and each of its passengers.
    pub(super) fn members(&self) -> impl Iterator<Item = (u128, &Compound)> {
        entity::with_passengers(&self.data).into_iter().map(|member| (identity(member), member))
    }
}

/// The entities of a record of either layer. One that is damaged has none.
pub(super) fn stored_entities(
    world: &World,
    key: &Key,
    read: world::Result<Option<Record>>,
) -> Result<Vec<StoredEntity>> {
    let opened = read.and_then(|record| {
        let entities = match key.layer {
            Layer::Terrain => {
                Entities::open(world.open_chunk(key, record.as_ref())?.as_ref(), None)
            }
            _ => Entities::open(None, record.as_ref()),
        };
        entities.map(Some).map_err(|fault| key.problem(fault))
    });
    let entities = usable(opened)?;
    let all = entities.iter().flat_map(Entities::iter);
    Ok(all
        .map(|(version, data)| StoredEntity { key: key.clone(), version, data: data.clone() })
        .collect())
}

/// The UUID, or for an entity that a tool wrote without one, a checksum of its data.
pub fn identity(data: &Compound) -> u128 {
    entity::uuid_of(data).unwrap_or_else(|| checksum(&without_passengers(data).to_bytes()).into())
}

/// An entity without its passengers.
pub(super) fn without_passengers(data: &Compound) -> Compound {
    let mut without_passengers = data.clone();
    without_passengers.remove("Passengers");
    without_passengers
}

/// Those of one side that the other side lacks, or has in another state.
fn without(ours: &[StoredEntity], theirs: &[StoredEntity]) -> Vec<StoredEntity> {
    let theirs: FxHashMap<_, _> = theirs.iter().flat_map(StoredEntity::members).collect();
    let is_there = |data: &Compound| {
        theirs
            .get(&identity(data))
            .is_some_and(|it| without_passengers(it) == without_passengers(data))
    };
    let rest = ours.iter().flat_map(|StoredEntity { key, version, data }| {
        let mut list = vec![data.clone()];
        entity::remove(&mut list, &is_there);
        list.into_iter().map(|data| StoredEntity { key: key.clone(), version: *version, data })
    });
    rest.collect()
}
