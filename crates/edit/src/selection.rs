//! Where an edit acts.

use chunkwright_geom::{Axis, BlockPos, Bounds, COORDINATE_LIMIT, Height, Shape};
use std::ops::Deref;
use std::sync::Arc;

/// A shape that yields each of its blocks exactly once. Clones share it.
#[derive(Clone, Debug)]
pub struct Selection(Arc<dyn Shape>);

impl Selection {
    /// Selects the blocks of a shape.
    pub fn new(shape: impl Shape + 'static) -> Self {
        Self(Arc::new(shape))
    }

    /// The most blocks that it can have in one chunk, if it can tell without much work.
    pub fn most_per_chunk(&self) -> Option<u64> {
        const QUICKLY_COUNTED: usize = 64;
        let Some(bounds) = self.bounds() else { return Some(0) };
        if self.as_cuboid().is_some() {
            let [x, y, z] = bounds.size().map(u64::from);
            return Some(x.min(16) * y * z.min(16));
        }
        let height = Height::new(bounds.min.y, bounds.max.y);
        let counts = bounds.chunks().map(|chunk| self.count_within(chunk.bounds(height)) as u64);
        bounds.chunks().nth(QUICKLY_COUNTED).is_none().then(|| counts.max().unwrap_or(0))
    }

    /// Whether it takes an entity at `pos`. One above or below the world is also taken by a
    /// selection that reaches from the lowest to the highest block of its column.
    pub fn holds_entity_at(&self, pos: BlockPos, height: Height) -> bool {
        let is_outside = !height.contains(pos.y) && pos.y.unsigned_abs() <= COORDINATE_LIMIT as u32;
        let holds_layer = |y| self.contains(pos.with(Axis::Y, y));
        self.contains(pos) || is_outside && holds_layer(height.min_y) && holds_layer(height.max_y)
    }

    /// Whether its box reaches the limit for coordinates on all four sides, as `//sel world` does.
    pub fn spans_the_world(&self) -> bool {
        self.bounds().is_some_and(|Bounds { min, max }| {
            min.x.max(min.z) <= -COORDINATE_LIMIT && max.x.min(max.z) >= COORDINATE_LIMIT
        })
    }

    /// Its shape, to build another on.
    pub fn shape(&self) -> Arc<dyn Shape> {
        Arc::clone(&self.0)
    }
}

impl Deref for Selection {
    type Target = dyn Shape;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl From<Bounds> for Selection {
    fn from(cuboid: Bounds) -> Self {
        Self::new(cuboid)
    }
}

impl From<Arc<dyn Shape>> for Selection {
    fn from(shape: Arc<dyn Shape>) -> Self {
        Self(shape)
    }
}
