//! A set of positions in one chunk.

use chunkwright_geom::{BlockPos, Bounds, ChunkPos, SectionMask};
use std::collections::BTreeMap;
use std::ops::{BitAnd, BitOr, RangeInclusive, Sub};

/// Positions in one chunk, as a mask for each section that has any.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChunkMask(BTreeMap<i32, Box<SectionMask>>);

impl ChunkMask {
    /// Each section's number and mask, from the bottom up.
    pub fn sections(&self) -> impl DoubleEndedIterator<Item = (i32, &SectionMask)> {
        self.0.iter().map(|(&y, mask)| (y, &**mask))
    }

    /// The mask of section `y`.
    pub fn section(&self, y: i32) -> &SectionMask {
        self.0.get(&y).map_or(&SectionMask::EMPTY, |mask| mask)
    }

    /// Adds cells of section `y`.
    pub fn add(&mut self, y: i32, cells: &SectionMask) {
        if !cells.is_empty() {
            **self.0.entry(y).or_insert_with(|| Box::new(SectionMask::EMPTY)) |= cells;
        }
    }

    /// Adds a position.
    pub fn insert(&mut self, pos: BlockPos) {
        self.0.entry(pos.y >> 4).or_insert_with(|| Box::new(SectionMask::EMPTY)).set(pos.cell());
    }

    /// Drops all but these sections.
    pub fn keep_sections(&mut self, sections: RangeInclusive<i32>) {
        self.0.retain(|y, _| sections.contains(y));
    }

    /// Whether it holds a position of its chunk.
    pub fn contains(&self, pos: BlockPos) -> bool {
        self.section(pos.y >> 4).get(pos.cell())
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many positions it holds.
    pub fn count(&self) -> u32 {
        self.0.values().map(|mask| mask.count()).sum()
    }

    /// The smallest box around it, if it is in `chunk`.
    pub fn bounds(&self, chunk: ChunkPos) -> Option<Bounds> {
        self.sections().filter_map(|(y, mask)| mask.bounds(chunk.section(y))).reduce(Bounds::union)
    }
}

impl FromIterator<(i32, SectionMask)> for ChunkMask {
    fn from_iter<I: IntoIterator<Item = (i32, SectionMask)>>(sections: I) -> Self {
        let mut all = Self::default();
        sections.into_iter().for_each(|(y, mask)| all.add(y, &mask));
        all
    }
}

impl BitOr for &ChunkMask {
    type Output = ChunkMask;

    fn bitor(self, other: Self) -> ChunkMask {
        self.sections().chain(other.sections()).map(|(y, mask)| (y, mask.clone())).collect()
    }
}

impl BitAnd for &ChunkMask {
    type Output = ChunkMask;

    fn bitand(self, other: Self) -> ChunkMask {
        self.sections().map(|(y, mask)| (y, mask & other.section(y))).collect()
    }
}

impl Sub for &ChunkMask {
    type Output = ChunkMask;

    fn sub(self, other: Self) -> ChunkMask {
        self.sections().map(|(y, mask)| (y, mask - other.section(y))).collect()
    }
}
