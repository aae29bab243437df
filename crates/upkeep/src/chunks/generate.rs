//! Making the chunks that a world lacks.

use chunkwright_blocks::Biome;
use chunkwright_chunk::{Chunk, ChunkWriter, Layer, Record};
use chunkwright_edit::{Replaced, Replacement, Result, StoredChunk, Transaction};
use chunkwright_geom::{ChunkSet, Height, SectionMask};
use chunkwright_terrain::Landscape;
use chunkwright_world::{self as world, DimensionId, Key, World};

/// What new chunks hold.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// The land that the overworld was made with.
    Landscape(&'a Landscape),
    /// Air. These chunks count as edited, since the game would not generate them again.
    Void,
}

/// Adds those of `chunks` that have no terrain. Entities and points of interest that are there stay.
pub fn generate(
    edit: &mut Transaction<'_>,
    chunks: &ChunkSet,
    source: Source<'_>,
) -> Result<Replaced> {
    let (world, height) = (edit.world(), edit.height()?);
    edit.replace_chunks(chunks, |stored| {
        let mut new = Replacement::default();
        if !is_missing(stored, Layer::Terrain)? {
            return Ok(new);
        }
        let Source::Landscape(landscape) = source else {
            return Ok(
                new.with(Layer::Terrain, Some(void(world, &stored.key(Layer::Terrain), height)?))
            );
        };
        for (key, record) in landscape.chunk(world, stored.pos())? {
            if is_missing(stored, key.layer)? {
                new = new.with(key.layer, Some(record));
            }
        }
        Ok(new.unmarked())
    })
}

fn is_missing(stored: &mut StoredChunk<'_>, layer: Layer) -> world::Result<bool> {
    match stored.read(layer) {
        Err(world::Error::Chunk(_)) => Ok(false),
        record => Ok(record?.is_none()),
    }
}

/// A finished chunk of air, in a biome that suits its dimension.
fn void(world: &World, key: &Key, height: Height) -> world::Result<Record> {
    let biome = match &key.dimension {
        id if *id == DimensionId::nether() => "nether_wastes",
        id if *id == DimensionId::end() => "the_end",
        _ => "plains",
    };
    let blank = Chunk::blank(key.chunk, world.version(), height);
    let mut writer = ChunkWriter::new(&blank);
    for y in height.sections() {
        writer
            .set_biome(y, Biome::named(biome), &SectionMask::FULL)
            .map_err(|it| key.problem(it))?;
    }
    let written = writer.finish().map_err(|cause| key.refusal(cause))?;
    Ok(written.map_or_else(|| blank.to_record(), |it| it.record))
}
