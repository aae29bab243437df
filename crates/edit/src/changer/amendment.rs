//! The changers that keep a part of the old block.

use super::{Changer, Context};
use crate::{Canvas, Result};
use chunkwright_blocks::{BlockKind, BlockState, PartialState, Release};
use chunkwright_chunk::Section;
use chunkwright_geom::SectionMask;
use chunkwright_nbt::Compound;
use rustc_hash::FxHashMap;

/// A change to only a part of each block. One that becomes another type keeps as much of its block
/// entity as that type can hold.
#[derive(Clone, Debug)]
pub enum Amendment {
    /// This block, with those of the old one's properties that it has and does not state. The tags
    /// of the data, which is in the world's version, are put over those that are kept.
    Kind(PartialState, Option<Compound>),
    /// This changer's block without its data, with those of the old one's properties that it has.
    Pattern(Box<Changer>),
    /// The block that this table gives for the old one, with those of the old one's properties
    /// that it has. Blocks that the table lacks stay.
    Kinds(FxHashMap<BlockKind, BlockKind>),
    /// The old block, with those of these keys and values that it can take.
    Properties(Vec<(String, String)>),
}

impl Amendment {
    pub(super) fn paint(
        &self,
        canvas: &mut Canvas<'_>,
        y: i32,
        mask: &SectionMask,
        context: Context<'_>,
    ) -> Result<()> {
        let (old, release) = (canvas.section(y)?, canvas.chunk().version().release());
        match self {
            Self::Kind(block, data) => {
                let open = old.matching(|state| !state.joins() && block.leaves_joins_open());
                canvas.leave_joins_open(y, &(open & mask));
                let new = old.map(|state| {
                    let unstated = state.properties().filter(|(key, _)| !block.is_stated(key));
                    with_properties(block.state(), unstated, release)
                });
                canvas.retype(y, &new, mask)?;
                data.iter().try_for_each(|data| canvas.merge_block_data(y, data, mask))
            }
            Self::Pattern(changer) => {
                changer.paint(canvas, y, mask, context)?;
                let (placed, mut known) = (canvas.painted(y)?, FxHashMap::default());
                let new = Section::from_fn(|cell| {
                    let (from, to) = (old.get(cell), placed.get(cell));
                    let combine = || with_properties(to, from.properties(), release);
                    *known.entry((from, to)).or_insert_with(combine)
                });
                canvas.retype(y, &new, mask)
            }
            Self::Kinds(table) => {
                let listed = old.matching(|state| table.contains_key(&state.kind())) & mask;
                if listed.is_empty() {
                    return Ok(());
                }
                let new = old.map(|state| match table.get(&state.kind()) {
                    Some(kind) => {
                        with_properties(kind.default_state(), state.properties(), release)
                    }
                    None => state,
                });
                canvas.retype(y, &new, &listed)
            }
            Self::Properties(pairs) => {
                let pairs = || pairs.iter().map(|(key, value)| (&**key, &**value));
                canvas.write(y, &old.map(|state| with_properties(state, pairs(), release)), mask)
            }
        }
    }
}

/// `state` with those of these properties that it can take in a chunk of `release`.
fn with_properties<'a>(
    state: BlockState,
    properties: impl Iterator<Item = (&'a str, &'a str)>,
    release: &Release,
) -> BlockState {
    properties.fold(state, |state, (key, value)| {
        state.with(key, value).filter(|&new| release.nearest(new).is_some()).unwrap_or(state)
    })
}
