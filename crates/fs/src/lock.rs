//! `session.lock`, which keeps the game and Chunkwright from opening a world at the same time.

use crate::disk::folder_of;
use crate::{Disk, Error, Result, platform};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

/// The locked files, by folder. On macOS a lock belongs to the process and goes when any handle to
/// its file closes, so a second open must be refused before it touches the file.
static HELD: Mutex<BTreeMap<PathBuf, File>> = Mutex::new(BTreeMap::new());

/// Holds one `session.lock` until dropped.
#[derive(Debug)]
pub struct SessionLock {
    folder: PathBuf,
}

impl SessionLock {
    /// Locks the file, which is made if it is missing. Fails if anybody holds it, also this process.
    pub fn take(path: &Path) -> Result<Self> {
        let folder = folder_of(path).canonicalize().map_err(Error::io("lock", path))?;
        let mut held = HELD.lock();
        if held.contains_key(&folder) {
            return Err(Error::Locked(path.to_owned()));
        }
        if !path.exists() {
            Disk::default().create(path)?;
        }
        let file = File::options().write(true).open(path).map_err(Error::io("lock", path))?;
        if !platform::try_lock(&file).map_err(Error::io("lock", path))? {
            return Err(Error::Locked(path.to_owned()));
        }
        held.insert(folder.clone(), file);
        Ok(Self { folder })
    }

    /// Whether another process holds the lock. This neither takes it nor makes the file.
    pub fn is_held_elsewhere(path: &Path) -> Result<bool> {
        let folder = folder_of(path).canonicalize().map_err(Error::io("read", path))?;
        let held = HELD.lock();
        if held.contains_key(&folder) || !path.exists() {
            return Ok(false);
        }
        let is_locked = File::open(path).and_then(|file| platform::is_locked(&file));
        is_locked.map_err(Error::io("read", path))
    }
}

impl Drop for SessionLock {
    fn drop(&mut self) {
        let mut held = HELD.lock();
        if let Some(file) = held.remove(&self.folder) {
            // Closing is not enough while a child process, between fork and exec, shares the handle.
            let _ = platform::unlock(&file);
        }
    }
}
