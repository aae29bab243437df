//! Backups and other worlds: reading them, importing and restoring from them, and writing them.
//!
//! A [`SourceWorld`] is a folder or a zip that is only ever read. [`import`] and [`restore`] are
//! passes of an edit, and [`diff`] only compares. [`write_backup`] and [`export`] copy the open
//! world's files as they were between two saves, so edits can go on meanwhile.

mod archive;
mod catalogue;
mod cursor;
mod diff;
mod error;
mod export;
mod fit;
mod import;
mod output;
mod packing;
mod restore;
mod restore_entities;
mod source;
mod unusable;
mod uuids;
mod within;

pub use catalogue::{Backup, BackupsConfig, list_backups};
pub use diff::{BlockDifference, ChunkDifference, ChunkStatus, Differences, diff};
pub use error::{Error, Result};
pub use export::{ExportOptions, Exported, export, exports_folder};
pub use fit::check_fit;
pub use import::{ImportOptions, ImportPlan, Imported, import};
pub use output::is_zip;
pub use packing::{Packed, write_backup};
pub use restore::{RestoreOptions, Restored, restore};
pub(crate) use restore::{restore_biomes, restore_blocks};
pub use source::SourceWorld;
pub use unusable::Unusable;
