//! Why a server does not start, or does not stop cleanly.

use chunkwright_builder::CommandError;
use chunkwright_hosting::{ConfigError, ResolveError};
use std::io;
use std::net::SocketAddr;

/// Why a server does not start, or does not stop cleanly.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Resolve(#[from] ResolveError),
    #[error("cannot listen on {address}: {cause}")]
    Bind { address: SocketAddr, cause: io::Error },
    #[error("cannot start the server's threads: {0}")]
    Threads(Box<dyn std::error::Error + Send + Sync>),
    #[error("an internal error has stopped the server; the world is saved")]
    Panicked,
    #[error("an internal error has cut the last save short; the last seconds may be gone")]
    SavePanicked,
    #[error("{0}")]
    File(CommandError),
    #[error(transparent)]
    Landscape(#[from] chunkwright_terrain::LandscapeError),
    #[error(transparent)]
    Records(#[from] chunkwright_records::Error),
    #[error(transparent)]
    Protocol(#[from] chunkwright_protocol::Error),
    #[error(transparent)]
    World(#[from] chunkwright_world::Error),
    #[error(transparent)]
    Edit(#[from] chunkwright_edit::Error),
}

impl From<CommandError> for Error {
    fn from(error: CommandError) -> Self {
        Self::File(error)
    }
}
