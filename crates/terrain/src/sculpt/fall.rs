//! `//fall`.

use chunkwright_blocks::BlockState;
use chunkwright_edit::{Margin, Mask, Result, Selection, Transaction};
use rustc_hash::FxHashSet;

use super::chunk_columns::ChunkColumns;
use super::strata::{BEDROCK, fluid_of, is_soft_plant};
use crate::BlockClass;

/// Drops the selected blocks that pass `mask` through air and liquid, until they rest on another
/// block or on the bottom of the selection. They keep their order and their block entities.
pub fn fall(edit: &mut Transaction<'_>, selection: &Selection, mask: &Mask) -> Result<()> {
    let seed = edit.draw_seed();
    edit.paint_within(selection, Margin::of(mask), |canvas| {
        let Some(mut columns) = ChunkColumns::read(canvas)? else { return Ok(()) };
        let (loose, writable) = (canvas.passing(mask, seed)?, canvas.writable());
        let mut moves = Vec::new();
        for (foot, column) in columns.iter_mut() {
            let at = |index: usize| foot.offset(0, index as i32, 0);
            let dropped =
                drop_column(column, |y| writable.contains(at(y)), |y| loose.contains(at(y)));
            moves.extend(dropped.into_iter().map(|indices| indices.map(at)));
        }
        columns.write(canvas)?;
        let block_entities = canvas.chunk().block_entities();
        if !block_entities.is_empty() {
            let landings = FxHashSet::from_iter(moves.iter().map(|&[_, to]| to));
            canvas.empty_block_entities(|pos| landings.contains(&pos));
            for [from, to] in moves {
                if let Some(data) = block_entities.get(&from) {
                    canvas.set_block_entity(to, data.clone());
                }
            }
        }
        Ok(())
    })
}

/// Drops the blocks of a column, and returns each one's old and new index. A cell that may not be
/// written stops a fall, so no block is lost at the edge of a zone.
fn drop_column(
    column: &mut [BlockState],
    is_writable: impl Fn(usize) -> bool,
    is_loose: impl Fn(usize) -> bool,
) -> Vec<[usize; 2]> {
    let (mut moves, mut landing, mut previous) = (Vec::new(), 0, 0);
    for y in 0..column.len() {
        let state = column[y];
        if is_writable(y) && (state.is_air() || fluid_of(state).is_some()) {
            continue;
        }
        if is_loose(y) && state != *BEDROCK && landing < y {
            // As in the game, a falling block crushes the plants that it lands on.
            let crushes = previous + 1 < y && BlockClass::of(state) == BlockClass::Ground;
            let is_crushed = |&it: &usize| is_writable(it) && is_soft_plant(column[it]);
            let crushed = (0..landing).rev().take_while(|it| crushes && is_crushed(it)).count();
            landing -= crushed;
            column[landing..landing + crushed].fill(BlockState::AIR);
            (column[y], column[landing]) = (BlockState::AIR, state);
            moves.push([y, landing]);
            landing += 1;
        } else {
            landing = y + 1;
        }
        previous = y;
    }
    // Liquid closes over the blocks that have sunk.
    for &[from, _] in moves.iter().rev() {
        if column[from].is_air() {
            column[from] = column.get(from + 1).and_then(|&it| fluid_of(it)).unwrap_or_default();
        }
    }
    moves
}
