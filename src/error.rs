//! The library's one error.

use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};

use chunkwright_builder::{CommandError, error_kind};

/// The result of all that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something was refused or failed. It prints as the cause, and then the remedy if there is one.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) CommandError);

// The cause that it holds is a trait object, which would remove these. Nothing changes that cause.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

impl Error {
    /// An error of the caller's own, with which to give up an [edit](crate::Session::edit).
    pub fn new(message: impl Into<String>) -> Self {
        Self(CommandError::new(message))
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The sort of failure, for a program to act on: `syntax`, `invalid`, `permission`, `limit`,
    /// `cancelled`, `busy`, `data` or `io`. These names never change; more may be added.
    pub fn kind(&self) -> &'static str {
        error_kind(&self.0).as_str()
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The bytes that are at fault in a command, a mask or a changer.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// Not a `From`, which would make the parts' errors public.
    pub(crate) fn of(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self(cause.into())
    }
}
