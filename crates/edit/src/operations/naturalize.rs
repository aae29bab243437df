//! `//naturalize`.

use super::columns::{BlockBatch, COLUMNS, block_at, surface};
use super::{block, is};
use crate::{Result, Selection, Transaction};
use chunkwright_geom::SectionMask;

/// Sorts grass, dirt and stone into their natural order: grass on top of each column, dirt in the
/// three layers below, and stone under that. Other blocks stay, and so do columns underground.
pub fn naturalize(edit: &mut Transaction<'_>, selection: &Selection) -> Result<()> {
    let [grass, dirt, stone] = ["grass_block", "dirt", "stone"].map(block);
    let is_earth = |state| is(state, &["grass_block", "dirt", "stone"]);
    edit.paint(selection, |canvas| {
        let mut soil = BlockBatch::default();
        let mut rock_below = [i32::MIN; COLUMNS];
        for top in surface(canvas, is_earth)? {
            for (depth, state) in (0..).zip([grass, dirt, dirt, dirt]) {
                let pos = top.offset(0, -depth, 0);
                let old = block_at(canvas, pos)?;
                if is_earth(old) && old.kind() != state.kind() {
                    soil.set(pos, state);
                }
            }
            rock_below[top.cell() % COLUMNS] = top.y - 3;
        }
        for (y, _) in canvas.selected().sections() {
            let soft = canvas.section(y)?.matching(|state| state != stone && is_earth(state));
            let is_deep = |cell| y * 16 + ((cell / COLUMNS) as i32) < rock_below[cell % COLUMNS];
            if !soft.is_empty() {
                canvas.fill(y, &stone.into(), &(soft & &SectionMask::from_fn(is_deep)))?;
            }
        }
        soil.paint(canvas)
    })
}
