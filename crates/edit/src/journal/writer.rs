//! The part of the journal that is on the disk: saving, rolling back and tidying up.

use super::entered::Entered;
use super::indexing::Indexer;
use super::large_save::LargeSave;
use super::memory::{Batch, Memory};
use crate::block_log::Database;
use crate::cassette::{Cassette, Frames};
use crate::history::{
    CassetteStore, Compactor, EditedChunks, Event, Log, Step, UserHistory, check_room, describe,
};
use crate::outcome::Tally;
use crate::own_files::Backups;
use crate::{Error, Result, replay};
use chunkwright_world::{Access, CacheSnapshot, Flush, World};
use parking_lot::{Mutex, MutexGuard};
use std::collections::BTreeSet;

/// The log is rewritten once it has this many events more than twice the entries that it describes.
const SLACK: usize = 256;

#[derive(Debug)]
pub(super) struct Writer {
    log: Log,
    logged_events: usize,
    /// The history that the log has committed.
    saved: UserHistory,
    /// The cassette files that it needs.
    files: BTreeSet<u64>,
    /// The files that a compaction has replaced. They stay while an undo or redo may read them.
    replaced: BTreeSet<u64>,
    compactor: Compactor,
    indexer: Indexer,
    /// Read when it is first needed.
    edited: Option<EditedChunks>,
    /// All events up to this number have been saved or rolled back.
    pub(super) finished_events: u64,
    /// Set while a large save has released this writer's lock.
    pub(super) large_save: Option<LargeSave>,
}

impl Writer {
    pub(super) fn new(log: Log, logged_events: usize, saved: UserHistory) -> Self {
        let (replaced, compactor, edited, finished_events, large_save) = Default::default();
        Self {
            log,
            logged_events,
            files: saved.files(),
            saved,
            replaced,
            compactor,
            indexer: Indexer::default(),
            edited,
            finished_events,
            large_save,
        }
    }

    /// Creates the log, or rewrites one of an older format.
    pub(super) fn prepare_log(&mut self) -> Result<()> {
        if self.log.is_current() { Ok(()) } else { self.rewrite_log(self.saved.summary()) }
    }

    /// The edited chunks, as of the last save.
    pub(super) fn edited(
        &mut self,
        world: &World,
        store: &CassetteStore,
    ) -> Result<&mut EditedChunks> {
        let edited = match self.edited.take() {
            Some(edited) => edited,
            None => EditedChunks::read(world, &self.saved, store)?,
        };
        Ok(self.edited.insert(edited))
    }

    /// Moves saved records into the block log's database, if that is due. The next save then drops
    /// them from the log.
    pub(super) fn index_records(&mut self, entered: &Entered, database: &Database) {
        if entered.memory.lock().is_atomic() {
            return;
        }
        match self.indexer.run(&self.saved, database) {
            Ok(Some(id)) => entered.memory.lock().enter("", Step::Indexed(id)),
            Ok(None) => {}
            Err(error) => entered.memory.lock().notices.push(format!("new records wait: {error}")),
        }
    }

    /// Removes the saved records from before a time, from the database and from the log.
    pub(super) fn purge_log(
        &mut self,
        before: u64,
        entered: &Entered,
        database: &Database,
    ) -> Result<u64> {
        database.add(self.saved.records.values())?;
        let (count, indexed) = (database.purge(before)?, Step::Indexed(self.saved.last_record));
        let event = (String::new(), indexed);
        self.saved.apply(&event);
        entered.memory.lock().history.apply(&event);
        self.rewrite_log(self.saved.summary()).map(|()| count)
    }

    /// Saves all changes so far. If they are large, it releases the lock during the first step.
    pub(super) fn save(
        this: &mut MutexGuard<'_, Self>,
        entered: &Entered,
        world: &World,
        cassette_store: &CassetteStore,
        rolled_back: impl FnOnce(&Frames),
    ) -> Result<()> {
        let (backups, mut start) = (entered.backups.lock(), entered.memory.lock());
        start.check_running()?;
        if start.is_atomic() {
            return start.spill_atomic();
        }
        if let Some(number) = backups.newest() {
            start.enter("", Step::FilesChanged(number));
        }
        let mut batch = std::mem::take(&mut start.unsaved);
        if batch.events.is_empty() {
            return Ok(());
        }
        if world.access() == Access::Read {
            // A dry run only frees its memory. The store's cache is all that it ever changes.
            let marked = this.mark_edited(world, cassette_store, &batch.net);
            let stored = marked.and_then(|()| cassette_store.store(&batch.spools));
            return stored.inspect_err(|_| start.is_halted = true);
        }
        start.saving.clone_from(&batch.spools);
        let (records, last_event) = (world.store().snapshot(), start.last_event);
        drop((start, backups));

        this.large_save = LargeSave::of(&batch, records.changes(), last_event);
        let first_step = || prepare(world, cassette_store, &batch, records);
        let mut flush = match this.large_save {
            Some(_) => MutexGuard::unlocked(this, first_step),
            None => first_step(),
        };
        if let Some((cause, net)) = this.large_save.take().and_then(|it| it.failure) {
            batch.net.append(&net);
            flush = Err(cause);
        }
        // A save that went ahead may have panicked.
        entered.memory.lock().check_running()?;
        this.finished_events = last_event;
        let written = flush.and_then(|flush| this.commit(world, cassette_store, &batch, flush));
        this.conclude(written, batch, entered, world, cassette_store, rolled_back)
    }

