//! Why a server does not start, or does not stop cleanly.

use crate::ListenAddress;
use chunkwright_builder::CommandError;
use std::io;
use std::net::SocketAddr;

/// Why a server does not start, or does not stop cleanly.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error("cannot find the address of {address}: {cause}")]
    Resolve { address: ListenAddress, cause: io::Error },
    #[error("cannot listen on {address}: {cause}")]
    Bind { address: SocketAddr, cause: io::Error },
    #[error(
        "an offline server lets anyone take any name, so it listens on loopback only, not on {0}. \
         To allow that all the same, set server.allow-offline-on-any-address = true in config.toml"
    )]
    OfflineInPublic(SocketAddr),
    #[error("server.{key} in config.toml must be {wanted}")]
    Setting { key: &'static str, wanted: &'static str },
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
