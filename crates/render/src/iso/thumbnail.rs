//! Small isometric pictures of blocks that are in no world, such as a clip.

use super::volume::{Volume, show_in_cell};
use crate::grid::{ColumnGrid, cells_of};
use crate::look::{LOOKS, LookId};
use crate::picture::Picture;
use crate::{Angle, DrawOptions, Result, View};
use chunkwright_chunk::Section;
use chunkwright_geom::{BlockPos, Bounds, SectionPos, Shape, sections};
use chunkwright_world::{self as world, Progress};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// The most pixels along a side of a thumbnail.
const SIDE: usize = 256;

/// Columns of cells from the bottom up, by their index in the grid.
type Columns = FxHashMap<usize, Vec<LookId>>;

/// Draws the blocks of `shape` in at most 256 by 256 pixels, on the current rayon pool. `read` gives
/// the blocks of a section. A large shape has several blocks in each cell, so memory has a bound.
pub fn thumbnail(
    shape: &dyn Shape,
    read: &(dyn Fn(SectionPos) -> world::Result<Section> + Sync),
    progress: &Progress,
) -> Result<Picture> {
    let origin = BlockPos::new(0, 0, 0);
    let bounds = shape.bounds().unwrap_or(Bounds::new(origin, origin));
    let fits = |shift: &u32| {
        let [width, height, depth] = cells_of(bounds, *shift).size().map(|it| it as usize);
        (width + depth).max((width + depth).div_ceil(2) + height) <= SIDE
    };
    let shift = (0..31).find(fits).unwrap_or(31);
    let mut grid = ColumnGrid::<Box<[LookId]>>::blank(bounds, shift);
    let (first, width) = (cells_of(bounds, shift).min, grid.width);

    // Blocks are visited from the top down, since a cell shows its highest one.
    let mut order = Vec::from_iter(sections(shape, bounds));
    order.sort_by_key(|section| (section.chunk(), Reverse(section.y)));
    let read_chunk = |sections: &[SectionPos]| -> Result<Columns> {
        let mut columns = Columns::default();
        for &section in sections {
            progress.check()?;
            let blocks = read(section)?;
            let looks = Vec::from_iter(blocks.palette().iter().map(|&state| LOOKS.id(state)));
            let shown = shape.mask(section) & &blocks.matching(|state| !state.is_air());
            for cell in Vec::from_iter(shown.cells()).into_iter().rev() {
                let BlockPos { x, y, z } = section.block(cell);
                let [x, z] = [(x >> shift) - first.x, (z >> shift) - first.z].map(|it| it as usize);
                let look = looks[blocks.cells().map_or(0, |cells| usize::from(cells[cell]))];
                let layer = ((y - bounds.min.y) >> shift) as usize;
                show_in_cell(columns.entry(z * width + x).or_default(), layer, look);
            }
        }
        Ok(columns)
    };
    let chunks = order.par_chunk_by(|a, b| a.chunk() == b.chunk());
    for (place, part) in chunks.map(read_chunk).collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        let mut column = std::mem::take(&mut grid.cells[place]).into_vec();
        for (layer, look) in part.into_iter().enumerate() {
            show_in_cell(&mut column, layer, look);
        }
        grid.cells[place] = column.into();
    }
    let options = DrawOptions { view: View::Iso(Angle::default()), ..DrawOptions::default() };
    super::draw_volume(&Volume::of(grid, Angle::default(), shift, 0), options, SIDE, progress)
}
