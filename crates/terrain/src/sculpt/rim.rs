//! The columns around an area, with their distance from its edge.

use std::collections::{BTreeMap, BTreeSet};

use chunkwright_geom::{Axis, BlockPos, Bounds, ChunkPos, Height};
use chunkwright_world::{Progress, Result};

/// The outermost columns of an area, each with a value, and how far around them a tool works.
pub(super) struct Rim {
    columns: BTreeMap<ChunkPos, Vec<(BlockPos, f64)>>,
    width: u16,
}

/// A column near a [`Rim`].
#[derive(Clone, Copy)]
pub(super) struct NearRim {
    /// The column, at y = 0.
    pub column: BlockPos,
    /// 0 beside the rim, and 1 just beyond its width.
    pub progress: f64,
    /// The mean of the rim's values, in which near columns count most. So it follows the rim
    /// closely beside it, and is smooth further out.
    pub value: f64,
}

impl Rim {
    pub(super) fn new(width: u16, columns: impl IntoIterator<Item = (BlockPos, f64)>) -> Self {
        let mut rim = Self { columns: BTreeMap::new(), width };
        for (column, value) in columns {
            rim.columns.entry(column.chunk()).or_default().push((column.with(Axis::Y, 0), value));
        }
        rim
    }

    /// The chunks that may have a column within its width.
    pub(super) fn chunks(&self) -> BTreeSet<ChunkPos> {
        let boxes = self.columns.values().filter_map(|columns| {
            columns.iter().map(|&(column, _)| Bounds::new(column, column)).reduce(Bounds::union)
        });
        boxes.flat_map(|it| it.grown(self.width.into()).chunks()).collect()
    }

    /// Visits the columns within its width on both sides, as one pass of `progress`.
    pub(super) fn for_each_near(
        &self,
        progress: &Progress,
        mut visit: impl FnMut(NearRim) -> Result<()>,
    ) -> Result<()> {
        let chunks = self.chunks();
        progress.expect(chunks.len());
        for chunk in chunks {
            progress.step()?;
            let layer = chunk.bounds(Height::new(0, 0));
            let reach = layer.grown(i32::from(self.width) + 1);
            let near = reach.chunks().filter_map(|it| self.columns.get(&it)).flatten();
            let near = Vec::from_iter(near.copied().filter(|it| reach.contains(it.0)));
            let columns = layer.positions();
            columns.filter_map(|column| self.measure(column, &near)).try_for_each(&mut visit)?;
        }
        Ok(())
    }

    fn measure(&self, column: BlockPos, near: &[(BlockPos, f64)]) -> Option<NearRim> {
        let width = f64::from(self.width);
        let limit = (width + 1.0) * (width + 1.0);
        let (mut nearest, mut sum, mut weights) = (limit, 0.0, 0.0);
        for &(other, value) in near {
            let BlockPos { x, z, .. } = other - column;
            let squared = f64::from(x * x + z * z);
            if squared == 0.0 {
                return None;
            }
            // The weight falls to 0 at the limit, so the mean does not jump as columns leave it.
            let root = (1.0 / squared - 1.0 / limit).max(0.0);
            nearest = nearest.min(squared);
            sum += root * root * value;
            weights += root * root;
        }
        let progress = (nearest.sqrt() - 1.0) / width;
        (weights > 0.0).then(|| NearRim { column, progress, value: sum / weights })
    }
}