    /// Saves all unsaved changes ahead of the running large save, if that is safe and covers all
    /// events after the number `since`. Says whether they are saved. If the attempt fails, the large
    /// save rolls them back.
    pub(super) fn save_ahead(
        &mut self,
        since: u64,
        entered: &Entered,
        world: &World,
        cassette_store: &CassetteStore,
    ) -> bool {
        let (backups, mut start) = (entered.backups.lock(), entered.memory.lock());
        let large = self.large_save.as_ref();
        let Some(large) = large.filter(|it| it.may_be_passed_by(&start.unsaved, since)) else {
            return false;
        };
        if let Some(number) = backups.newest() {
            start.enter("", Step::FilesChanged(number));
        }
        let batch = std::mem::take(&mut start.unsaved);
        if batch.events.is_empty() {
            return true;
        }
        start.saving.extend(batch.spools.clone());
        let records = world.store().snapshot().without_regions_of(&large.changes);
        drop((start, backups));

        // The large save deletes those that no history needs by then.
        self.files.extend(batch.spools.keys().map(|address| address.file));
        let flush = prepare(world, cassette_store, &batch, records);
        match flush.and_then(|flush| self.commit(world, cassette_store, &batch, flush)) {
            Ok(()) => {
                self.after_commit(entered, cassette_store, &batch);
                true
            }
            Err(cause) => {
                if let Some(large) = &mut self.large_save {
                    large.failure = Some((cause, batch.net));
                }
                false
            }
        }
    }

    /// Ends a save: rolls it back if it was not `written`, and deletes the files that are unused.
    fn conclude(
        &mut self,
        written: Result<()>,
        mut batch: Batch,
        entered: &Entered,
        world: &World,
        cassette_store: &CassetteStore,
        rolled_back: impl FnOnce(&Frames),
    ) -> Result<()> {
        let mut files = self.files.clone();
        files.extend(batch.spools.keys().map(|address| address.file));
        let result = match written {
            Ok(()) => {
                self.after_commit(entered, cassette_store, &batch);
                Ok(())
            }
            Err(cause) => {
                let (mut backups, mut memory) = (entered.backups.lock(), entered.memory.lock());
                // What has been entered meanwhile may build on this batch.
                let later = std::mem::take(&mut memory.unsaved);
                batch.net.append(&later.net);
                if let Err(second) = self.abort(&mut backups, &mut memory, world, &batch.net) {
                    return Err(memory.halt(cause, second));
                }
                rolled_back(&batch.net);
                Err(Error::RolledBack(cause.into()))
            }
        };
        self.files = self.saved.files();
        if !entered.memory.lock().has_pinned_cassettes() {
            files.append(&mut self.replaced);
        }
        cassette_store
            .remove(files.difference(&self.files).filter(|it| !self.replaced.contains(it)));
        result
    }

    /// Rolls back the `events` that a crash left uncommitted, and gives a notice that says so.
    pub(super) fn recover(
        &self,
        world: &World,
        cassette_store: &CassetteStore,
        events: &[Event],
    ) -> Result<Option<String>> {
        let mut net = Frames::default();
        for (_, step) in events {
            let (cassette, original) = match step {
                Step::Edited(entry) => (entry.original, None),
                Step::Unlisted(cassette) => (*cassette, None),
                Step::Played { cassette, original, .. } => {
                    (*cassette, Some(cassette_store.spool(*original)))
                }
                _ => continue,
            };
            match Cassette::open(cassette_store.spool(cassette), original.as_ref()) {
                Err(Error::DamagedCassette(cause)) => return Err(Error::Unrecoverable(cause)),
                cassette => net.append(&cassette?.frames),
            }
        }
        let left_alone = self.roll_back(world, &net)?;
        let mut changes = events.iter().filter_map(describe);
        let Some(first) = changes.next() else { return Ok(None) };
        let mut notice = format!("an unfinished edit was rolled back: {first}");
        if let more @ 1.. = changes.count() {
            notice += &format!(" and {more} more");
        }
        if let spared @ 1.. = left_alone.skipped.conflict {
            notice += &format!("; {spared} positions hold other blocks by now, and were spared");
        }
        if left_alone.skipped.unsupported > 0 {
            notice += &format!("; but not everywhere: {}", left_alone.warnings().join("; "));
        }
        if world.access() == Access::Read {
            notice += " (in this dry run only)";
        }
        Ok(Some(notice))
    }

