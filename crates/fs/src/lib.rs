//! Crash-safe file writes, syncs and locks, and all that differs between Unix and Windows in them.
//!
//! Every change to a world's files goes through a [`Disk`], so tests can make each one fail.
//!
//! This crate knows nothing of Minecraft.

mod disk;
mod error;
mod growing;
mod home;
mod lock;
mod platform;
mod scratch;
mod snapshot;

pub use disk::{Disk, DiskFile, Operation, Room, folder_of};
pub use error::{Error, Result};
pub use growing::GrowingFile;
pub use home::expand_home;
pub use lock::SessionLock;
pub use platform::{allow_many_files, sync_all};
pub use scratch::ScratchFolder;
pub use snapshot::FileSnapshot;
