//! `chunkwright/config.toml` in a world's folder.

use std::io::ErrorKind;

use chunkwright_builder::SessionsConfig;
use chunkwright_edit::{HistoryConfig, ZonesConfig};
use chunkwright_parkour::{Difficulties, RunConfig, Themes};
use chunkwright_records::DatabaseConfig;
use chunkwright_server::{EditConfig, ServerConfig};
use chunkwright_world::World;
use serde::Deserialize;

use crate::OpenError;

/// A world's settings. Each crate that has any brings its own table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The `[history]` table.
    pub history: HistoryConfig,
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
    pub fn of(world: &World) -> Result<Self, OpenError> {
        let path = world.folder().own_folder().join("config.toml");
        let parsed = match std::fs::read_to_string(&path) {
            Ok(text) => toml::from_str(&text).map_err(|error| discreet(&error, &text).into()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.into()),
        };
        parsed.map_err(|source| OpenError::Config { path, source })
    }
}

/// The parser's message quotes the wrong line. One with a URL may hold a password, so it is left out.
fn discreet(error: &toml::de::Error, text: &str) -> String {
    let has_url = |text: &str| text.contains("://") || text.contains("url");
    let (whole, start) = (error.to_string(), error.span().map_or(0, |span| span.start));
    if !has_url(&whole) {
        return whole;
    }
    let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
    let cause = Some(error.message()).filter(|message| !message.contains("://"));
    format!("line {line}: {}", cause.unwrap_or("a URL does not belong here"))
}
