//! Positions of one chunk, in a form that can be spooled. Drafts store it.

use chunkwright_chunk::{ChunkMask, Record};
use chunkwright_geom::SectionMask;
use chunkwright_world::Extent;

/// A section's number, and its mask.
const PACKED_SECTION: usize = 8 * (1 + 64);

pub(crate) fn pack(cells: &ChunkMask) -> Record {
    let words = cells.sections().flat_map(|(y, mask)| [y as u64].into_iter().chain(*mask.words()));
    Record::compress_quickly(&Vec::from_iter(words.flat_map(u64::to_le_bytes)))
}

/// Reads what [`pack`] gave.
pub(crate) fn load(extent: &Extent) -> chunkwright_world::Result<ChunkMask> {
    let bytes = extent.load()?.inflate().map_err(|it| extent.spool.damaged(&it.to_string()))?;
    let sections = bytes.as_chunks::<PACKED_SECTION>().0.iter().map(|section| {
        let word = |index: usize| u64::from_le_bytes(section.as_chunks().0[index]);
        (word(0) as i32, SectionMask::from_words(std::array::from_fn(|index| word(index + 1))))
    });
    Ok(sections.collect())
}
