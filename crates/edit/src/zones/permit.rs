//! One builder's right to write.

use super::{Area, Zone, ZoneSnapshot, Zones};
use crate::cassette::{Frames, load};
use crate::difference::Difference;
use crate::world_chunks::WorldChunks;
use crate::{Error, Result};
use chunkwright_chunk::Layer;
use chunkwright_geom::{Bounds, ChunkSet};
use chunkwright_world::{DimensionId, Key, Progress, World};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Confines an edit to the open dimensions, and to the zones that were granted to its builder.
#[derive(Clone, Debug)]
pub struct Permit {
    zones: Zones,
    /// The zones as they were when the permit was made.
    snapshot: Arc<ZoneSnapshot>,
    names: Arc<[String]>,
    pub(crate) edge: Edge,
}

/// What becomes of the positions of a pass that lie outside the zones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    /// They are left alone, and counted.
    Skip,
    /// The edit fails.
    Refuse,
    /// They are written too, though not locked, in a rehearsal whose result is not applied. It
    /// fails before its records pass `room` bytes.
    Rehearse { room: u64 },
}

impl Zones {
    /// The permit of a builder with any of these names.
    pub fn permit(&self, names: impl IntoIterator<Item = String>) -> Permit {
        let names = names.into_iter().collect();
        Permit { zones: self.clone(), snapshot: self.snapshot(), names, edge: Edge::Skip }
    }
}

impl Permit {
    /// Makes the whole edit fail if any of its passes selects a block outside.
    #[must_use]
    pub fn all_or_nothing(self) -> Self {
        Self { edge: Edge::Refuse, ..self }
    }

    /// What it allows of `room`, or `None` if that is all of it.
    pub(crate) fn area(&self, dimension: &DimensionId, room: Bounds) -> Option<Area> {
        if self.snapshot.is_open(dimension) {
            return None;
        }
        let is_ours = |zone: &&Zone| {
            zone.bounds.intersection(room).is_some()
                && zone.dimension == *dimension
                && self.names.iter().any(|name| zone.builders.contains(name))
        };
        let ours = self.snapshot.zones.values().filter(is_ours);
        let parts = Vec::from_iter(ours.map(|zone| (zone.bounds, zone.shape.clone())));
        (!parts.iter().any(|(_, zone)| zone.covers(room))).then_some(Area(parts))
    }

    /// Those of `chunks` that it allows from top to bottom.
    pub(crate) fn whole_chunks(
        &self,
        world: &World,
        dimension: &DimensionId,
        chunks: &ChunkSet,
    ) -> Result<ChunkSet> {
        let height = world.height(dimension)?;
        let room = chunks.corners().map(|[min, max]| min.bounds(height).union(max.bounds(height)));
        Ok(match room.and_then(|room| self.area(dimension, room)) {
            Some(area) => chunks.iter().filter(|chunk| area.covers(chunk.bounds(height))).collect(),
            None => chunks.clone(),
        })
    }

    /// Refuses a change that was made under this permit, if its zones were taken away meanwhile.
    pub(crate) fn confirm(
        &self,
        frames: &Frames,
        world: &World,
        progress: &Progress,
    ) -> Result<()> {
        if Arc::ptr_eq(&self.snapshot, &self.zones.snapshot()) {
            Ok(())
        } else {
            self.admit(frames, world, progress)
        }
    }

    /// Refuses a change to any block, biome or entity outside the zones as they are now.
    pub(crate) fn admit(&self, frames: &Frames, world: &World, progress: &Progress) -> Result<()> {
        let now = Self { snapshot: self.zones.snapshot(), ..self.clone() };
        for (dimension, chunks) in WorldChunks::from_iter(frames.whole.changed_keys()).dimensions()
        {
            if now.whole_chunks(world, dimension, chunks)? != *chunks {
                return Err(Error::OutsideZones);
            }
        }
        let real = (frames.changes.iter())
            .filter(|(key, frame)| key.layer == Layer::Entities || frame.effect.is_real());
        let chunks = BTreeSet::from_iter(real.map(|(key, _)| key.in_layer(Layer::Terrain)));
        for keys in Vec::from_iter(chunks).chunk_by(|a, b| a.dimension == b.dimension) {
            let (dimension, height) = (&keys[0].dimension, world.height(&keys[0].dimension)?);
            let room = keys.iter().map(|key| key.chunk.bounds(height)).reduce(Bounds::union);
            if let Some(area) = room.and_then(|room| now.area(dimension, room)) {
                keys.par_iter().try_for_each(|key| {
                    progress.check()?;
                    admit_chunk(&area, key, frames, world)
                })?;
            }
        }
        Ok(())
    }
}

fn admit_chunk(area: &Area, key: &Key, frames: &Frames, world: &World) -> Result<()> {
    let height = world.height(&key.dimension)?;
    if area.covers(key.chunk.bounds(height)) {
        return Ok(());
    }
    // A chunk that is added or deleted has only one side, so all of it counts as changed.
    let comes_or_goes = frames.changes.get(key).is_some_and(|frame| {
        let is_finished = |side| {
            let record = load(side);
            matches!(record.and_then(|it| world.open_chunk(key, it.as_ref())), Ok(Some(_)))
        };
        frame.effect.otherwise && !(is_finished(&frame.before) && is_finished(&frame.after))
    });
    if comes_or_goes
        || !area.outside(key.chunk, &Difference::of(frames, key, height)?.cells()).is_empty()
    {
        return Err(Error::OutsideZones);
    }
    Ok(())
}
