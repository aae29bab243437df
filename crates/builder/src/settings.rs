//! The files that operators write by hand.

use chunkwright_fs::Disk;
use chunkwright_world::World;
use serde::de::DeserializeOwned;

use crate::error::{CommandError, ErrorKind, Result};

/// Reads the tables that `T` knows from a world's `chunkwright/config.toml`, which may be missing.
pub fn read_config<T: DeserializeOwned>(world: &World) -> Result<T> {
    let path = world.folder().own_folder().join("config.toml");
    let text = Disk::read_text(&path)?.unwrap_or_default();
    toml::from_str(&text).map_err(|error| {
        CommandError::new(format!(
            "cannot read {}: {}",
            path.display(),
            without_secrets(&error, &text)
        ))
        .of_kind(ErrorKind::Data)
    })
}

/// The parser's message, without the quoted line if that may hold a secret.
fn without_secrets(error: &toml::de::Error, text: &str) -> String {
    let whole = error.to_string();
    let mut quoted = whole.lines().filter(|line| line.contains(" | "));
    if !quoted.any(|line| ["://", "url", "password", "secret"].iter().any(|it| line.contains(it))) {
        return whole;
    }
    let start = error.span().map_or(0, |span| span.start);
    let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
    let cause = Some(error.message()).filter(|message| !message.contains("://"));
    format!("line {line}: {}", cause.unwrap_or("a URL does not belong here"))
}
