//! A clip as a changer.

use super::check_known;
use crate::{Canvas, Result};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_chunk::Section;
use chunkwright_clip::{Clip, Placement, Role};
use chunkwright_geom::{BlockPos, Bounds, SECTION_VOLUME, SectionMask, Shape};
use chunkwright_world::View;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

/// A clip's box, repeated without end from 0,0,0 on. Where the clip has no block, the old one stays.
#[derive(Clone, Debug)]
pub struct ClipPattern {
    offset: BlockPos,
    /// With its lowest corner at one of the places where it repeats.
    placement: Option<Placement>,
}

impl ClipPattern {
    /// Each position takes the block that lies `offset` further on. The pattern has no clip yet.
    pub fn new(offset: BlockPos) -> Self {
        Self { offset, placement: None }
    }

    /// Sets the pattern's clip, unless a world of this version lacks any of the blocks.
    pub fn fill(&mut self, clip: Arc<Clip>, world: DataVersion) -> Result<()> {
        check_known(&clip, world)?;
        let corner = clip.bounds().map(|bounds| bounds.min).unwrap_or_default();
        self.placement =
            Some(Placement::in_place(clip).shifted(BlockPos::default() - corner - self.offset));
        Ok(())
    }

    pub(crate) fn paint(&self, canvas: &mut Canvas<'_>, y: i32, mask: &SectionMask) -> Result<()> {
        let Some(placement) = &self.placement else { return Ok(()) };
        let Some(bounds) = placement.bounds() else { return Ok(()) };
        fetch_from_clip(canvas, placement, y, mask, |pos| Some(wrapped(pos, bounds)))
    }

    /// The block that it places at `pos`, if any.
    pub(crate) fn block(&self, pos: BlockPos) -> Result<Option<BlockState>> {
        let Some(placement) = &self.placement else { return Ok(None) };
        let Some(bounds) = placement.bounds() else { return Ok(None) };
        let (source, clip) = (wrapped(pos, bounds) - bounds.min, placement.clip());
        Ok(clip.block(clip.bounds().map_or(source, |own| own.min + source))?)
    }
}

/// The position in a box that `pos` stands for when the box is repeated.
fn wrapped(pos: BlockPos, bounds: Bounds) -> BlockPos {
    let (from_corner, size) = ((pos - bounds.min).to_array(), bounds.size());
    bounds.min + [0, 1, 2].map(|axis| from_corner[axis].rem_euclid(size[axis] as i32)).into()
}

/// Gives each cell in `mask` of section `y` the block that `placement` has at its source, if any.
pub(crate) fn fetch_from_clip(
    canvas: &mut Canvas<'_>,
    placement: &Placement,
    y: i32,
    mask: &SectionMask,
    mut source_of: impl FnMut(BlockPos) -> Option<BlockPos>,
) -> Result<()> {
    let at = canvas.chunk().pos().section(y);
    let (mut sections, mut data) = (FxHashMap::default(), FxHashMap::default());
    let (mut states, mut cells) = (vec![BlockState::AIR; SECTION_VOLUME], SectionMask::EMPTY);
    let mut with_data = Vec::new();
    for cell in mask.cells() {
        let Some(pos) = source_of(at.block(cell)) else { continue };
        let from = pos.section();
        let (blocks, held) = match sections.entry(from) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let extras = placement.extras(from.bounds())?.into_iter();
                data.extend(extras.filter(|(_, extra)| extra.role == Role::BlockEntity));
                new.insert((placement.section(from)?, placement.mask(from)))
            }
        };
        if held.get(pos.cell()) {
            states[cell] = blocks.get(pos.cell());
            cells.set(cell);
            with_data.extend(data.contains_key(&pos).then_some((cell, pos)));
        }
    }
    canvas.write(y, &Section::from_fn(|cell| states[cell]), &cells)?;
    canvas.empty_block_entities(|pos| pos.y >> 4 == y && cells.get(pos.cell()));
    with_data.into_iter().try_for_each(|(cell, source)| {
        let (extra, pos) = (&data[&source], at.block(cell));
        let here = placement.shifted(pos - source).in_dimension(&canvas.key.dimension);
        let mut data = here.block_entity(extra, states[cell]);
        if placement.clip().provenance().may_be_foreign() {
            canvas.reset_foreign_times(&mut data);
        }
        canvas.set_block_entity_from(pos, data, extra.version())
    })
}
