//! Keeping the history and the world in step, whatever fails.
//!
//! A change is *entered* in memory: in the history, and in the store's cache. A *save* makes all the
//! entered changes durable together, in four steps:
//!
//! 1. Their cassettes are synced. Meanwhile the new chunks are written where the game does not look.
//! 2. Their events are appended to the log, and synced.
//! 3. The region files are switched to the new chunks, and synced.
//! 4. The log's header commits the events.
//!
//! Before step 3 the world is untouched. From then until step 4 the log names the cassettes that
//! take it back, and a failure or the next opening plays them. Step 4 also commits the changes to
//! [our own files](crate::own_files).

use crate::cassette::{Cassette, Frames};
use crate::history::{
    Address, Cassettes, Compactor, Event, Log, Shelf, Step, StoredHistory, UserHistory, check_room,
    describe,
};
use crate::own_files::{Backups, StagedFiles};
use crate::{Error, HistoryConfig, Result, replay};
use chunkwright_world::{Access, Spool, World};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A save is due once entered cassettes take up this much, or have waited this long.
const DUE_AT: (u64, Duration) = (32 << 20, Duration::from_secs(1));

/// The log is rewritten once it has this many events more than twice the entries that it describes.
const SLACK: usize = 256;

#[derive(Debug)]
pub(crate) struct Ledger {
    log: Log,
    logged_events: usize,
    /// With all entered changes.
    pub(crate) history: UserHistory,
    /// The cassette files that the saved history needs.
    files: BTreeSet<u64>,
    pub(crate) compactor: Compactor,
    unsaved: Unsaved,
    backups: Backups,
    /// Counts rollbacks. A job that began before one may have read chunks that are gone.
    pub(crate) epoch: u64,
    halted: bool,
    pub(crate) notices: Vec<String>,
}

/// The changes that are entered but not saved.
#[derive(Debug, Default)]
struct Unsaved {
    events: Vec<Event>,
    spools: Cassettes,
    /// All their frames as one change.
    net: Frames,
    /// The latest cassette in the file that the small ones share.
    shared: Option<Address>,
    bytes: u64,
    since: Option<Instant>,
}

impl Ledger {
    /// Reads the history, and rolls back whatever was being saved when its program ended.
    pub(crate) fn open(world: &World, config: &HistoryConfig) -> Result<(Self, Shelf)> {
        let StoredHistory { log, contents, history, shelf } = StoredHistory::read(world, config)?;
        let (disk, files) = (world.store().disk(), history.files());
        let dry_run = world.access() == Access::Read;
        let mut ledger = Self {
            log,
            logged_events: contents.committed.len(),
            backups: Backups::new(disk, history.last_file_change),
            history,
            files,
            compactor: Compactor::default(),
            unsaved: Unsaved::default(),
            epoch: 0,
            halted: false,
            notices: Vec::new(),
        };
        if !dry_run {
            world.store().sweep()?;
        }
        if contents.has_tail {
            ledger.recover(world, &shelf, &contents.unfinished)?;
        }
        if !dry_run {
            ledger.backups.recover(&world.folder().own_folder())?;
            shelf.sweep(&ledger.files)?;
        }
        Ok((ledger, shelf))
    }

    /// Readies the ledger for a job, and gives the epoch that the job must enter in.
    pub(crate) fn begin(&mut self, world: &World) -> Result<u64> {
        self.check_running()?;
        // The log comes before any cassette, so cassettes without a log always mean damage.
        if !self.log.is_current() && world.access() == Access::Write {
            self.rewrite_log(self.history.summary())?;
        }
        Ok(self.epoch)
    }

    /// Fails once a failure has left changes that are neither saved nor rolled back.
    pub(crate) fn check_running(&self) -> Result<()> {
        if self.halted { Err(Error::Halted) } else { Ok(()) }
    }

    /// Changes files of ours as a part of the next save: all of them or, after an error, none.
    pub(crate) fn enter_files(&mut self, staged: StagedFiles) -> Result<()> {
        self.check_running()?;
        let earlier = self.backups.newest().unwrap_or(0);
        if let Err(cause) = self.backups.publish(staged) {
            return Err(match self.backups.restore_after(earlier) {
                Ok(()) => cause,
                Err(second) => self.halt(cause, second),
            });
        }
        Ok(())
    }

