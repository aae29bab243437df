//! How blocks react to a change next to them.

use super::{Plan, facing, flag, is, name, with};
use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, Bounds, Direction};
use std::collections::BTreeSet;

impl Plan<'_> {
    /// Connects the new blocks to their neighbours, and updates those.
    ///
    /// A neighbour changes only on the side of the change, so a fence that was given an odd shape
    /// on purpose keeps its other arms.
    pub(in crate::building) fn settle(&mut self) {
        let planned = self.changes.clone();
        let around = |pos| Bounds::new(pos, pos).grown(1).positions();
        let mut due = BTreeSet::from_iter(planned.keys().copied().flat_map(around));
        while let Some(pos) = due.pop_last() {
            let Some(old) = (self.world)(pos) else { continue };
            let state = planned.get(&pos).copied().unwrap_or(old);
            let mut new = shaped(state, |offset| self.block(pos + offset));
            if state.kind() == old.kind() {
                let was = shaped(state, |offset| (self.world)(pos + offset).unwrap_or_default());
                new = with(state, new.properties().filter(|&(key, it)| was.get(key) != Some(it)));
            }
            if new != self.block(pos) {
                self.set(pos, new);
                due.extend(around(pos));
            }
        }
        self.changes.retain(|&pos, state| (self.world)(pos) != Some(*state));
    }
}

/// The state that the game gives a block among others, which `at` finds by their offset.
fn shaped(state: BlockState, at: impl Fn(BlockPos) -> BlockState) -> BlockState {
    if state.get("snowy").is_some() {
        return with(state, [("snowy", flag(is(at(Direction::Up.offset()), "snow")))]);
    }
    if let Some((side, half)) = other_half_of_chest(state) {
        let other = at(side.offset());
        let fits = ["type", "facing"].iter().all(|key| other.get(key) == half.get(key));
        return if fits { state } else { with(state, [("type", "single")]) };
    }
    state.joined(|side| at(side.offset())).wired(&at)
}

/// On which side the other half of a double chest belongs, and what it should be.
pub(in crate::building) fn other_half_of_chest(
    state: BlockState,
) -> Option<(Direction, BlockState)> {
    let side = facing(state).filter(|_| name(state).ends_with("chest"))?.clockwise();
    match state.get("type")? {
        "left" => Some((side, state.with("type", "right")?)),
        "right" => Some((side.opposite(), state.with("type", "left")?)),
        _ => None,
    }
}
