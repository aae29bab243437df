//! What can go wrong with a world, and what to tell the user.

use crate::folder::FolderError;
use crate::{DimensionId, Key};
use chunkwright_blocks::{Biome, BlockState};
use chunkwright_chunk::Fault;
use std::path::PathBuf;

/// The result of work on a world.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why work on a world failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error(transparent)]
    File(#[from] chunkwright_fs::Error),
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error("the world {0}. {remedy}", remedy = .0.remedy())]
    Unsupported(Fault),
    #[error("{} has no level.dat and no readable chunk, so its game version is unknown", .0.display())]
    Empty(PathBuf),
    #[error("the world has no dimension {wanted}; it has {known}")]
    NoDimension { wanted: DimensionId, known: String },
    #[error(transparent)]
    Chunk(#[from] Problem),
    #[error("{key} is from a game version that has no {state}")]
    Lacks { key: Key, state: BlockState },
    #[error("{key} is from a game version that has no biome {biome}")]
    LacksBiome { key: Key, biome: Biome },
    #[error("{key} would grow past the limit of {limit}")]
    TooLarge { key: Key, limit: &'static str },
    #[error("{} is not a file of this world", .0.display())]
    ForeignFile(PathBuf),
    #[error(
        "{} has changes that are not saved yet; run this command by itself, and undo or redo one \
         edit at a time",
        .0.display()
    )]
    Unsaved(PathBuf),
    #[error("cancelled")]
    Cancelled,
}

/// A fault, and the chunk that has it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{key} {fault}. {}", fault.remedy())]
pub struct Problem {
    /// Which chunk.
    pub key: Key,
    /// What is wrong with it.
    pub fault: Fault,
}
