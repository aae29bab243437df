//! Keeping the history and the world consistent, whatever fails.
//!
//! A change is *entered* in memory: in the history, and in the store's cache. A *save* makes all the
//! changes that are entered by then durable together, in four steps:
//!
//! 1. Their cassettes are synced. Meanwhile the new chunks are written to free sectors or to
//!    drafts.
//! 2. Their events are appended to the log, and synced.
//! 3. The region files are switched to the new chunks, and synced.
//! 4. The log's header commits the events.
//!
//! Before step 3 the world is untouched. From then until step 4 the log names the cassettes that
//! roll it back, and a failure or the next opening plays them. Step 4 also commits the changes to
//! [our own files](crate::own_files).
//!
//! A save holds the lock of the [`Writer`] throughout, and those of the [`Entered`] changes only at
//! its start and its end, so other changes are entered while it works. They wait for the next save,
//! and a failure of this one rolls them back too. The writer's lock is always taken first.
//! A [large save](large_save) releases it during step 1, so that small ones can go ahead.

mod entered;
mod indexing;
mod large_save;
mod memory;
mod writer;

pub(crate) use large_save::is_large;
pub(crate) use memory::{Epoch, Memory};

use crate::block_log::Database;
use crate::cassette::Frames;
use crate::history::{CassetteStore, StoredHistory};
use crate::own_files::Backups;
use crate::{HistoryConfig, Result};
use chunkwright_geom::ChunkSet;
use chunkwright_world::{Access, DimensionId, World};
use entered::Entered;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use writer::Writer;

#[derive(Debug)]
pub(crate) struct Journal {
    writer: Mutex<Writer>,
    /// Wakes those who have the writer's lock, but wait for a large save.
    save_ended: Condvar,
    pub(crate) entered: Entered,
    pub(crate) cassette_store: CassetteStore,
    pub(crate) block_log: Database,
    /// Whether the log is known to be ready for events. Jobs check this so that they need not take
    /// the writer's lock.
    is_log_ready: AtomicBool,
    /// Incremented under the writer's lock, but read without waiting for it.
    failed_saves: AtomicU64,
}

impl Journal {
    /// Reads the history, and rolls back whatever was being saved when its program ended.
    pub(crate) fn open(world: &World, config: &HistoryConfig) -> Result<Self> {
        let StoredHistory { log, contents, history, cassette_store } =
            StoredHistory::read(world, config)?;
        let dry_run = world.access() == Access::Read;
        let mut backups = Backups::new(world.store().disk(), history.last_file_change);
        let writer = Writer::new(log, contents.committed.len(), history.clone());
        if !dry_run {
            world.store().sweep()?;
        }
        let mut notice = None;
        if contents.has_tail {
            notice = writer.recover(world, &cassette_store, &contents.unfinished)?;
        }
        if !dry_run {
            backups.recover(&world.folder().own_folder())?;
            cassette_store.sweep(&history.files())?;
        }
        let mut memory = Memory::new(history);
        memory.notices.extend(notice);
        let entered = Entered { backups: backups.into(), memory: memory.into() };
        let (writer, is_log_ready) = (writer.into(), dry_run.into());
        Ok(Self {
            writer,
            save_ended: Condvar::new(),
            entered,
            cassette_store,
            block_log: Database::new(world, config),
            is_log_ready,
            failed_saves: 0.into(),
        })
    }

    /// The history and the unsaved changes. Only a rollback holds this while the disk works.
    pub(crate) fn memory(&self) -> MutexGuard<'_, Memory> {
        self.entered.memory.lock()
    }

    /// Prepares for a job, and gives the epoch that the job must be entered in.
    pub(crate) fn begin(&self) -> Result<Epoch> {
        // The log comes before any cassette, so cassettes without a log always mean damage.
        if !self.is_log_ready.load(SeqCst) {
            self.writer.lock().prepare_log()?;
            self.is_log_ready.store(true, SeqCst);
        }
        let memory = self.memory();
        memory.check_running().map(|()| memory.epoch)
    }

    /// Makes all changes so far durable. `rolled_back` is told of those that a failure rolls back.
    pub(crate) fn save(&self, world: &World, rolled_back: impl FnOnce(&Frames)) -> Result<()> {
        SaveGuard { journal: self, writer: self.idle_writer() }.save(world, rolled_back)
    }

    /// Makes the changes after the event of the number `since` durable. Unless those depend on a
    /// running large save, it does not wait for that.
    pub(crate) fn save_recent(
        &self,
        since: u64,
        world: &World,
        rolled_back: impl FnOnce(&Frames),
    ) -> Result<()> {
        let last_event = self.memory().last_event;
        let mut guard = SaveGuard { journal: self, writer: self.writer.lock() };
        loop {
            self.memory().check_running()?;
            let writer = &mut guard.writer;
            if last_event <= writer.finished_events
                && self.entered.backups.lock().newest().is_none()
            {
                return Ok(());
            }
            if writer.large_save.is_none() {
                return guard.save(world, rolled_back);
            }
            if writer.save_ahead(since, &self.entered, world, &self.cassette_store) {
                return Ok(());
            }
            self.save_ended.wait(writer);
        }
    }

    /// The edited chunks of a dimension, saved or not.
    pub(crate) fn edited_chunks(&self, world: &World, dimension: &DimensionId) -> Result<ChunkSet> {
        let mut writer = self.idle_writer();
        let mut chunks = writer.edited(world, &self.cassette_store)?.chunks.in_dimension(dimension);
        chunks.unite(&self.memory().unsaved.net.edited_chunks().in_dimension(dimension));
        Ok(chunks)
    }

    /// Removes the block log's saved records from before a time, and says how many there were.
    pub(crate) fn purge_log(&self, before: u64) -> Result<u64> {
        self.begin()?;
        self.idle_writer().purge_log(before, &self.entered, &self.block_log)
    }

    /// Runs `work` while no save runs.
    pub(crate) fn between_saves<T>(&self, work: impl FnOnce() -> T) -> T {
        let _no_save = self.idle_writer();
        work()
    }

    pub(crate) fn failed_saves(&self) -> u64 {
        self.failed_saves.load(SeqCst)
    }

    /// The writer, once no save is running.
    fn idle_writer(&self) -> MutexGuard<'_, Writer> {
        let mut writer = self.writer.lock();
        self.save_ended.wait_while(&mut writer, |writer| writer.large_save.is_some());
        writer
    }
}

/// The writer's lock during a save. Dropping it wakes those who wait for a large save.
struct SaveGuard<'a> {
    journal: &'a Journal,
    writer: MutexGuard<'a, Writer>,
}

impl SaveGuard<'_> {
    fn save(mut self, world: &World, rolled_back: impl FnOnce(&Frames)) -> Result<()> {
        let Journal { entered, cassette_store, block_log, failed_saves, .. } = self.journal;
        if world.access() == Access::Write {
            self.writer.index_records(entered, block_log);
        }
        let saved = Writer::save(&mut self.writer, entered, world, cassette_store, rolled_back);
        failed_saves.fetch_add(saved.is_err().into(), SeqCst);
        saved
    }
}

impl Drop for SaveGuard<'_> {
    fn drop(&mut self) {
        // Halts the journal after a panic, as the state of the save is then unknown until the world
        // is opened again.
        if std::thread::panicking() {
            self.journal.memory().is_halted = true;
            self.writer.large_save = None;
        }
        self.journal.save_ended.notify_all();
    }
}
