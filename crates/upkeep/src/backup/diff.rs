//! Comparing a world with a backup.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use chunkwright_blocks::BlockKind;
use chunkwright_chunk::{Chunk, ChunkMask};
use chunkwright_edit::Selection;
use chunkwright_geom::{Bounds, ChunkPos, Height, MOULD_LIMIT, Mould, ShapeError};
use chunkwright_world::{self as world, DimensionId, Key, Progress, World};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::error::Result;
use super::source::{SourceWorld, open_verified};
use super::unusable::Unusable;

/// How a chunk differs from the backup's. An unfinished chunk counts as absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChunkStatus {
    /// Both worlds have it, with different blocks or block entities.
    Changed,
    /// Only the world has it.
    Added,
    /// Only the backup has it.
    Removed,
    /// It is damaged, too old or too new in one of them.
    Unreadable,
}

/// One chunk that differs.
#[derive(Clone, Copy, Debug)]
pub struct ChunkDifference {
    /// Which chunk.
    pub chunk: ChunkPos,
    /// How it differs.
    pub status: ChunkStatus,
    /// How many selected blocks differ, if it is [changed](ChunkStatus::Changed).
    pub blocks: u32,
    /// The box around those.
    pub bounds: Option<Bounds>,
}

/// How often one kind of block stands at the positions that differ.
#[derive(Clone, Copy, Debug)]
pub struct BlockDifference {
    /// Which kind.
    pub kind: BlockKind,
    /// How often in the world.
    pub in_world: u64,
    /// How often in the backup.
    pub in_backup: u64,
}

/// How a selection differs from a backup.
#[derive(Clone, Debug)]
pub struct Differences {
    /// The chunks that differ, in order.
    pub chunks: Vec<ChunkDifference>,
    /// The blocks that differ, the commonest first.
    pub blocks: Vec<BlockDifference>,
    /// Why chunks are [unreadable](ChunkStatus::Unreadable).
    pub unusable: Unusable,
    /// If it was asked for, what a restore would write: the blocks that differ, and the selected
    /// part of each chunk that is removed or unreadable.
    pub mould: Option<Mould>,
}

/// Compares the selected blocks. Chunks whose bytes are the same in both worlds are not inflated.
pub fn diff(
    (world, dimension): (&World, &DimensionId),
    backup: &mut SourceWorld,
    selection: &Selection,
    makes_mould: bool,
    progress: &Progress,
) -> Result<Differences> {
    let (height, in_place) = (world.height(dimension)?, ChunkPos::new(0, 0));
    let mut chunks =
        backup.chunks_landing_in(dimension, in_place, (selection, height), progress)?.all;
    backup.load(dimension, &chunks, progress)?;
    let in_backup = chunks.len();
    chunks.unite(&selection.stored_chunks(world, dimension, progress)?.all);

    let (kinds, unusable, faults_in_backup) = Default::default();
    let comparison =
        Comparison { world, backup, selection, height, kinds, unusable, faults_in_backup };
    let (mut rows, mut mould, mut sections) = (Vec::new(), Mould::new(), 0);
    progress.expect(chunks.len() as usize);
    for region in chunks.regions() {
        let compare = |chunk| {
            progress.step()?;
            let found = comparison.chunk(&Key::terrain(dimension, chunk))?;
            Ok(found.map(|(row, positions)| (row, makes_mould.then_some(positions))))
        };
        let found = Vec::from_iter(chunks.in_region(region)).into_par_iter().map(compare);
        for (row, positions) in found.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            rows.push(row);
            for (y, cells) in positions.iter().flat_map(ChunkMask::sections) {
                mould.insert_mask(row.chunk.section(y), cells);
                sections += 1;
            }
        }
        if sections > MOULD_LIMIT {
            return Err(ShapeError::MouldTooLarge.into());
        }
    }
    let unusable = comparison.unusable.into_inner();
    // A backup of which nothing can be read is an error. An empty one is not.
    if in_backup > 0 {
        unusable.check(in_backup.saturating_sub(comparison.faults_in_backup.into_inner()))?;
    }
    let counts = comparison.kinds.into_inner().into_iter();
    let mut blocks = Vec::from_iter(counts.map(|(kind, [in_world, in_backup])| BlockDifference {
        kind,
        in_world,
        in_backup,
    }));
    blocks.sort_by_cached_key(|it| (Reverse(it.in_world + it.in_backup), it.kind.to_string()));
    Ok(Differences { chunks: rows, blocks, unusable, mould: makes_mould.then_some(mould) })
}

