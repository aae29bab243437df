//! The facts that lists and maps show about each chunk.

use chunkwright_blocks::{Biome, DataVersion};
use chunkwright_chunk::Layer;
use chunkwright_geom::{ChunkPos, ChunkSet, RegionPos};
use chunkwright_world::{DimensionId, Problem, Progress, Result, World};

use super::reading::{ChunkReader, readable, scan};

/// What is known about one chunk. A fact that cannot be read is `None`, and such a count is 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChunkFacts {
    /// Where it lies.
    pub chunk: ChunkPos,
    /// The bytes that its terrain, entities and points of interest take up on the disk.
    pub size: u64,
    /// When it was last saved, in seconds since 1970.
    pub saved: Option<u32>,
    /// Whether we have changed it.
    pub edited: bool,
    /// What is wrong with it, if it is damaged.
    pub damage: Option<String>,
    /// The game version that last saved it.
    pub version: Option<DataVersion>,
    /// How far the game has generated it, without the namespace. A finished chunk is `full`.
    pub status: Option<String>,
    /// The ticks that players have spent near it.
    pub inhabited: Option<i64>,
    /// The world's age in ticks when the game last saved it.
    pub last_update: Option<i64>,
    /// The number of its entities.
    pub entities: u64,
    /// The number of its block entities.
    pub block_entities: u64,
    /// The commonest biome at its surface.
    pub biome: Option<Biome>,
}

/// The facts about each chunk of a region, in the order of its slots. `edited` is the chunks of the
/// dimension that we have changed.
pub fn region_facts(
    world: &World,
    dimension: &DimensionId,
    region: RegionPos,
    edited: &ChunkSet,
    progress: &Progress,
) -> Result<Vec<ChunkFacts>> {
    let stored = world.store().chunks(dimension, Layer::Terrain, region)?;
    let (chunks, mut all) = (stored.into_iter().map(|(chunk, _)| chunk).collect(), Vec::new());
    for_each_chunk(world, dimension, &chunks, edited, progress, |facts| all.push(facts))?;
    Ok(all)
}

/// Hands over the facts about each of `chunks` that exists, in the order of the set.
pub fn for_each_chunk(
    world: &World,
    dimension: &DimensionId,
    chunks: &ChunkSet,
    edited: &ChunkSet,
    progress: &Progress,
    mut take: impl FnMut(ChunkFacts),
) -> Result<()> {
    let read = |chunk: &mut ChunkReader<'_>| {
        Ok(ChunkFacts {
            chunk: chunk.pos(),
            size: chunk.size(),
            saved: readable(chunk.timestamp())?.filter(|&seconds| seconds > 0),
            edited: edited.contains(chunk.pos()),
            damage: chunk.damage()?.map(|Problem { key, fault }| format!("{key} {fault}")),
            version: readable(chunk.version())?.flatten(),
            status: readable(chunk.status())?,
            inhabited: readable(chunk.required("InhabitedTime"))?,
            last_update: readable(chunk.required("LastUpdate"))?,
            entities: readable(chunk.entity_count())?.unwrap_or(0) as u64,
            block_entities: readable(chunk.block_entity_count())?.unwrap_or(0) as u64,
            biome: readable(chunk.main_biome())?.flatten(),
        })
    };
    scan(world, dimension, chunks, progress, read, |_, facts| take(facts))
}
