//! Random draws that depend only on a seed and a position.

use std::hash::{BuildHasher, RandomState};

use crate::{BlockPos, ChunkPos, SECTION_VOLUME, SectionPos};

/// The source of every random choice. Draws are hashes, so they are the same in any order, on any
/// number of threads and on any platform. They are part of what `--seed` promises and never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seed(pub u64);

/// 2^64 divided by the golden ratio, as in SplitMix64.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

impl Seed {
    /// The seed with this value.
    pub const fn new(value: u64) -> Self {
        Self(value)
    }

    /// A random seed.
    pub fn random() -> Self {
        Self(RandomState::new().hash_one(()))
    }

    /// The `n`th of a family of seeds that are independent of this one and of each other.
    #[inline]
    pub const fn derive(self, n: u64) -> Self {
        Self(mix(mix(self.0.wrapping_add(GOLDEN)).wrapping_add(n.wrapping_mul(GOLDEN))))
    }

    /// The draw for one block.
    #[inline]
    pub const fn at(self, pos: BlockPos) -> u32 {
        pair(self.key(pos.section()), pos.cell() / 2)[pos.cell() % 2]
    }

    /// The draws of [`Seed::at`] for every cell of a section, many times faster.
    pub fn section(self, section: SectionPos, draws: &mut [u32; SECTION_VOLUME]) {
        let key = self.key(section);
        for (index, two) in draws.as_chunks_mut().0.iter_mut().enumerate() {
            *two = pair(key, index);
        }
    }

    /// The draw for one chunk.
    #[inline]
    pub const fn at_chunk(self, chunk: ChunkPos) -> u64 {
        self.derive((chunk.x as u32 as u64) << 32 | chunk.z as u32 as u64).derive(u64::MAX).0
    }

    #[inline]
    const fn key(self, section: SectionPos) -> u64 {
        Self(self.at_chunk(section.chunk())).derive(section.y as u32 as u64).0
    }
}

/// SplitMix64's finaliser: a bijection in which every bit affects every other.
#[inline]
const fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// Output number `index` of the wyrand generator started at `key`, as two draws.
#[inline]
const fn pair(key: u64, index: usize) -> [u32; 2] {
    let state = key.wrapping_add((index as u64).wrapping_mul(0xa076_1d64_78bd_642f));
    let product = state as u128 * (state ^ 0xe703_7ed1_a0b4_28db) as u128;
    let folded = product as u64 ^ (product >> 64) as u64;
    [folded as u32, (folded >> 32) as u32]
}
