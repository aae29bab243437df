//! One chunk's column of a clip, in memory.

use crate::Extra;
use crate::format::{Part, StoredSection};
use chunkwright_blocks::BlockState;
use chunkwright_chunk::{Cells, Section, from_nibbles, to_nibbles};
use chunkwright_geom::{BlockPos, Bounds, SECTION_VOLUME, SectionMask, Shape};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::OnceLock;

#[derive(Debug, Default)]
pub(crate) struct Tile {
    sections: BTreeMap<i32, (Vec<StoredSection>, OnceLock<Option<Section>>)>,
    pub extras: Vec<Extra>,
    pub biomes: BTreeMap<i32, BiomeCells>,
    /// About how many bytes it takes once all of it is unpacked.
    pub weight: usize,
}

impl Tile {
    pub(crate) fn add(&mut self, part: Part) {
        for sheet in part.sheets {
            let unpacked = if sheet.cells.is_empty() { 0 } else { size_of::<Cells>() };
            self.weight += 256 + sheet.cells.len() + unpacked;
            self.sections.entry(sheet.y).or_default().0.push(sheet);
        }
        self.weight += part.extras.iter().map(Extra::size).sum::<usize>() + 256 * part.biomes.len();
        self.extras.extend(part.extras);
        self.biomes.extend(part.biomes);
    }

    /// The blocks of section `y`; `None` if it is missing or does not agree with the tables.
    pub(crate) fn section(
        &self,
        y: i32,
        states: &[BlockState],
        masks: &[SectionMask],
    ) -> Option<&Section> {
        let (sheets, unpacked) = self.sections.get(&y)?;
        let stack = || {
            let (first, rest) = sheets.split_first()?;
            let mut section = unpack(first, states)?;
            for sheet in rest {
                section.overlay(&unpack(sheet, states)?, masks.get(sheet.mask as usize)?);
            }
            Some(section)
        };
        unpacked.get_or_init(stack).as_ref()
    }
}

/// The cells of a section, in the form of [`StoredSection::cells`].
pub(crate) fn pack(section: &Section) -> Vec<u8> {
    let Some(cells) = section.cells() else { return Vec::new() };
    match section.palette().len() {
        ..=16 => to_nibbles(cells).to_vec(),
        17..=256 => cells.iter().map(|&index| index as u8).collect(),
        _ => cells.iter().flat_map(|index| index.to_le_bytes()).collect(),
    }
}

fn unpack(sheet: &StoredSection, states: &[BlockState]) -> Option<Section> {
    let palette = sheet.palette.iter().map(|&index| states.get(index as usize).copied());
    let palette: Vec<_> = palette.collect::<Option<_>>()?;
    if let [only] = palette[..] {
        return Some(Section::uniform(only));
    }
    let (mut cells, bytes) = (Box::new([0; SECTION_VOLUME]), &sheet.cells);
    match bytes.len() * 8 / SECTION_VOLUME {
        4 => from_nibbles(bytes, &mut cells),
        8 => cells.iter_mut().zip(bytes).for_each(|(cell, &byte)| *cell = byte.into()),
        _ => (cells.iter_mut().zip(bytes.as_chunks().0))
            .for_each(|(cell, &pair)| *cell = u16::from_le_bytes(pair)),
    }
    let highest = cells.iter().fold(0, |highest, &index| index.max(highest));
    (usize::from(highest) < palette.len()).then(|| Section::new(&palette, cells))
}

/// The biomes of one section, for each of its 64 cells of 4x4x4 blocks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BiomeCells {
    names: Vec<String>,
    /// An index past the names stands for no biome.
    cells: Vec<u8>,
}

impl BiomeCells {
    /// From the biome, if any, at the lowest corner of each cell, as an offset in the section.
    pub fn from_fn<S: AsRef<str>>(mut biome_at: impl FnMut(BlockPos) -> Option<S>) -> Self {
        let mut names = Vec::<String>::new();
        let index = |cell: i32| {
            let Some(name) = biome_at(corner(cell)) else { return u8::MAX };
            names.iter().position(|known| known == name.as_ref()).unwrap_or_else(|| {
                names.push(name.as_ref().to_owned());
                names.len() - 1
            }) as u8
        };
        let cells = (0..64).map(index).collect();
        Self { names, cells }
    }

    /// Each biome, with the blocks that lie in it.
    pub fn areas(&self) -> impl Iterator<Item = (&str, SectionMask)> {
        self.names.iter().zip(0..u8::MAX).map(|(name, index)| {
            let corners =
                (0..64).zip(&self.cells).filter(|(_, it)| **it == index).map(|it| corner(it.0));
            let cubes = corners.map(|it| Bounds::new(it, it.offset(3, 3, 3)).mask(it.section()));
            (name.as_str(), cubes.fold(SectionMask::EMPTY, |all, cube| all | &cube))
        })
    }

    /// The biome of the cell that a block of its section lies in.
    pub fn get(&self, pos: BlockPos) -> Option<&str> {
        let cell = (pos.y & 12) << 2 | pos.z & 12 | (pos.x & 12) >> 2;
        self.names.get(usize::from(*self.cells.get(cell as usize)?)).map(String::as_str)
    }
}

fn corner(cell: i32) -> BlockPos {
    BlockPos::new(cell % 4 * 4, cell / 16 * 4, cell / 4 % 4 * 4)
}
