//! A large file that goes to the disk while it is being written.

use crate::{DiskFile, Error, Result};
use parking_lot::Mutex;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

/// How many bytes are worth a sync of their own.
const STEP: usize = 2 << 20;

/// Syncs a file on another thread whenever enough has been written. So the disk works while the
/// processors do, and little is left for the sync that counts.
#[derive(Debug)]
pub(crate) struct GrowingFile {
    file: Arc<DiskFile>,
    written: AtomicUsize,
    early_sync: Mutex<Option<JoinHandle<Result<()>>>>,
}

impl GrowingFile {
    pub(crate) fn new(file: DiskFile) -> Self {
        Self { file: file.into(), written: 0.into(), early_sync: None.into() }
    }

    pub(crate) fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        self.file.write_at(bytes, offset)?;
        if self.written.fetch_add(bytes.len(), Relaxed) % STEP + bytes.len() < STEP {
            return Ok(());
        }
        let mut early = self.early_sync.lock();
        if early.as_ref().is_none_or(JoinHandle::is_finished) {
            finish(early.take())?;
            let file = self.file.clone();
            let sync = thread::Builder::new().name("sync".into()).spawn(move || file.sync());
            *early = Some(sync.map_err(Error::io("sync", self.file.path()))?);
        }
        Ok(())
    }

    /// Makes all that has been written durable.
    pub(crate) fn sync(&self) -> Result<()> {
        finish(self.early_sync.lock().take())?;
        self.file.sync()
    }
}

impl Deref for GrowingFile {
    type Target = DiskFile;

    fn deref(&self) -> &DiskFile {
        &self.file
    }
}

impl Drop for GrowingFile {
    fn drop(&mut self) {
        // The file is given up, but no thread may outlast it.
        let _ = finish(self.early_sync.get_mut().take());
    }
}

/// A system may tell only one sync of bytes that it has lost, so each result counts.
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
        for (size, fails) in [(STEP - 1, false), (STEP, true)] {
            let file = GrowingFile::new(disk.create(&folder.path().join("file")).unwrap());
            file.write_at(&vec![1; size], 0).unwrap();
            assert_eq!(file.sync().is_err(), fails);
        }
    }
}
