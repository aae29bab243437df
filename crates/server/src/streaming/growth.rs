//! Generating the missing chunks that players come near, in a world that Chunkwright made.
//!
//! A chunk is encoded only once it and its neighbours exist. So new land never shows as a hole
//! first, and generating it invalidates no cached packets.

use crate::panics;
use chunkwright_edit::{Change, Editor, Job, Result, isolated};
use chunkwright_geom::{COORDINATE_LIMIT, Seed};
use chunkwright_terrain::Landscape;
use chunkwright_world::{DimensionId, Key, Progress};
use parking_lot::RwLock;
use tracing::warn;

/// No builder can have this name.
const GROWER: &str = "#growth";

/// Holds no landscape for a world that the game made, nor once the server is stopping.
#[derive(Debug)]
pub(crate) struct Growth(RwLock<Option<Landscape>>);

impl Growth {
    pub(crate) fn new(landscape: Option<Landscape>) -> Self {
        Self(landscape.into())
    }

    pub(crate) fn is_source_of(change: &Change) -> bool {
        change.builder.as_deref() == Some(GROWER)
    }

    /// Generates a chunk and its neighbours, where the world has no record of them.
    pub(super) fn generate_around(&self, key: &Key, editor: &Editor) {
        // The plots may have been laid out anew since the server started.
        let plots = editor.zones().plots();
        if self.0.read().as_ref().is_some_and(|it| it.plots != plots) {
            self.0.write().iter_mut().for_each(|it| it.plots = plots);
        }
        let landscape = self.0.read();
        let is_overworld = key.dimension == DimensionId::overworld();
        let Some(landscape) = landscape.as_ref().filter(|_| is_overworld) else { return };
        let (world, edge) = (editor.world(), COORDINATE_LIMIT / 16);
        let around = key.neighbours().into_iter().chain([key.clone()]);
        let absent = around.filter(|key| matches!(world.store().read(key), Ok(None)));
        let inside = absent.map(|key| key.chunk).filter(|it| it.x.abs().max(it.z.abs()) <= edge);
        let chunks = Vec::from_iter(inside);
        if chunks.is_empty() {
            return;
        }
        let (dimension, progress) = (&key.dimension, &Progress::default());
        let job = Job { builder: GROWER, command: "", dimension, seed: Seed::default(), progress };
        let grow = || -> Result<_> {
            editor.edit_unlisted(&job, |edit| {
                edit.add_chunks(&chunks, |chunk| Ok(landscape.chunk(world, chunk)?))
            })
        };
        // After a panic, the chunks that the world has are still shown.
        if let Some(Err(cause)) = panics::catch(|| isolated(grow)) {
            warn!("the world cannot grow: {cause}");
        }
    }

    /// Waits for the chunks that are being made, and makes no more.
    pub(crate) fn stop(&self) {
        *self.0.write() = None;
    }
}
