//! Goes through many chunks on all threads, in bounded memory.

use std::collections::BTreeMap;
use std::path::Path;

use chunkwright_chunk::Layer;
use chunkwright_fs::Disk;
use chunkwright_geom::{ChunkPos, ChunkSet, RegionPos};
use chunkwright_world::{DimensionId, Key, Progress, Result, World};
use rayon::prelude::*;

use super::reader::ChunkReader;

/// So many chunks are read at a time. The threads wait for each other only between batches.
const BATCH: usize = 8192;
/// A region file gives each record whole sectors of this size.
const SECTOR: u64 = 4096;

/// How many of some chunks exist, and what they take up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The chunks that exist.
    pub chunks: u64,
    /// The bytes of their terrain, entities and points of interest on the disk.
    pub bytes: u64,
}

/// Measures chunks from the regions' headers, without reading any.
pub fn usage(
    world: &World,
    dimension: &DimensionId,
    chunks: &ChunkSet,
    progress: &Progress,
) -> Result<Usage> {
    let (sizes, mut usage) = (Sizes::new(world, dimension)?, Usage::default());
    for region in chunks.regions() {
        progress.check()?;
        for (_, size) in sizes.in_region(region, chunks)? {
            usage = Usage { chunks: usage.chunks + 1, bytes: usage.bytes + size };
        }
    }
    Ok(usage)
}

/// Runs `read` on each of the chunks that exists, in parallel, and hands the results to `take` in
/// the order of the set.
pub(crate) fn scan<T: Send>(
    world: &World,
    dimension: &DimensionId,
    chunks: &ChunkSet,
    progress: &Progress,
    read: impl Fn(&mut ChunkReader<'_>) -> Result<T> + Sync,
    mut take: impl FnMut(ChunkPos, T),
) -> Result<()> {
    let (sizes, mut regions) = (Sizes::new(world, dimension)?, chunks.regions().peekable());
    let read_one = |(chunk, size)| -> Result<(ChunkPos, T)> {
        progress.step()?;
        let mut reader = ChunkReader::new(world.store(), Key::terrain(dimension, chunk), size);
        Ok((chunk, read(&mut reader)?))
    };
    progress.expect(chunks.len() as usize);
    while regions.peek().is_some() {
        let mut batch = Vec::new();
        while let Some(region) = regions.next_if(|_| batch.len() < BATCH) {
            batch.extend(sizes.in_region(region, chunks)?);
        }
        let results = batch.into_par_iter().with_max_len(64).map(&read_one);
        for (chunk, result) in results.collect::<Result<Vec<_>>>()? {
            take(chunk, result);
        }
    }
    Ok(())
}

/// The sizes of a dimension's chunks.
struct Sizes<'a> {
    world: &'a World,
    dimension: &'a DimensionId,
    /// The sizes of the `.mcc` files, for which a region's header counts only one sector.
    external: BTreeMap<(Layer, ChunkPos), u64>,
}

impl<'a> Sizes<'a> {
    fn new(world: &'a World, dimension: &'a DimensionId) -> Result<Self> {
        let mut external = BTreeMap::new();
        for folder in world.folder().dimensions().iter().filter(|it| it.id == *dimension) {
            for layer in Layer::GAME {
                let paths = Disk::list(&folder.path.join(layer.folder()))?;
                external.extend(paths.iter().filter_map(|path| {
                    Some(((layer, chunk_of_file(path)?), path.metadata().ok()?.len()))
                }));
            }
        }
        Ok(Self { world, dimension, external })
    }

    /// Those of `chunks` that exist in a region, each with its bytes.
    fn in_region(&self, region: RegionPos, chunks: &ChunkSet) -> Result<Vec<(ChunkPos, u64)>> {
        let (mut sizes, mut exists) = ([0; 1024], [false; 1024]);
        for layer in Layer::GAME {
            for (chunk, size) in self.world.store().chunks(self.dimension, layer, region)? {
                let external = self.external.get(&(layer, chunk)).filter(|_| size == SECTOR);
                sizes[chunk.slot()] += size.next_multiple_of(SECTOR) + external.unwrap_or(&0);
                exists[chunk.slot()] |= layer == Layer::Terrain;
            }
        }
        let existing = chunks.in_region(region).filter(|chunk| exists[chunk.slot()]);
        Ok(existing.map(|chunk| (chunk, sizes[chunk.slot()])).collect())
    }
}

/// The chunk in a file named `c.X.Z.mcc`.
fn chunk_of_file(path: &Path) -> Option<ChunkPos> {
    let name = path.file_name()?.to_str()?;
    let (x, z) = name.strip_prefix("c.")?.strip_suffix(".mcc")?.split_once('.')?;
    Some(ChunkPos::new(x.parse().ok()?, z.parse().ok()?))
}
