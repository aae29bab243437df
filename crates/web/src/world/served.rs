//! The world of a running build server, which the page shares with the players.

use super::changes::{ChangeFeed, ChangedChunks};
use super::{Preview, WorldSnapshot};
use chunkwright_builder::{BuildServer, Session};
use chunkwright_edit::{Editor, Zone};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A build server in this process, with its editor.
#[derive(Debug)]
pub struct ServedWorld {
    pub(super) editor: Arc<Editor>,
    pub(super) server: Arc<dyn BuildServer>,
    feed: ChangeFeed,
    /// The zones of the latest snapshot. The feed does not tell of changes to those.
    zones: Mutex<Arc<BTreeMap<String, Zone>>>,
    /// What has changed since the latest preview began.
    since_preview: Mutex<ChangedChunks>,
    /// The versions of the session's clips when it began. The server's console can change those too.
    previewed_clips: Mutex<Option<Vec<u64>>>,
}

impl ServedWorld {
    /// `feed` must listen to `editor`, and the server must not be running yet.
    pub fn new(editor: Arc<Editor>, feed: ChangeFeed, server: impl BuildServer + 'static) -> Self {
        let (zones, server) = (editor.zones().all().into(), Arc::new(server));
        let (since_preview, previewed_clips) = Default::default();
        Self { editor, server, feed, zones, since_preview, previewed_clips }
    }

    /// The snapshot that follows `old`, if anything has changed.
    pub(super) fn next_snapshot(
        &self,
        old: &WorldSnapshot,
        revision: u64,
    ) -> Option<WorldSnapshot> {
        let zones = self.editor.zones().all();
        let old_zones = std::mem::replace(&mut *self.zones.lock(), zones.clone());
        let has_new_zones = !Arc::ptr_eq(&old_zones, &zones);
        let changed = self.feed.take().or(has_new_zones.then(ChangedChunks::new))?;
        let mut since_preview = self.since_preview.lock();
        for (dimension, chunks) in &changed {
            since_preview.entry(dimension.clone()).or_default().unite(chunks);
        }
        Some(old.with_changes(&changed, revision))
    }

    pub(super) fn begin_preview(&self, mut session: Session) {
        self.since_preview.lock().clear();
        *self.previewed_clips.lock() = session.clip_versions(&self.editor).ok();
    }

    /// Whether a clip, or a chunk that the preview changes or the selection reaches, has changed since
    /// the preview began. Players who build elsewhere must not keep it from ever being applied.
    pub(super) fn has_outdated(&self, preview: &Preview, mut session: Session) -> bool {
        if session.clip_versions(&self.editor).ok() != *self.previewed_clips.lock() {
            return true;
        }
        let (selection, world) = (session.selection().ok(), self.editor.world());
        self.since_preview.lock().iter().any(|(dimension, chunks)| {
            let selection = selection.as_ref().filter(|_| *dimension == session.place().dimension);
            let is_selected =
                selection.zip(world.height(dimension).ok()).is_some_and(|(selection, height)| {
                    chunks.iter().any(|it| selection.may_touch(it.bounds(height)))
                });
            is_selected || preview.differences.get(dimension).is_some_and(|it| it.touches(chunks))
        })
    }
}
