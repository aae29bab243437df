//! What the program tells the browser editor.

use crate::Result;
use chunkwright_builder::{Name, Names, Registry, Session};
use chunkwright_edit::Editor;
use chunkwright_world::Access;
use std::path::{Path, PathBuf};

/// Opens a world under its own settings.
pub type OpenEditor = fn(&Path, Access) -> Result<Editor>;

/// The settings of a browser editor.
#[derive(Clone, Debug)]
pub struct Options {
    /// The commands that it runs.
    pub registry: Registry,
    /// Gathers the names that completion offers.
    pub names: fn(&mut Session, &Editor) -> Names,
    /// How it opens worlds.
    pub open_editor: OpenEditor,
    /// Whose history and clips it uses.
    pub session: Name,
    /// Whether it refuses all that would write to a world.
    pub is_read_only: bool,
    /// Client jars, resource packs and mod jars for the 3D view. Later ones win.
    pub assets: Vec<PathBuf>,
}
