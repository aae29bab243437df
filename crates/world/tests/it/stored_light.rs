//! Reads a chunk's light as the game does, filling in the sections that it leaves out.

use chunkwright_blocks::BlockState;
use chunkwright_chunk::Chunk;
use chunkwright_chunk::light::{ChunkLight, Nibbles, SectionLight};
use chunkwright_nbt::Value;

/// Paper's state for a section that is dark and has no array.
const PAPER_DARK: Value = Value::Int(1);

/// The light that a chunk holds, if the game or Paper vouched for it and it is well formed.
pub(crate) fn stored_light(chunk: &Chunk, has_sky: bool) -> Option<ChunkLight> {
    // Paper always saves the flag as 0, beside a tag of its own.
    let flag = chunk.tag("isLightOn")?.as_int()?;
    if flag == 0 && chunk.tag("starlight.light_version").is_none() {
        return None;
    }
    let array = |y, name| match chunk.section_tag(y, name) {
        None => Some(None),
        Some(Value::ByteArray(bytes)) => Some(Some(light_of(bytes.as_array()?))),
        Some(_) => None,
    };
    let (lowest, highest) = chunk.height().sections().into_inner();
    let (mut sky, mut block) = (Vec::<SectionLight>::new(), Vec::new());
    let mut is_covered = false;
    for y in (lowest - 1..=highest + 1).rev() {
        block.push(array(y, "BlockLight")?.unwrap_or(SectionLight::Dark));
        let is_dark = chunk.section_tag(y, "starlight.skylight_state") == Some(PAPER_DARK);
        let stored = array(y, "SkyLight")?;
        is_covered |= stored.is_some();
        sky.push(match stored {
            _ if is_dark || !has_sky => SectionLight::Dark,
            Some(stored) => stored,
            None if is_covered && chunk.section(y).ok()?.palette() != [BlockState::AIR] => {
                SectionLight::Dark
            }
            None => sky.last().map_or(SectionLight::Full, lowest_layer_repeated),
        });
    }
    sky.reverse();
    block.reverse();
    Some(ChunkLight { first_section: lowest - 1, sky, block })
}

fn lowest_layer_repeated(above: &SectionLight) -> SectionLight {
    light_of(&std::array::from_fn(|i| above.nibbles()[i % 128]))
}

fn light_of(nibbles: &Nibbles) -> SectionLight {
    if *nibbles == [0; 2048] {
        SectionLight::Dark
    } else if *nibbles == [0xff; 2048] {
        SectionLight::Full
    } else {
        SectionLight::Mixed(Box::new(*nibbles))
    }
}
