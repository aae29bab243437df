//! Block changers: what the selected blocks become.

mod amendment;
mod numbered;
mod random;
mod repeating;

pub use amendment::Amendment;
pub use numbered::Numbered;
pub use random::{RandomList, RandomStates, WeightedList};
pub use repeating::Repeating;

use crate::{Canvas, ClipPattern, Result};
use chunkwright_blocks::{BlockState, PartialState};
use chunkwright_chunk::{Cells, Section};
use chunkwright_geom::{Bounds, SectionMask, Seed};
use chunkwright_nbt::Compound;

/// A block to place.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// Its state.
    pub state: BlockState,
    /// Its block entity, in the world's version, in place of any that is there.
    pub data: Option<Compound>,
}

impl From<BlockState> for Block {
    fn from(state: BlockState) -> Self {
        Self { state, data: None }
    }
}

/// Takes the old block and its position, and gives the new block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Changer {
    /// Always this block.
    Simple(Block),
    /// This fence, pane, wall, gate or stairs, joined to its neighbours, which join back.
    Joining(BlockState),
    /// The old block, changed in part.
    Amended(Amendment),
    /// One of several blocks, in any of its states.
    RandomState(RandomStates),
    /// One of several, each with the same chance.
    Random(RandomList),
    /// One of several, by weight.
    Weighted(WeightedList),
    /// A clip, repeated.
    Clip(ClipPattern),
    /// Several in a loop.
    Repeating(Repeating),
    /// Another changer's block, with the id that a formula gives it.
    Numbered(Box<Numbered>),
}

impl From<BlockState> for Changer {
    fn from(state: BlockState) -> Self {
        Self::Simple(state.into())
    }
}

impl From<PartialState> for Changer {
    /// The block, which joins its neighbours if it can and states none of its connections.
    fn from(block: PartialState) -> Self {
        if block.leaves_joins_open() { Self::Joining(block.state()) } else { block.state().into() }
    }
}

/// The facts about the edit that a changer can use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Context {
    pub(crate) seed: Seed,
    /// The selection's bounding box.
    pub(crate) bounds: Bounds,
}

impl Changer {
    /// The patterns in it that need a clip.
    pub fn clip_patterns(&mut self) -> Vec<&mut ClipPattern> {
        let entries = match self {
            Self::Clip(pattern) => return vec![pattern],
            Self::Amended(Amendment::Pattern(changer)) => return changer.clip_patterns(),
            Self::Random(list) => &mut list.entries,
            Self::Weighted(list) => &mut list.entries,
            Self::Repeating(list) => &mut list.entries,
            _ => return Vec::new(),
        };
        entries.iter_mut().flat_map(Self::clip_patterns).collect()
    }

    /// Changes the cells in `mask` of section `y`.
    pub(crate) fn paint(
        &self,
        canvas: &mut Canvas<'_>,
        y: i32,
        mask: &SectionMask,
        context: Context,
    ) -> Result<()> {
        let section = canvas.chunk().pos().section(y);
        let (entries, choices) = match self {
            Self::Simple(block) => return canvas.fill(y, block, mask),
            Self::Joining(state) => {
                canvas.leave_joins_open(y, mask);
                return canvas.write(y, &Section::uniform(*state), mask);
            }
            Self::Amended(amendment) => return amendment.paint(canvas, y, mask, context),
            Self::RandomState(blocks) => {
                return canvas.write(y, &blocks.choose(context.seed, section), mask);
            }
            Self::Clip(pattern) => return pattern.paint(canvas, y, mask),
            Self::Numbered(numbered) => return numbered.paint(canvas, y, mask, context),
            Self::Random(list) => (&list.entries, list.choose(context.seed, section)),
            Self::Weighted(list) => (&list.entries, list.choose(context.seed, section)),
            Self::Repeating(list) => (&list.entries, list.choose(context.bounds, section)),
        };
        match entries.iter().map(Self::plain_state).collect::<Option<Vec<_>>>() {
            Some(states) => canvas.write(y, &Section::new(&states, choices), mask),
            None => paint_each(entries, &choices, canvas, y, mask, context),
        }
    }

    fn plain_state(&self) -> Option<BlockState> {
        match self {
            Self::Simple(Block { state, data: None }) => Some(*state),
            _ => None,
        }
    }
}

/// Paints with each entry of a list the cells that chose it. Each entry gets its own seed.
fn paint_each(
    entries: &[Changer],
    choices: &Cells,
    canvas: &mut Canvas<'_>,
    y: i32,
    mask: &SectionMask,
    context: Context,
) -> Result<()> {
    let mut shares = vec![SectionMask::EMPTY; entries.len()];
    mask.cells().for_each(|cell| shares[usize::from(choices[cell])].set(cell));
    for (index, (entry, share)) in (0..).zip(entries.iter().zip(&shares)) {
        if !share.is_empty() {
            entry.paint(
                canvas,
                y,
                share,
                Context { seed: context.seed.derive(index), ..context },
            )?;
        }
    }
    Ok(())
}

/// A list chooses by a 16-bit index. No command is long enough to hold more entries.
const MOST_ENTRIES: usize = 1 << 15;
