//! `hand`, `offhand` and `pos1`, which stand for the block that is there.

use chunkwright_blocks::{BlockKind, PartialState};
use chunkwright_edit::{Block, Changer};

use super::blocks::any_state;
use super::words::Word;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::selections::Draft;

/// Where a block is taken from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Lender {
    Hand,
    OffHand,
    Pos1,
}

impl Lender {
    pub(super) fn named(word: Word<'_>) -> Option<Self> {
        let all = [("hand", Self::Hand), ("offhand", Self::OffHand), ("pos1", Self::Pos1)];
        all.into_iter().find_map(|(name, lender)| word.is(name).then_some(lender))
    }

    /// Places its block: that at pos1 with its properties and its data.
    pub(super) fn changer(self, cx: &Context<'_>) -> Result<Changer> {
        match self {
            Self::Pos1 => at_pos1(cx).map(Changer::Simple),
            Self::Hand | Self::OffHand => self.kind(cx).map(Changer::from),
        }
    }

    /// Its block, in any state.
    pub(super) fn kind(self, cx: &Context<'_>) -> Result<PartialState> {
        let kind = match self {
            Self::Hand => in_hand(cx, 0, "hand")?,
            Self::OffHand => in_hand(cx, 1, "off hand")?,
            Self::Pos1 => at_pos1(cx)?.state.kind(),
        };
        let version = cx.editor.world().version();
        any_state(kind, version)
            .ok_or_else(|| CommandError::new(format!("{version} has no {kind}")))
    }
}

fn in_hand(cx: &Context<'_>, index: usize, hand: &str) -> Result<BlockKind> {
    let body = cx.session.body.as_ref().ok_or(CommandError::new("only a player has hands"))?;
    body.held_blocks[index].ok_or_else(|| CommandError::new(format!("your {hand} holds no block")))
}

fn at_pos1(cx: &Context<'_>) -> Result<Block> {
    let selections = &cx.session.selections;
    let pos = selections.get(&selections.current).ok().and_then(Draft::anchor);
    cx.block_at(pos.ok_or_else(|| CommandError::new("pos1 is not set").help("use `//pos1`"))?)
}
