//! The game's four heightmaps, which hold the top block of each column.

use crate::packing::Packing;
use crate::{Chunk, Fault, Section};
use chunkwright_blocks::{BlockKind, BlockState, Tag};
use std::sync::LazyLock;

const NAMES: [&str; 4] =
    ["WORLD_SURFACE", "OCEAN_FLOOR", "MOTION_BLOCKING", "MOTION_BLOCKING_NO_LEAVES"];

/// One of the four heightmaps of a finished chunk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heightmap {
    /// Its key in a chunk, such as `WORLD_SURFACE`.
    pub name: &'static str,
    /// At `z * 16 + x`, the height of the column's top surface above the bottom of the chunk.
    pub columns: [u16; 256],
    bits: usize,
}

impl Heightmap {
    /// `WORLD_SURFACE`, `OCEAN_FLOOR`, `MOTION_BLOCKING` and `MOTION_BLOCKING_NO_LEAVES`.
    pub fn all(chunk: &Chunk) -> Result<[Self; 4], Fault> {
        chunk.verify()?;
        let height = chunk.height();
        let sections = height.sections().rev().filter_map(|y| {
            let section = chunk.section(y).ok()?;
            let counts = section.palette().iter().copied().map(counts_for).collect();
            Some(((y * 16 - height.min_y) as u16, section, counts))
        });
        let (tops, bits) = (column_tops::<4>(sections), height.blocks().ilog2() as usize + 1);
        Ok(std::array::from_fn(|map| Self { name: NAMES[map], columns: tops[map], bits }))
    }

    pub(super) fn packed(&self, packing: Packing) -> Vec<i64> {
        packing.pack(self.bits, &self.columns).into_iter().map(u64::cast_signed).collect()
    }
}

/// The [`columns`](Heightmap::columns) of `N` maps, where `N` is below 8.
///
/// The sections come from the top down. With each comes the number of layers beneath it, and for
/// each entry of its palette a bit for each map for which that block counts.
pub fn column_tops<'a, const N: usize>(
    sections: impl Iterator<Item = (u16, &'a Section, Vec<u8>)>,
) -> [[u16; 256]; N] {
    let mut maps = [[0; 256]; N];
    // For each column, a bit for each map that has yet to find its top.
    let mut open = [(1_u8 << N) - 1; 256];
    for (beneath, section, counts) in sections {
        let any = counts.iter().fold(0, |any, maps| any | maps);
        for (column, open) in open.iter_mut().enumerate() {
            let mut layers = (0..16).rev();
            while let (1.., Some(layer)) = (*open & any, layers.next()) {
                let index = section.cells().map_or(0, |cells| cells[layer * 256 + column]);
                let found = *open & counts[usize::from(index)];
                *open &= !found;
                for (_, map) in maps.iter_mut().enumerate().filter(|it| found >> it.0 & 1 == 1) {
                    map[column] = beneath + layer as u16 + 1;
                }
            }
        }
        if open == [0; 256] {
            break;
        }
    }
    maps
}

/// A bit for each heightmap that includes this block.
fn counts_for(state: BlockState) -> u8 {
    static LEAVES: LazyLock<Option<Tag>> = LazyLock::new(|| Tag::named("leaves"));
    static LAVA: LazyLock<Option<BlockKind>> = LazyLock::new(|| BlockKind::named("lava"));
    let (kind, solid) = (state.kind(), state.is_solid());
    let stops = solid || state.holds_water() || Some(kind) == *LAVA;
    let counts =
        [!state.is_air(), solid, stops, stops && !LEAVES.is_some_and(|it| it.contains(kind))];
    (0..).zip(counts).map(|(bit, counts)| u8::from(counts) << bit).sum()
}
