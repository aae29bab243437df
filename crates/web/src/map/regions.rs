//! A dimension's regions: their list, their tiles, and their chunks' values for the overlays.

use super::cache::{TileCache, hash_of};
use crate::Result;
use crate::api::{ChunkValues, MapIndex, RegionEntry};
use crate::world::{Stamp, WorldSnapshot};
use chunkwright_chunk::Layer;
use chunkwright_geom::RegionPos;
use chunkwright_render::{MapSource, Tile};
use chunkwright_upkeep::query::region_facts;
use chunkwright_world::{DimensionId, Progress, World};
use std::iter::successors;

/// A tile of level `n` has one pixel for `2^n` blocks. The coarsest has one for each chunk.
pub(crate) const COARSEST_LEVEL: usize = 4;

const TICKS_PER_SECOND: f64 = 20.0;

/// Which tile of a dimension.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileKey {
    pub region: RegionPos,
    pub level: usize,
    pub ceiling: Option<i32>,
}

pub(crate) fn index(snapshot: &WorldSnapshot, dimension: &DimensionId) -> Result<MapIndex> {
    let world = snapshot.world();
    let entry = |region: RegionPos| {
        let version = format!("{:x}", hash_of(snapshot.region_version(dimension, region)));
        RegionEntry { x: region.x, z: region.z, version }
    };
    let level = world.folder().level().filter(|level| level.spawn_dimension == *dimension);
    Ok(MapIndex {
        regions: world.store().regions(dimension, Layer::Terrain)?.into_iter().map(entry).collect(),
        spawn: level.map(|level| level.spawn.to_array()),
    })
}

/// A tile of the world's files, from the cache if it can be.
pub(crate) fn cached_tile(
    cache: &TileCache,
    snapshot: &WorldSnapshot,
    dimension: &DimensionId,
    key: TileKey,
    progress: &Progress,
) -> Result<Vec<u8>> {
    let Some((path, stamp)) = snapshot.terrain_file(dimension, key.region) else {
        return tile(snapshot.world(), dimension, key, progress);
    };
    let (cache_key, version) = (|level| hash_of((&path, key.ceiling, level)), hash_of(stamp));
    if let Some(tile) = cache.get(cache_key(key.level), version) {
        return Ok(tile);
    }
    // Zooming out needs the coarser levels, which cost little beside reading the chunks again.
    let mut tiles = draw(snapshot.world(), dimension, key, COARSEST_LEVEL, progress)?;
    if Stamp::read(&path) == Some(stamp) {
        (key.level..).zip(&tiles).for_each(|(level, it)| cache.put(cache_key(level), version, it));
    }
    Ok(tiles.swap_remove(0))
}

/// A tile of a world that has unsaved changes.
pub(crate) fn tile(
    world: &World,
    dimension: &DimensionId,
    key: TileKey,
    progress: &Progress,
) -> Result<Vec<u8>> {
    Ok(draw(world, dimension, key, key.level, progress)?.swap_remove(0))
}

/// The tiles from the key's level to `last_level`. Each is a byte for the state of each chunk,
/// and then a PNG file.
fn draw(
    world: &World,
    dimension: &DimensionId,
    TileKey { region, level, ceiling }: TileKey,
    last_level: usize,
    progress: &Progress,
) -> Result<Vec<Vec<u8>>> {
    let finest = MapSource { world, dimension, ceiling }.tile(region, progress)?;
    let encode =
        |tile: Tile| Ok([tile.states.iter().map(|&it| it as u8).collect(), tile.png()?].concat());
    let levels = successors(Some(finest), |tile| Some(tile.halved()));
    levels.take(last_level + 1).skip(level).map(encode).collect()
}

/// The values of each chunk that a region has.
pub(crate) fn values(
    snapshot: &WorldSnapshot,
    dimension: &DimensionId,
    region: RegionPos,
    progress: &Progress,
) -> Result<Vec<ChunkValues>> {
    let edited = snapshot.editor.edited_chunks(dimension)?;
    let facts = region_facts(snapshot.world(), dimension, region, &edited, progress)?;
    let values = facts.into_iter().map(|facts| ChunkValues {
        slot: facts.chunk.slot(),
        inhabited: facts.inhabited.map(|ticks| ticks as f64 / TICKS_PER_SECOND),
        saved: facts.saved,
        version: facts.version.map(|version| version.to_string()),
        status: if facts.damage.is_some() { Some("damaged".into()) } else { facts.status },
        size: facts.size,
        entities: facts.entities,
        block_entities: facts.block_entities,
        biome: facts.biome.map(|biome| biome.to_string()),
        is_edited: facts.edited,
    });
    Ok(values.collect())
}
