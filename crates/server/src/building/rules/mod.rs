//! The game's rules for building: how a click changes the blocks around it. They only fill in a
//! [`Plan`], and know nothing of players, chunks or threads.

mod fluids;
mod neighbours;
mod orientation;
mod placing;
mod rails;
#[cfg(test)]
mod tests;
mod tools;
mod using;

pub(super) use neighbours::other_half_of_chest;
pub(super) use placing::is_replaceable;

use chunkwright_blocks::{BlockState, Tag};
use chunkwright_geom::{BlockPos, Direction, view_vector};
use chunkwright_protocol::Look;
use std::collections::BTreeMap;

/// How far from the eyes a block may be: the game's 5, and its allowance for delay.
pub(super) const REACH: f64 = 6.0;

/// Changes to a world that have yet to be made.
pub(super) struct Plan<'a> {
    /// `None` where no block can be.
    world: &'a dyn Fn(BlockPos) -> Option<BlockState>,
    pub(super) changes: BTreeMap<BlockPos, BlockState>,
}

/// A right click on a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub(super) pos: BlockPos,
    pub(super) face: Direction,
    /// The point, from the block's lowest corner.
    pub(super) cursor: [f32; 3],
    pub(super) look: Look,
    pub(super) is_sneaking: bool,
}

impl<'a> Plan<'a> {
    pub(super) fn new(world: &'a dyn Fn(BlockPos) -> Option<BlockState>) -> Self {
        Self { world, changes: BTreeMap::new() }
    }

    /// The block with the changes so far, if one can be there.
    fn get(&self, pos: BlockPos) -> Option<BlockState> {
        self.changes.get(&pos).copied().or_else(|| (self.world)(pos))
    }

    fn block(&self, pos: BlockPos) -> BlockState {
        self.get(pos).unwrap_or_default()
    }

    fn set(&mut self, pos: BlockPos, state: BlockState) {
        self.changes.insert(pos, state);
    }
}

impl Aim {
    /// The side of the compass that the player faces.
    fn heading(&self) -> Direction {
        let quarter = (self.look.yaw.rem_euclid(360.0) / 90.0).round() as usize;
        Direction::HORIZONTAL[(quarter + 2) % 4]
    }

    /// All directions, those that the player looks towards first.
    fn directions(&self) -> [Direction; 6] {
        let (view, mut all) = (vector(self.look), Direction::ALL);
        let along = |side: &Direction| -> f64 {
            side.offset().to_array().iter().zip(view).map(|(&a, b)| f64::from(a) * b).sum()
        };
        all.sort_by(|a, b| along(b).total_cmp(&along(a)));
        all
    }

    /// Whether the click is meant for the upper half of the cell in front of the face.
    fn is_high(&self) -> bool {
        self.face == Direction::Down || (self.face != Direction::Up && self.cursor[1] > 0.5)
    }
}

fn vector(look: Look) -> [f64; 3] {
    view_vector(look.yaw.into(), look.pitch.into())
}

/// The name of one of the game's blocks without its namespace. A mod's has none, so no rule fits it.
pub(super) fn name(state: BlockState) -> &'static str {
    state.kind().name().strip_prefix("minecraft:").unwrap_or_default()
}

pub(super) fn is(state: BlockState, tag: &str) -> bool {
    Tag::named(tag).is_some_and(|tag| tag.contains(state.kind()))
}

pub(super) fn facing(state: BlockState) -> Option<Direction> {
    Direction::ALL.into_iter().find(|side| state.get("facing") == Some(side.name()))
}

/// The state with those of these values that it can take.
pub(super) fn with<'a>(
    state: BlockState,
    values: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> BlockState {
    values.into_iter().fold(state, |state, (key, value)| state.with(key, value).unwrap_or(state))
}

fn flag(value: bool) -> &'static str {
    if value { "true" } else { "false" }
}

fn is_horizontal(side: Direction) -> bool {
    Direction::HORIZONTAL.contains(&side)
}
