//! A tag of our own, with what the formats do not say about where a build was copied from.

use super::outline::{Outline, block_pos};
use crate::{ClipSource, Provenance};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, compound};

/// Its key, in `Metadata` or, in a format without that, in the root.
pub(super) const KEY: &str = "Chunkwright";

/// `zero` is the world position of the file's 0,0,0.
pub(super) fn write(provenance: &Provenance, zero: BlockPos) -> Compound {
    let mut stamp = compound! { "Zero" => zero.to_array().to_vec() };
    if let Some(dimension) = provenance.dimension() {
        stamp.insert("Dimension", dimension);
    }
    stamp
}

/// `None` for the files of other tools, and for ours from before there was a stamp.
pub(super) fn read(root: &Outline) -> Option<Provenance> {
    let stamp = &root.child("Metadata").unwrap_or(root).child(KEY)?.values;
    Some(Provenance {
        source: stamp
            .str("Dimension")
            .map(String::from)
            .map(ClipSource::Schematic)
            .unwrap_or_default(),
        data_offset: BlockPos::default() - block_pos(stamp.get("Zero"))?,
    })
}