    /// The last three steps of a save.
    fn commit(
        &mut self,
        world: &World,
        cassette_store: &CassetteStore,
        batch: &Batch,
        flush: Flush<'_>,
    ) -> Result<()> {
        self.mark_edited(world, cassette_store, &batch.net)?;
        let length = self.log.append(&batch.events)?;
        flush.publish()?;
        self.log.commit(length)
    }

    fn mark_edited(&mut self, world: &World, store: &CassetteStore, net: &Frames) -> Result<()> {
        self.edited(world, store)?.add(world, net)
    }

    fn after_commit(
        &mut self,
        Entered { backups, memory }: &Entered,
        cassette_store: &CassetteStore,
        Batch { events, spools, .. }: &Batch,
    ) {
        events.iter().for_each(|event| self.saved.apply(event));
        self.logged_events += events.len();
        memory.lock().saving.retain(|address, _| !spools.contains_key(address));
        backups.lock().commit(self.saved.last_file_change);
        // The events of a running large save name cassettes at their present addresses.
        if self.large_save.is_none()
            && let Err(error) = self.compact(memory, cassette_store)
        {
            // The log may name the copies or the originals, so both stay until the next opening.
            self.compactor.disable();
            let notice = format!("the history's files stay larger than they need: {error}");
            memory.lock().notices.push(notice);
        }
        if let Err(error) = self.shorten_log(events) {
            memory.lock().notices.push(format!("the history's log stays long: {error}"));
        }
    }

    /// Undoes a save that failed at any step, whose changes together are `net`.
    fn abort(
        &mut self,
        backups: &mut Backups,
        memory: &mut Memory,
        world: &World,
        net: &Frames,
    ) -> Result<()> {
        memory.epoch.rollbacks += 1;
        self.log.revert_commit()?;
        self.roll_back(world, net)?;
        backups.restore_after(0)?;
        self.saved.last_entry = memory.history.last_entry;
        memory.history.clone_from(&self.saved);
        memory.saving.clear();
        Ok(())
    }

    /// Rolls back as much of `net` as has reached the world, and says what it left alone.
    fn roll_back(&self, world: &World, net: &Frames) -> Result<Tally> {
        let (frames, left_alone) = replay::roll_back(world, net)?;
        world.apply(frames.results());
        if world.access() == Access::Write {
            world.store().forget_unchanged();
            world.store().snapshot().prepare_flush()?.publish()?;
            self.log.drop_tail()?;
        }
        Ok(left_alone)
    }

    /// Moves cassettes out of files that are mostly unused. Edits, undos and redos go on meanwhile.
    fn compact(&mut self, memory: &Mutex<Memory>, cassette_store: &CassetteStore) -> Result<()> {
        let moves = self.compactor.copy(&self.saved, cassette_store)?;
        if moves.is_empty() {
            return Ok(());
        }
        let mut saved = self.saved.clone();
        saved.move_cassettes(&moves);
        self.rewrite_log(saved.summary())?;
        self.saved = saved;
        self.replaced.extend(moves.keys().map(|old| old.file));
        memory.lock().history.move_cassettes(&moves);
        Ok(())
    }

    /// Rewrites the log when it is mostly about entries that are gone, or holds cleared commands.
    fn shorten_log(&mut self, latest: &[Event]) -> Result<()> {
        let cleared = latest.iter().any(|(_, step)| matches!(step, Step::Replaced(_)));
        if cleared || self.logged_events > 2 * self.saved.entries().count() + SLACK {
            self.rewrite_log(self.saved.summary())?;
        }
        Ok(())
    }

    fn rewrite_log(&mut self, events: Vec<Event>) -> Result<()> {
        self.log.rewrite(&events)?;
        self.logged_events = events.len();
        Ok(())
    }
}

/// The first step of a save.
fn prepare<'a>(
    world: &World,
    cassette_store: &CassetteStore,
    batch: &Batch,
    records: CacheSnapshot<'a>,
) -> Result<Flush<'a>> {
    // Each edit has found room for itself, but not yet for all of them together.
    check_room(world, cassette_store, batch.spools.values(), &batch.net)?;
    let (stored, flush) =
        rayon::join(|| cassette_store.store(&batch.spools), || records.prepare_flush());
    let ((), flush) = (stored?, flush?);
    cassette_store.release(&batch.spools);
    Ok(flush)
}