    /// Changes files of ours outside any edit. That is durable at once, unless an unsaved edit has
    /// changed a file in the same folder: they may build on that file, so they share its save.
    pub(crate) fn change_files(&mut self, staged: StagedFiles) -> Result<()> {
        if self.halted || self.backups.share_a_folder_with(&staged) {
            self.enter_files(staged)
        } else {
            staged.publish()
        }
    }

    /// Shows a cassette's chunks in the store, and says where it will be saved. `file` is the one
    /// that its spool was given.
    pub(crate) fn enter_cassette(
        &mut self,
        world: &World,
        shelf: &Shelf,
        file: u64,
        cassette: &Cassette,
    ) -> Address {
        let (unsaved, size) = (&mut self.unsaved, cassette.spool.size());
        let address = match (cassette.spool.is_in_memory(), unsaved.shared) {
            (false, _) => Address { file, start: 0, size },
            (true, None) => {
                *unsaved.shared.insert(Address { file: shelf.new_file(), start: 0, size })
            }
            (true, Some(last)) => {
                *unsaved.shared.insert(Address { start: last.start + last.size, size, ..last })
            }
        };
        unsaved.spools.insert(address, cassette.spool.clone());
        unsaved.bytes += size;
        unsaved.net.append(&cassette.frames);
        world.store().put(cassette.frames.results());
        address
    }

    pub(crate) fn enter(&mut self, builder: &str, step: Step) {
        let event = (builder.to_owned(), step);
        self.history.apply(&event);
        self.unsaved.events.push(event);
        self.unsaved.since.get_or_insert_with(Instant::now);
    }

    /// The spool of a cassette, saved or not.
    pub(crate) fn spool(&self, shelf: &Shelf, address: Address) -> Arc<Spool> {
        self.unsaved.spools.get(&address).cloned().unwrap_or_else(|| shelf.spool(address))
    }

    pub(crate) fn is_due(&self) -> bool {
        let waited = self.unsaved.since.map_or(Duration::ZERO, |since| since.elapsed());
        self.unsaved.bytes >= DUE_AT.0 || waited >= DUE_AT.1
    }

    /// `taken_back` hears of the changes that a failure rolls back.
    pub(crate) fn save(
        &mut self,
        world: &World,
        shelf: &Shelf,
        taken_back: impl FnOnce(&Frames),
    ) -> Result<()> {
        self.check_running()?;
        if let Some(number) = self.backups.newest() {
            self.enter("", Step::FilesChanged(number));
        }
        let unsaved = std::mem::take(&mut self.unsaved);
        if unsaved.events.is_empty() {
            return Ok(());
        }
        if world.access() == Access::Read {
            // A dry run only frees its memory. The store's cache is all that it ever changes.
            return shelf.store(&unsaved.spools).inspect_err(|_| self.halted = true);
        }
        let written = unsaved.spools.keys().map(|address| address.file);
        let mut files: BTreeSet<_> = self.files.iter().copied().chain(written).collect();
        // After a panic nobody knows how far the save came, so only the next opening may go on.
        self.halted = true;
        let result = match self.write(world, shelf, &unsaved) {
            Ok(()) => {
                self.backups.commit();
                self.logged_events += unsaved.events.len();
                self.compact(shelf);
                self.shorten_log(&unsaved.events);
                Ok(())
            }
            Err(cause) => match self.take_back(world, shelf, &unsaved.net) {
                Ok(()) => {
                    taken_back(&unsaved.net);
                    Err(Error::RolledBack(cause.into()))
                }
                Err(second) => return Err(self.halt(cause, second)),
            },
        };
        self.halted = false;
        self.files = self.history.files();
        files.retain(|file| !self.files.contains(file));
        shelf.remove(files.iter());
        result
    }

    /// Stops all changes, since rolling back after `cause` has failed with `second`.
    fn halt(&mut self, cause: Error, second: Error) -> Error {
        self.halted = true;
        Error::NotRolledBack { cause: cause.into(), second: second.into() }
    }

