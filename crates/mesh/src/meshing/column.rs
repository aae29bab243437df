//! A chunk's blocks as the mesher reads them, and a chunk with the eight around it.

use super::block::{Block, BlockTable, Content};
use crate::{BiomeTints, Look, Tint};
use chunkwright_blocks::{Biome, BlockState};
use chunkwright_chunk::{Cells, Chunk, Fault, Section};
use chunkwright_geom::{BlockPos, ChunkPos, SECTION_VOLUME, SectionMask};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// The sections of one chunk, or of the part of a clip that lies in one.
#[derive(Default)]
pub(super) struct Column {
    /// Only those in which something is visible, by y.
    pub sections: BTreeMap<i32, ColumnSection>,
    /// The chunk that it shows. A clip has none, and is tinted as in the plains.
    pub chunk: Option<Chunk>,
    /// The layer just above the ceiling, and the opaque cubes of its section.
    pub cut: Option<(i32, SectionMask)>,
    /// For each section of the chunk, the tints of its cubes of 4x4x4 blocks.
    tints: Vec<OnceLock<Box<[BiomeTints; 64]>>>,
}

pub(super) struct ColumnSection {
    pub palette: Vec<Arc<Block>>,
    cells: Option<Box<Cells>>,
    /// The cells that hold an opaque cube.
    pub opaque: SectionMask,
}

