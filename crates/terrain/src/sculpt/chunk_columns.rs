//! A chunk's blocks, held column by column while a pass changes them.

use chunkwright_blocks::BlockState;
use chunkwright_chunk::Section;
use chunkwright_edit::{Canvas, Result};
use chunkwright_geom::{BlockPos, SECTION_VOLUME};

const COLUMNS: usize = 256;

/// The sections of a chunk from its lowest selected one to its highest.
pub(super) struct ChunkColumns {
    /// The lowest block of the first column.
    corner: BlockPos,
    layers: usize,
    blocks: Vec<BlockState>,
}

impl ChunkColumns {
    /// Returns `None` if nothing is selected.
    pub(super) fn read(canvas: &Canvas<'_>) -> Result<Option<Self>> {
        let chunk = canvas.chunk().pos();
        let Some(bounds) = canvas.selected().bounds(chunk) else { return Ok(None) };
        let (low, high) = (bounds.min.y >> 4, bounds.max.y >> 4);
        let layers = (high - low + 1) as usize * 16;
        let mut columns = Self {
            corner: chunk.section(low).origin(),
            layers,
            blocks: vec![BlockState::AIR; COLUMNS * layers],
        };
        for (number, y) in (low..=high).enumerate() {
            let section = canvas.section(y)?;
            if section.palette() != [BlockState::AIR] {
                for cell in 0..SECTION_VOLUME {
                    let index = columns.index(number, cell);
                    columns.blocks[index] = section.get(cell);
                }
            }
        }
        Ok(Some(columns))
    }

    /// Each column from the bottom up, with the position of its first block.
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (BlockPos, &mut [BlockState])> {
        let section = self.corner.section();
        let columns = self.blocks.chunks_mut(self.layers).enumerate();
        columns.map(move |(cell, column)| (section.block(cell), column))
    }

    /// Writes the blocks that have changed, as far as the canvas allows.
    pub(super) fn write(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        for (number, y) in (self.corner.y >> 4..).take(self.layers / 16).enumerate() {
            let new = Section::from_fn(|cell| self.blocks[self.index(number, cell)]);
            let changed = new.differences(canvas.section(y)?);
            if !changed.is_empty() {
                canvas.write(y, &new, &changed)?;
            }
        }
        Ok(())
    }

    fn index(&self, section: usize, cell: usize) -> usize {
        cell % COLUMNS * self.layers + section * 16 + cell / COLUMNS
    }
}
