//! Single places on the map: where it opens, and what lies under the pointer.

use crate::Result;
use crate::api::ColumnTop;
use chunkwright_chunk::{Chunk, Fault, Layer};
use chunkwright_geom::{BlockPos, ChunkPos};
use chunkwright_render::{ChunkState, MapSource};
use chunkwright_world::{Error, Key};
use std::cmp::Reverse;

/// How many of the largest chunks are tried as the place to open on.
const TRIED_CHUNKS: usize = 512;

/// The x and z of a place where there is something to see: that of the player, that of the spawn,
/// or that of the largest chunk with a block. `None` if the dimension has no chunk.
pub(crate) fn start(map: MapSource<'_>) -> Result<Option<[i32; 2]>> {
    let MapSource { world, dimension, .. } = map;
    let player = world.folder().player(None).ok().filter(|player| player.dimension == *dimension);
    let level = world.folder().level().filter(|level| level.spawn_dimension == *dimension);
    let known = [player.map(|it| BlockPos::containing(it.position)), level.map(|it| it.spawn)];
    for pos in known.into_iter().flatten() {
        if map.state(pos.chunk())? == ChunkState::Drawn {
            return Ok(Some([pos.x, pos.z]));
        }
    }

    let mut largest = Vec::new();
    for region in world.store().regions(dimension, Layer::Terrain)? {
        largest.extend(world.store().chunks(dimension, Layer::Terrain, region)?);
        largest.sort_by_key(|&(pos, size)| (Reverse(size), pos.x.abs() + pos.z.abs()));
        largest.truncate(TRIED_CHUNKS);
    }
    let centre = |pos: ChunkPos| [pos.x * 16 + 8, pos.z * 16 + 8];
    for &(pos, _) in &largest {
        if map.state(pos)? == ChunkState::Drawn {
            return Ok(Some(centre(pos)));
        }
    }
    Ok(largest.first().map(|&(pos, _)| centre(pos)))
}

/// `None` where the map shows no block. The tile says why.
pub(crate) fn column_top(map: MapSource<'_>, x: i32, z: i32) -> Result<Option<ColumnTop>> {
    block_in_column(map, x, z, |chunk| map.top(chunk, x, z))
}

/// `None` outside the world's height, and in a chunk that is missing or damaged.
pub(crate) fn block(map: MapSource<'_>, pos: BlockPos) -> Result<Option<ColumnTop>> {
    block_in_column(map, pos.x, pos.z, |chunk| Ok(chunk.height().contains(pos.y).then_some(pos.y)))
}

fn block_in_column(
    map: MapSource<'_>,
    x: i32,
    z: i32,
    pick_y: impl Fn(&Chunk) -> Result<Option<i32>, Fault>,
) -> Result<Option<ColumnTop>> {
    let key = Key::terrain(map.dimension, BlockPos::new(x, 0, z).chunk());
    let read = || {
        let record = map.world.store().read(&key)?;
        let Some(chunk) = map.world.open_chunk(&key, record.as_ref())? else { return Ok(None) };
        let describe = |y| {
            let pos = BlockPos::new(x, y, z);
            let biome = chunk.biome(pos)?.map(|biome| biome.to_string());
            Ok(ColumnTop { y, block: chunk.block(pos)?.to_string(), biome })
        };
        let found = pick_y(&chunk).and_then(|y| y.map(describe).transpose());
        found.map_err(|fault| key.problem(fault))
    };
    match read() {
        Err(Error::Chunk(_)) => Ok(None),
        result => Ok(result?),
    }
}
