//! The part of a selection that lies in some chunks.

use chunkwright_edit::Selection;
use chunkwright_geom::{
    BlockPos, Bounds, ChunkColumns, ChunkSet, Height, SectionMask, SectionPos, Shape,
};

#[derive(Debug)]
struct Within {
    selection: Selection,
    columns: ChunkColumns,
}

/// The blocks of `selection` in these chunks of a dimension of that height.
pub(super) fn within(selection: &Selection, chunks: ChunkSet, height: Height) -> Selection {
    let columns = ChunkColumns::new(chunks, height);
    Selection::new(Within { selection: selection.clone(), columns })
}

impl Shape for Within {
    fn bounds(&self) -> Option<Bounds> {
        self.selection.bounds()?.intersection(self.columns.bounds()?)
    }

    fn contains(&self, pos: BlockPos) -> bool {
        self.columns.contains(pos) && self.selection.contains(pos)
    }

    fn mask(&self, section: SectionPos) -> SectionMask {
        self.selection.mask(section) & &self.columns.mask(section)
    }

    fn may_touch(&self, area: Bounds) -> bool {
        self.columns.may_touch(area) && self.selection.may_touch(area)
    }

    fn count_within(&self, area: Bounds) -> u128 {
        let (chunks, height) = (self.columns.chunks(), self.columns.height());
        let regions = chunks.regions().filter(|it| it.bounds(height).intersection(area).is_some());
        let columns = regions.flat_map(|it| chunks.in_region(it)).map(|it| it.bounds(height));
        let parts = columns.filter_map(|column| column.intersection(area));
        parts.map(|part| self.selection.count_within(part)).sum()
    }
}
