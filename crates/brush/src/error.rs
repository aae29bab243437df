//! Why a brush or a tool changed nothing.

use chunkwright_geom::{BlockPos, ShapeError};

/// The result of using a brush or a tool.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a brush or a tool changed nothing.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error(transparent)]
    Edit(#[from] chunkwright_edit::Error),
    #[error("the limit for a stroke of several positions is {0} chunks")]
    StrokeTooWide(usize),
    #[error("the block at {0} is not part of a tree")]
    NotATree(BlockPos),
    #[error("that tree is not floating: it touches the block at {0}")]
    NotFloating(BlockPos),
}

impl From<chunkwright_world::Error> for Error {
    fn from(error: chunkwright_world::Error) -> Self {
        Self::Edit(error.into())
    }
}

impl From<ShapeError> for Error {
    fn from(error: ShapeError) -> Self {
        Self::Edit(error.into())
    }
}
