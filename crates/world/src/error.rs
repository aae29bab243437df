//! What can go wrong with a world, and what to tell the user.

use crate::folder::FolderError;
use crate::{DimensionId, Key};
use bytesize::ByteSize;
use chunkwright_blocks::{Biome, BlockState, DataVersion};
use std::path::{Path, PathBuf};
use std::{fmt, io};

/// The result of work on a world.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why work on a world failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error(
        "the world is in use: {} is locked. Close it in the game, stop its server or end the \
         other chunkwright, then try again",
        .0.display()
    )]
    Locked(PathBuf),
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
    #[error("{} is damaged: {cause}", path.display())]
    DamagedFile { path: PathBuf, cause: String },
    #[error(
        "not enough room on the disk: this needs at least {} in {}, which has {} free",
        ByteSize(*needed), path.display(), ByteSize(*free)
    )]
    NoRoom { path: PathBuf, needed: u64, free: u64 },
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// Makes a converter that gives an I/O error its context.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

/// Why a chunk can be neither read nor rewritten.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// It is older than 1.14. Chunks of 1.8 and before carry no version.
    #[error(
        "is from {}, and the oldest supported version is {}",
        .0.map_or_else(|| "1.8 or before".into(), |version| version.to_string()),
        DataVersion::OLDEST
    )]
    TooOld(Option<DataVersion>),
    /// It is newer than this program.
    #[error("is from {0}, and the newest supported version is {newest}", newest = DataVersion::NEWEST)]
    TooNew(DataVersion),
    /// Its notes have a version that this program does not know.
    #[error("has notes in a newer format")]
    NewerNotes,
    /// It does not follow its format.
    #[error("is damaged: {0}")]
    Damaged(String),
}

impl Fault {
    /// Passes a version that can be edited.
    pub(crate) fn check(version: Option<DataVersion>) -> Result<DataVersion, Self> {
        match version {
            Some(version) if version.is_supported() => Ok(version),
            Some(version) if version > DataVersion::NEWEST => Err(Self::TooNew(version)),
            version => Err(Self::TooOld(version)),
        }
    }

    pub(crate) fn damaged(cause: impl fmt::Display) -> Self {
        Self::Damaged(cause.to_string())
    }

    /// What the user can do about it.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::TooOld(_) => {
                "Upgrade it with Optimize World in the game, or --forceUpgrade on a server"
            }
            Self::TooNew(_) | Self::NewerNotes => "Use a newer Chunkwright",
            Self::Damaged(_) => {
                "Restore its region file from a backup; the game would generate it anew"
            }
        }
    }
}

impl From<chunkwright_nbt::Error> for Fault {
    fn from(error: chunkwright_nbt::Error) -> Self {
        Self::damaged(error)
    }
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
