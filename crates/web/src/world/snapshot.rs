//! A world that is opened for reading, with the stamps that its files had then.

use super::Stamps;
use crate::{OpenEditor, Result};
use chunkwright_edit::Editor;
use chunkwright_world::{Access, World, WorldFolder};
use std::sync::Arc;

/// An editor caches what it reads, so a new snapshot is needed whenever a file has changed.
#[derive(Debug)]
pub(crate) struct WorldSnapshot {
    /// Many requests share it, so nothing may be edited through it, not even as a dry run.
    pub editor: Arc<Editor>,
    /// Taken before the editor read anything, so that a later change always shows in them.
    pub stamps: Stamps,
    pub revision: u64,
}

impl WorldSnapshot {
    pub(super) fn open(
        folder: &WorldFolder,
        stamps: Stamps,
        open_editor: OpenEditor,
        revision: u64,
    ) -> Result<Self> {
        Ok(Self { editor: Arc::new(open_editor(folder.root(), Access::Read)?), stamps, revision })
    }

    pub(crate) fn world(&self) -> &World {
        self.editor.world()
    }
}
