//! Editing a world that players are in.

use crate::cassette::{Frame, Frames, load};
use crate::{Editor, Sandbox, Selection};
use chunkwright_chunk::{ChunkMask, Layer};
use chunkwright_world::{Key, RegionKey};
use std::fmt;
use std::iter::repeat_n;
use std::sync::Arc;

/// How the load synchronizer runs a job, and how its result should reach players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strategy {
    /// Few blocks in each chunk: changed on the job's own thread, and sent as block updates, some
    /// each tick.
    #[default]
    Synchronous,
    /// Changed on the worker threads, and sent as whole chunks.
    Asynchronous,
}

/// Records that have just changed in the world's store.
#[derive(Clone, Debug)]
pub struct Change {
    /// Whose job it was; `None` for the rollback of a save that failed.
    pub builder: Option<String>,
    /// The records that differ in more than their stored light. Under the synchronous strategy a
    /// chunk in which only blocks changed comes with their positions.
    pub records: Vec<(Key, Option<ChunkMask>)>,
    /// How to show it.
    pub strategy: Strategy,
    /// Set if the world is as it was, and the records have changed only in this sandbox.
    pub sandbox: Option<Sandbox>,
}

/// The most blocks in a chunk that a [`Strategy::Synchronous`] job changes. By default no job is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SyncThreshold(Option<u32>);

impl SyncThreshold {
    /// The strategy for a pass over `selection`.
    pub(crate) fn for_selection(self, selection: &Selection) -> Strategy {
        self.strategy(|| selection.most_per_chunk())
    }

    /// The strategy for frames that exist already.
    pub(crate) fn for_frames(self, frames: &Frames) -> Strategy {
        let blocks = frames.terrain().map(|(_, frame)| u64::from(frame.effect.blocks));
        self.strategy(|| frames.whole.records.is_empty().then(|| blocks.max().unwrap_or(0)))
    }

    fn strategy(self, most_per_chunk: impl FnOnce() -> Option<u64>) -> Strategy {
        match self.0.and_then(|threshold| Some(most_per_chunk()? <= threshold.into())) {
            Some(true) => Strategy::Synchronous,
            _ => Strategy::Asynchronous,
        }
    }
}

/// The fronts that show the world, and so listen for changes.
#[derive(Clone, Default)]
pub(crate) struct ChangeListeners(Vec<Arc<dyn Fn(Change) + Send + Sync>>);

impl fmt::Debug for ChangeListeners {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ChangeListeners").field(&self.0.len()).finish()
    }
}

impl Editor {
    /// Adds a listener, which is called with each change in order.
    ///
    /// It is called on the job's thread while other changes wait, so it must be quick and must not
    /// use this editor.
    pub fn add_listener(&mut self, listener: impl Fn(Change) + Send + Sync + 'static) {
        self.listeners.0.push(Arc::new(listener));
    }

    /// Makes each job of at most this many blocks a chunk [`Strategy::Synchronous`].
    pub fn set_sync_threshold(&mut self, blocks: u32) {
        self.sync_threshold = SyncThreshold(Some(blocks));
    }

    pub(crate) fn announce(&self, builder: Option<&str>, frames: &Frames, strategy: Strategy) {
        if self.listeners.0.is_empty() {
            return;
        }
        let changes = frames.changes.iter();
        let shown = changes.filter(|(key, it)| match key.layer {
            Layer::Terrain => it.effect.is_real(),
            layer => layer != Layer::Notes,
        });
        let positions = |key: &Key, frame: &Frame| {
            let open = |side| self.world().open_chunk(key, load(side).ok()?.as_ref()).ok()?;
            let only_blocks = key.layer == Layer::Terrain && frame.effect.is_only_blocks();
            let wanted = only_blocks && strategy == Strategy::Synchronous;
            wanted.then(|| open(&frame.before)?.differences(&open(&frame.after)?).ok())?
        };
        let mut records = Vec::from_iter(shown.map(|(key, it)| (key.clone(), positions(key, it))));
        // Nothing tells which records of a region file differ, so all of them may.
        let whole = &frames.whole;
        let replaced =
            whole.changed_keys().filter(|key| !whole.region_files.contains_key(&key.file()));
        let replaced = replaced.chain(whole.region_files.keys().flat_map(RegionKey::keys));
        records.extend(replaced.filter(|key| key.layer != Layer::Notes).map(|key| (key, None)));
        let sandbox = self.sandboxed.as_ref().map(|it| it.sandbox.clone());
        self.notify_listeners(Change {
            builder: builder.map(str::to_owned),
            records,
            strategy,
            sandbox,
        });
    }

    pub(crate) fn notify_listeners(&self, change: Change) {
        for (listener, change) in
            self.listeners.0.iter().zip(repeat_n(change, self.listeners.0.len()))
        {
            listener(change);
        }
    }
}
