//! Passes that delete or replace whole chunks, without decoding them.

use super::Transaction;
use crate::cassette::{Frame, RegionFrame};
use crate::live::Strategy;
use crate::recorder::Recorder;
use crate::synchronizer::Margin;
use crate::world_chunks::WorldChunks;
use crate::zones::Edge;
use crate::{Error, Result};
use chunkwright_chunk::{Layer, Record};
use chunkwright_geom::{Bounds, ChunkPos, ChunkSet, RegionPos};
use chunkwright_world::{self as world, Extent, Key, Problem, RegionKey, SLOTS, Slot};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::AddAssign;

/// What is to become of one chunk. The default leaves it alone.
#[derive(Clone, Debug, Default)]
pub struct Replacement {
    /// `None` removes a record. A layer that is not here stays as it is.
    records: BTreeMap<Layer, Option<Record>>,
    is_unmarked: bool,
}

impl Replacement {
    /// Replaces all the layers that the game writes.
    pub fn whole(terrain: Record, entities: Option<Record>, poi: Option<Record>) -> Self {
        let records = Layer::GAME.into_iter().zip([Some(terrain), entities, poi]).collect();
        Self { records, is_unmarked: false }
    }

    /// Removes every layer, our notes included.
    pub fn deletion() -> Self {
        Self { records: Layer::ALL.map(|layer| (layer, None)).into(), is_unmarked: true }
    }

    /// Also replaces one layer, or with `None` removes it.
    #[must_use]
    pub fn with(mut self, layer: Layer, record: Option<Record>) -> Self {
        self.records.insert(layer, record);
        self
    }

    /// Keeps the chunk from counting as [edited](crate::Editor::edited_chunks).
    #[must_use]
    pub fn unmarked(self) -> Self {
        Self { is_unmarked: true, ..self }
    }
}

/// What a pass over whole chunks did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Replaced {
    /// How many chunks were deleted or now differ.
    pub chunks: u64,
    /// The size of the records that were replaced or removed.
    pub bytes_before: u64,
    /// The size of the records that took their place.
    pub bytes_after: u64,
    /// How many chunks were skipped, as the builder's zones do not hold all of them.
    pub outside_zones: u64,
}

impl AddAssign for Replaced {
    fn add_assign(&mut self, other: Self) {
        self.chunks += other.chunks;
        self.bytes_before += other.bytes_before;
        self.bytes_after += other.bytes_after;
        self.outside_zones += other.outside_zones;
    }
}

/// A chunk as it is after the passes so far. It may be missing, damaged or of any version.
#[derive(Debug)]
pub struct StoredChunk<'a> {
    recorder: &'a Recorder<'a>,
    terrain: Key,
    /// The layers that have been read.
    slots: BTreeMap<Layer, Option<Slot>>,
}

impl StoredChunk<'_> {
    /// Where it lies.
    pub fn pos(&self) -> ChunkPos {
        self.terrain.chunk
    }

    /// The key of one of its layers.
    pub fn key(&self, layer: Layer) -> Key {
        self.terrain.in_layer(layer)
    }

    /// One of its records, still compressed. A damaged header entry is a [`world::Error::Chunk`].
    pub fn read(&mut self, layer: Layer) -> world::Result<Option<Record>> {
        let key = self.key(layer);
        self.slot(layer)?.clone().map(|slot| slot.into_record(&key)).transpose()
    }

    fn slot(&mut self, layer: Layer) -> world::Result<&Option<Slot>> {
        Ok(match self.slots.entry(layer) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(self.recorder.read_slot(&self.terrain.in_layer(layer))?)
            }
        })
    }

    /// Spools the frame of each layer that `replacement` names, unless none of them changes.
    fn replace(mut self, replacement: Replacement) -> world::Result<ChunkResult> {
        let mut is_changed = false;
        for (&layer, new) in &replacement.records {
            is_changed |= self.slot(layer)?.as_ref().map(|slot| &slot.record) != new.as_ref();
        }
        if !is_changed {
            return Ok(ChunkResult::Unchanged);
        }
        let (spool, mut frames) = (&self.recorder.spool, Vec::new());
        for (layer, new) in replacement.records {
            let old = self.slots.remove(&layer).flatten();
            let before = old.as_ref().map(|slot| spool.put_slot(slot)).transpose()?;
            let after = match new {
                new if new == old.map(|slot| slot.record) => before.clone(),
                new => new.map(|record| spool.put(&record)).transpose()?,
            };
            frames.push((layer, Frame::whole(before, after)));
        }
        Ok(ChunkResult::Changed { frames, is_edited: !replacement.is_unmarked })
    }
}

enum ChunkResult {
    Unchanged,
    Changed {
        frames: Vec<(Layer, Frame)>,
        is_edited: bool,
    },
    /// One of its layers cannot be kept for an undo, so all of them stay.
    Skipped(Problem),
}

