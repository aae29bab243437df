//! Reading every chunk of a dimension.

use crate::{DimensionId, Error, Key, Notes, Problem, Progress, Result, Store};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Chunk, Fault, Layer};
use chunkwright_geom::{ChunkPos, Height};
use chunkwright_nbt::Compound;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// How closely a survey looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Opens each chunk.
    Status,
    /// Also decodes every block, and reads entities, points of interest and our notes.
    Everything,
}

/// What a dimension holds.
#[derive(Debug, Default)]
pub struct Survey {
    /// How many chunks are finished.
    pub finished: u64,
    /// How many the game has begun to generate.
    pub unfinished: u64,
    /// The lowest and the highest x and z of the finished chunks.
    pub bounds: Option<[ChunkPos; 2]>,
    /// The chunks that cannot be used, in order.
    pub problems: Vec<Problem>,
    /// An error for each region file of which no chunk can be used.
    pub damaged_files: Vec<Error>,
    /// Files that list no chunk but hold several, with that count. The game leaves such a file when
    /// it has removed them all, and so does damage to the first half of the header.
    pub emptied_files: Vec<(PathBuf, usize)>,
    /// The versions of the finished chunks, each with the height that such chunks show.
    pub(crate) heights: BTreeMap<DataVersion, Height>,
}

impl Survey {
    pub(crate) fn take(
        store: &Store,
        dimension: &DimensionId,
        depth: Depth,
        progress: &Progress,
    ) -> Result<Self> {
        let layers = match depth {
            Depth::Status => &[Layer::Terrain][..],
            Depth::Everything => &[Layer::Terrain, Layer::Entities, Layer::Poi, Layer::Notes],
        };
        let (mut places, mut damaged_files, mut emptied_files) = (vec![], vec![], vec![]);
        for &layer in layers {
            for region in store.regions(dimension, layer)? {
                match store.region_file(dimension, layer, region)? {
                    (path, Err(fault)) => {
                        damaged_files.push(fault.at(path));
                        continue;
                    }
                    (path, Ok(Some(file))) => {
                        if let count @ 2.. = file.unlisted_records()? {
                            emptied_files.push((path, count));
                        }
                    }
                    (_, Ok(None)) => {}
                }
                let chunks = store.chunks(dimension, layer, region)?;
                places.extend(chunks.into_iter().map(|(chunk, _)| (layer, chunk)));
            }
        }
        progress.expect(places.len());
        let look = |(layer, chunk)| {
            progress.step()?;
            match Self::of_one(store, &Key { dimension: dimension.clone(), layer, chunk }, depth) {
                Err(Error::Chunk(problem)) => {
                    Ok(Self { problems: vec![problem], ..Self::default() })
                }
                survey => survey,
            }
        };
        let chunks =
            places.into_par_iter().map(look).try_reduce(Self::default, |a, b| Ok(a.merged(b)))?;
        Ok(Self { damaged_files, emptied_files, ..chunks })
    }

    fn of_one(store: &Store, key: &Key, depth: Depth) -> Result<Self> {
        let Some(record) = store.read(key)? else { return Ok(Self::default()) };
        let look = || -> Result<Self, Fault> {
            if key.layer == Layer::Notes {
                return Notes::open(Some(&record)).map(|_| Self::default());
            }
            if key.layer != Layer::Terrain {
                Compound::from_bytes(&record.inflate()?)?;
                return Ok(Self::default());
            }
            let Some(chunk) = Chunk::open(&record, key.chunk, None)? else {
                return Ok(Self { unfinished: 1, ..Self::default() });
            };
            if depth == Depth::Everything {
                chunk.verify()?;
            }
            let heights = [(chunk.version(), chunk.height())].into();
            Ok(Self { finished: 1, bounds: Some([key.chunk; 2]), heights, ..Self::default() })
        };
        look().map_err(|fault| key.problem(fault))
    }

    fn merged(mut self, other: Self) -> Self {
        self.finished += other.finished;
        self.unfinished += other.unfinished;
        self.bounds = self.bounds.into_iter().chain(other.bounds).reduce(|[a, b], [c, d]| {
            [ChunkPos::new(a.x.min(c.x), a.z.min(c.z)), ChunkPos::new(b.x.max(d.x), b.z.max(d.z))]
        });
        self.problems.extend(other.problems);
        for (version, height) in other.heights {
            let known = self.heights.entry(version).or_insert(height);
            *known = known.union(height);
        }
        self
    }
}
