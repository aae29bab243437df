//! The heights that new ground is to have.

use chunkwright_geom::{Axis, BlockPos, Bounds};
use chunkwright_image::Image;

/// A height for the columns of a box. A column outside it counts as the nearest inside.
pub(super) trait Relief: Sync {
    /// False for a column that stays as it is.
    fn covers(&self, column: BlockPos) -> bool;

    /// The y of the surface.
    fn height(&self, column: BlockPos) -> i32;
}

/// A picture that is stretched over a box.
pub(super) struct Picture<'a> {
    pub image: &'a Image,
    pub bounds: Bounds,
}

impl Picture<'_> {
    /// Where a column lies in the picture, from 0 to 1. One outside the box is moved to its edge.
    fn place(&self, column: BlockPos) -> [f64; 2] {
        let Bounds { min, max } = self.bounds;
        [Axis::X, Axis::Z].map(|axis| {
            let [at, first, last] = [column, min, max].map(|it| f64::from(it.along(axis)));
            if first == last { 0.5 } else { ((at - first) / (last - first)).clamp(0.0, 1.0) }
        })
    }
}

impl Relief for Picture<'_> {
    fn covers(&self, column: BlockPos) -> bool {
        let (place, size) = (self.place(column), self.image.size());
        let [x, y] = [0, 1].map(|axis| (place[axis] * f64::from(size[axis] - 1)).round() as u32);
        self.image.alpha(x, y) >= 0.5
    }

    fn height(&self, column: BlockPos) -> i32 {
        let ([u, v], Bounds { min, max }) = (self.place(column), self.bounds);
        min.y + (self.image.sample(u, v) * f64::from(max.y - min.y)).round() as i32
    }
}

/// A height or none for each column of a box, by x and then z.
pub(super) struct Table<'a> {
    pub heights: &'a [Option<i32>],
    pub bounds: Bounds,
}

impl Table<'_> {
    fn get(&self, column: BlockPos) -> Option<i32> {
        let Bounds { min, max } = self.bounds;
        let [x, z] = [column.x.clamp(min.x, max.x) - min.x, column.z.clamp(min.z, max.z) - min.z];
        let height = *self.heights.get(x as usize * self.bounds.size()[2] as usize + z as usize)?;
        height.map(|y| y.clamp(min.y, max.y))
    }
}

impl Relief for Table<'_> {
    fn covers(&self, column: BlockPos) -> bool {
        self.get(column).is_some()
    }

    /// A column that stays makes no slope beside it.
    fn height(&self, column: BlockPos) -> i32 {
        self.get(column).unwrap_or(self.bounds.max.y)
    }
}
