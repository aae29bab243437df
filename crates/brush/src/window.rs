//! A box of blocks in memory, for rules that read many neighbours.

use chunkwright_blocks::BlockState;
use chunkwright_edit::Result;
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_world::View;

/// A value for each block of a box: x fastest, then z, then y.
pub(crate) struct Window<T> {
    pub(crate) cells: Vec<T>,
    min: BlockPos,
    /// How far apart in `cells` two neighbours along x, z and y are.
    pub(crate) strides: [usize; 3],
}

impl<T> Window<T> {
    /// Reads the blocks of a box. Above the world is air, and `value_of` gets `None` for any other
    /// block that cannot be read.
    pub(crate) fn read(
        view: &impl View,
        bounds: Bounds,
        mut value_of: impl FnMut(BlockPos, Option<BlockState>) -> T,
    ) -> Result<Self> {
        let (Bounds { min, max }, top) = (bounds, view.height().max_y);
        let [width, height, depth] = bounds.size().map(|length| length as usize);
        let mut cells = Vec::with_capacity(width * height * depth);
        for y in min.y..=max.y {
            for z in min.z..=max.z {
                for x in min.x..=max.x {
                    let pos = BlockPos::new(x, y, z);
                    let block = if y > top { Some(BlockState::AIR) } else { view.block(pos)? };
                    cells.push(value_of(pos, block));
                }
            }
        }
        Ok(Self { cells, min, strides: [1, width, width * depth] })
    }

    /// The value of a block, which must lie in the box.
    pub(crate) fn at(&self, pos: BlockPos) -> &T {
        let ([x, y, z], [_, row, layer]) = ((pos - self.min).to_array(), self.strides);
        &self.cells[x as usize + z as usize * row + y as usize * layer]
    }
}
