//! The debug stick. A left click selects a property of a block, and a right click changes it.
//! Sneaking goes backwards. No neighbour reacts.

use super::clicks::{Effect, FollowUp, queue_click};
use super::{Actions, items};
use crate::player::{Player, PlayerId};
use chunkwright_blocks::{BlockKind, BlockState, DataVersion};
use chunkwright_geom::BlockPos;
use chunkwright_protocol::Hand;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The place of the property that a player has selected, for each block. Clones share them.
#[derive(Clone, Debug, Default)]
pub(super) struct DebugStick(Arc<Mutex<FxHashMap<BlockKind, usize>>>);

pub(super) fn is_in(player: &Player, hand: Hand) -> bool {
    player.inventory.in_hand(hand).is_some_and(|item| items::bare(item) == "debug_stick")
}

pub(super) fn select(actions: &mut Actions<'_>, id: PlayerId, pos: BlockPos, sequence: i32) {
    let (stick, is_backwards) = stick_of(actions, id);
    queue_click(actions, id, &[pos], sequence, move |context| {
        let state = context.read(|blocks| blocks.get(pos))?.unwrap_or_default();
        let count = state.properties().count();
        if count > 0 {
            let mut selected = stick.0.lock();
            let place = selected.entry(state.kind()).or_default();
            *place = next(*place, count, is_backwards);
        }
        Ok(Effect::only(stick.status(state)))
    });
}

pub(super) fn cycle(actions: &mut Actions<'_>, id: PlayerId, pos: BlockPos, sequence: i32) {
    let (stick, is_backwards) = stick_of(actions, id);
    queue_click(actions, id, &[pos], sequence, move |context| {
        context.change(pos, |blocks, changes| {
            let Some((old, version)) = blocks.get(pos).zip(blocks.version(pos)) else {
                return Ok(Effect::default());
            };
            let new = stick.cycled(old, version, is_backwards).unwrap_or(old);
            changes.blocks.extend((new != old).then_some((pos, new)));
            Ok(Effect { changed: vec![pos], ..Effect::only(stick.status(new)) })
        })
    });
}

fn stick_of(actions: &mut Actions<'_>, id: PlayerId) -> (DebugStick, bool) {
    let is_sneaking = actions.players.get(&id).is_some_and(|it| it.appearance.is_sneaking);
    (actions.building.of(id).debug_stick.clone(), is_sneaking)
}

fn next(place: usize, count: usize, is_backwards: bool) -> usize {
    (place + if is_backwards { count - 1 } else { 1 }) % count
}

impl DebugStick {
    fn property(&self, state: BlockState) -> Option<(&'static str, &'static str)> {
        state.properties().nth(self.0.lock().get(&state.kind()).copied().unwrap_or(0))
    }

    /// The block with the next value of its selected property that a chunk of this version can hold.
    fn cycled(
        &self,
        state: BlockState,
        version: DataVersion,
        is_backwards: bool,
    ) -> Option<BlockState> {
        let (key, value) = self.property(state)?;
        let is_variant = |it: &BlockState| {
            it.with(key, value) == Some(state) && version.release().nearest(*it) == Some(*it)
        };
        let variants = Vec::from_iter(state.kind().states().filter(is_variant));
        let place = variants.iter().position(|&it| it == state)?;
        Some(variants[next(place, variants.len(), is_backwards)])
    }

    fn status(&self, state: BlockState) -> FollowUp {
        FollowUp::Status(match self.property(state) {
            Some((key, value)) => format!("{key}: {value}"),
            None => format!("{} has no properties", state.kind()),
        })
    }
}
