//! Why a command was refused or failed.

pub use chunkwright_command::CommandError;
pub(crate) use chunkwright_command::Result;