    fn write(&mut self, world: &World, shelf: &Shelf, unsaved: &Unsaved) -> Result<()> {
        // Each edit has found room for itself, but not yet for all of them together.
        check_room(world, shelf, unsaved.spools.values(), &unsaved.net)?;
        let (stored, flush) =
            rayon::join(|| shelf.store(&unsaved.spools), || world.store().prepare_flush());
        let ((), flush) = (stored?, flush?);
        shelf.release(&unsaved.spools);
        let length = self.log.append(&unsaved.events)?;
        flush.publish()?;
        self.log.commit(length)
    }

    /// Undoes a save that failed at any step.
    fn take_back(&mut self, world: &World, shelf: &Shelf, net: &Frames) -> Result<()> {
        self.epoch += 1;
        self.log.retract()?;
        self.roll_back(world, net)?;
        self.backups.restore_after(0)?;
        self.history =
            UserHistory::of(&Log::read(world.store().disk(), shelf.folder())?.1.committed);
        Ok(())
    }

    fn recover(&mut self, world: &World, shelf: &Shelf, events: &[Event]) -> Result<()> {
        let mut net = Frames::default();
        for (_, step) in events {
            let (cassette, original) = match step {
                Step::Edited(entry) => (entry.original, None),
                Step::Unlisted(cassette) => (*cassette, None),
                Step::Played { cassette, original, .. } => {
                    (*cassette, Some(shelf.spool(*original)))
                }
                Step::Pruned(_) | Step::Replaced(_) | Step::FilesChanged(_) => continue,
            };
            match Cassette::open(shelf.spool(cassette), original.as_ref()) {
                Err(Error::DamagedCassette(cause)) => return Err(Error::Unrecoverable(cause)),
                cassette => net.append(&cassette?.frames),
            }
        }
        let spared = self.roll_back(world, &net)?;
        let mut changes = events.iter().filter_map(describe);
        if let Some(first) = changes.next() {
            let mut notice = format!("an unfinished edit was rolled back: {first}");
            if let more @ 1.. = changes.count() {
                notice += &format!(" and {more} more");
            }
            if spared > 0 {
                notice +=
                    &format!("; {spared} positions hold other blocks by now, and were spared");
            }
            if world.access() == Access::Read {
                notice += " (in this dry run only)";
            }
            self.notices.push(notice);
        }
        Ok(())
    }

    /// Takes back as much of `net` as has reached the world. Gives the count of conflicts.
    fn roll_back(&self, world: &World, net: &Frames) -> Result<u128> {
        let (frames, spared) = replay::roll_back(world, net)?;
        world.store().put(frames.results());
        if world.access() == Access::Write {
            world.store().forget_unchanged();
            world.store().prepare_flush()?.publish()?;
            self.log.drop_tail()?;
        }
        Ok(spared)
    }

    /// Moves cassettes out of files that are mostly unused. The save then deletes those files.
    fn compact(&mut self, shelf: &Shelf) {
        let moved = self.compactor.copy(&self.history, shelf).and_then(|moves| {
            if !moves.is_empty() {
                let history = self.history.moved(&moves);
                self.rewrite_log(history.summary())?;
                self.history = history;
            }
            Ok(())
        });
        if let Err(error) = moved {
            // The log may name the copies or the originals, so both stay until the next opening.
            self.compactor.disable();
            self.notices.push(format!("the history's files stay larger than they need: {error}"));
        }
    }

    /// Rewrites the log when it is mostly about entries that are gone, or holds cleared commands.
    fn shorten_log(&mut self, latest: &[Event]) {
        let cleared = latest.iter().any(|(_, step)| matches!(step, Step::Replaced(_)));
        if (cleared || self.logged_events > 2 * self.history.entries().count() + SLACK)
            && let Err(error) = self.rewrite_log(self.history.summary())
        {
            self.notices.push(format!("the history's log stays long: {error}"));
        }
    }

    fn rewrite_log(&mut self, events: Vec<Event>) -> Result<()> {
        self.log.rewrite(&events)?;
        self.logged_events = events.len();
        Ok(())
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        // Edits that were never saved leave no trace. After a halt only the log on the disk can say
        // whether they were, and the next opening reads it.
        if !self.halted {
            let _ = self.backups.restore_after(0);
        }
    }
}
