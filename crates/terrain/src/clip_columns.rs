//! The part of a clip that has to be seated.

use crate::seat::FOOTPRINT_LIMIT;
use chunkwright_clip::Placement;
use chunkwright_edit::Result;
use chunkwright_geom::{Bounds, ChunkPos, Shape, sections};
use chunkwright_world::Progress;
use std::collections::BTreeMap;

/// Each column of a clip, from its lowest block that is not air to its highest, chunk by chunk.
pub fn built_columns(clip: &Placement, progress: &Progress) -> Result<Vec<Bounds>> {
    let mut chunks = BTreeMap::<ChunkPos, Vec<i32>>::new();
    for section in clip.bounds().into_iter().flat_map(|all| sections(clip, all)) {
        progress.check()?;
        chunks.entry(section.chunk()).or_default().push(section.y);
    }
    progress.expect(chunks.len());
    let mut columns = Vec::new();
    for (chunk, layers) in chunks {
        progress.step()?;
        let mut spans = [None::<Bounds>; 256];
        for section in layers.into_iter().map(|y| chunk.section(y)) {
            let built = clip.mask(section) & &clip.section(section)?.matching(|it| !it.is_air());
            for cell in built.cells() {
                let (pos, span) = (section.block(cell), &mut spans[cell % 256]);
                let block = Bounds { min: pos, max: pos };
                *span = Some(span.map_or(block, |it| it.union(block)));
            }
        }
        columns.extend(spans.into_iter().flatten());
        // This exceeds the limit for a footprint, which the caller reports.
        if columns.len() > usize::from(FOOTPRINT_LIMIT).pow(2) {
            break;
        }
    }
    Ok(columns)
}
