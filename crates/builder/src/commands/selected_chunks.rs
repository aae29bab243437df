//! A selection of any shape, as commands on whole chunks take it.

use chunkwright_chunk::Layer;
use chunkwright_edit::{Selection, TouchedChunks, stored_chunks};
use chunkwright_geom::ChunkSet;

use crate::context::Context;
use crate::error::Result;

/// The chunks of the builder's dimension that a selection touches and that exist.
pub(super) fn existing_chunks(cx: &Context<'_>, selection: &Selection) -> Result<TouchedChunks> {
    Ok(selection.stored_chunks(cx.editor.world(), &cx.session.place.dimension, cx.progress)?)
}

/// The chunks that a selection touches, whether they exist or not. Fails if they lie in too many
/// regions, as those of `//sel world` do.
pub(super) fn touched_chunks(cx: &Context<'_>, selection: &Selection) -> Result<TouchedChunks> {
    Ok(selection.chunks(cx.height()?, cx.progress)?)
}

/// Every chunk that exists in the builder's dimension.
pub(super) fn all_chunks(cx: &Context<'_>) -> Result<ChunkSet> {
    Ok(stored_chunks(cx.editor.world(), &cx.session.place.dimension, Layer::Terrain)?)
}
