//! Opening, making and saving worlds.

use std::path::Path;

use chunkwright_edit::Editor;
use chunkwright_geom::Seed;
use chunkwright_terrain as terrain;
use chunkwright_world::Access;

use crate::saving::Checkpoints;
use crate::{Error, Position, Progress, Result, Session};

/// An open world with its history. Any number of [`Session`]s can edit it, on any threads.
///
/// An edit shows at once to all of them, and is on disk after the next [`save`](Self::save). Edits
/// that are never saved leave no trace. A session's `//sandbox commit` and `//leftovers apply` save.
#[derive(Debug)]
pub struct World {
    pub(crate) editor: Editor,
    pub(crate) checkpoints: Checkpoints,
}

impl World {
    /// Opens a world's folder, and holds its `session.lock` until it is dropped.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        crate::__program::config::open(path.as_ref(), Access::Write).map(Self::of).map_err(Error)
    }

    /// Opens a world as a sandbox: all works, but no lock is taken and nothing on disk changes,
    /// apart from the pictures that `//render` writes.
    pub fn dry_run(path: impl AsRef<Path>) -> Result<Self> {
        crate::__program::config::open(path.as_ref(), Access::Read).map(Self::of).map_err(Error)
    }

    /// Starts a session at the spawn, with every permission. The name says whose history, clips and
    /// zone grants it uses; the shell's is `console`.
    pub fn session(&self, builder: &str) -> Result<Session<'_>> {
        self.session_in(builder, "overworld")
    }

    /// Starts a session in `nether`, `end` or a dimension with a namespaced id.
    pub fn session_in(&self, builder: &str, dimension: &str) -> Result<Session<'_>> {
        Session::new(self, builder, dimension)
    }

    /// Puts all edits so far on disk. If that fails, all since the last save are rolled back.
    ///
    /// It also fails, once, if another thread's save has failed since this thread began its unsaved
    /// edits, as that may have rolled them back. On the thread that opened the world, that holds
    /// for the edits of all threads.
    pub fn save(&self) -> Result<()> {
        self.checkpoints.save(&self.editor).map_err(Error::of)
    }

    /// The game's version, such as `1.21.11`.
    pub fn version(&self) -> String {
        self.editor.world().version().to_string()
    }

    /// The ids of its dimensions.
    pub fn dimensions(&self) -> impl Iterator<Item = &str> {
        self.editor.world().dimensions().iter().map(|dimension| dimension.id.as_str())
    }

    /// Where players first appear.
    pub fn spawn(&self) -> Position {
        self.editor.world().spawn().to_array()
    }

    /// What has happened unasked since the last call: a crash rolled back, or old history dropped.
    pub fn take_notices(&self) -> Vec<String> {
        self.editor.take_notices()
    }

    fn of(editor: Editor) -> Self {
        Self { checkpoints: Checkpoints::new(&editor), editor }
    }
}

/// A creative world to be made. By default it has radius 8 and seed 0, and is for 1.21.11.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct NewWorld(terrain::NewWorld);

impl NewWorld {
    /// Hills, rivers, beaches and woods.
    pub fn hills() -> Self {
        Self::of(terrain::Terrain::Hills)
    }

    /// Grass at y = -61.
    pub fn flat() -> Self {
        Self::of(terrain::Terrain::Flat)
    }

    /// A platform in the void.
    pub fn void() -> Self {
        Self::of(terrain::Terrain::Void)
    }

    /// Gives it the chunks from `-radius` to `radius - 1` on both axes. The radius is 1 to 1024.
    pub fn radius(self, radius: u16) -> Self {
        Self(terrain::NewWorld { radius, ..self.0 })
    }

    /// Sets the world's seed.
    pub fn seed(self, seed: u64) -> Self {
        Self(terrain::NewWorld { seed: Seed::new(seed), ..self.0 })
    }

    /// Makes it for a later game, such as `26.2`.
    pub fn version(self, version: &str) -> Result<Self> {
        Ok(Self(terrain::NewWorld { version: version.parse().map_err(Error::of)?, ..self.0 }))
    }

    /// Makes it in a folder that is missing or empty, and opens it.
    pub fn create(self, path: impl AsRef<Path>) -> Result<World> {
        self.create_with_progress(path, &Progress::default())
    }

    /// As [`create`](Self::create), so that another thread can watch or cancel it.
    pub fn create_with_progress(
        self,
        path: impl AsRef<Path>,
        progress: &Progress,
    ) -> Result<World> {
        let (radius, most) = (self.0.radius, terrain::NewWorld::MAX_RADIUS);
        if !(1..=most).contains(&radius) {
            return Err(Error::new(format!(
                "a world's radius is 1 to {most} chunks, not {radius}"
            )));
        }
        drop(self.0.create(&path, &progress.0).map_err(Error::of)?);
        World::open(path)
    }

    fn of(terrain: terrain::Terrain) -> Self {
        Self(terrain::NewWorld { terrain, ..terrain::NewWorld::DEFAULT })
    }
}
