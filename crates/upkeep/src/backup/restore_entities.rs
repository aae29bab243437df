//! Replacing a selection's entities with a backup's.
//!
//! That takes two passes. Only when the first has removed all that go is it known which of the
//! backup's UUIDs the world still has elsewhere.

use chunkwright_blocks::DataVersion;
use chunkwright_chunk::entity::block_of;
use chunkwright_chunk::{Chunk, Entities, Layer};
use chunkwright_edit::{Canvas, Selection, Transaction};
use chunkwright_geom::{Axis, ChunkPos, ChunkSet};
use chunkwright_nbt::Compound;
use chunkwright_world::{self as world, Key};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::error::Result;
use super::source::SourceWorld;
use super::uuids::{Renewals, uuids_in_use, uuids_of};
use super::within::within;

/// What the first pass leaves for the second. Any number of threads may add to it.
#[derive(Debug, Default)]
pub(super) struct EntityRestorer {
    /// The backup's entities that the world lacks, each with its version.
    missing: Mutex<FxHashMap<ChunkPos, Vec<(DataVersion, Compound)>>>,
    /// The UUIDs of the entities that were removed.
    freed: Mutex<Vec<u128>>,
}

impl EntityRestorer {
    /// The entities of the backup's chunk at `key`.
    pub(super) fn read(backup: &SourceWorld, key: &Key, chunk: &Chunk) -> world::Result<Entities> {
        let key = key.in_layer(Layer::Entities);
        let entities = Entities::open(Some(chunk), backup.read(&key)?.as_ref());
        entities.map_err(|fault| key.problem(fault))
    }

    /// Removes the writable entities that are not exactly as `old` has them.
    pub(super) fn clear(
        &self,
        canvas: &mut Canvas<'_>,
        old: &Entities,
    ) -> chunkwright_edit::Result<()> {
        let (chunk, writable) = (canvas.chunk(), canvas.writable());
        let is_writable = |entity: &Compound| {
            let height = chunk.height();
            block_of(entity).is_some_and(|pos| {
                let nearest = pos.with(Axis::Y, pos.y.clamp(height.min_y, height.max_y));
                pos.chunk() == chunk.pos() && writable.contains(nearest)
            })
        };
        let mut missing = Vec::from_iter(old.iter().filter(|(_, entity)| is_writable(entity)));
        let mut freed = Vec::new();
        canvas.remove_entities(|entity| {
            let same = missing.iter().position(|(_, old)| *old == entity);
            match same {
                Some(index) => drop(missing.remove(index)),
                None => freed.extend(uuids_of(entity)),
            }
            same.is_none()
        })?;
        self.freed.lock().extend(freed);
        if !missing.is_empty() {
            let owned = missing.into_iter().map(|(version, entity)| (version, entity.clone()));
            self.missing.lock().insert(chunk.pos(), owned.collect());
        }
        Ok(())
    }

    /// Adds the entities that the world lacks, and says how many needed a new UUID.
    pub(super) fn add_missing(
        self,
        edit: &mut Transaction<'_>,
        selection: &Selection,
    ) -> Result<u64> {
        let (missing, job) = (self.missing.into_inner(), edit.job());
        if missing.is_empty() {
            return Ok(0);
        }
        let mut in_use =
            uuids_in_use(edit.world(), (job.dimension, &ChunkSet::new()), job.progress)?;
        for uuid in self.freed.into_inner() {
            in_use.remove(&uuid);
        }
        let uuids = missing.values().flatten().flat_map(|(_, entity)| uuids_of(entity));
        let doubled = uuids.filter(|uuid| in_use.contains(uuid));
        let renewals = Renewals::draw(doubled, &in_use, edit.draw_seed());
        let places = within(selection, missing.keys().copied().collect(), edit.height()?);
        edit.paint(&places, |canvas| {
            let entities = missing.get(&canvas.chunk().pos()).into_iter().flatten();
            entities.cloned().try_for_each(|(version, mut entity)| {
                renewals.apply(&mut entity);
                canvas.reset_foreign_times(&mut entity);
                canvas.add_entity(entity, version).map(drop)
            })
        })?;
        Ok(renewals.count())
    }
}
