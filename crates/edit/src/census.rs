//! Counting and finding blocks.

use crate::iterator::Visit;
use crate::mask::MaskContext;
use crate::outcome::Tally;
use crate::{BlockIterator, Editor, Job, Mask, Result, Selection, Skipped};
use chunkwright_blocks::{Biome, BlockState};
use chunkwright_chunk::{Chunk, ChunkMask};
use chunkwright_clip::{Clip, Placement};
use chunkwright_geom::{MOULD_LIMIT, Mould, Shape, ShapeError, sections};
use chunkwright_world::{ChunkCache, Key, World};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The blocks that a selection holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Census {
    /// Each state and its count, the most common first.
    pub states: Vec<(BlockState, u64)>,
    /// The selected positions that could not be read.
    pub skipped: Skipped,
    /// Warnings for the builder.
    pub warnings: Vec<String>,
}

impl Census {
    /// The count of all states together.
    pub fn total(&self) -> u64 {
        self.states.iter().map(|(_, count)| count).sum()
    }
}

/// The biomes that a selection lies in.
#[derive(Clone, Debug, Default)]
pub struct BiomeCensus {
    /// Each biome and its count of blocks, the most common first.
    pub biomes: Vec<(Biome, u64)>,
    /// The selected positions that could not be read.
    pub skipped: Skipped,
    /// Warnings for the builder.
    pub warnings: Vec<String>,
}

/// The blocks of a selection that passed a mask.
#[derive(Clone, Debug, Default)]
pub struct Filtered {
    /// Where they lie.
    pub mould: Mould,
    /// The selected positions that could not be read.
    pub skipped: Skipped,
    /// Warnings for the builder.
    pub warnings: Vec<String>,
}

impl Editor {
    /// Counts the selected blocks that pass `mask`.
    pub fn census(&self, job: &Job<'_>, selection: &Selection, mask: &Mask) -> Result<Census> {
        let totals = Mutex::new(FxHashMap::<BlockState, u64>::default());
        let tally = survey(self.world(), job, selection, mask, |key, chunk, passed| {
            let mut counts = Vec::new();
            for (y, cells) in passed.sections() {
                counts.extend(chunk.section(y).map_err(|fault| key.problem(fault))?.count(cells));
            }
            let mut totals = totals.lock();
            for (state, count) in counts {
                *totals.entry(state).or_default() += u64::from(count);
            }
            Ok(())
        })?;
        let states = commonest_first(totals.into_inner());
        Ok(Census { states, skipped: tally.skipped, warnings: tally.warnings() })
    }

    /// Counts the blocks of a clip that pass `mask`, as [`filter_clip`](Self::filter_clip) tests
    /// it.
    pub fn clip_census(&self, job: &Job<'_>, clip: &Arc<Clip>, mask: &Mask) -> Result<Census> {
        let passed = Placement::in_place(self.filter_clip(job, clip, mask)?);
        let mut totals = FxHashMap::default();
        for section in passed.bounds().into_iter().flat_map(|all| sections(&passed, all)) {
            job.progress.check()?;
            for (state, count) in passed.section(section)?.count(&passed.mask(section)) {
                *totals.entry(state).or_default() += u64::from(count);
            }
        }
        Ok(Census { states: commonest_first(totals), ..Census::default() })
    }

    /// Finds the selected blocks that pass `mask`.
    pub fn filter(&self, job: &Job<'_>, selection: &Selection, mask: &Mask) -> Result<Filtered> {
        let found = Mutex::new((Mould::new(), 0));
        let tally = survey(self.world(), job, selection, mask, |key, _, passed| {
            let (mould, sections) = &mut *found.lock();
            for (y, cells) in passed.sections() {
                mould.insert_mask(key.chunk.section(y), cells);
                *sections += 1;
            }
            if *sections > MOULD_LIMIT { Err(ShapeError::MouldTooLarge.into()) } else { Ok(()) }
        })?;
        let (mould, _) = found.into_inner();
        Ok(Filtered { mould, skipped: tally.skipped, warnings: tally.warnings() })
    }

    /// The biomes that the selected blocks lie in.
    pub fn biomes(&self, job: &Job<'_>, selection: &Selection) -> Result<BiomeCensus> {
        let totals = Mutex::new(BTreeMap::<Biome, u64>::new());
        let tally = survey(self.world(), job, selection, &Mask::Any, |key, chunk, selected| {
            for (y, cells) in selected.sections() {
                for (biome, area) in chunk.biomes(y).map_err(|fault| key.problem(fault))? {
                    *totals.lock().entry(biome).or_default() += u64::from((area & cells).count());
                }
            }
            Ok(())
        })?;
        let mut biomes = Vec::from_iter(totals.into_inner().into_iter().filter(|it| it.1 > 0));
        biomes.sort_by_key(|&(_, count)| Reverse(count));
        Ok(BiomeCensus { biomes, skipped: tally.skipped, warnings: tally.warnings() })
    }
}

fn commonest_first(totals: FxHashMap<BlockState, u64>) -> Vec<(BlockState, u64)> {
    let mut states = Vec::from_iter(totals);
    states.sort_by_cached_key(|&(state, count)| (Reverse(count), state.to_string()));
    states
}

/// Hands each chunk to `read` with the selected positions that pass `mask`, on all threads.
pub(crate) fn survey(
    world: &World,
    job: &Job<'_>,
    selection: &Selection,
    mask: &Mask,
    read: impl Fn(&Key, &Chunk, &ChunkMask) -> Result<()> + Sync,
) -> Result<Tally> {
    let around = ChunkCache::new(world, job.dimension)?.for_job(job.progress);
    let visit = |Visit { key, chunk, selected, .. }: Visit<'_>| {
        let mask_context = MaskContext::of(&around).at(key, chunk, false);
        read(key, chunk, &mask_context.passing(mask, key.chunk, selected, job.seed)?)
    };
    let blocks = BlockIterator::new(world, job.dimension, selection)?;
    let (_, tally) = blocks.visit(job.progress, |key| world.store().read(key), visit)?;
    tally.check()?;
    Ok(tally)
}
