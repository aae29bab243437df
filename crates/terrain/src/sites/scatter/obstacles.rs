//! The things that keep a site from being placed.

use std::sync::Arc;

use chunkwright_chunk::Chunk;
use chunkwright_geom::{BlockPos, Bounds, ChunkPos};
use chunkwright_nbt::{Compound, Value};
use chunkwright_world::Result;

/// Five minutes, in ticks.
const INHABITED_TICKS: i64 = 5 * 60 * 20;

/// Structures that lie out of sight, so that a site may stand above them.
const BURIED: [&str; 5] =
    ["mineshaft", "stronghold", "ancient_city", "trial_chambers", "buried_treasure"];

pub(super) fn is_inhabited(chunk: &Chunk) -> bool {
    chunk
        .tag("InhabitedTime")
        .and_then(|ticks| ticks.as_int())
        .is_some_and(|ticks| ticks > INHABITED_TICKS)
}

/// Whether a chunk has a block entity or a generated structure in the way of a site's `room`.
///
/// A structure on the surface takes up every chunk that refers to it. A buried one takes up only
/// its pieces, which the chunk that it starts in lists.
pub(super) fn is_obstructed(
    chunk: &Chunk,
    room: Bounds,
    open: impl Fn(ChunkPos) -> Result<Option<Arc<Chunk>>>,
) -> Result<bool> {
    if chunk.block_entities().keys().any(|&pos| room.contains(pos)) {
        return Ok(true);
    }
    for (name, starts) in structures(chunk, "References") {
        let Value::LongArray(starts) = starts else { continue };
        let name = name.to_str();
        for start in starts {
            if !BURIED.iter().any(|buried| name.to_lowercase().contains(buried)) {
                return Ok(true);
            }
            let Some(start) = open(ChunkPos::new(start as i32, (start >> 32) as i32))? else {
                continue;
            };
            let starts = structures(&start, "starts");
            let pieces = starts.compound(&name).and_then(|it| it.list("Children"));
            let mut boxes = pieces.into_iter().flat_map(|it| it.compounds()).filter_map(box_of);
            if boxes.any(|piece| piece.intersection(room).is_some()) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// One part of a chunk's `structures`. 1.18 changed the letter case of those names.
fn structures(chunk: &Chunk, part: &str) -> Compound {
    let Some(Value::Compound(all)) = chunk.tag("structures").or_else(|| chunk.tag("Structures"))
    else {
        return Compound::new();
    };
    match all.into_iter().find(|(name, _)| name.to_str().eq_ignore_ascii_case(part)) {
        Some((_, Value::Compound(part))) => part,
        _ => Compound::new(),
    }
}

fn box_of(piece: &Compound) -> Option<Bounds> {
    let &[x1, y1, z1, x2, y2, z2] = piece.get("BB")?.as_int_array()? else { return None };
    Some(Bounds::new(BlockPos::new(x1, y1, z1), BlockPos::new(x2, y2, z2)))
}
