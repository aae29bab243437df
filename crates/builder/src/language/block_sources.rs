//! `hand`, `offhand` and `pos1`, which stand for the block that is there.

use chunkwright_blocks::{BlockKind, BlockState, PartialState};
use chunkwright_command::words::Word;
use chunkwright_edit::{Block, Changer};

use super::states::{any_state, read_properties};
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::selections::Draft;

/// One of these words, with the properties typed after it, as in `hand[facing=east]`.
#[derive(Clone, Debug)]
pub(super) struct BlockSource {
    place: Place,
    properties: Vec<(String, String)>,
}

/// Where a block is taken from.
#[derive(Clone, Copy, Debug)]
enum Place {
    Hand,
    OffHand,
    Pos1,
}

impl BlockSource {
    /// `None` if `word` is something else.
    pub(super) fn read(word: Word<'_>) -> Result<Option<Self>> {
        let (name, list) = word.split_at(word.text.find('[').unwrap_or(word.text.len()));
        let all = [("hand", Place::Hand), ("offhand", Place::OffHand), ("pos1", Place::Pos1)];
        let Some(&(_, place)) = all.iter().find(|(it, _)| name.is(it)) else { return Ok(None) };
        let properties = if list.text.is_empty() { Vec::new() } else { read_properties(list)? };
        Ok(Some(Self { place, properties }))
    }

    /// A changer that places its block. For pos1 that includes the block's data, and all properties
    /// that were not typed.
    pub(super) fn changer(&self, cx: &Context<'_>) -> Result<Changer> {
        let Place::Pos1 = self.place else { return self.kind(cx).map(Changer::from) };
        let mut block = at_pos1(cx)?;
        if !self.properties.is_empty() {
            block.state = self.amend(block.state, true, cx)?.state();
        }
        Ok(Changer::Simple(block))
    }

    /// Matches its block in any state that has the typed properties.
    pub(super) fn kind(&self, cx: &Context<'_>) -> Result<PartialState> {
        let kind = match self.place {
            Place::Hand => in_hand(cx, 0, "hand")?,
            Place::OffHand => in_hand(cx, 1, "off hand")?,
            Place::Pos1 => at_pos1(cx)?.state.kind(),
        };
        let version = cx.editor.world().version();
        let block = any_state(kind, version)
            .ok_or_else(|| CommandError::new(format!("{version} has no {kind}")))?;
        if self.properties.is_empty() { Ok(block) } else { self.amend(block.state(), false, cx) }
    }

    /// The block of `state` with the typed properties, which are checked as if its name were typed.
    fn amend(
        &self,
        state: BlockState,
        keeps_others: bool,
        cx: &Context<'_>,
    ) -> Result<PartialState> {
        let version = cx.editor.world().version();
        let old = (version.release().write(state))
            .ok_or_else(|| CommandError::new(format!("{version} has no {state}")))?;
        let typed = self.properties.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let is_kept = |key| keeps_others && typed.clone().all(|(other, _)| other != key);
        let kept = old.properties.iter().filter(|&&(key, _)| is_kept(key));
        let pairs = kept.copied().chain(typed.clone());
        let list = Vec::from_iter(pairs.map(|(key, value)| format!("{key}={value}"))).join(",");
        let block = version.release().parse(&format!("{}[{list}]", old.name));
        block.map_err(|error| CommandError::caused_by(&error))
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
