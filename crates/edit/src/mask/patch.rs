//! A sparse set of positions, on which one part of a mask is evaluated.

use crate::Result;
use chunkwright_chunk::ChunkMask;
use chunkwright_geom::{Bounds, ChunkPos, Direction, Mould, SectionMask, SectionPos, Shape};
use std::collections::BTreeMap;

/// Positions in and around one chunk. It holds no empty section.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patch(BTreeMap<SectionPos, Box<SectionMask>>);

impl Patch {
    pub(crate) fn of(chunk: ChunkPos, positions: &ChunkMask) -> Self {
        positions.sections().map(|(y, cells)| (chunk.section(y), cells.clone())).collect()
    }

    pub(crate) fn sections(&self) -> impl Iterator<Item = (SectionPos, &SectionMask)> {
        self.0.iter().map(|(&section, cells)| (section, &**cells))
    }

    pub(crate) fn section(&self, section: SectionPos) -> &SectionMask {
        self.0.get(&section).map_or(&SectionMask::EMPTY, |cells| cells)
    }

    /// Keeps, of each section's cells, those that `kept` gives.
    pub(crate) fn retain(
        mut self,
        mut kept: impl FnMut(SectionPos, &SectionMask) -> Result<SectionMask>,
    ) -> Result<Self> {
        for (&section, cells) in &mut self.0 {
            let kept = kept(section, cells)?;
            **cells &= &kept;
        }
        self.0.retain(|_, cells| !cells.is_empty());
        Ok(self)
    }

    pub(crate) fn without(mut self, other: &Self) -> Self {
        self.0.retain(|&section, cells| {
            **cells -= other.section(section);
            !cells.is_empty()
        });
        self
    }

    /// The positions that lie one step from one of its own, in any of these directions.
    pub(crate) fn moved(&self, directions: impl IntoIterator<Item = Direction>) -> Self {
        let step = |direction| {
            self.sections().flat_map(move |(section, cells)| {
                let by = Direction::offset(direction);
                let next = SectionPos::new(section.x + by.x, section.y + by.y, section.z + by.z);
                let [staying, leaving] = shifted(cells.words(), direction);
                [(section, staying), (next, leaving)]
            })
        };
        directions.into_iter().flat_map(step).collect()
    }

    /// The positions that lie 1 to `layers` blocks above one of its own, or below if that is
    /// negative.
    pub(crate) fn swept(&self, layers: i32) -> Self {
        if layers == 0 {
            return Self::default();
        }
        let (mut swept, mut done) = (Self::from_iter(self.raised(layers.signum())), 1);
        while done < layers.abs() {
            let step = done.min(layers.abs() - done);
            let own = swept.sections().map(|(section, cells)| (section, cells.clone()));
            swept = own.chain(swept.raised(step * layers.signum())).collect();
            done += step;
        }
        swept
    }

    /// The box around each section's cells, grown to the sides and up and down.
    pub(crate) fn boxed(&self, sideways: i32, vertically: i32) -> Self {
        let mut boxes = Vec::<Bounds>::new();
        for bounds in self.sections().filter_map(|(section, cells)| cells.bounds(section)) {
            let min = bounds.min.offset(-sideways, -vertically, -sideways);
            let grown = Bounds { min, max: bounds.max.offset(sideways, vertically, sideways) };
            // The boxes of one chunk overlap, and one around them has fewer sections to fill.
            let is_in_same_chunk = |last: &&mut Bounds| {
                last.min.offset(sideways, 0, sideways).chunk() == bounds.min.chunk()
                    && last.intersection(grown).is_some()
            };
            match boxes.last_mut().filter(is_in_same_chunk) {
                Some(last) => *last = last.union(grown),
                None => boxes.push(grown),
            }
        }
        boxes.into_iter().flat_map(|it| it.sections().map(move |at| (at, it.mask(at)))).collect()
    }

    /// The same positions as a shape, whose rows can be read across sections.
    pub(crate) fn into_mould(self) -> Mould {
        let mut mould = Mould::new();
        self.sections().for_each(|(section, cells)| mould.insert_mask(section, cells));
        mould
    }

    /// Its sections after a move along y, each in the two parts that it is cut into.
    fn raised(&self, layers: i32) -> impl Iterator<Item = (SectionPos, SectionMask)> {
        self.sections().flat_map(move |(section, cells)| {
            let mut words = [[0; 64]; 2];
            let first = 4 * (layers & 15) as usize;
            words.as_flattened_mut()[first..first + 64].copy_from_slice(cells.words());
            let target = |n| SectionPos { y: section.y + (layers >> 4) + n as i32, ..section };
            [0, 1].map(|n: usize| (target(n), SectionMask::from_words(words[n])))
        })
    }
}

impl FromIterator<(SectionPos, SectionMask)> for Patch {
    fn from_iter<I: IntoIterator<Item = (SectionPos, SectionMask)>>(sections: I) -> Self {
        let mut patch = Self::default();
        for (section, cells) in sections.into_iter().filter(|(_, cells)| !cells.is_empty()) {
            **patch.0.entry(section).or_default() |= &cells;
        }
        patch
    }
}

/// A section's cells after one step: those that stay in it, and those that enter the next.
///
/// A word holds four rows along x, and four words make a layer.
fn shifted(words: &[u64; 64], direction: Direction) -> [SectionMask; 2] {
    const WEST_END: u64 = 0x0001_0001_0001_0001;
    const EAST_END: u64 = WEST_END << 15;
    fn each(pair: impl Fn(usize) -> [u64; 2]) -> [SectionMask; 2] {
        [0, 1].map(|side| SectionMask::from_words(std::array::from_fn(|i| pair(i)[side])))
    }
    match direction {
        Direction::East => each(|i| [(words[i] & !EAST_END) << 1, (words[i] & EAST_END) >> 15]),
        Direction::West => each(|i| [(words[i] & !WEST_END) >> 1, (words[i] & WEST_END) << 15]),
        Direction::South => each(|i| match i % 4 {
            0 => [words[i] << 16, words[i + 3] >> 48],
            _ => [words[i] << 16 | words[i - 1] >> 48, 0],
        }),
        Direction::North => each(|i| match i % 4 {
            3 => [words[i] >> 16, words[i - 3] << 48],
            _ => [words[i] >> 16 | words[i + 1] << 48, 0],
        }),
        Direction::Up => each(|i| if i < 4 { [0, words[i + 60]] } else { [words[i - 4], 0] }),
        Direction::Down => each(|i| if i < 60 { [words[i + 4], 0] } else { [0, words[i - 60]] }),
    }
}
