//! `//mould flood`.

use super::flood::{FLOOD_LIMIT, FloodCells, flood};
use crate::{Error, Job, Mask, Result};
use chunkwright_geom::{BlockPos, Bounds, Direction, Mould, SectionMask, SectionPos, Shape};
use chunkwright_world::{ChunkCache, World};

/// The blocks that pass `mask` and are connected to `start` by their faces, up to `radius` blocks
/// from it along each axis. It only reads, and stops at chunks that cannot be read.
pub fn connected(
    world: &World,
    job: &Job<'_>,
    start: BlockPos,
    radius: u32,
    mask: &Mask,
) -> Result<Mould> {
    if radius > FLOOD_LIMIT {
        return Err(Error::FloodTooWide);
    }
    let (chunks, height) = (ChunkCache::new(world, job.dimension)?, world.height(job.dimension)?);
    let start = Bounds::new(start, start);
    let reach = start.grown(radius as i32);
    flood(&start, &Direction::ALL, job.progress, |section: SectionPos| {
        let within = reach.mask(section);
        let open = match within.is_empty() || !height.sections().contains(&section.y) {
            true => SectionMask::EMPTY,
            false => mask.cells(&chunks, section, job.seed)? & &within,
        };
        Ok(FloodCells { open, spreads: true })
    })
}