impl Transaction<'_> {
    /// Those of `chunks` that the builder's zones hold from top to bottom.
    pub fn wholly_in_zones(&self, chunks: &ChunkSet) -> Result<ChunkSet> {
        match &self.restrictions.zones {
            Some(permit) => permit.whole_chunks(self.world(), self.job.dimension, chunks),
            None => Ok(chunks.clone()),
        }
    }

    /// Deletes every layer of these chunks, whatever their version, and also if they are damaged.
    /// A region file that is unreadable as a whole is removed if all its chunks are among them.
    pub fn delete_chunks(&mut self, chunks: &ChunkSet) -> Result<Replaced> {
        let (inside, outside_zones) = self.claim_whole(chunks)?;
        for region in inside.regions().filter(|&it| inside.in_region(it).count() == SLOTS) {
            for layer in Layer::ALL {
                let file = RegionKey { dimension: self.job.dimension.clone(), layer, region };
                if self.world().check_region_files([file.clone()].into_iter()).is_err() {
                    self.write_file(&self.world().store().region_path(&file)?, None)?;
                }
            }
        }
        let deleted = self.replace_claimed(&inside, |_| Ok::<_, Error>(Replacement::deletion()))?;
        Ok(Replaced { outside_zones, ..deleted })
    }

    /// Hands each of these chunks to `replace`, on all threads, and stores what that gives. Nothing
    /// is decoded, so the light of the chunks around stays as it is.
    ///
    /// Chunks that lie partly outside the builder's zones are skipped and counted. So are those
    /// whose region file is unreadable as a whole, or has a partly zeroed header. A later pass over blocks does not visit a chunk
    /// that this one has added.
    pub fn replace_chunks<E: From<Error> + Send>(
        &mut self,
        chunks: &ChunkSet,
        replace: impl Fn(&mut StoredChunk<'_>) -> Result<Replacement, E> + Sync,
    ) -> Result<Replaced, E> {
        let (inside, outside_zones) = self.claim_whole(chunks)?;
        Ok(Replaced { outside_zones, ..self.replace_claimed(&inside, replace)? })
    }

    /// Locks those of `chunks` that may be replaced. Gives them, and the count of the others.
    pub(super) fn claim_whole(&mut self, chunks: &ChunkSet) -> Result<(ChunkSet, u64)> {
        self.check_not_sandboxed()?;
        let inside = self.wholly_in_zones(chunks)?;
        let outside = chunks.len() - inside.len();
        if outside > 0 {
            if self.restrictions.zones.as_ref().is_some_and(|it| it.edge == Edge::Refuse) {
                self.was_refused = true;
                return Err(Error::OutsideZones);
            }
            let column = ChunkPos::new(0, 0).bounds(self.height()?).volume();
            self.tally.skipped.zone += u128::from(outside) * column;
        }
        // With this margin no other edit can clear the light of these chunks meanwhile.
        let claimed = WorldChunks::of(self.job.dimension, inside.clone());
        self.setup.locks.take_chunks(claimed, Margin::Light)?;
        self.strategy = Strategy::Asynchronous;
        Ok((inside, outside))
    }

    fn replace_claimed<E: From<Error> + Send>(
        &mut self,
        chunks: &ChunkSet,
        replace: impl Fn(&mut StoredChunk<'_>) -> Result<Replacement, E> + Sync,
    ) -> Result<Replaced, E> {
        let (dimension, progress) = (self.job.dimension, self.job.progress);
        progress.expect(chunks.len() as usize);
        let mut replaced = Replaced::default();
        for region in chunks.regions() {
            let recorder = &self.recorder;
            let visit = |pos| -> Result<_, E> {
                progress.step().map_err(Error::from)?;
                let (terrain, slots) = (Key::terrain(dimension, pos), BTreeMap::new());
                let result = match recorder.check_changeable(&terrain) {
                    Ok(()) => {
                        let mut stored = StoredChunk { recorder, terrain, slots };
                        let replacement = replace(&mut stored)?;
                        stored.replace(replacement)
                    }
                    Err(error) => Err(error),
                };
                match result {
                    Err(world::Error::Chunk(problem)) => Ok((pos, ChunkResult::Skipped(problem))),
                    result => Ok((pos, result.map_err(Error::from)?)),
                }
            };
            let positions = Vec::from_iter(chunks.in_region(region));
            let results = positions.into_par_iter().map(visit).collect::<Result<_, E>>()?;
            replaced += self.record_region(region, results)?;
        }
        Ok(replaced)
    }

    fn record_region(
        &mut self,
        region: RegionPos,
        results: Vec<(ChunkPos, ChunkResult)>,
    ) -> Result<Replaced> {
        let (dimension, height) = (self.job.dimension, self.height()?);
        let (mut replaced, mut layers) = (Replaced::default(), BTreeMap::<_, Vec<_>>::new());
        let size = |side: &Option<Extent>| side.as_ref().map_or(0, |it| u64::from(it.size));
        for (pos, result) in results {
            let column = pos.bounds(height);
            let (frames, is_edited) = match result {
                ChunkResult::Changed { frames, is_edited } => (frames, is_edited),
                ChunkResult::Unchanged => {
                    self.tally.usable += 1;
                    continue;
                }
                ChunkResult::Skipped(problem) => {
                    self.tally.unsupported(problem, column.volume() as u32);
                    continue;
                }
            };
            self.tally.usable += 1;
            replaced.chunks += 1;
            self.bounds = self.bounds.into_iter().chain([column]).reduce(Bounds::union);
            self.recorder
                .frames
                .whole
                .edited
                .extend(is_edited.then(|| Key::terrain(dimension, pos)));
            for (layer, frame) in frames {
                replaced.bytes_before += size(&frame.before);
                replaced.bytes_after += size(&frame.after);
                layers.entry(layer).or_default().push((pos.slot(), frame));
            }
        }
        for (layer, frames) in layers {
            let file = RegionKey { dimension: dimension.clone(), layer, region };
            self.recorder.frames.push_region(file, &RegionFrame::from_iter(frames));
        }
        Ok(replaced)
    }

    /// A sandbox holds only blocks, biomes and entities.
    pub(super) fn check_not_sandboxed(&self) -> Result<()> {
        if self.recorder.written.is_some() { Err(Error::WholeInSandbox) } else { Ok(()) }
    }
}