/// A column and those around it, by z and then x.
#[derive(Clone, Copy)]
pub(super) struct Neighbourhood<'a> {
    pub centre: ChunkPos,
    pub columns: [[Option<&'a Column>; 3]; 3],
    look: &'a Look,
    plains: BiomeTints,
}

impl Column {
    /// The blocks of a chunk up to the ceiling. With `before`, which is the chunk without a
    /// preview, the blocks that differ are marked. A chunk that is `None` is air.
    pub(super) fn of_chunk(
        chunk: Option<Chunk>,
        before: Option<Option<&Chunk>>,
        ceiling: Option<i32>,
        table: &BlockTable<'_>,
    ) -> Result<Self, Fault> {
        let heights = chunk.iter().chain(before.flatten()).map(Chunk::height);
        let layers = heights.reduce(|a, b| a.union(b)).into_iter().flat_map(|it| it.sections());
        let air = Section::uniform(BlockState::AIR);
        let mut column = Self::default();
        for y in layers.filter(|y| ceiling.is_none_or(|ceiling| y * 16 <= ceiling)) {
            let blocks = |chunk: Option<&Chunk>| {
                let mut blocks = chunk.map_or(Ok(&air), |it| it.section(y))?.clone();
                if let Some(ceiling) = ceiling.filter(|&ceiling| ceiling < y * 16 + 15) {
                    let is_above = |cell| y * 16 + (cell / 256) as i32 > ceiling;
                    blocks.overlay(&air, &SectionMask::from_fn(is_above));
                }
                Ok::<_, Fault>(blocks)
            };
            let after = blocks(chunk.as_ref())?;
            let mut section = ColumnSection::new(&after, table);
            if let Some(before) = before {
                // A preview of a repair replaces a chunk that cannot be read.
                section.mark(&after, blocks(before).as_ref().unwrap_or(&air), table);
            }
            column.insert(y, section);
        }
        if let Some((chunk, y)) = chunk.as_ref().zip(ceiling.and_then(|it| it.checked_add(1))) {
            let is_opaque = |state| table.get(Content::Plain(state)).is_opaque();
            column.cut = Some((y, chunk.section(y >> 4)?.matching(is_opaque)));
        }
        let sections = chunk.iter().flat_map(|chunk| chunk.height().sections());
        column.tints = sections.map(|_| OnceLock::new()).collect();
        Ok(Self { chunk, ..column })
    }

    pub(super) fn insert(&mut self, y: i32, section: ColumnSection) {
        if section.palette.iter().any(|block| block.is_visible()) {
            self.sections.insert(y, section);
        }
    }

    /// The tints of the cube at these coordinates, which count cubes. Unreadable biomes are plains.
    fn tints(&self, [x, y, z]: [i32; 3], look: &Look) -> Option<&BiomeTints> {
        let (chunk, section) = (self.chunk.as_ref()?, y >> 2);
        let index = usize::try_from(section - chunk.height().sections().start()).ok()?;
        let cubes = self.tints.get(index)?.get_or_init(|| {
            let mut cubes = Box::new([plains(look); 64]);
            for (biome, area) in chunk.biomes(section).unwrap_or_default() {
                let tints = look.biome_tints(biome);
                for (cube, slot) in (0..).zip(cubes.iter_mut()) {
                    let corner = BlockPos::new(cube % 4 * 4, cube / 16 * 4, cube / 4 % 4 * 4);
                    if area.get(corner.offset(2, 2, 2).cell()) {
                        *slot = tints;
                    }
                }
            }
            cubes
        });
        Some(&cubes[((y & 3) << 4 | (z & 3) << 2 | x & 3) as usize])
    }
}

impl ColumnSection {
    pub(super) fn new(blocks: &Section, table: &BlockTable<'_>) -> Self {
        let block = |&state| table.get(Content::Plain(state));
        let palette = Vec::from_iter(blocks.palette().iter().map(block));
        // The test is given the entries of the palette in order.
        let mut entries = palette.iter();
        let opaque = blocks.matching(|_| entries.next().is_some_and(|block| block.is_opaque()));
        Self { palette, cells: blocks.cells().map(|cells| Box::new(*cells)), opaque }
    }

    /// A section that has something other than an opaque cube in these cells, and air in the rest.
    pub(super) fn of_mask(mask: &SectionMask, content: Content, table: &BlockTable<'_>) -> Self {
        let palette = [Content::Plain(BlockState::AIR), content].map(|it| table.get(it)).into();
        let cells = Box::new(std::array::from_fn(|cell| mask.get(cell).into()));
        Self { palette, cells: Some(cells), opaque: SectionMask::EMPTY }
    }

    /// The palette index of each cell.
    pub(super) fn cells(&self) -> &Cells {
        self.cells.as_deref().unwrap_or(&[0; SECTION_VOLUME])
    }

    /// Marks the cells in which `blocks`, that it was made from, differ from `before`.
    fn mark(&mut self, blocks: &Section, before: &Section, table: &BlockTable<'_>) {
        let changed = blocks.differences(before);
        if changed.is_empty() {
            return;
        }
        let count = self.palette.len() as u16;
        let content = |&state: &BlockState| match state.is_air() {
            true => Content::Removed,
            false => Content::Changed(state),
        };
        self.palette.extend(blocks.palette().iter().map(|state| table.get(content(state))));
        let still_air = blocks.matching(BlockState::is_air) & &before.matching(BlockState::is_air);
        let cells = self.cells.get_or_insert_with(|| Box::new([0; SECTION_VOLUME]));
        (&changed - &still_air).cells().for_each(|cell| cells[cell] += count);
    }
}

impl<'a> Neighbourhood<'a> {
    pub(super) fn new(
        centre: ChunkPos,
        look: &'a Look,
        column: impl Fn(ChunkPos) -> Option<&'a Column>,
    ) -> Self {
        let columns = [-1, 0, 1].map(|dz| [-1, 0, 1].map(|dx| column(centre.offset(dx, dz))));
        Self { centre, columns, look, plains: plains(look) }
    }

    /// The colour of a tint in a block's own biome. Its x and z count from the centre's corner.
    pub(super) fn tint(&self, tint: Tint, at: [i32; 3]) -> [u8; 3] {
        self.tints(at.map(|along| along >> 2)).unwrap_or(&self.plains).colour(tint)
    }

    /// As [`tint`](Self::tint), but the mean over 5 by 5 blocks, as in the game.
    pub(super) fn blended_tint(&self, tint: Tint, at @ [x, y, z]: [i32; 3]) -> [u8; 3] {
        // Five blocks in a row always lie in two cubes.
        let cubes = |along: i32| {
            let (first, blocks) = ((along - 2) >> 2, 4 - ((along - 2) & 3));
            [(first, blocks), (first + 1, 5 - blocks)]
        };
        let mut sum = [0; 3];
        for (cube_x, width) in cubes(x) {
            for (cube_z, length) in cubes(z) {
                let tints = self.tints([cube_x, y >> 2, cube_z]);
                let colour = tints.map_or_else(|| self.tint(tint, at), |it| it.colour(tint));
                (0..3).for_each(|it| sum[it] += i32::from(colour[it]) * width * length);
            }
        }
        sum.map(|channel| (channel / 25) as u8)
    }

    fn tints(&self, cube @ [x, _, z]: [i32; 3]) -> Option<&'a BiomeTints> {
        self.columns[((z >> 2) + 1) as usize][((x >> 2) + 1) as usize]?.tints(cube, self.look)
    }
}

fn plains(look: &Look) -> BiomeTints {
    look.biome_tints(Biome::named("plains"))
}