/// Compares chunks on any number of threads, and adds up what it finds.
struct Comparison<'a> {
    world: &'a World,
    backup: &'a SourceWorld,
    selection: &'a Selection,
    height: Height,
    /// The counts in the world and in the backup.
    kinds: Mutex<FxHashMap<BlockKind, [u64; 2]>>,
    unusable: Mutex<Unusable>,
    faults_in_backup: AtomicU64,
}

impl Comparison<'_> {
    /// How a chunk differs, if it does, and the positions that a restore would write.
    fn chunk(&self, key: &Key) -> Result<Option<(ChunkDifference, ChunkMask)>> {
        let (ours, theirs) = (self.world.store().read(key), self.backup.read(key));
        if matches!((&ours, &theirs), (Ok(ours), Ok(theirs)) if ours == theirs) {
            return Ok(None);
        }
        let ours = ours.and_then(|record| open_verified(self.world, key, record));
        let theirs = theirs.and_then(|record| open_verified(self.backup.world(), key, record));
        let status = match (ours, theirs) {
            (Ok(None), Ok(None)) => return Ok(None),
            (Ok(Some(ours)), Ok(Some(theirs))) => return Ok(self.blocks(key, [&ours, &theirs])?),
            (Ok(Some(_)), Ok(None)) => ChunkStatus::Added,
            (Ok(None), Ok(Some(_))) => ChunkStatus::Removed,
            (_, Err(world::Error::Chunk(problem))) => {
                self.faults_in_backup.fetch_add(1, Relaxed);
                self.unusable.lock().add_theirs(problem);
                ChunkStatus::Unreadable
            }
            (Err(world::Error::Chunk(problem)), Ok(_)) => {
                self.unusable.lock().add_ours(problem);
                ChunkStatus::Unreadable
            }
            (_, Err(error)) | (Err(error), _) => return Err(error.into()),
        };
        let sections = self.height.sections().filter(|_| status != ChunkStatus::Added);
        let selected = sections.map(|y| (y, self.selection.mask(key.chunk.section(y)))).collect();
        Ok(Some((ChunkDifference { chunk: key.chunk, status, blocks: 0, bounds: None }, selected)))
    }

    fn blocks(
        &self,
        key: &Key,
        sides @ [ours, theirs]: [&Chunk; 2],
    ) -> world::Result<Option<(ChunkDifference, ChunkMask)>> {
        let (chunk, problem) = (key.chunk, |fault| key.problem(fault));
        let mut all = ours.differences(theirs).map_err(problem)?;
        // A chunk from before 1.18 says nothing about the layers that the game has added.
        sides.iter().for_each(|side| all.keep_sections(side.height().sections()));
        let selected = |(y, cells)| (y, self.selection.mask(chunk.section(y)) & cells);
        let differing = ChunkMask::from_iter(all.sections().map(selected));
        for (y, cells) in differing.sections() {
            for (index, side) in sides.iter().enumerate() {
                let counts = side.section(y).map_err(problem)?.count(cells);
                let mut kinds = self.kinds.lock();
                for (state, count) in counts {
                    kinds.entry(state.kind()).or_default()[index] += u64::from(count);
                }
            }
        }
        let (blocks, bounds) = (differing.count(), differing.bounds(chunk));
        let row = ChunkDifference { chunk, status: ChunkStatus::Changed, blocks, bounds };
        Ok((blocks > 0).then_some((row, differing)))
    }
}
