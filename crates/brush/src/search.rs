//! Finding the blocks that a brush acts on, before it changes any.

use chunkwright_blocks::BlockState;
use chunkwright_edit::{Canvas, Margin, Result, Selection, Transaction};
use chunkwright_geom::{BlockPos, Mould, SECTION_VOLUME, SectionMask, SectionPos, positions};
use chunkwright_terrain::BlockClass;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

/// The cells in one layer of a section.
const LAYER: usize = 256;

/// The blocks of an area that `test` gives for each section. It also gets the section's selected
/// cells. This is a pass that writes nothing, and it locks what it reads.
pub(crate) fn find(
    edit: &mut Transaction<'_>,
    area: &Selection,
    margin: Margin,
    test: impl Fn(&Canvas<'_>, SectionPos, &SectionMask) -> Result<SectionMask> + Sync,
) -> Result<Mould> {
    let found = Mutex::new(Mould::new());
    edit.paint_within(area, margin, |canvas| {
        for (y, selected) in canvas.selected().sections() {
            let section = canvas.chunk().pos().section(y);
            let passed = test(canvas, section, selected)? & selected;
            found.lock().insert_mask(section, &passed);
        }
        Ok(())
    })?;
    Ok(found.into_inner())
}

/// The blocks of an area that are paintable ground and have no ground directly above them.
pub(crate) fn floors(edit: &mut Transaction<'_>, area: &Selection) -> Result<Mould> {
    find(edit, area, Margin::None, |canvas, section, _| {
        Ok(canvas.section(section.y)?.matching(is_paintable)
            - &under(canvas, section.y, is_ground)?)
    })
}

/// The highest block in each column of a mould, in a fixed order.
pub(crate) fn highest(mould: &Mould) -> Vec<BlockPos> {
    let mut heights = FxHashMap::default();
    for BlockPos { x, y, z } in positions(mould) {
        let height = heights.entry((x, z)).or_insert(y);
        *height = y.max(*height);
    }
    positions(mould).filter(|pos| heights[&(pos.x, pos.z)] == pos.y).collect()
}

/// The cells of section `y` that lie under a block that passes a test. Above the world is air.
pub(crate) fn under(
    canvas: &Canvas<'_>,
    y: i32,
    test: impl Fn(BlockState) -> bool,
) -> Result<SectionMask> {
    let here = canvas.section(y)?.matching(&test);
    let above = match canvas.chunk().height().sections().contains(&(y + 1)) {
        true => canvas.section(y + 1)?.matching(&test),
        false => SectionMask::from_fn(|_| test(BlockState::AIR)),
    };
    Ok(SectionMask::from_fn(|cell| match (cell + LAYER).checked_sub(SECTION_VOLUME) {
        Some(cell) => above.get(cell),
        None => here.get(cell + LAYER),
    }))
}

/// Whether a block is solid and no part of a tree or another plant.
pub(crate) fn is_ground(state: BlockState) -> bool {
    BlockClass::of(state) == BlockClass::Ground
}

/// Whether a block is ground that a brush may paint over, which a chest is not.
pub(crate) fn is_paintable(state: BlockState) -> bool {
    is_ground(state) && !state.has_block_entity()
}
