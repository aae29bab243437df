//! Finding a safe place to stand. This reads the disk, so it is not for the game thread.

use chunkwright_blocks::BlockState;
use chunkwright_chunk::Layer;
use chunkwright_geom::{BlockPos, ChunkPos};
use chunkwright_protocol::{Location, Look};
use chunkwright_world::{ChunkCache, DimensionId, Result, View, World};
use tracing::warn;

/// How many blocks from the wanted place every column is tried.
const NEARBY: i32 = 8;
/// If none of those is safe, the centres of this many chunks are tried, the nearest first.
const CHUNKS: usize = 2048;
const HARMFUL: [&str; 5] = ["lava", "fire", "soul_fire", "powder_snow", "cactus"];

/// Where players enter a dimension: the safe place nearest to the world's spawn, or outside the
/// overworld to 0,64,0. If there is none, this returns that block itself and `true`.
pub(crate) fn entrance(world: &World, dimension: &DimensionId) -> (Location, bool) {
    let is_overworld = *dimension == DimensionId::overworld();
    let wanted = if is_overworld { world.spawn() } else { [0, 64, 0].into() };
    let found = search(world, dimension, wanted).inspect_err(|it| warn!("{it}")).ok().flatten();
    (in_block(found.unwrap_or(wanted)), found.is_none())
}

/// The middle of a block's floor.
pub(crate) fn in_block(block: BlockPos) -> Location {
    let [x, y, z] = block.to_array().map(f64::from);
    Location { position: [x + 0.5, y, z + 0.5], look: Look::default() }
}

fn search(world: &World, dimension: &DimensionId, wanted: BlockPos) -> Result<Option<BlockPos>> {
    let chunks = ChunkCache::new(world, dimension)?;
    let view = chunks.view();
    // The nether's roof is no place to arrive.
    let avoids_bedrock = *dimension == DimensionId::nether();
    let first = |columns: &mut dyn Iterator<Item = BlockPos>| {
        columns
            .map(|it| in_column(&view, it, avoids_bedrock))
            .find_map(Result::transpose)
            .transpose()
    };
    let side = || -NEARBY..=NEARBY;
    let mut offsets = Vec::from_iter(side().flat_map(|z| side().map(move |x| (x, z))));
    offsets.sort_by_key(|&(x, z)| x * x + z * z);
    if let Some(found) = first(&mut offsets.into_iter().map(|(x, z)| wanted.offset(x, 0, z)))? {
        return Ok(Some(found));
    }

    let (store, centre) = (world.store(), wanted.chunk());
    let distance = |it: ChunkPos| it.x.abs_diff(centre.x).max(it.z.abs_diff(centre.z));
    let (mut regions, mut stored) = (store.regions(dimension, Layer::Terrain)?, Vec::new());
    regions.sort_by_key(|region| distance(region.chunk(16 * 32 + 16)));
    for region in regions {
        if stored.len() < CHUNKS {
            stored.extend(store.chunks(dimension, Layer::Terrain, region)?.iter().map(|it| it.0));
        }
    }
    stored.sort_by_key(|&chunk| distance(chunk));
    let middle = |it: ChunkPos| BlockPos::from([it.x * 16 + 8, wanted.y, it.z * 16 + 8]);
    first(&mut stored.into_iter().take(CHUNKS).map(middle))
}

/// Searches upward first from inside the ground, to avoid caves, and otherwise downward first.
fn in_column(view: &dyn View, from: BlockPos, avoids_bedrock: bool) -> Result<Option<BlockPos>> {
    let height = view.height();
    let at = |y| BlockPos { y, ..from };
    let start = from.y.clamp(height.min_y, height.max_y);
    let Some(here) = view.block(at(start))? else { return Ok(None) };
    let (mut up, mut down) = (start..=height.max_y + 1, (height.min_y..=start).rev());
    let ways: [&mut dyn Iterator<Item = i32>; 2] =
        if is_free(here) { [&mut down, &mut up] } else { [&mut up, &mut down] };
    for y in ways.into_iter().flatten() {
        let [floor, feet, head] = [y - 1, y, y + 1].map(|y| view.block(at(y)));
        let bears = floor?.is_some_and(|floor| {
            let is_roof = avoids_bedrock && name(floor) == "bedrock";
            (floor.is_solid() || floor.holds_water()) && !is_harmful(floor) && !is_roof
        });
        if bears && feet?.is_none_or(is_free) && head?.is_none_or(is_free) {
            return Ok(Some(at(y)));
        }
    }
    Ok(None)
}

fn is_free(state: BlockState) -> bool {
    !state.is_solid() && !state.holds_water() && !is_harmful(state)
}

fn is_harmful(state: BlockState) -> bool {
    HARMFUL.contains(&name(state))
}

fn name(state: BlockState) -> &'static str {
    state.kind().name().trim_start_matches("minecraft:")
}
