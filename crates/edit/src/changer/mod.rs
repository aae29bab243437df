//! Block changers: what the selected blocks become.

mod amendment;
mod conditional;
mod numbered;
mod random;
mod repeating;
mod swatch;

pub use amendment::Amendment;
pub use conditional::Conditional;
pub use numbered::Numbered;
pub use random::{Arrangement, RandomList, RandomStates, WeightedList};
pub use repeating::Repeating;

use crate::{Canvas, ClipPattern, Margin, Result};
use chunkwright_blocks::{BlockState, PartialState};
use chunkwright_chunk::{Cells, ChunkMask, Section};
use chunkwright_geom::{Bounds, SectionMask, Seed};
use chunkwright_nbt::Compound;
use chunkwright_world::ChunkCache;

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
    /// One of two, by a mask.
    Conditional(Box<Conditional>),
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
pub(crate) struct Context<'a> {
    pub(crate) seed: Seed,
    /// The selection's bounding box.
    pub(crate) bounds: Bounds,
    /// The world after the edit's earlier passes, if the changer has a mask that needs it.
    pub(crate) so_far: Option<&'a ChunkCache<'a>>,
    /// How many changers this one lies in.
    pub(crate) depth: u64,
}

impl Context<'_> {
    pub(crate) fn new(seed: Seed, bounds: Bounds) -> Self {
        Self { seed, bounds, so_far: None, depth: 0 }
    }

    /// The context for the `n`th part of a changer, whose draws are independent of the others'.
    fn derive(self, n: u64) -> Self {
        Self { seed: self.seed.derive(n), depth: self.depth + 1, ..self }
    }
}

impl Changer {
    /// The patterns in it that need a clip.
    pub fn clip_patterns(&mut self) -> Vec<&mut ClipPattern> {
        let entries = match self {
            Self::Clip(pattern) => return vec![pattern],
            Self::Amended(Amendment::Pattern(changer)) => return changer.clip_patterns(),
            Self::Conditional(it) => {
                let both = [&mut it.then].into_iter().chain(&mut it.otherwise);
                return both.flat_map(Self::clip_patterns).collect();
            }
            Self::Random(list) => &mut list.entries,
            Self::Weighted(list) => &mut list.entries,
            Self::Repeating(list) => &mut list.entries,
            _ => return Vec::new(),
        };
        entries.iter_mut().flat_map(Self::clip_patterns).collect()
    }

    /// What its masks read, or `None` if it has none.
    pub(crate) fn margin(&self) -> Option<Margin> {
        let entries = match self {
            Self::Conditional(it) => {
                let both = [&it.then].into_iter().chain(&it.otherwise);
                return both.filter_map(Self::margin).chain([Margin::of(&it.mask)]).max();
            }
            Self::Amended(Amendment::Pattern(changer)) => return changer.margin(),
            Self::Numbered(numbered) => return numbered.base.margin(),
            Self::Random(list) => &list.entries,
            Self::Weighted(list) => &list.entries,
            Self::Repeating(list) => &list.entries,
            _ => return None,
        };
        entries.iter().filter_map(Self::margin).max()
    }

    /// Changes these positions of a chunk.
    pub(crate) fn paint_chunk(
        &self,
        canvas: &mut Canvas<'_>,
        positions: &ChunkMask,
        context: Context<'_>,
    ) -> Result<()> {
        match self {
            // A mask that reads neighbours is much cheaper for a chunk than for each section.
            Self::Conditional(it) => it.paint(canvas, positions, context),
            _ => positions.sections().try_for_each(|(y, it)| self.paint(canvas, y, it, context)),
        }
    }

    /// Changes the cells in `mask` of section `y`.
    pub(crate) fn paint(
        &self,
        canvas: &mut Canvas<'_>,
        y: i32,
        mask: &SectionMask,
        context: Context<'_>,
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
            Self::Conditional(it) => {
                return it.paint(canvas, &ChunkMask::from_iter([(y, mask.clone())]), context);
            }
            Self::Random(list) => (&list.entries, list.choose(context.seed, section)),
            Self::Weighted(list) => {
                (&list.entries, list.choose(list.arrangement, section, mask, context))
            }
            Self::Repeating(list) => (&list.entries, list.choose(context.bounds, section)),
        };
        match entries.iter().map(Self::plain_state).collect::<Option<Vec<_>>>() {
            Some(states) => canvas.write(y, &Section::new(&states, choices), mask),
            None => shares(entries, &choices, mask).try_for_each(|(n, entry, share)| {
                entry.paint(canvas, y, &share, context.derive(n))
            }),
        }
    }

    fn plain_state(&self) -> Option<BlockState> {
        match self {
            Self::Simple(Block { state, data: None }) => Some(*state),
            _ => None,
        }
    }
}

/// Each entry of a list that a cell in `mask` has chosen, with its index and those cells.
fn shares<'a>(
    entries: &'a [Changer],
    choices: &Cells,
    mask: &SectionMask,
) -> impl Iterator<Item = (u64, &'a Changer, SectionMask)> + use<'a> {
    let mut shares = vec![SectionMask::EMPTY; entries.len()];
    mask.cells().for_each(|cell| shares[usize::from(choices[cell])].set(cell));
    let all = (0..).zip(entries).zip(shares).map(|((index, entry), share)| (index, entry, share));
    all.filter(|(.., share)| !share.is_empty())
}

/// A list chooses by a 16-bit index. No command is long enough to hold more entries.
const MOST_ENTRIES: usize = 1 << 15;
