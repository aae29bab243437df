//! What can go wrong with a file.

use bytesize::ByteSize;
use std::io;
use std::path::{Path, PathBuf};

/// The result of work on files.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why work on a file failed. Each variant names the file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error(
        "the world is in use: {} is locked. Close it in the game, stop its server or end the \
         other chunkwright, then try again",
        .0.display()
    )]
    Locked(PathBuf),
    #[error("{} is damaged: {cause}", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "not enough room on the disk: this needs at least {} in {}, which has {} free",
        ByteSize(*needed), path.display(), ByteSize(*free)
    )]
    NoRoom { path: PathBuf, needed: u64, free: u64 },
}

impl Error {
    /// Makes a converter that gives an I/O error its context.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }

    /// The error for a file whose contents are not what its format requires.
    pub fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
    }
}
