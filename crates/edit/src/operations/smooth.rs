//! `//smooth` and `//snowsmooth`.

use super::columns::{BlockBatch, block_at, in_column};
use super::relief::Relief;
use super::{block, is};
use crate::{Canvas, Mask, Result, Selection, Transaction};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_geom::{Axis, BlockPos, Bounds, Direction};

/// The units of height in one layer of snow, and in one block.
const LAYER: i32 = 32;
const BLOCK: i32 = 8 * LAYER;

/// Blurs the height of the `ground` that many times, and stretches or squeezes each column to its
/// new height, so that its top block stays on top. Blocks with a block entity stay where they are.
pub fn smooth(
    edit: &mut Transaction<'_>,
    selection: &Selection,
    iterations: u32,
    ground: &Mask,
) -> Result<()> {
    let Some(bounds) = bounds_in_world(edit, selection)? else { return Ok(()) };
    let floor = bounds.min.y;
    let old = Relief::measure(edit, (selection, bounds), ground, |_, top| {
        Ok(Some(top.map_or(0, |top| top.y - floor)))
    })?;
    let new = old.blurred(iterations, edit.progress())?;
    edit.paint(selection, |canvas| {
        let (chunk, mut batch) = (canvas.chunk().pos(), BlockBatch::default());
        for (column, [old, new]) in old.beside(&new, chunk).filter(|(_, [old, new])| old != new) {
            let column = Column { canvas, foot: in_column(chunk, column, floor) };
            column.write(&column.stretched(old, new)?, &mut batch);
        }
        batch.paint(canvas)
    })
}

/// As [`smooth`], to an eighth of a block: each column ends in `snow_blocks` blocks of snow, and 1
/// to 8 layers on those. Columns without ground stay, and so do those whose ground lies under a
/// liquid or under a solid block.
pub fn snow_smooth(
    edit: &mut Transaction<'_>,
    selection: &Selection,
    iterations: u32,
    snow_blocks: u32,
    ground: &Mask,
) -> Result<()> {
    let Some(bounds) = bounds_in_world(edit, selection)? else { return Ok(()) };
    let (floor, snow, full) = (bounds.min.y, block("snow"), block("snow_block"));
    let layers = DataVersion::NEWEST.release().parse("snow").into_iter().collect();
    let ground = Mask::AllOf(vec![Mask::Not(Mask::Blocks(layers).into()), ground.clone()]);
    let old = Relief::measure(edit, (selection, bounds), &ground, |canvas, top| {
        let Some(top) = top else { return Ok(None) };
        let cover = block_at(canvas, top.step(Direction::Up))?;
        let layers = cover.get("layers").and_then(|layers| layers.parse::<i32>().ok());
        let is_covered = cover.is_solid() || cover.holds_water() || is(cover, &["lava"]);
        let layers = layers.or((!is_covered).then_some(1));
        Ok(layers.map(|layers| (top.y - floor) * BLOCK + (layers - 1) * LAYER))
    })?;
    let new = old.blurred(iterations, edit.progress())?;
    let depths = [1, 2, 3, 4, 5, 6, 7, 8].map(|n| snow.with("layers", &n.to_string()));
    edit.paint(selection, |canvas| {
        let (chunk, mut batch) = (canvas.chunk().pos(), BlockBatch::default());
        for (column, [old, new]) in old.beside(&new, chunk) {
            let column = Column { canvas, foot: in_column(chunk, column, floor) };
            let new = new + LAYER / 2;
            let mut blocks = column.stretched(old / BLOCK, new / BLOCK)?;
            // What lay on the old ground goes.
            blocks.push(Some(BlockState::AIR));
            let top = (new / BLOCK) as usize;
            blocks[top] = blocks[top].map(|it| it.with("snowy", "true").unwrap_or(it));
            blocks[(top + 1).saturating_sub(snow_blocks as usize)..=top].fill(Some(full));
            blocks[top + 1] = depths[(new % BLOCK / LAYER) as usize];
            column.write(&blocks, &mut batch);
        }
        batch.paint(canvas)
    })
}

/// The part of the selection's box that lies within the world's height.
fn bounds_in_world(edit: &Transaction<'_>, selection: &Selection) -> Result<Option<Bounds>> {
    let height = edit.height()?;
    Ok(selection.bounds().and_then(|bounds| {
        let (min, max) =
            (bounds.min.with(Axis::Y, height.min_y), bounds.max.with(Axis::Y, height.max_y));
        bounds.intersection(Bounds { min, max })
    }))
}

/// A column of a canvas. Heights count from its foot.
struct Column<'a, 'c> {
    canvas: &'a Canvas<'c>,
    foot: BlockPos,
}

impl Column<'_, '_> {
    /// Its blocks up to the higher of `old` and `new`, after its top has moved from one to the
    /// other and what lies under it has been scaled. `None` keeps the block that is there.
    fn stretched(&self, old: i32, new: i32) -> Result<Vec<Option<BlockState>>> {
        let block = |height| {
            let source =
                self.foot.offset(0, if height < new { height * old / new } else { old }, 0);
            match height > new {
                true => Ok(Some(BlockState::AIR)),
                false if self.has_data(source) => Ok(None),
                false => block_at(self.canvas, source).map(Some),
            }
        };
        (0..=old.max(new)).map(block).collect()
    }

    /// Sets its blocks from the foot up, except those that have a block entity.
    fn write(&self, blocks: &[Option<BlockState>], batch: &mut BlockBatch) {
        for (pos, block) in (0..).map(|height| self.foot.offset(0, height, 0)).zip(blocks) {
            let is_free = self.canvas.chunk().height().contains(pos.y) && !self.has_data(pos);
            block.iter().filter(|_| is_free).for_each(|&state| batch.set(pos, state));
        }
    }

    fn has_data(&self, pos: BlockPos) -> bool {
        self.canvas.chunk().block_entities().contains_key(&pos)
    }
}
