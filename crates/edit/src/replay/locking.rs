//! The locks of an undo or redo.

use super::Replay;
use crate::Result;
use crate::cassette::Frame;
use crate::synchronizer::{ChunkLocks, LoadSynchronizer, Margin};
use crate::world_chunks::WorldChunks;
use chunkwright_chunk::Layer;
use chunkwright_world::{Key, Progress};

/// Takes the chunk locks for all of `replays`, and gives their turn at `light_locks`.
///
/// Whether old light is still right depends on the chunks around. Those are not locked. Instead the
/// turn keeps edits nearby from being entered, so it must be held until the replays are.
pub(crate) fn lock<'a>(
    replays: &[Replay<'_>],
    locks: &ChunkLocks<'_>,
    light_locks: &'a LoadSynchronizer,
    progress: &'a Progress,
) -> Result<ChunkLocks<'a>> {
    let (mut whole, mut restored, mut light_only) =
        <(WorldChunks, WorldChunks, WorldChunks)>::default();
    for replay in replays {
        whole.unite(&replay.whole_chunks());
        for key in replay.keys() {
            let chunks =
                if replay.changes_only_light_of(key) { &mut light_only } else { &mut restored };
            chunks.extend([key.clone()]);
        }
    }
    if !whole.is_empty() {
        locks.take_chunks(whole, Margin::Light)?;
    }
    locks.take_chunks(restored, Margin::None)?;
    if replays.iter().any(|replay| !replay.edit.whole.files.is_empty()) {
        locks.take_files()?;
    }
    locks.take_free(light_only);
    light_locks.lock(replays.iter().flat_map(Replay::keys).cloned(), Margin::Light, progress)
}

impl Replay<'_> {
    /// The keys of its frames, except those of whole chunks. They may repeat.
    fn keys(&self) -> impl Iterator<Item = &Key> {
        self.edit.changes.keys().chain(self.played().changes.keys())
    }

    /// Whether a record only lost its light to a change in a neighbouring chunk.
    fn changes_only_light_of(&self, key: &Key) -> bool {
        let is_changed = |key: &Key| {
            let is_real = |frame: &Frame| frame.effect.is_real();
            [&*self.edit, self.played()].iter().any(|it| it.changes.get(key).is_some_and(is_real))
        };
        key.layer == Layer::Terrain && !is_changed(key) && key.neighbours().iter().any(is_changed)
    }
}
