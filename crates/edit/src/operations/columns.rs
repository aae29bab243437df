//! Working on a chunk a column at a time.

use crate::{Canvas, Result};
use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, ChunkPos, Direction, SectionMask};
use std::collections::BTreeMap;

/// The columns of a chunk, numbered as the cells of a section's lowest layer are.
pub(super) const COLUMNS: usize = 256;

/// The block at that height in a column.
pub(super) fn in_column(chunk: ChunkPos, column: usize, y: i32) -> BlockPos {
    BlockPos { y, ..chunk.section(0).block(column) }
}

/// The height of each column's highest cell. `cells` is asked for `sections` from the last to the
/// first, and only until every column has one.
pub(super) fn highest(
    sections: impl IntoIterator<Item = i32>,
    mut cells: impl FnMut(i32) -> Result<SectionMask>,
) -> Result<[Option<i32>; COLUMNS]> {
    let mut heights = [None; COLUMNS];
    for y in Vec::from_iter(sections).into_iter().rev() {
        let cells = cells(y)?;
        if cells.is_empty() {
            continue;
        }
        for (column, height) in heights.iter_mut().enumerate().filter(|it| it.1.is_none()) {
            let layer = (0..16).rfind(|layer| cells.get(layer * COLUMNS + column));
            *height = layer.map(|layer| y * 16 + layer as i32);
        }
        if heights.iter().all(Option::is_some) {
            break;
        }
    }
    Ok(heights)
}

/// The height of each column's highest selected block.
pub(super) fn ceilings(canvas: &Canvas<'_>) -> Result<[Option<i32>; COLUMNS]> {
    let selected = canvas.selected();
    highest(selected.sections().map(|(y, _)| y), |y| Ok(selected.section(y).clone()))
}

/// The highest selected block of each column that counts as ground. A column that has ground just
/// above the selection lies underground, and gives none.
pub(super) fn surface(
    canvas: &Canvas<'_>,
    is_ground: impl Fn(BlockState) -> bool,
) -> Result<Vec<BlockPos>> {
    let (chunk, selected) = (canvas.chunk().pos(), canvas.selected());
    let ground = |y| Ok(canvas.section(y)?.matching(&is_ground) & selected.section(y));
    let tops = highest(selected.sections().map(|(y, _)| y), ground)?;
    let mut surface = Vec::new();
    for (column, heights) in tops.into_iter().zip(ceilings(canvas)?).enumerate() {
        if let (Some(top), Some(ceiling)) = heights
            && !is_ground(block_at(canvas, in_column(chunk, column, ceiling).step(Direction::Up))?)
        {
            surface.push(in_column(chunk, column, top));
        }
    }
    Ok(surface)
}

/// A block of the canvas's chunk, as it was before this pass.
pub(super) fn block_at(canvas: &Canvas<'_>, pos: BlockPos) -> Result<BlockState> {
    if !canvas.chunk().height().contains(pos.y) {
        return Ok(BlockState::AIR);
    }
    Ok(canvas.section(pos.y >> 4)?.get(pos.cell()))
}

/// Single blocks for one chunk, gathered so that they are written a section at a time.
#[derive(Default)]
pub(super) struct BlockBatch(BTreeMap<(i32, BlockState), Box<SectionMask>>);

impl BlockBatch {
    /// Each position may be set once.
    pub(super) fn set(&mut self, pos: BlockPos, state: BlockState) {
        self.0.entry((pos.y >> 4, state)).or_default().set(pos.cell());
    }

    pub(super) fn paint(self, canvas: &mut Canvas<'_>) -> Result<()> {
        self.0.into_iter().try_for_each(|((y, state), cells)| canvas.fill(y, &state.into(), &cells))
    }
}
