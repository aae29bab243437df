//! The changes that have been entered: those in memory, and those to our own files.

use super::memory::{Epoch, Memory};
use crate::cassette::Frames;
use crate::own_files::{Backups, StagedFiles};
use crate::{Error, Result};
use chunkwright_world::World;
use parking_lot::{Mutex, MutexGuard};

/// Changing a file needs syncs, so files have a lock of their own, and jobs without files never
/// wait for it. Whoever needs both locks takes that of the backups first.
#[derive(Debug)]
pub(crate) struct Entered {
    /// Held from a job's first change to a file until it has the memory's lock. A save and a
    /// rollback take both locks, so they see all of a job or none of it.
    pub(super) backups: Mutex<Backups>,
    pub(super) memory: Mutex<Memory>,
}

impl Entered {
    /// Puts a job's files in place as a part of the next save, and gives the lock under which to
    /// enter its chunks. Fails if a rollback has happened since `epoch`.
    pub(crate) fn admit(&self, epoch: Epoch, files: StagedFiles) -> Result<MutexGuard<'_, Memory>> {
        let backups = (!files.is_empty()).then(|| self.backups.lock());
        let memory = self.memory.lock();
        if memory.epoch.rollbacks != epoch.rollbacks {
            return Err(Error::StaleRead);
        }
        memory.check_running()?;
        let Some(mut backups) = backups else { return Ok(memory) };
        drop(memory);
        self.publish_with_backups(&mut backups, files)?;
        Ok(self.memory.lock())
    }

    /// Changes files of ours outside any edit. That is durable at once, unless an unsaved edit has
    /// changed a file in the same folder: they may build on that file, so they share its save.
    /// So do all changes during an atomic run.
    pub(crate) fn change_files(&self, files: StagedFiles) -> Result<()> {
        let mut backups = self.backups.lock();
        let memory = self.memory.lock();
        memory.check_running()?;
        let is_atomic = memory.is_atomic();
        drop(memory);
        if is_atomic || backups.share_a_folder_with(&files) {
            self.publish_with_backups(&mut backups, files)
        } else {
            files.publish()
        }
    }

    /// Takes back the atomic run, if there is one, and gives the frames that it had.
    pub(crate) fn abort_atomic(&self, world: &World) -> Option<Frames> {
        let (mut backups, mut memory) = (self.backups.lock(), self.memory.lock());
        if !memory.is_atomic() {
            return None;
        }
        let net = memory.end_atomic();
        memory.epoch.rollbacks += 1;
        world.apply(net.reversed().results());
        world.store().forget_unchanged();
        // After a failure the next opening restores the files.
        memory.is_halted |= backups.restore_after(0).is_err();
        Some(net)
    }

    /// Changes all of the files or, after an error, none.
    fn publish_with_backups(&self, backups: &mut Backups, files: StagedFiles) -> Result<()> {
        let earlier = backups.newest().unwrap_or(0);
        backups.publish(files).map_err(|cause| match backups.restore_after(earlier) {
            Ok(()) => cause,
            Err(second) => self.memory.lock().halt(cause, second),
        })
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        // Edits that were never saved leave no trace. After a halt only the log on the disk can say
        // whether they were, and the next opening reads it.
        if !self.memory.get_mut().is_halted {
            let _ = self.backups.get_mut().restore_after(0);
        }
    }
}
