//! A placement at an angle that takes no block exactly to a block.

use super::Placement;
use chunkwright_blocks::BlockState;
use chunkwright_chunk::Section;
use chunkwright_geom::{BlockPos, Bounds, SECTION_VOLUME, SectionMask, SectionPos};

/// The sections that the sources of one section lie in, at any angle.
#[derive(Clone, Copy)]
struct SourceGrid(SectionPos);

impl SourceGrid {
    /// A section's diagonal is shorter than two sections, so four along each axis are plenty.
    const SECTIONS: usize = 4 * 4 * 4;

    fn around(sources: Bounds) -> Self {
        Self(sources.min.section())
    }

    /// The index of a block's section, and of its cell.
    #[inline]
    fn locate(self, pos: BlockPos) -> (usize, usize) {
        let (at, first) = (pos.section(), self.0);
        let index =
            ((at.y - first.y) & 3) << 4 | ((at.z - first.z) & 3) << 2 | (at.x - first.x) & 3;
        (index as usize, pos.cell())
    }
}

impl Placement {
    /// The blocks that land in a section, from the clip's sections and their boxes near it.
    pub(super) fn oblique_section(
        &self,
        target: SectionPos,
        parts: Vec<(&Section, Bounds)>,
    ) -> Section {
        let (mut palette, mut cells) = (vec![BlockState::AIR], Box::new([0; SECTION_VOLUME]));
        let grid = SourceGrid::around(self.sources(target.bounds()));
        let mut sources = [(0, &[0; SECTION_VOLUME]); SourceGrid::SECTIONS];
        for (blocks, part) in parts {
            let indices = blocks.cells().unwrap_or(&[0; SECTION_VOLUME]);
            sources[grid.locate(part.min).0] = (palette.len() as u16, indices);
            palette.extend(blocks.palette().iter().map(|&state| self.turned(state)));
        }
        self.for_each_source(target, grid, |cell, section, from| {
            let (base, indices) = sources[section];
            cells[cell] = base + indices[from];
        });
        Section::new(&palette, cells)
    }

    pub(super) fn oblique_mask(&self, target: SectionPos) -> SectionMask {
        let sources = self.sources(target.bounds());
        if sources.sections().all(|it| self.clip.mask(it).is_some_and(SectionMask::is_full)) {
            return SectionMask::FULL;
        }
        let (grid, mut masks) =
            (SourceGrid::around(sources), [&SectionMask::EMPTY; SourceGrid::SECTIONS]);
        for (_, part, mask) in self.parts(target.bounds()) {
            masks[grid.locate(part.min).0] = mask;
        }
        let mut held = [false; SECTION_VOLUME];
        self.for_each_source(target, grid, |cell, section, from| {
            held[cell] = masks[section].get(from);
        });
        SectionMask::from_fn(|cell| held[cell])
    }

    /// Gives each cell of a section, with the section in `grid` and the cell that it comes from.
    #[inline]
    fn for_each_source(
        &self,
        target: SectionPos,
        grid: SourceGrid,
        mut visit: impl FnMut(usize, usize, usize),
    ) {
        let locate = |cell| grid.locate(self.source(target.block(cell)));
        if !self.transform.keeps_layers() {
            return (0..SECTION_VOLUME).for_each(|cell| {
                let (section, from) = locate(cell);
                visit(cell, section, from);
            });
        }
        // Every layer maps as the lowest does.
        let (columns, corner): ([_; 256], _) = (std::array::from_fn(locate), locate(0));
        for layer in (0..SECTION_VOLUME).step_by(256) {
            let (section, from) = locate(layer);
            for (cell, column) in (layer..).zip(columns) {
                visit(cell, column.0 + section - corner.0, column.1 & 255 | from & !255);
            }
        }
    }
}
