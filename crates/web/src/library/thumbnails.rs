//! Pictures of the library's entries.

use crate::Result;
use crate::map::{TileCache, hash_of};
use crate::world::OpenWorld;
use chunkwright_builder::LibraryKind;
use chunkwright_world::Progress;
use parking_lot::Mutex;

/// Draws thumbnails one at a time, since a page asks for many at once and each loads a whole file.
#[derive(Debug, Default)]
pub(crate) struct Thumbnails {
    turn: Mutex<()>,
}

impl Thumbnails {
    /// The PNG file of an entry, from the cache if it can be.
    pub(crate) fn get(
        &self,
        cache: &TileCache,
        world: &OpenWorld,
        (kind, name): (LibraryKind, &str),
        progress: &Progress,
    ) -> Result<Vec<u8>> {
        let (mut session, editor) = (world.session(), &world.snapshot().editor);
        let entry = session.library_entry(editor, kind, name)?;
        let key = hash_of(("thumbnail", &entry.path));
        if let Some(png) = cache.get(key, entry.version) {
            return Ok(png);
        }
        let _turn = self.turn.lock();
        progress.check()?;
        let clip = session.library_clip(editor, kind, name, progress)?;
        let png = chunkwright_render::thumbnail(&clip, &|at| clip.section(at), progress)?.png()?;
        cache.put(key, entry.version, &png);
        Ok(png)
    }
}
