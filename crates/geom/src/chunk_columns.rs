//! The blocks of a set of chunks.

use crate::{Axis, BlockPos, Bounds, ChunkSet, Height, SectionMask, SectionPos, Shape};

/// Every block of some chunks, within a height.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChunkColumns {
    chunks: ChunkSet,
    height: Height,
    bounds: Option<Bounds>,
}

impl ChunkColumns {
    /// The blocks of `chunks` in a dimension of that height.
    pub fn new(chunks: ChunkSet, height: Height) -> Self {
        let bounds =
            chunks.corners().map(|[min, max]| min.bounds(height).union(max.bounds(height)));
        Self { chunks, height, bounds }
    }

    /// Its chunks.
    pub fn chunks(&self) -> &ChunkSet {
        &self.chunks
    }

    /// Its layers.
    pub fn height(&self) -> Height {
        self.height
    }

    /// The part of `area` within its box.
    fn clip(&self, area: Bounds) -> Option<Bounds> {
        self.bounds?.intersection(area)
    }
}

impl Shape for ChunkColumns {
    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    fn contains(&self, pos: BlockPos) -> bool {
        self.height.contains(pos.y) && self.chunks.contains(pos.chunk())
    }

    fn mask(&self, section: SectionPos) -> SectionMask {
        if self.chunks.contains(section.chunk()) {
            section.chunk().bounds(self.height).mask(section)
        } else {
            SectionMask::EMPTY
        }
    }

    fn may_touch(&self, area: Bounds) -> bool {
        self.clip(area).is_some_and(|Bounds { min, max }| {
            self.chunks.rows_within([min.chunk(), max.chunk()]).next().is_some()
        })
    }

    fn count_within(&self, area: Bounds) -> u128 {
        let Some(area @ Bounds { min, max }) = self.clip(area) else { return 0 };
        let (first, last) = (min.chunk(), max.chunk());
        let rows = self.chunks.rows_within([first, last]).map(|(start, bits)| {
            let holds = |x: i32| (0..32).contains(&(x - start.x)) && bits >> (x - start.x) & 1 == 1;
            // The chunks at the area's ends may lie partly outside it.
            let west = if holds(first.x) { min.x & 15 } else { 0 };
            let east = if holds(last.x) { 15 - (max.x & 15) } else { 0 };
            let width = bits.count_ones() * 16 - (west + east) as u32;
            let depth = max.z.min(start.z * 16 + 15) - min.z.max(start.z * 16) + 1;
            u128::from(width * depth as u32)
        });
        rows.sum::<u128>() * u128::from(area.size()[Axis::Y as usize])
    }

    fn covers(&self, area: Bounds) -> bool {
        self.count_within(area) == area.volume()
    }

    fn as_chunks(&self) -> Option<&ChunkSet> {
        Some(&self.chunks)
    }
}
