//! Opening every chunk of a dimension.

use crate::{DimensionId, Error, Key, Problem, Progress, Result, Store};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Chunk, Layer};
use chunkwright_geom::{ChunkPos, Height};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// What terrain a dimension holds.
#[derive(Debug, Default)]
pub struct Survey {
    /// The chunks that can be used.
    pub counts: ChunkCounts,
    /// The chunks that cannot be used, in order.
    pub problems: Vec<Problem>,
    /// An error for each region file of which no chunk can be used.
    pub damaged_files: Vec<Error>,
    /// The versions of the finished chunks, each with the height that such chunks show.
    pub(crate) heights: BTreeMap<DataVersion, Height>,
}

/// How many chunks of terrain there are, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChunkCounts {
    /// How many chunks are finished.
    pub finished: u64,
    /// How many the game has begun to generate.
    pub unfinished: u64,
    /// The lowest and the highest x and z of the finished chunks.
    pub bounds: Option<[ChunkPos; 2]>,
}

impl Survey {
    pub(crate) fn take(
        store: &Store,
        dimension: &DimensionId,
        progress: &Progress,
    ) -> Result<Self> {
        let (mut chunks, mut damaged_files) = (vec![], vec![]);
        for region in store.regions(dimension, Layer::Terrain)? {
            match store.region_file(dimension, Layer::Terrain, region)? {
                (path, Err(fault)) => damaged_files.push(fault.at(path)),
                (_, Ok(_)) => chunks.extend(store.chunks(dimension, Layer::Terrain, region)?),
            }
        }
        progress.expect(chunks.len());
        let look = |(chunk, _)| {
            progress.step()?;
            match Self::of_one(store, &Key::terrain(dimension, chunk)) {
                Err(Error::Chunk(problem)) => {
                    Ok(Self { problems: vec![problem], ..Self::default() })
                }
                survey => survey,
            }
        };
        let chunks =
            chunks.into_par_iter().map(look).try_reduce(Self::default, |a, b| Ok(a.merged(b)))?;
        Ok(Self { damaged_files, ..chunks })
    }

    fn of_one(store: &Store, key: &Key) -> Result<Self> {
        let Some(record) = store.read(key)? else { return Ok(Self::default()) };
        let chunk = Chunk::open(&record, key.chunk, None).map_err(|fault| key.problem(fault))?;
        let counts = ChunkCounts::of(key.chunk, chunk.is_some());
        let heights = chunk.iter().map(|chunk| (chunk.version(), chunk.height())).collect();
        Ok(Self { counts, heights, ..Self::default() })
    }

    fn merged(mut self, other: Self) -> Self {
        self.counts.add(other.counts);
        self.problems.extend(other.problems);
        for (version, height) in other.heights {
            let known = self.heights.entry(version).or_insert(height);
            *known = known.union(height);
        }
        self
    }
}

impl ChunkCounts {
    /// The counts of one chunk.
    pub fn of(chunk: ChunkPos, is_finished: bool) -> Self {
        let bounds = is_finished.then_some([chunk; 2]);
        Self { finished: is_finished.into(), unfinished: (!is_finished).into(), bounds }
    }

    /// Adds the counts of other chunks.
    pub fn add(&mut self, other: Self) {
        self.finished += other.finished;
        self.unfinished += other.unfinished;
        self.bounds = self.bounds.into_iter().chain(other.bounds).reduce(|[a, b], [c, d]| {
            [ChunkPos::new(a.x.min(c.x), a.z.min(c.z)), ChunkPos::new(b.x.max(d.x), b.z.max(d.z))]
        });
    }
}
