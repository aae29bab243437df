//! Temporary folders that are cleaned up later if their process is killed.
//!
//! A file that needs no name should be a [`DiskFile::temporary`](crate::DiskFile::temporary), which
//! the system itself removes.

use crate::{Disk, Error, Result};
use std::fs::{self, File};
use std::path::Path;
use std::{env, io};
use tempfile::TempDir;

const PREFIX: &str = "chunkwright-scratch-";
/// The file that the folder's process keeps locked.
const LOCK: &str = "lock";

/// A folder in the system's temporary folder. It is deleted when it is dropped or, after a kill, by
/// the next [`remove_abandoned`](Self::remove_abandoned).
#[derive(Debug)]
pub struct ScratchFolder {
    /// Declared first so that it is dropped first: Windows cannot remove a folder with an open
    /// file.
    _lock: File,
    folder: TempDir,
}

impl ScratchFolder {
    /// Creates the folder and locks it.
    pub fn new() -> Result<Self> {
        let make = || -> io::Result<Self> {
            let folder = TempDir::with_prefix(PREFIX)?;
            // The file gets its name only once it is locked, so it is never taken for abandoned.
            let lock = tempfile::NamedTempFile::new_in(&folder)?;
            lock.as_file().lock()?;
            Ok(Self { _lock: lock.persist(folder.path().join(LOCK))?, folder })
        };
        make().map_err(Error::io("make a folder in", &env::temp_dir()))
    }

    /// Where it lies.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Removes those whose process has ended, as far as this user may.
    pub fn remove_abandoned() {
        for folder in Disk::list(&env::temp_dir()).unwrap_or_default() {
            let name = folder.file_name().unwrap_or_default();
            let is_abandoned = || {
                let lock = File::options().read(true).write(true).open(folder.join(LOCK));
                lock.is_ok_and(|lock| lock.try_lock().is_ok())
            };
            if name.as_encoded_bytes().starts_with(PREFIX.as_bytes()) && is_abandoned() {
                let _ = fs::remove_dir_all(&folder);
            }
        }
    }
}
