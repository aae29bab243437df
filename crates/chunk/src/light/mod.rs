//! Sky light, block light and heightmaps, worked out from blocks as the game does from 1.14 on.
//!
//! Light reaches 14 blocks, so a chunk's light follows from its own blocks and those of its eight
//! neighbours. Nothing is kept between calls, and any thread may light any chunk.

mod engine;
mod heightmap;
mod stored;
mod surroundings;

pub use heightmap::{Heightmap, column_tops};
pub use stored::relit;

use crate::{Chunk, Fault, Section};
use chunkwright_geom::{Height, SECTION_VOLUME};
use surroundings::Surroundings;

/// The light level of the open sky, which is the maximum.
const FULL: u8 = 15;

/// A level for each cell of a section, as the game stores and sends it: an even cell has the low
/// half of its byte.
pub type Nibbles = [u8; SECTION_VOLUME / 2];

/// The light of a chunk's sections, and of one more at each end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChunkLight {
    /// The section beneath the chunk's lowest, with which both lists start.
    pub first_section: i32,
    /// Sky light. All dark in a dimension without it.
    pub sky: Vec<SectionLight>,
    /// Light from blocks.
    pub block: Vec<SectionLight>,
}

/// One kind of light in one section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SectionLight {
    /// Level 0 throughout.
    Dark,
    /// Level 15 throughout.
    Full,
    /// Anything else.
    Mixed(Box<Nibbles>),
}

impl ChunkLight {
    /// Works out a chunk's light. The neighbours are in the order of
    /// [`ChunkPos::neighbours`](chunkwright_geom::ChunkPos::neighbours), and no light comes from or
    /// through one that is missing or damaged.
    pub fn of(chunk: &Chunk, neighbours: [Option<&Chunk>; 8], sky: bool) -> Result<Self, Fault> {
        Ok(engine::light(&Surroundings::of(chunk, neighbours)?, sky))
    }

    /// As [`of`](Self::of), for blocks that are held in any other way. `section` is given the x
    /// and z of a chunk from the middle one, each from -1 to 1, and a section's y within `height`.
    pub fn of_sections<'a>(
        height: Height,
        sky: bool,
        section: impl Fn(i32, i32, i32) -> Option<&'a Section>,
    ) -> Self {
        engine::light(&Surroundings::new(height, section), sky)
    }
}

impl SectionLight {
    /// The level in a cell.
    pub fn get(&self, cell: usize) -> u8 {
        self.nibbles()[cell / 2] >> (cell % 2 * 4) & 0xf
    }

    /// The levels of all cells.
    pub fn nibbles(&self) -> &Nibbles {
        match self {
            Self::Dark => &[0; _],
            Self::Full => &[0xff; _],
            Self::Mixed(nibbles) => nibbles,
        }
    }

    fn new(nibbles: &Nibbles) -> Self {
        let uniform = [Self::Dark, Self::Full].into_iter().find(|it| it.nibbles() == nibbles);
        uniform.unwrap_or_else(|| Self::Mixed(Box::new(*nibbles)))
    }
}
