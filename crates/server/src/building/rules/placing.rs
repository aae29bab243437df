//! Where a block goes, and what goes with it when it is placed or broken.

use super::fluids::{is_still_water, water};
use super::neighbours::other_half_of_chest;
use super::orientation::Spot;
use super::{Aim, Plan, facing, flag, is, is_horizontal, name, with};
use chunkwright_blocks::{BlockKind, BlockState};
use chunkwright_geom::{BlockPos, Direction};

/// The properties that count how many of a block share one cell.
const AMOUNTS: [&str; 6] =
    ["layers", "candles", "pickles", "eggs", "flower_amount", "segment_amount"];

impl Plan<'_> {
    /// Places a block, and says where. After `None` the plan is not to be carried out.
    pub(in crate::building) fn place(&mut self, kind: BlockKind, aim: &Aim) -> Option<BlockPos> {
        let is_replacing = gives_way(self.get(aim.pos)?, kind, aim, true);
        let pos = if is_replacing { aim.pos } else { aim.pos.step(aim.face) };
        let old = self.get(pos).filter(|&old| gives_way(old, kind, aim, is_replacing))?;
        if let Some(more) = stacked(old).filter(|_| old.kind() == kind) {
            self.set(pos, more);
            return Some(pos);
        }
        let state = Spot { plan: self, aim, pos, is_replacing }.orient(kind)?;
        self.put(pos, state)?;
        if is(state, "rails") {
            self.join_rail(pos);
        }
        if let Some((side, other)) = other_part(state) {
            self.get(pos.step(side)).filter(|&old| is_replaceable(old))?;
            self.put(pos.step(side), other)?;
        }
        Some(pos)
    }

    /// Breaks a block, with its other part if it has one. The water that it stood in stays.
    pub(in crate::building) fn remove(&mut self, pos: BlockPos) {
        let state = self.block(pos);
        if state.is_air() || matches!(name(state), "water" | "lava" | "bubble_column") {
            return;
        }
        for pos in self.parts(pos) {
            self.set(pos, if self.block(pos).holds_water() { water() } else { BlockState::AIR });
        }
    }

    /// The cells of the block at `pos`.
    pub(super) fn parts(&self, pos: BlockPos) -> Vec<BlockPos> {
        let state = self.block(pos);
        let other = other_part(state).map(|(side, _)| pos.step(side)).filter(|&other| {
            other_part(self.block(other))
                .is_some_and(|(side, back)| other.step(side) == pos && back.kind() == state.kind())
        });
        [pos].into_iter().chain(other).collect()
    }

    /// Puts a block in place of a replaceable one, and removes that one's other part.
    pub(super) fn put(&mut self, pos: BlockPos, state: BlockState) -> Option<()> {
        let is_wet = is_still_water(self.get(pos)?);
        self.remove(pos);
        self.set(pos, with(state, [("waterlogged", flag(is_wet))]));
        if let Some((side, other)) = other_half_of_chest(state) {
            let hand = other.get("type").map(|hand| ("type", hand));
            self.set(pos.step(side), with(self.block(pos.step(side)), hand));
        }
        Some(())
    }
}

pub(in crate::building) fn is_replaceable(state: BlockState) -> bool {
    is(state, "replaceable") && state.get("layers").is_none_or(|layers| layers == "1")
}

/// Whether a block of this kind can go into the cell of `old`, which was clicked or lies in front.
fn gives_way(old: BlockState, kind: BlockKind, aim: &Aim, was_clicked: bool) -> bool {
    if old.kind() != kind {
        return is_replaceable(old);
    }
    let takes_more = match old.get("type") {
        Some(half) => {
            let is_above = aim.is_high() == is_horizontal(aim.face);
            !was_clicked || is_above == (half == "bottom")
        }
        None if name(old) == "snow" => !was_clicked || aim.face == Direction::Up,
        None => !aim.is_sneaking,
    };
    clings(old) || (takes_more && stacked(old).is_some())
}

/// Whether the block lies flat against any number of its cell's sides.
pub(super) fn clings(state: BlockState) -> bool {
    matches!(name(state), "vine" | "glow_lichen" | "sculk_vein" | "resin_clump")
}

/// The block with one more of its kind in the cell.
fn stacked(state: BlockState) -> Option<BlockState> {
    if is(state, "slabs") {
        let double = with(state, [("type", "double"), ("waterlogged", "false")]);
        return (state.get("type") != Some("double")).then_some(double);
    }
    AMOUNTS.into_iter().find_map(|key| {
        let amount: u8 = state.get(key)?.parse().ok()?;
        state.with(key, &amount.checked_add(1)?.to_string())
    })
}

/// Where the rest of a door, a bed, a tall plant or an extended piston lies, and what it is.
fn other_part(state: BlockState) -> Option<(Direction, BlockState)> {
    let block = |name| BlockKind::named(name).map(BlockKind::default_state);
    Some(match (name(state), state.get("half").or(state.get("part"))) {
        ("pitcher_crop", _) if matches!(state.get("age"), Some("0" | "1" | "2")) => return None,
        (_, Some("lower")) => (Direction::Up, state.with("half", "upper")?),
        (_, Some("upper")) => (Direction::Down, state.with("half", "lower")?),
        (_, Some("foot")) => (facing(state)?, state.with("part", "head")?),
        (_, Some("head")) => (facing(state)?.opposite(), state.with("part", "foot")?),
        ("piston_head", _) => {
            let base = if state.get("type") == Some("sticky") { "sticky_piston" } else { "piston" };
            (facing(state)?.opposite(), block(base)?)
        }
        _ if state.get("extended") == Some("true") => (facing(state)?, block("piston_head")?),
        _ => return None,
    })
}
