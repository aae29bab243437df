//! Light as chunks store it.
//!
//! The game leaves out sections. Missing block light is dark. Missing sky light is full above the
//! highest section that has any. Beneath that it is dark in a section with blocks, and in an empty
//! one it repeats the lowest layer of the section above.

use super::surroundings::Surroundings;
use super::{ChunkLight, Heightmap, Nibbles, SectionLight, engine};
use crate::chunk::layout;
use crate::{Chunk, Record, Unusable};
use chunkwright_nbt::Compound;
use std::collections::BTreeMap;

const SKY: &str = "SkyLight";
const BLOCK: &str = "BlockLight";

/// A copy of a chunk with new light and heightmaps in its own version, marked so that the game
/// trusts them. The arguments are those of [`ChunkLight::of`].
///
/// `None` if a mod's block is in or beside the chunk, as only the mod knows what it does to light.
pub fn relit(
    chunk: &Chunk,
    neighbours: [Option<&Chunk>; 8],
    has_sky: bool,
) -> Result<Option<Record>, Unusable> {
    let blocks = Surroundings::of(chunk, neighbours)?;
    if blocks.is_modded {
        return Ok(None);
    }
    let ChunkLight { first_section, sky, block } = engine::light(&blocks, has_sky);
    let mut sections = BTreeMap::<i32, Compound>::new();
    // The game keeps light up to one section above the blocks in and beside a chunk.
    for (y, i) in (first_section..).zip(0..blocks.height_in_sections()) {
        let mut store = |name, light: &SectionLight| {
            sections.entry(y).or_default().insert(name, light.nibbles().to_vec());
        };
        if block[i] != SectionLight::Dark {
            store(BLOCK, &block[i]);
        }
        let is_implied = sky[i] == SectionLight::Dark && implied_sky(sky.get(i + 1)) == sky[i];
        if has_sky && !is_implied {
            store(SKY, &sky[i]);
        }
    }
    let packing = layout::packing(chunk.version());
    let maps = Compound::from_iter(Heightmap::all(chunk)?.map(|it| (it.name, it.packed(packing))));
    let tags = [("isLightOn", true.into()), ("Heightmaps", maps.into())];
    chunk.with_light(tags.into(), sections).map(Some)
}

fn implied_sky(above: Option<&SectionLight>) -> SectionLight {
    const LAYER: usize = size_of::<Nibbles>() / 16;
    match above {
        None => SectionLight::Full,
        Some(SectionLight::Mixed(it)) => SectionLight::new(&std::array::from_fn(|i| it[i % LAYER])),
        Some(uniform) => uniform.clone(),
    }
}
