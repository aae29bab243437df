//! Finding builds: clusters of blocks that the game's generator would not have placed.
//!
//! A block is generated if the dimension's land has its kind, or if it lies in a dungeon or in a
//! piece of a structure that has its kind. Every other block counts as built.

mod clusters;
mod detector;
mod land;
mod materials;
mod structures;

use chunkwright_blocks::BlockKind;
use chunkwright_edit::Result;
use chunkwright_geom::{Bounds, ChunkPos, ChunkSet, MOULD_LIMIT, Mould, ShapeError};
use chunkwright_world::{self as world, DimensionId, Key, Progress, World};
use parking_lot::Mutex;
use rayon::prelude::*;

use self::clusters::Clusters;
use self::detector::{BuildDetector, Doubt};
use super::{Hit, Matches, Search};

/// Built blocks that lie near each other.
#[derive(Clone, Debug)]
pub struct Build {
    /// How many there are.
    pub blocks: u64,
    /// The box around them.
    pub bounds: Bounds,
    /// Their kinds with counts, the most common first.
    pub materials: Vec<(BlockKind, u64)>,
}

/// What [`chunks_with_builds`] found. Unfinished chunks are in neither set.
#[derive(Clone, Debug, Default)]
pub struct BuiltChunks {
    /// The chunks that may hold something built.
    pub built: ChunkSet,
    /// The chunks that are damaged, too old or too new to be judged.
    pub unreadable: ChunkSet,
}

/// Those of `candidates` that may hold something built. This is for deciding what to delete, so one
/// block is enough, and a block that could be either built or generated counts as built.
pub fn chunks_with_builds(
    world: &World,
    dimension: &DimensionId,
    candidates: &ChunkSet,
    progress: &Progress,
) -> Result<BuiltChunks> {
    let detector = BuildDetector::new(world, dimension);
    let may_hold_build = |key: &Key| -> world::Result<bool> {
        let chunk = world.open_chunk(key, world.store().read(key)?.as_ref())?;
        let verdict = chunk.map_or(Ok(false), |chunk| detector.may_hold_build(&chunk));
        verdict.map_err(|fault| key.problem(fault))
    };
    let found = Mutex::new(BuiltChunks::default());
    let judge = |chunk: ChunkPos| -> Result<()> {
        progress.step()?;
        match may_hold_build(&Key::terrain(dimension, chunk)) {
            Ok(false) => {}
            Ok(true) => found.lock().built.insert(chunk),
            Err(world::Error::Chunk(_)) => found.lock().unreadable.insert(chunk),
            Err(error) => return Err(error.into()),
        }
        Ok(())
    };
    progress.expect(candidates.len() as usize);
    for region in candidates.regions() {
        Vec::from_iter(candidates.in_region(region)).into_par_iter().try_for_each(judge)?;
    }
    Ok(found.into_inner())
}

impl Search<'_> {
    /// Finds the builds of at least `smallest` blocks, the largest first. Each is found at its
    /// highest block.
    pub fn builds(&self, smallest: u64) -> Result<Matches<Build>> {
        let first = self.first_dimension();
        let clusters_of = |id| (id, Mutex::new(Clusters::default()));
        let all_clusters = Vec::from_iter(self.dimensions().map(clusters_of));
        let kept_cells = Mutex::new(Vec::new());
        let warnings = self.scan_with(
            |dimension| Ok(BuildDetector::new(self.world, dimension)),
            |_| true,
            |detector, visit| {
                let (chunk, dimension) = (visit.chunk, &visit.key.dimension);
                let built = visit.checked(detector.built_blocks(chunk, Doubt::Generated))?;
                let clusters = all_clusters.iter().find(|(id, _)| *id == dimension);
                let Some((_, clusters)) = clusters else { return Ok(()) };
                for (y, cells) in built.sections() {
                    let (section, cells) = (chunk.pos().section(y), cells & &visit.selected(y));
                    let counts = visit.checked(chunk.section(y))?.count(&cells);
                    clusters.lock().add(section, &cells, &counts);
                    if self.keeps_positions && dimension == first && !cells.is_empty() {
                        let mut kept_cells = kept_cells.lock();
                        kept_cells.push((section, cells));
                        if kept_cells.len() > MOULD_LIMIT {
                            return Err(ShapeError::MouldTooLarge.into());
                        }
                    }
                }
                Ok(())
            },
        )?;

        let (mut hits, mut positions) = (Vec::new(), Mould::new());
        for (dimension, clusters) in all_clusters {
            let mut clusters = clusters.into_inner();
            if dimension == first {
                for (section, cells) in std::mem::take(&mut *kept_cells.lock()) {
                    if clusters.size_at(section) >= smallest {
                        positions.insert_mask(section, &cells);
                    }
                }
            }
            let builds = clusters.into_builds().filter(|(_, build)| build.blocks >= smallest);
            let hit = |(position, what)| Hit { dimension: dimension.clone(), position, what };
            hits.extend(builds.map(hit));
        }
        hits.sort_by_key(|hit| (std::cmp::Reverse(hit.what.blocks), hit.position));
        let in_first = hits.iter().filter(|hit| hit.dimension == *first);
        let bounds = in_first.map(|hit| hit.what.bounds).reduce(Bounds::union);
        let count = hits.len() as u64;
        hits.truncate(self.limit);
        Ok(Matches { hits, count, bounds, positions, warnings })
    }
}
