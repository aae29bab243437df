//! Why work with another world failed.

use std::path::PathBuf;

use bytesize::ByteSize;
use chunkwright_blocks::DataVersion;
use chunkwright_geom::{Height, ShapeError};
use chunkwright_world::folder::FolderError;
use chunkwright_world::{DimensionId, Key, Problem};
use {chunkwright_edit as edit, chunkwright_fs as fs, chunkwright_world as world};

/// The result of work with another world.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why work with another world failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error(transparent)]
    Edit(#[from] edit::Error),
    #[error("{} is neither a world's folder nor a zip that can be read: {cause}", path.display())]
    NotAZip { path: PathBuf, cause: String },
    #[error("{} is refused: its entry `{}` reaches outside it", path.display(), entry.escape_debug())]
    OutsideArchive { path: PathBuf, entry: String },
    #[error(
        "{} is refused: {what} inflates past the limit of {}",
        path.display(), ByteSize(*limit)
    )]
    TooLarge { path: PathBuf, what: String, limit: u64 },
    /// The message of a [`FolderError`], with a zip's own path in place of the temporary folder.
    #[error("{0}")]
    NoWorld(String),
    #[error("{} has no dimension {wanted}; it has {known}", path.display())]
    NoDimension { path: PathBuf, wanted: DimensionId, known: String },
    #[error(
        "the other world's {key} is from {found}, which is newer than this world's {world}. \
         Upgrade this world first, or use //restore, which converts blocks"
    )]
    Newer { key: Key, found: DataVersion, world: DataVersion },
    #[error(
        "the other world's {what} reaches from y = {} to {}, and this dimension from {} to {}. \
         Whole chunks need the same height; //restore copies blocks",
        found.min_y, found.max_y, height.min_y, height.max_y
    )]
    OtherHeight { what: String, found: Height, height: Height },
    #[error("only chunks of a supported version can be moved, and the other world's {0}")]
    Unmovable(Problem),
    /// Holds the fault of the first chunk.
    #[error("none of the selected chunks can be used: {0}")]
    NothingUsable(String),
    #[error("{} exists; choose a new name", .0.display())]
    Exists(PathBuf),
    #[error("{} lies inside the world; choose a place outside it", .0.display())]
    InsideWorld(PathBuf),
}

impl Error {
    /// Separates the fault of one chunk, after which work can go on, from all other errors.
    pub(super) fn into_problem(self) -> Result<Problem> {
        match self {
            Self::Edit(edit::Error::World(world::Error::Chunk(problem))) => Ok(problem),
            other => Err(other),
        }
    }
}

impl From<world::Error> for Error {
    fn from(error: world::Error) -> Self {
        Self::Edit(error.into())
    }
}

impl From<fs::Error> for Error {
    fn from(error: fs::Error) -> Self {
        Self::Edit(error.into())
    }
}

impl From<ShapeError> for Error {
    fn from(error: ShapeError) -> Self {
        Self::Edit(error.into())
    }
}

impl From<FolderError> for Error {
    fn from(error: FolderError) -> Self {
        world::Error::from(error).into()
    }
}
