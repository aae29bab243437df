//! Work that a forced undo or redo overwrote, and that the opposite command cannot bring back because
//! newer work stands in its place. The history is about to forget it, so it goes into a clip.

use crate::Result;
use crate::clipboard::{Including, piece_of};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Chunk, ChunkMask};
use chunkwright_clip::{Clip, ClipWriter};
use chunkwright_geom::BlockPos;
use chunkwright_world::{DimensionId, Key};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

/// Overwritten work of one dimension, with its blocks where they stood.
pub type Rescue = (DimensionId, Arc<Clip>);

#[derive(Default)]
pub(crate) struct RescuedBlocks(Mutex<BTreeMap<DimensionId, ClipWriter>>);

impl RescuedBlocks {
    /// Keeps what `chunk` holds at `positions`.
    pub(super) fn keep(&self, key: &Key, chunk: &Chunk, positions: &ChunkMask) -> Result<()> {
        if positions.is_empty() {
            return Ok(());
        }
        let piece = piece_of(chunk, positions, Including::default());
        let mut writers = self.0.lock();
        let writer = match writers.entry(key.dimension.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(ClipWriter::new()?),
        };
        Ok(writer.add(key.chunk, piece.map_err(|fault| key.problem(fault))?)?)
    }

    /// A clip for each dimension, with its blocks where they stood.
    pub(crate) fn finish(self, version: DataVersion) -> Result<Vec<Rescue>> {
        let finish = |(dimension, writer): (_, ClipWriter)| {
            Ok((dimension, Arc::new(writer.finish(BlockPos::default(), version)?)))
        };
        self.0.into_inner().into_iter().map(finish).collect()
    }
}
