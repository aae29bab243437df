//! What the game would generate in place of a deleted chunk.

use std::iter::repeat_n;

use chunkwright_blocks::{Biome, BlockState, bare};
use chunkwright_chunk::{Chunk, Layer, Section, read_state};
use chunkwright_edit::{Result, stored_chunks};
use chunkwright_geom::{ChunkSet, Height};
use chunkwright_nbt::Compound;
use chunkwright_world::{self as world, DimensionId, Progress, World};

use crate::query::Names;
use crate::query::reading::{ChunkReader, readable, scan};

/// A dimension's generator, as far as pruning tells them apart.
pub(super) enum Generator {
    /// The game's own terrain, which it can make again from the seed.
    Noise,
    /// Even layers, or the void.
    Flat(FlatGenerator),
    /// A mod's, or none that a file describes.
    Unknown,
}

/// The output of a flat generator, which is the same in every chunk.
pub(super) struct FlatGenerator {
    height: Height,
    /// One for each section of the height, from the bottom.
    sections: Vec<Section>,
    /// The blocks of its layers, and air.
    blocks: Names,
    biome: Biome,
}

/// The chunks that a flat or void generator would make again, in blocks and biomes, and that hold
/// no entity or block entity. With any other generator there are none.
pub fn as_generated(
    world: &World,
    dimension: &DimensionId,
    progress: &Progress,
) -> Result<ChunkSet> {
    let mut unchanged = ChunkSet::new();
    if let Generator::Flat(flat) = Generator::of(world, dimension)? {
        let chunks = stored_chunks(world, dimension, Layer::Terrain)?;
        let is_unchanged = |chunk: &mut ChunkReader<'_>| {
            readable(chunk.open().and_then(|opened| flat.makes(chunk, opened.as_ref())))
        };
        scan(world, dimension, &chunks, progress, is_unchanged, |chunk, is_unchanged| {
            unchanged.extend((is_unchanged == Some(true)).then_some(chunk));
        })?;
    }
    Ok(unchanged)
}

impl Generator {
    pub(super) fn of(world: &World, dimension: &DimensionId) -> world::Result<Self> {
        let generator = world.folder().generator(dimension)?.unwrap_or_default();
        Ok(
            match (bare(&generator.str("type").unwrap_or_default()), generator.compound("settings"))
            {
                ("noise", _) => Self::Noise,
                ("flat", Some(settings)) => {
                    let flat = FlatGenerator::new(settings, world, world.height(dimension)?);
                    flat.map_or(Self::Unknown, Self::Flat)
                }
                _ => Self::Unknown,
            },
        )
    }
}

impl FlatGenerator {
    /// `None` if the settings cannot be read.
    fn new(settings: &Compound, world: &World, height: Height) -> Option<Self> {
        let (mut column, most) = (Vec::new(), height.blocks() as usize);
        for layer in settings.list("layers")?.compounds() {
            let block = read_state(layer.get("block")?, world.version())?;
            let thickness = usize::try_from(layer.int("height")?).ok()?;
            column.extend(repeat_n(block, thickness.min(most - column.len())));
        }
        let blocks = column.iter().chain([&BlockState::AIR]).map(|it| it.kind().name().to_owned());
        let blocks = blocks.collect();
        column.resize(most.next_multiple_of(16), BlockState::AIR);
        let sections = column.chunks(16).map(|layers| Section::from_fn(|cell| layers[cell >> 8]));
        let biome = Biome::named(settings.str("biome").as_deref().unwrap_or("plains"));
        Some(Self { height, sections: sections.collect(), blocks, biome })
    }

    /// Whether it would make this chunk again. `opened` is `None` for an unfinished chunk, which
    /// passes if it has nothing but the generator's blocks, and starts no structure.
    pub(super) fn makes(
        &self,
        chunk: &mut ChunkReader<'_>,
        opened: Option<&Chunk>,
    ) -> world::Result<bool> {
        if chunk.block_entity_count()? > 0
            || chunk.has_entities()?
            || chunk.biomes()?.iter().any(|biome| *biome != self.biome)
        {
            return Ok(false);
        }
        match opened {
            Some(opened) => Ok(self.has_same_blocks(opened)),
            None => Ok(!chunk.is_being_upgraded()?
                && !chunk.starts_structure()?
                && chunk.blocks()?.is_subset(&self.blocks)),
        }
    }

    fn has_same_blocks(&self, chunk: &Chunk) -> bool {
        let (air, lowest) = (Section::uniform(BlockState::AIR), *self.height.sections().start());
        self.height.union(chunk.height()).sections().all(|y| {
            let index = usize::try_from(y - lowest).ok();
            let generated = index.and_then(|index| self.sections.get(index)).unwrap_or(&air);
            chunk.section(y).is_ok_and(|stored| stored.differences(generated).is_empty())
        })
    }
}
