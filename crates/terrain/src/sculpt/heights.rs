//! Measuring the height of the ground.

use chunkwright_chunk::Chunk;
use chunkwright_edit::{BlockIterator, Selection};
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_image::MAX_SIDE;
use chunkwright_world::{self as world, ChunkCache, DimensionId, Progress, World};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::heightmap::within_height;
use crate::BlockClass;

/// The height of the ground in each column of a selection, as shades of grey.
#[derive(Debug)]
pub struct Heights {
    /// The box that the picture covers.
    pub bounds: Bounds,
    /// Row by row from the north-west, in the byte order of a PNG file.
    greys: Vec<[u8; 2]>,
}

/// Why there is no picture of the ground.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum HeightmapError {
    #[error("a side of {0} blocks is past the limit for a heightmap, which is {MAX_SIDE}")]
    TooLarge(u32),
    #[error("the selection holds no block within the world's height")]
    Empty,
    #[error(transparent)]
    Edit(#[from] chunkwright_edit::Error),
    #[error(transparent)]
    World(#[from] world::Error),
    #[error("the picture cannot be encoded: {0}")]
    Encoding(#[from] png::EncodingError),
}

impl Heights {
    /// Finds the highest selected block of ground in each column, beneath trees and water. A column
    /// without one is black.
    pub fn measure(
        world: &World,
        dimension: &DimensionId,
        selection: &Selection,
        progress: &Progress,
    ) -> Result<Self, HeightmapError> {
        let bounds =
            within_height(selection, world.height(dimension)?).ok_or(HeightmapError::Empty)?;
        let [width, layers, depth] = bounds.size();
        if width.max(depth) > MAX_SIDE {
            return Err(HeightmapError::TooLarge(width.max(depth)));
        }
        let greys = Mutex::new(vec![[0; 2]; width as usize * depth as usize]);
        visit_ground(world, dimension, selection, progress, |top| {
            let BlockPos { x, y, z } = top - bounds.min;
            let grey = f64::from(y) / f64::from((layers - 1).max(1)) * f64::from(u16::MAX);
            greys.lock()[z as usize * width as usize + x as usize] =
                (grey.round() as u16).to_be_bytes();
        })?;
        Ok(Self { bounds, greys: greys.into_inner() })
    }

    /// The picture as a PNG file of 16 bits.
    pub fn to_png(&self) -> Result<Vec<u8>, HeightmapError> {
        let ([width, _, depth], mut bytes) = (self.bounds.size(), Vec::new());
        let mut encoder = png::Encoder::new(&mut bytes, width, depth);
        encoder.set_color(png::ColorType::Grayscale);
        encoder.set_depth(png::BitDepth::Sixteen);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.greys.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}

/// Gives `visit` the highest selected block of ground in each column that has one, beneath trees and
/// water, on all threads.
pub fn visit_ground(
    world: &World,
    dimension: &DimensionId,
    selection: &Selection,
    progress: &Progress,
    visit: impl Fn(BlockPos) + Sync,
) -> chunkwright_edit::Result<()> {
    let blocks = BlockIterator::new(world, dimension, selection)?;
    let chunks = ChunkCache::new(world, dimension)?;
    progress.expect(blocks.chunks().len());
    blocks.chunks().par_iter().try_for_each(|&pos| {
        progress.step()?;
        let tops = chunks.chunk(pos)?.map(|chunk| highest_ground(&chunk, &blocks));
        tops.into_iter().flatten().flatten().for_each(&visit);
        Ok(())
    })
}

fn highest_ground(chunk: &Chunk, blocks: &BlockIterator<'_>) -> [Option<BlockPos>; 256] {
    let mut tops = [None; 256];
    for (y, selected) in blocks.positions_in(chunk.pos()).sections().rev() {
        let ground = chunk.matching(y, |it| BlockClass::of(it) == BlockClass::Ground);
        for cell in (ground.unwrap_or_default() & selected).cells() {
            // The positions of one column sort by height.
            tops[cell % 256] = tops[cell % 256].max(Some(chunk.pos().section(y).block(cell)));
        }
        if tops.iter().all(Option::is_some) {
            break;
        }
    }
    tops
}
