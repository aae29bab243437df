//! The record of which chunks have ever been edited, which outlasts the history.
//!
//! A save writes it before it changes the world, and nothing ever takes a chunk out of it. So it may
//! name a chunk whose edit was undone or rolled back, but it misses none.

use super::{CassetteStore, Entry, UserHistory};
use crate::cassette::{Cassette, Frames};
use crate::file_format::FileFormat;
use crate::world_chunks::WorldChunks;
use crate::{Error, Result};
use chunkwright_geom::ChunkSet;
use chunkwright_world::{Access, World};
use std::path::PathBuf;

/// The file holds, in this format, a list of dimensions, each with its [`ChunkSet`].
const FORMAT: FileFormat = FileFormat { magic: *b"CWEDITED", version: 1 };

#[derive(Debug)]
pub(crate) struct EditedChunks {
    path: PathBuf,
    pub(crate) chunks: WorldChunks,
    /// Whether its file is still to be written.
    is_unsaved: bool,
}

impl EditedChunks {
    /// Reads the file. A world without one gets the chunks that its history names.
    pub(crate) fn read(
        world: &World,
        history: &UserHistory,
        store: &CassetteStore,
    ) -> Result<Self> {
        let (path, mut chunks) =
            (world.folder().own_folder().join("edited.bin"), WorldChunks::default());
        if !path.exists() {
            history.entries().for_each(|entry| chunks.unite(&chunks_of(entry, store)));
            return Ok(Self { path, is_unsaved: !chunks.is_empty(), chunks });
        }
        let (dimensions, _): (Vec<(String, ChunkSet)>, _) = match FORMAT.open(&path) {
            Err(Error::World(cause)) => return Err(Error::UnreadableEditedChunks(cause)),
            opened => opened?,
        };
        for (dimension, edited) in dimensions {
            dimension
                .parse()
                .into_iter()
                .for_each(|id| chunks.unite(&WorldChunks::of(&id, edited.clone())));
        }
        Ok(Self { path, chunks, is_unsaved: false })
    }

    /// Adds the chunks that `change` edits, and makes all durable unless the world is only read.
    pub(crate) fn add(&mut self, world: &World, change: &Frames) -> Result<()> {
        // Without the file, the next opening would count all the whole chunks in the history.
        self.is_unsaved |= !change.whole.records.is_empty() && !self.path.exists();
        let mut chunks = change.edited_chunks();
        chunks.subtract(&self.chunks);
        self.is_unsaved |= !chunks.is_empty();
        self.chunks.unite(&chunks);
        if self.is_unsaved && world.access() == Access::Write {
            let dimensions =
                Vec::from_iter(self.chunks.dimensions().map(|(id, it)| (id.as_str(), it)));
            world.store().disk().replace(&self.path, &FORMAT.seal(&dimensions))?;
            self.is_unsaved = false;
        }
        Ok(())
    }
}

/// The chunks that an entry changed. If its cassette is damaged, all those within its bounds.
fn chunks_of(entry: &Entry, store: &CassetteStore) -> WorldChunks {
    let within_bounds = || {
        let bounds = entry.bounds?;
        let chunks = ChunkSet::rectangle(bounds.min.chunk(), bounds.max.chunk()).ok()?;
        Some(WorldChunks::of(&entry.dimension.parse().ok()?, chunks))
    };
    match Cassette::open_unchecked(store.spool(entry.original), None) {
        Ok(Cassette { frames, .. }) => {
            let mut chunks = frames.edited_chunks();
            // A cassette does not say which of its whole chunks count, so all that stay do.
            let whole = &frames.whole;
            let stays = |key: &_| whole.get(key).is_some_and(|frame| frame.after.is_some());
            chunks.extend(whole.changed_keys().filter(stays));
            chunks
        }
        Err(_) => within_bounds().unwrap_or_default(),
    }
}
