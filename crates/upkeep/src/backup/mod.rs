//! Backups and other worlds. A [`SourceWorld`] is a folder or a zip that is only ever read.

#![allow(dead_code, reason = "importing and restoring use the rest")]

mod archive;
mod catalogue;
mod cursor;
mod diff;
mod error;
mod fit;
mod output;
mod packing;
mod source;
mod unusable;

pub use catalogue::{Backup, BackupsConfig, list_backups, parse_date};
pub use diff::{BlockDifference, ChunkDifference, ChunkStatus, Differences, diff};
pub use error::{Error, Result};
pub use fit::check_fit;
pub use output::is_zip;
pub use packing::{Packed, write_backup};
pub use source::SourceWorld;
pub use unusable::Unusable;
