//! Hearing which chunks an editor changes.

use chunkwright_edit::Editor;
use chunkwright_geom::ChunkSet;
use chunkwright_world::DimensionId;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Only the dimensions in which a chunk has changed.
pub(crate) type ChangedChunks = BTreeMap<DimensionId, ChunkSet>;

/// Collects the changes that an editor makes to its world. Those in sandboxes do not count.
#[derive(Debug)]
pub struct ChangeFeed(Arc<Mutex<Option<ChangedChunks>>>);

impl ChangeFeed {
    /// Starts to listen to `editor`.
    pub fn of(editor: &mut Editor) -> Self {
        let collected = Arc::new(Mutex::new(None::<ChangedChunks>));
        let feed = Self(collected.clone());
        editor.add_listener(move |change| {
            if change.sandbox.is_none() {
                let mut collected = collected.lock();
                let changed = collected.get_or_insert_default();
                for (key, _) in change.records {
                    changed.entry(key.dimension).or_default().insert(key.chunk);
                }
            }
        });
        feed
    }

    /// The chunks that have changed since the last call. It is empty if only files have changed, and
    /// `None` if nothing has.
    pub(super) fn take(&self) -> Option<ChangedChunks> {
        self.0.lock().take()
    }
}
