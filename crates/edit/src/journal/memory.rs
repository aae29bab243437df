//! The part of the journal that is in memory: the history, and the changes that are not saved yet.

use crate::block_log::LogRecord;
use crate::cassette::{Cassette, Frames};
use crate::history::{
    Address, CassetteStore, Cassettes, Entry, EntryGroup, Event, Retention, Step, UserHistory,
};
use crate::{Error, Result};
use chunkwright_world::{Key, Spill, Spool, World};
use std::sync::Arc;
use std::time::{Duration, Instant, UNIX_EPOCH};

/// A save is due once entered cassettes take up this much, or have waited this long.
const DUE_AT: (u64, Duration) = (32 << 20, Duration::from_secs(1));

#[derive(Debug)]
pub(crate) struct Memory {
    /// With all entered changes.
    pub(crate) history: UserHistory,
    pub(crate) epoch: Epoch,
    pub(crate) notices: Vec<String>,
    /// How many events have been entered since the world was opened, which numbers them.
    pub(crate) last_event: u64,
    /// The changes that wait for the next save.
    pub(super) unsaved: Batch,
    /// The cassettes of the running saves, which may not be in their files yet.
    pub(super) saving: Cassettes,
    pub(super) is_halted: bool,
    /// Each running undo or redo holds a clone.
    replays: Arc<()>,
    /// Set during an [`AtomicRun`](crate::AtomicRun).
    atomic: Option<Atomic>,
}

/// The state of an atomic run. Its changes are the unsaved ones.
#[derive(Debug)]
struct Atomic {
    /// `None` before its first edit.
    group: Option<EntryGroup>,
    /// Takes its small cassettes out of memory.
    overflow: Arc<Spool>,
}

/// Generation counters that show whether the world has changed since a job began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Epoch {
    /// A job that began before a rollback may have read chunks that are gone.
    pub(crate) rollbacks: u64,
    /// How many cassettes have been entered.
    changes: u64,
}

/// The changes of one save.
#[derive(Debug, Default)]
pub(super) struct Batch {
    pub(super) events: Vec<Event>,
    pub(super) spools: Cassettes,
    /// All their frames as one change.
    pub(super) net: Frames,
    /// The latest cassette in the file that the small ones share.
    shared: Option<Address>,
    bytes: u64,
    since: Option<Instant>,
}

impl Memory {
    pub(super) fn new(history: UserHistory) -> Self {
        let (epoch, notices, unsaved, saving, is_halted, replays, atomic) = Default::default();
        Self { history, epoch, notices, last_event: 0, unsaved, saving, is_halted, replays, atomic }
    }

    /// Fails once a failure has left changes that are neither saved nor rolled back.
    pub(crate) fn check_running(&self) -> Result<()> {
        if self.is_halted { Err(Error::Halted) } else { Ok(()) }
    }

    /// Puts a cassette's chunks in the store's cache, and returns the address at which it will be
    /// saved. `file` is the one that its spool was given.
    pub(crate) fn enter_cassette(
        &mut self,
        world: &World,
        cassette_store: &CassetteStore,
        file: u64,
        cassette: &Cassette,
    ) -> Address {
        let (unsaved, size) = (&mut self.unsaved, cassette.spool.size());
        let address = match (cassette.spool.is_in_memory(), unsaved.shared) {
            (false, _) => Address { file, start: 0, size },
            (true, None) => {
                *unsaved.shared.insert(Address { file: cassette_store.new_file(), start: 0, size })
            }
            (true, Some(last)) => {
                *unsaved.shared.insert(Address { start: last.start + last.size, size, ..last })
            }
        };
        unsaved.spools.insert(address, cassette.spool.clone());
        unsaved.bytes += size;
        self.epoch.changes += 1;
        unsaved.net.append(&cassette.frames);
        world.apply(cassette.frames.results());
        address
    }

    pub(crate) fn enter(&mut self, builder: &str, step: Step) {
        let event = (builder.to_owned(), step);
        self.history.apply(&event);
        self.unsaved.events.push(event);
        self.last_event += 1;
        self.unsaved.since.get_or_insert_with(Instant::now);
    }

    /// The id that a record would get now.
    pub(crate) fn next_record(&self) -> u64 {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        now.max(self.history.last_record + 1)
    }

    /// Adds the records of one click or command to the block log, and gives them their ids.
    pub(crate) fn enter_records(&mut self, builder: &str, mut records: Vec<LogRecord>) {
        let first = self.next_record();
        for (part, record) in (0..).zip(&mut records) {
            (record.id, record.part) = (first + u64::from(part), part);
            (record.builder, record.after_entry) = (builder.to_owned(), self.history.last_entry);
        }
        self.enter("", Step::Logged(records));
    }

