//! The rule by which blocks are worn away and hollows are filled, for `//erode` and the brushes.

use std::iter::repeat_n;

use chunkwright_blocks::BlockState;

use super::strata::{BEDROCK, fluid_of, is_natural, is_soft_plant};
use crate::BlockClass;

/// Steps that erode, followed by steps that fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Morph {
    /// A solid block goes if it has at least this many faces on air or liquid.
    pub erode_faces: u8,
    /// How many steps erode.
    pub erode_passes: u8,
    /// Air or liquid is filled if it has at least this many faces on solid blocks.
    pub fill_faces: u8,
    /// How many steps fill.
    pub fill_passes: u8,
}

impl Morph {
    /// Wears edges away.
    pub const MELT: Self = Self::new(2, 1, 5, 1);
    /// Fills corners and cracks.
    pub const FILL: Self = Self::new(5, 1, 2, 1);
    /// Removes small bumps and pits.
    pub const SMOOTH: Self = Self::new(3, 1, 3, 1);
    /// Adds a layer on every side.
    pub const LIFT: Self = Self::new(6, 0, 1, 1);
    /// Removes single floating blocks, and fills single holes.
    pub const FLOAT_CLEAN: Self = Self::new(6, 1, 6, 1);

    const fn new(erode_faces: u8, erode_passes: u8, fill_faces: u8, fill_passes: u8) -> Self {
        Self { erode_faces, erode_passes, fill_faces, fill_passes }
    }

    /// Its steps in order. Each must read the blocks as the one before left them.
    pub fn steps(self) -> impl Iterator<Item = MorphStep> {
        repeat_n(MorphStep::Erode(self.erode_faces), self.erode_passes.into())
            .chain(repeat_n(MorphStep::Fill(self.fill_faces), self.fill_passes.into()))
    }
}

/// One step of a [`Morph`], with the number of faces that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MorphStep {
    /// A solid block becomes the commonest air or liquid beside it.
    Erode(u8),
    /// Air or liquid becomes the commonest solid block beside it.
    Fill(u8),
}

impl MorphStep {
    /// What a block becomes, given the six beside it. In a tie the earliest of those wins.
    ///
    /// Small plants count as air. Trees, bedrock, a mod's blocks, blocks with a block entity, and
    /// doors, stairs and others that are no full cubes neither change nor spread.
    pub fn apply(self, block: BlockState, faces: [BlockState; 6]) -> BlockState {
        if faces == [block; 6] {
            return block;
        }
        let (needed, from, to) = match self {
            Self::Erode(faces) => (faces, Matter::Solid, Matter::Open),
            Self::Fill(faces) => (faces, Matter::Open, Matter::Solid),
        };
        if Matter::of(block) != from {
            return block;
        }
        let spread = |it| if to == Matter::Open { fluid_of(it).unwrap_or_default() } else { it };
        let others = faces.map(|it| (Matter::of(it) == to).then(|| spread(it)));
        let others = || others.iter().flatten().copied();
        if others().count() < needed.into() {
            return block;
        }
        let commonest = others().rev().max_by_key(|&it| others().filter(|&o| o == it).count());
        commonest.unwrap_or(block)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Matter {
    Open,
    Solid,
    Fixed,
}

impl Matter {
    pub(super) fn of(state: BlockState) -> Self {
        match BlockClass::of(state) {
            _ if state.is_air() || is_soft_plant(state) => Self::Open,
            _ if state == *BEDROCK || !state.is_vanilla() || state.has_block_entity() => {
                Self::Fixed
            }
            BlockClass::Liquid if state.get("waterlogged").is_none() => Self::Open,
            BlockClass::Ground if state.is_full_cube() || is_natural(state) => Self::Solid,
            _ => Self::Fixed,
        }
    }
}
