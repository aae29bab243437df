//! A large file that is synced in the background while it is being written.

use crate::{DiskFile, Error, Result};
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

/// A background sync starts after this many unsynced bytes.
const SYNC_INTERVAL: usize = 2 << 20;

/// Syncs a file on another thread whenever enough has been written. Writing to the disk then
/// overlaps with computing, and the final sync has little left to do.
#[derive(Debug)]
pub struct GrowingFile {
    file: Arc<DiskFile>,
    /// The bytes written since the last early sync began.
    unsynced: usize,
    early_sync: Option<JoinHandle<Result<()>>>,
}

impl GrowingFile {
    /// Takes over a file that is open for writing.
    pub fn new(file: DiskFile) -> Self {
        Self { file: file.into(), unsynced: 0, early_sync: None }
    }

    /// Writes all of `bytes` from `offset` on.
    pub fn write_at(&mut self, bytes: &[u8], offset: u64) -> Result<()> {
        self.file.write_at(bytes, offset)?;
        self.unsynced += bytes.len();
        if self.unsynced >= SYNC_INTERVAL
            && self.early_sync.as_ref().is_none_or(JoinHandle::is_finished)
        {
            finish(self.early_sync.take())?;
            let file = self.file.clone();
            let sync = thread::Builder::new().name("sync".into()).spawn(move || file.sync());
            self.early_sync = Some(sync.map_err(Error::io("sync", self.file.path()))?);
            self.unsynced = 0;
        }
        Ok(())
    }

    /// Makes all that has been written durable.
    pub fn sync(&mut self) -> Result<()> {
        self.deferred_sync()()
    }

    /// [`sync`](Self::sync) as a closure, which the caller can run after it has released its lock.
    pub fn deferred_sync(&mut self) -> impl FnOnce() -> Result<()> + use<> {
        let (early_sync, file) = (self.early_sync.take(), self.file.clone());
        move || finish(early_sync).and_then(|()| file.sync())
    }

    /// Adds zeros until its length is a multiple of `unit`.
    pub fn pad_to(&mut self, unit: u64) -> Result<()> {
        let size = self.file.size()?;
        if size.is_multiple_of(unit) {
            Ok(())
        } else {
            self.file.resize(size.next_multiple_of(unit))
        }
    }

    /// As [`DiskFile::read_part`].
    pub fn read_part(&self, offset: u64, size: usize) -> Result<Option<Vec<u8>>> {
        self.file.read_part(offset, size)
    }

    /// Where it lies.
    pub fn path(&self) -> &Path {
        self.file.path()
    }
}

impl Drop for GrowingFile {
    fn drop(&mut self) {
        // The file is abandoned, so the result is ignored, but the thread must still be joined.
        let _ = finish(self.early_sync.take());
    }
}

/// The system may report a write error to only one sync, so the result of each must be checked.
fn finish(sync: Option<JoinHandle<Result<()>>>) -> Result<()> {
    sync.map_or(Ok(()), |sync| sync.join().expect("a sync does not panic"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Disk, Operation};
    use std::io;

    #[test]
    fn a_failure_of_an_early_sync_fails_the_last_one() {
        let folder = tempfile::tempdir().unwrap();
        let disk = Disk::watched(|operation, _| match thread::current().name() {
            Some("sync") if operation == Operation::Sync => Err(io::Error::other("bad sector")),
            _ => Ok(()),
        });
        for (size, fails) in [(SYNC_INTERVAL - 1, false), (SYNC_INTERVAL, true)] {
            let mut file = GrowingFile::new(disk.create(&folder.path().join("file")).unwrap());
            file.write_at(&vec![1; size], 0).unwrap();
            assert_eq!(file.sync().is_err(), fails);
        }
    }
}
