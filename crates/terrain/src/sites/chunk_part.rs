//! The blocks and entities that sites put in one chunk, and writing them.

use std::collections::BTreeMap;

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_chunk::{Section, entity};
use chunkwright_edit::{Selection, Transaction};
use chunkwright_geom::{BlockPos, ChunkPos, Mould, SECTION_VOLUME, SectionMask};
use chunkwright_nbt::Compound;

/// What sites put in one chunk.
#[derive(Clone, Default)]
pub(super) struct ChunkPart {
    /// By section, each cell with its block.
    blocks: BTreeMap<i32, Vec<(u16, BlockState)>>,
    pub block_entities: Vec<(BlockPos, Compound, DataVersion)>,
    pub entities: Vec<Compound>,
}

impl ChunkPart {
    /// Adds a block, which replaces any earlier one at `pos`.
    pub(super) fn put(&mut self, pos: BlockPos, state: BlockState) {
        self.blocks.entry(pos.y >> 4).or_default().push((pos.cell() as u16, state));
    }

    /// The positions of its blocks and entities, if it is the part of `chunk`.
    pub(super) fn positions(&self, chunk: ChunkPos) -> impl Iterator<Item = BlockPos> {
        let blocks = self.blocks.iter().flat_map(move |(&y, cells)| {
            cells.iter().map(move |&(cell, _)| chunk.section(y).block(cell.into()))
        });
        blocks.chain(self.entities.iter().filter_map(entity::block_of))
    }

    pub(super) fn add(&mut self, other: &Self) {
        other.blocks.iter().for_each(|(&y, cells)| self.blocks.entry(y).or_default().extend(cells));
        self.block_entities.extend_from_slice(&other.block_entities);
        self.entities.extend_from_slice(&other.entities);
    }

    /// Each section with its blocks, and the cells that get them.
    pub(super) fn sections(&self) -> impl Iterator<Item = (i32, Section, SectionMask)> {
        self.blocks.iter().map(|(&y, cells)| {
            let (mut states, mut mask) = ([BlockState::AIR; SECTION_VOLUME], SectionMask::EMPTY);
            for &(cell, state) in cells {
                states[usize::from(cell)] = state;
                mask.set(cell.into());
            }
            (y, Section::from_fn(|cell| states[cell]), mask)
        })
    }
}

/// Writes each chunk's part of sites that were parsed for `version`, as one pass of an edit.
pub(super) fn write(
    edit: &mut Transaction<'_>,
    chunk_parts: &BTreeMap<ChunkPos, ChunkPart>,
    version: DataVersion,
) -> chunkwright_edit::Result<()> {
    let mut mould = Mould::new();
    for (chunk, chunk_part) in chunk_parts {
        for (&y, cells) in &chunk_part.blocks {
            let mut mask = SectionMask::EMPTY;
            cells.iter().for_each(|&(cell, _)| mask.set(cell.into()));
            mould.insert_mask(chunk.section(y), &mask);
        }
        chunk_part.entities.iter().filter_map(entity::block_of).for_each(|pos| mould.insert(pos));
    }
    edit.paint(&Selection::new(mould), |canvas| {
        let Some(chunk_part) = chunk_parts.get(&canvas.chunk().pos()) else { return Ok(()) };
        for (y, blocks, cells) in chunk_part.sections() {
            canvas.write(y, &blocks, &cells)?;
            canvas.empty_block_entities(|pos| pos.y >> 4 == y && cells.get(pos.cell()));
        }
        for (pos, data, from) in &chunk_part.block_entities {
            let mut data = data.clone();
            canvas.reset_foreign_times(&mut data);
            canvas.set_block_entity_from(*pos, data, *from)?;
        }
        for mut entity in chunk_part.entities.iter().cloned() {
            canvas.reset_foreign_times(&mut entity);
            canvas.add_entity(entity, version)?;
        }
        Ok(())
    })
}
