//! What each state does to light.

use crate::BlockState;
use crate::table::by_state;
use chunkwright_geom::Direction;
use std::sync::LazyLock;

const EMISSION: u32 = 0xf;
const DIMS_SKY: u32 = 1 << 4;
const OPAQUE: u32 = 1 << 5;
const FIRST_FACE: u32 = 8;

/// What a block does to light.
///
/// Light that enters a block loses one level, unless the block stops it. Only sky light on its way
/// straight down may lose none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Optics(u32);

impl Optics {
    /// The optics of air.
    pub const CLEAR: Self = Self(0);
    /// The optics of stone.
    pub const OPAQUE: Self = Self(DIMS_SKY | OPAQUE);

    /// The level of the light that it gives.
    #[inline]
    pub fn emission(self) -> u8 {
        (self.0 & EMISSION) as u8
    }

    /// Whether no light enters it.
    #[inline]
    pub fn is_opaque(self) -> bool {
        self.0 & OPAQUE != 0
    }

    /// Whether sky light can fall through it at full strength, as through glass but not water.
    #[inline]
    pub fn lets_sky_down(self) -> bool {
        self.0 & DIMS_SKY == 0
    }

    /// Whether light goes from this block into `next`, which lies on that side of it. Two slabs or
    /// stairs may together block the whole face.
    #[inline]
    pub fn passes_to(self, next: Self, side: Direction) -> bool {
        !next.is_opaque() && self.face(side) | next.face(side.opposite()) != 0xf
    }

    /// A bit for each quarter of a side that its shape covers.
    #[inline]
    fn face(self, side: Direction) -> u32 {
        self.0 >> (FIRST_FACE + 4 * side as u32) & 0xf
    }
}

impl BlockState {
    /// What it does to light. A mod's block is taken to be opaque.
    pub fn optics(self) -> Optics {
        static OPTICS: LazyLock<Vec<u32>> =
            LazyLock::new(|| by_state(include_str!("../data/light.txt")));
        self.look_up(&OPTICS).map_or(Optics::OPAQUE, Optics)
    }
}
