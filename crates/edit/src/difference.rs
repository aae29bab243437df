//! Reapplying a recorded change cell by cell, in chunks that may have changed since.

use crate::cassette::{Fingerprint, Frame, Frames, load};
use crate::entity_buffer::nearest_block;
use crate::replay::identity;
use crate::transaction::Reporting;
use crate::{Canvas, Result, Selection, Transaction};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Chunk, ChunkMask, Entities, Layer};
use chunkwright_chunk::{Ticks, checksum, entity, position_of};
use chunkwright_geom::{Height, Mould};
use chunkwright_nbt::Compound;
use chunkwright_world::{self as world, Extent, Key, Notes};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// How many chunks are held decoded at once.
const BATCH: usize = 64;

const OVERWRITTEN: &str = "positions where this overwrote later work, which `//undo` brings back";

/// What the frames of one chunk changed, in all layers.
#[derive(Debug)]
pub(crate) struct Difference {
    /// The chunk afterwards, if it has a terrain frame.
    pub(crate) after: Option<Chunk>,
    pub(crate) blocks: ChunkMask,
    pub(crate) biomes: ChunkMask,
    /// An entity that moved or changed counts as both removed and added.
    pub(crate) removed: Vec<(DataVersion, Compound)>,
    pub(crate) added: Vec<(DataVersion, Compound)>,
    /// The notes that were added or replaced.
    pub(crate) facts: Compound,
    height: Height,
}

impl Difference {
    /// Compares the two sides of the frames for the chunk of `key`, in a dimension of this height.
    pub(crate) fn of(frames: &Frames, key: &Key, height: Height) -> world::Result<Self> {
        let problem = |fault| key.problem(fault);
        let side = |pick: fn([&Option<Extent>; 2]) -> &Option<Extent>| -> world::Result<_> {
            let record = |layer| {
                let frame = frames.changes.get(&key.in_layer(layer));
                frame.map_or(Ok(None), |frame| load(pick([&frame.before, &frame.after])))
            };
            let chunk = record(Layer::Terrain)?.map(|it| Chunk::open(&it, key.chunk, Some(height)));
            let chunk = chunk.transpose().map_err(problem)?.flatten();
            let entities = Entities::open(chunk.as_ref(), record(Layer::Entities)?.as_ref());
            let notes = Notes::open(record(Layer::Notes)?.as_ref());
            Ok((chunk, entities.map_err(problem)?, notes.map_err(problem)?.facts))
        };
        let (before, old_entities, old_facts) = side(|[before, _]| before)?;
        let (after, new_entities, mut facts) = side(|[_, after]| after)?;
        facts.retain(|name, fact| old_facts.get(&name.to_str()) != Some(fact));
        let (mut blocks, mut biomes) = Default::default();
        if let Some((before, after)) = before.as_ref().zip(after.as_ref()) {
            blocks = before.differences(after).map_err(problem)?;
            biomes = before.biome_differences(after).unwrap_or_default();
        }
        let (removed, added) =
            (only(&old_entities, &new_entities), only(&new_entities, &old_entities));
        Ok(Self { after, blocks, biomes, removed, added, facts, height })
    }

    /// The cells that have a change to apply.
    pub(crate) fn cells(&self) -> ChunkMask {
        let mut cells = &self.blocks | &self.biomes;
        let entities = self.removed.iter().chain(&self.added);
        let places = entities.filter_map(|(_, data)| entity::block_of(data));
        places.for_each(|pos| cells.insert(nearest_block(pos, self.height)));
        cells
    }

    fn paint(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        if let Some(after) = &self.after {
            self.paint_blocks(after, canvas)?;
            for (y, cells) in self.biomes.sections() {
                for (biome, area) in after.biomes(y).map_err(|fault| canvas.key.problem(fault))? {
                    if let Some(biome) = canvas.chunk().nearest_biome(biome) {
                        canvas.set_biome(y, biome, &(area & cells))?;
                    }
                }
            }
        }
        if self.removed.is_empty() && self.added.is_empty() {
            return Ok(());
        }
        let removed: FxHashSet<_> = self.removed.iter().map(|(_, data)| identity(data)).collect();
        canvas.remove_entities(|data| removed.contains(&identity(data)))?;
        let present: FxHashSet<_> = canvas.entities()?.map(|(_, data)| identity(data)).collect();
        for (version, data) in self.added.iter().filter(|it| !present.contains(&identity(&it.1))) {
            canvas.add_entity(data.clone(), *version)?;
        }
        Ok(())
    }

