//! `chunkwright/config.toml` in a world's folder, put together from each crate's table.

use std::path::Path;

use chunkwright_builder::{CommandError, SessionsConfig, read_config};
use chunkwright_edit::{Editor, HistoryConfig, ZonesConfig};
use chunkwright_fs::ScratchFolder;
use chunkwright_hosting::{EditConfig, ServerConfig};
use chunkwright_parkour::{Difficulties, RunConfig, Themes};
use chunkwright_records::DatabaseConfig;
use chunkwright_upkeep::backup::BackupsConfig;
use chunkwright_world::{Access, World};
use serde::Deserialize;

/// Opens the world at `path` for editing, under its settings. [`Access::Read`] gives a dry run.
pub fn open(path: &Path, access: Access) -> Result<Editor, CommandError> {
    let world = World::open(path, access)?;
    Config::of(&world)?.editor(world)
}

/// A world's settings. Each crate that has any brings its own table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The `[history]` table.
    pub history: HistoryConfig,
    /// The `[backups]` table.
    pub backups: BackupsConfig,
    /// The `[database]` table, for parkour records.
    pub database: DatabaseConfig,
    /// The `[sessions]` table, which only a server uses.
    pub sessions: SessionsConfig,
    /// The `[zones]` table.
    pub zones: ZonesConfig,
    /// The `[server]` table.
    pub server: ServerConfig,
    /// The `[edit]` table.
    pub edit: EditConfig,
    /// The `[difficulties]` table, with the stock ones.
    pub difficulties: Difficulties,
    /// The `[themes]` table, with the stock ones.
    pub themes: Themes,
    /// The `[run]` table.
    pub run: RunConfig,
}

impl Config {
    /// Reads a world's settings. The file, and every key in it, may be missing.
    pub fn of(world: &World) -> Result<Self, CommandError> {
        read_config(world)
    }

    /// An editor of that world, under these settings.
    pub fn editor(&self, world: World) -> Result<Editor, CommandError> {
        ScratchFolder::remove_abandoned();
        let editor = Editor::open(world, &self.history)?;
        editor.zones().configure(self.zones.clone());
        Ok(editor)
    }
}
