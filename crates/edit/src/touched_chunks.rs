//! The chunks that a selection touches, for commands that act on whole chunks.

use crate::{Result, Selection};
use chunkwright_chunk::Layer;
use chunkwright_geom::{
    Axis, BlockPos, Bounds, COORDINATE_LIMIT, ChunkSet, Height, RegionPos, Shape,
};
use chunkwright_world::{DimensionId, Progress, World};
use rayon::prelude::*;

/// The chunks in which a selection has at least one block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TouchedChunks {
    /// All of them.
    pub all: ChunkSet,
    /// Those of them that also have a block that is not selected.
    pub partly: ChunkSet,
}

/// The chunks that have a record in a layer, from the regions' headers alone.
pub fn stored_chunks(world: &World, dimension: &DimensionId, layer: Layer) -> Result<ChunkSet> {
    stored_in(world, dimension, layer, |_| Ok(true))
}

fn stored_in(
    world: &World,
    dimension: &DimensionId,
    layer: Layer,
    is_wanted: impl Fn(RegionPos) -> Result<bool>,
) -> Result<ChunkSet> {
    let mut stored = ChunkSet::new();
    for region in world.store().regions(dimension, layer)? {
        if is_wanted(region)? {
            let chunks = world.store().chunks(dimension, layer, region)?;
            stored.extend(chunks.into_iter().map(|(chunk, _)| chunk));
        }
    }
    Ok(stored)
}

impl Selection {
    /// The chunks that it touches and that have terrain, from the regions' headers alone.
    pub fn stored_chunks(
        &self,
        world: &World,
        dimension: &DimensionId,
        progress: &Progress,
    ) -> Result<TouchedChunks> {
        let height = world.height(dimension)?;
        let stored = stored_in(world, dimension, Layer::Terrain, |region| {
            progress.check()?;
            Ok(self.may_touch(region.bounds(height)))
        })?;
        self.chunks_among(&stored, height, progress)
    }

    /// The chunks that it touches, whether they exist or not. Fails if they lie in too many regions.
    pub fn chunks(&self, height: Height, progress: &Progress) -> Result<TouchedChunks> {
        if let Some(chunks) = self.as_chunks() {
            return self.chunks_among(chunks, height, progress);
        }
        self.chunks_among(&regions_near(&**self, height, progress)?, height, progress)
    }

    /// Those of `candidates` that it touches, in a dimension of that height.
    pub fn chunks_among(
        &self,
        candidates: &ChunkSet,
        height: Height,
        progress: &Progress,
    ) -> Result<TouchedChunks> {
        let of_region = |region: RegionPos| -> Result<TouchedChunks> {
            let mut touched = TouchedChunks::default();
            if self.covers(region.bounds(height)) {
                touched.all.extend(candidates.in_region(region));
                return Ok(touched);
            }
            for chunk in candidates.in_region(region) {
                progress.check()?;
                let column = chunk.bounds(height);
                let selected = if self.may_touch(column) { self.count_within(column) } else { 0 };
                touched.all.extend((selected > 0).then_some(chunk));
                touched.partly.extend((1..column.volume()).contains(&selected).then_some(chunk));
            }
            Ok(touched)
        };
        let regions = Vec::from_iter(candidates.regions()).into_par_iter();
        regions.map(of_region).try_reduce(TouchedChunks::default, |mut sum, part| {
            sum.all.unite(&part.all);
            sum.partly.unite(&part.partly);
            Ok(sum)
        })
    }
}

/// The chunks of each region that the shape may touch, as far as they lie within its box.
fn regions_near(shape: &dyn Shape, height: Height, progress: &Progress) -> Result<ChunkSet> {
    let world = Bounds::new(
        BlockPos::new(-COORDINATE_LIMIT, height.min_y, -COORDINATE_LIMIT),
        BlockPos::new(COORDINATE_LIMIT, height.max_y, COORDINATE_LIMIT),
    );
    let mut pending = Vec::from_iter(shape.bounds().and_then(|it| it.intersection(world)));
    let mut near = ChunkSet::new();
    while let Some(area @ Bounds { min, max }) = pending.pop() {
        progress.check()?;
        if !shape.may_touch(area) {
            continue;
        }
        let regions = |axis| (min.along(axis) >> 9, max.along(axis) >> 9);
        let span = |axis| regions(axis).1 - regions(axis).0;
        let axis = if span(Axis::X) > span(Axis::Z) { Axis::X } else { Axis::Z };
        if span(axis) == 0 {
            near.unite(&ChunkSet::rectangle(min.chunk(), max.chunk())?);
            near.check_size()?;
        } else {
            let cut = ((regions(axis).0 + regions(axis).1 + 1) >> 1) << 9;
            pending.push(Bounds { min, max: max.with(axis, cut - 1) });
            pending.push(Bounds { min: min.with(axis, cut), max });
        }
    }
    Ok(near)
}