    fn paint_blocks(&self, after: &Chunk, canvas: &mut Canvas<'_>) -> Result<()> {
        for (y, cells) in self.blocks.sections() {
            canvas.write(y, after.section(y).map_err(|fault| canvas.key.problem(fault))?, cells)?;
        }
        for which in Ticks::ALL {
            let is_ours =
                |it: &Compound| position_of(it).is_some_and(|at| self.blocks.contains(at));
            after
                .ticks(which)
                .into_iter()
                .filter(is_ours)
                .for_each(|it| canvas.add_tick(which, it));
        }
        canvas.empty_block_entities(|pos| self.blocks.contains(pos));
        for (&pos, data) in after.block_entities().iter().filter(|it| self.blocks.contains(*it.0)) {
            canvas.set_block_entity_from(pos, data.clone(), after.version())?;
        }
        Ok(())
    }
}

/// The entities of one side that the other lacks, or has in another state.
fn only(ours: &Entities, theirs: &Entities) -> Vec<(DataVersion, Compound)> {
    let theirs: FxHashSet<_> = theirs.iter().map(|(_, data)| checksum(&data.to_bytes())).collect();
    let own = ours.iter().filter(|(_, data)| !theirs.contains(&checksum(&data.to_bytes())));
    own.map(|(version, data)| (version, data.clone())).collect()
}

impl Transaction<'_> {
    /// Makes the change of `frames` in passes of this edit, in whichever dimensions they lie. Only
    /// the cells in which their two sides differ are written, and those that `also` names.
    pub(crate) fn apply(
        &mut self,
        frames: &Frames,
        also: impl Fn(&Key) -> world::Result<ChunkMask> + Sync,
    ) -> Result<()> {
        let chunks = frames.changes.keys().map(|key| key.in_layer(Layer::Terrain));
        let chunks = Vec::from_iter(BTreeSet::from_iter(chunks));
        for keys in chunks.chunk_by(|a, b| a.dimension == b.dimension) {
            self.in_dimension(&keys[0].dimension, |edit| {
                edit.hold(keys.iter().map(|key| key.chunk))?;
                keys.chunks(BATCH).try_for_each(|keys| edit.apply_batch(frames, keys, &also))
            })?;
        }
        Ok(())
    }

    /// Counts the positions that this edit has changed, and that somebody had changed since the
    /// chunks were as in `expected`.
    pub(crate) fn warn_of_later_work(
        &mut self,
        expected: Vec<(&Key, &Option<Extent>)>,
    ) -> Result<()> {
        let count = |&(key, expected): &(&Key, &Option<Extent>)| -> Result<u64> {
            self.progress().check()?;
            let frame = self.recorder.frames.changes.get(key);
            let is_changed = |it: &&Frame| Fingerprint::of(&it.before) != Fingerprint::of(expected);
            let Some(Frame { before, after, .. }) = frame.filter(is_changed) else { return Ok(0) };
            let open = |side| self.world().open_chunk(key, load(side)?.as_ref());
            let (Some(expected), Some(found), Some(left)) =
                (open(expected)?, open(before)?, open(after)?)
            else {
                return Ok(0);
            };
            let blocks = |other| found.differences(other).map_err(|fault| key.problem(fault));
            let biomes = |other| found.biome_differences(other).unwrap_or_default();
            let (blocks, biomes) =
                (&blocks(&expected)? & &blocks(&left)?, &biomes(&expected) & &biomes(&left));
            Ok((&blocks | &biomes).count().into())
        };
        let overwritten = expected.par_iter().map(count).sum::<Result<u64>>()?;
        self.tally.note(OVERWRITTEN.into(), overwritten);
        Ok(())
    }

    fn apply_batch(
        &mut self,
        frames: &Frames,
        keys: &[Key],
        also: &(impl Fn(&Key) -> world::Result<ChunkMask> + Sync),
    ) -> Result<()> {
        let height = self.height()?;
        let compare = |key: &Key| {
            let mut difference = Difference::of(frames, key, height)?;
            difference.blocks = &difference.blocks | &also(key)?;
            Ok((key.chunk, difference))
        };
        let differences: FxHashMap<_, _> = keys.par_iter().map(compare).collect::<Result<_>>()?;
        let mut cells = Mould::new();
        for (chunk, difference) in &differences {
            difference
                .cells()
                .sections()
                .for_each(|(y, it)| cells.insert_mask(chunk.section(y), it));
        }
        self.pass(&Selection::new(cells), Reporting::Counted, |canvas| {
            differences.get(&canvas.key.chunk).map_or(Ok(()), |it| it.paint(canvas))
        })?;
        let mut noted = differences.into_iter().filter(|(_, it)| !it.facts.is_empty());
        noted.try_for_each(|(chunk, difference)| self.annotate(chunk, difference.facts))
    }
}