    /// Adds an edit to a builder's history, and drops the oldest ones that `retention` has no room
    /// for. During an atomic run it only adds to that run's entry.
    pub(crate) fn enter_entry(&mut self, builder: &str, entry: Entry, retention: Retention) {
        match self.atomic.as_mut().map(|atomic| &mut atomic.group) {
            Some(Some(group)) => return group.add(&entry),
            Some(group) => return *group = Some(EntryGroup::new(builder, entry, retention)),
            None => self.enter(builder, Step::Edited(entry)),
        }
        if let count @ 1.. = self.history.stacks(builder).excess(retention) {
            self.enter(builder, Step::Pruned(count));
            let oldest = if count == 1 { "edit has".into() } else { format!("{count} edits have") };
            self.notices.push(format!(
                "the history of {builder} has passed its limit ({}, by history.max-size or a budget), so its oldest {oldest} gone",
                retention.max_size,
            ));
        }
    }

    /// Starts an atomic run. Nothing may be unsaved.
    pub(crate) fn begin_atomic(&mut self) {
        self.atomic = Some(Atomic { group: None, overflow: Spool::new(Spill::Temporary) });
    }

    pub(crate) fn is_atomic(&self) -> bool {
        self.atomic.is_some()
    }

    /// Fails during an atomic run.
    pub(crate) fn check_not_atomic(&self) -> Result<()> {
        if self.is_atomic() { Err(Error::Atomic) } else { Ok(()) }
    }

    /// The entry of the atomic run so far, and its frames as one change.
    pub(crate) fn atomic_changes(&self) -> (Option<EntryGroup>, Frames) {
        (self.atomic.as_ref().and_then(|it| it.group.clone()), self.unsaved.net.clone())
    }

    /// Frees the memory of the atomic run's cassettes.
    pub(super) fn spill_atomic(&mut self) -> Result<()> {
        let Some(Atomic { overflow, .. }) = &self.atomic else { return Ok(()) };
        self.unsaved.bytes = 0;
        for spool in std::mem::take(&mut self.unsaved.spools).into_values() {
            // A cassette that no frame refers to any more is dropped instead.
            if spool.is_in_memory() && Arc::strong_count(&spool) > 1 {
                spool.move_into(overflow)?;
            }
        }
        Ok(())
    }

    /// Ends the atomic run, forgets its cassettes, and gives its frames. The store keeps its
    /// records, and its changes to files wait for the next save.
    pub(crate) fn end_atomic(&mut self) -> Frames {
        self.atomic = None;
        std::mem::take(&mut self.unsaved).net
    }

    /// The spool of a cassette, saved or not.
    pub(crate) fn spool(&self, cassette_store: &CassetteStore, address: Address) -> Arc<Spool> {
        let unsaved = self.unsaved.spools.get(&address).or_else(|| self.saving.get(&address));
        unsaved.cloned().unwrap_or_else(|| cassette_store.spool(address))
    }

    pub(crate) fn has_unsaved_events(&self) -> bool {
        !self.unsaved.events.is_empty()
    }

    /// Whether `frames` change a region whose old file an unsaved undo has put back.
    pub(crate) fn builds_on_restored_file(&self, frames: &Frames) -> bool {
        let (unsaved, Frames { changes, whole, .. }) = (&self.unsaved.net.whole, frames);
        let mut files = changes.keys().map(Key::file).chain(whole.records.keys().cloned());
        !unsaved.region_files.is_empty() && files.any(|file| unsaved.restores_file(&file))
    }

    pub(crate) fn is_due(&self) -> bool {
        let waited = self.unsaved.since.map_or(Duration::ZERO, |since| since.elapsed());
        // Later changes to a region should not share a save with the replacement of its file.
        let has_region_files = !self.unsaved.net.whole.region_files.is_empty();
        self.unsaved.bytes >= DUE_AT.0 || waited >= DUE_AT.1 || has_region_files
    }

    /// Stops all changes, since rolling back after `cause` has failed with `second`.
    pub(super) fn halt(&mut self, cause: Error, second: Error) -> Error {
        self.is_halted = true;
        Error::NotRolledBack { cause: cause.into(), second: second.into() }
    }

    /// Keeps the files that a compaction has replaced until the result is dropped.
    pub(crate) fn pin_cassettes(&self) -> Arc<()> {
        self.replays.clone()
    }

    /// Whether a running or unsaved undo or redo may still read a cassette at an old address.
    pub(super) fn has_pinned_cassettes(&self) -> bool {
        let is_replay = |(_, step): &Event| matches!(step, Step::Played { .. });
        Arc::strong_count(&self.replays) > 1 || self.unsaved.events.iter().any(is_replay)
    }
}
