//! User history: each builder's undo stack and redo stack, kept as one ordered log of events.

mod cassette_store;
mod check;
mod compaction;
mod config;
mod covered;
mod edited;
mod event;
mod group;
mod log;
mod rollbacks;
mod room;
mod stacks;
mod version_1;

pub(crate) use cassette_store::{Address, CassetteStore, Cassettes};
pub use check::check_history;
pub(crate) use compaction::Compactor;
pub use config::HistoryConfig;
pub(crate) use covered::Covered;
pub(crate) use edited::EditedChunks;
pub(crate) use event::{Event, Step, describe};
pub(crate) use group::EntryGroup;
pub(crate) use log::{Contents, Log};
pub(crate) use rollbacks::{Rollback, Rollbacks};
pub(crate) use room::check_room;
pub(crate) use stacks::Retention;
pub use stacks::{Entry, EntryFilter, Stacks, Way};

use crate::Result;
use crate::block_log::LogRecord;
use chunkwright_world::{Access, World};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The stacks of all builders.
#[derive(Clone, Debug, Default)]
pub(crate) struct UserHistory {
    builders: BTreeMap<String, Stacks>,
    /// The number of the latest change to our own files.
    pub(crate) last_file_change: u64,
    /// The highest number that an entry has had, also one that is gone or was rolled back.
    pub(crate) last_entry: u64,
    /// Undone edits that later ones still cover, each with its builder.
    covered: Vec<(String, Covered)>,
    pub(crate) rollbacks: Rollbacks,
    /// When entries were last redone, by number.
    redone: BTreeMap<u64, u64>,
    /// The records of the block log that its database may lack, by id.
    pub(crate) records: BTreeMap<u64, LogRecord>,
    /// The highest id that a record has had.
    pub(crate) last_record: u64,
}

impl UserHistory {
    fn of(events: &[Event], last_entry: u64) -> Self {
        let mut history = Self { last_entry, ..Self::default() };
        events.iter().for_each(|event| history.apply(event));
        history
    }

    pub(crate) fn apply(&mut self, (builder, step): &Event) {
        let stacks = self.builders.entry(builder.clone()).or_default();
        let count = stacks.undo.len() + stacks.redo.len();
        match step {
            Step::Edited(entry) => {
                let had_undone = !std::mem::take(&mut stacks.redo).is_empty();
                stacks.undo.push(entry.clone());
                self.last_entry = self.last_entry.max(entry.number);
                if had_undone {
                    self.forget_unneeded();
                }
            }
            Step::Played { way, entry, cassette, .. } => {
                stacks.play(*way, *entry, *cassette);
                self.covered.retain(|(_, covered)| covered.entry.number != *entry);
                if *way == Way::Undo {
                    self.note_covered(builder);
                }
            }
            Step::Pruned(oldest) => {
                stacks.undo.drain(..stacks.undo.len().min(*oldest));
                self.forget_unneeded();
            }
            Step::Replaced(new) => {
                stacks.clone_from(new);
                self.covered.retain(|(owner, _)| owner != builder);
                if count > 0 {
                    self.forget_unneeded();
                }
            }
            Step::Unlisted(_) => {}
            Step::FilesChanged(number) => self.last_file_change = *number,
            Step::Covered(covered) => self.covered.push((builder.clone(), covered.clone())),
            Step::RolledBack(rollback) => self.rollbacks.add(builder, rollback.clone()),
            Step::Logged(records) => {
                self.records.extend(records.iter().map(|record| (record.id, record.clone())));
                self.last_record = records.iter().map(|it| it.id).fold(self.last_record, u64::max);
            }
            Step::Redone { entry, time } => drop(self.redone.insert(*entry, *time)),
            Step::Indexed(id) => {
                self.records = self.records.split_off(&(id + 1));
                self.last_record = self.last_record.max(*id);
            }
        }
    }

    /// The undone edits that the entry with this number covers, the newest first.
    pub(crate) fn covered_by(&self, number: u64) -> Vec<Entry> {
        let covered = self.covered.iter().filter(|(_, it)| it.by.contains(&number));
        let mut entries = Vec::from_iter(covered.map(|(_, it)| it.entry.clone()));
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.number));
        entries
    }

    /// An entry with the time of its last redo, if it has had one.
    pub(crate) fn as_last_made(&self, entry: &Entry) -> Entry {
        Entry { made: *self.redone.get(&entry.number).unwrap_or(&entry.made), ..entry.clone() }
    }

    /// Who has rolled back the entry with this number, unless that was undone or restored since.
    pub(crate) fn rolled_back_by(&self, number: u64) -> Option<&str> {
        let mut ways =
            self.standing_rollbacks().filter_map(|(by, it)| Some((by, it.way_of(number)?)));
        ways.next_back().filter(|(_, way)| *way == Way::Undo).map(|(by, _)| &**by)
    }

    /// The times of those clicks of a builder that `//undo --hand` has taken back.
    pub(crate) fn clicks_taken_back(&self, builder: &str) -> Vec<Range<u64>> {
        let own = self.standing_rollbacks().filter(|(by, _)| by == builder);
        own.filter_map(|(_, rollback)| rollback.clicks.clone()).collect()
    }

    fn standing_rollbacks(&self) -> impl DoubleEndedIterator<Item = &(String, Rollback)> {
        self.rollbacks.0.iter().filter(|(builder, rollback)| {
            let undone = &self.stacks(builder).redo;
            undone.iter().all(|entry| Some(entry.number) != rollback.entry)
        })
    }

    /// Remembers the edit that a builder has just undone, if later ones cover it.
    fn note_covered(&mut self, builder: &str) {
        let Some(entry) = self.stacks(builder).redo.last() else { return };
        let others = self.builders.iter().flat_map(|(owner, Stacks { undo, redo })| {
            let later = &undo[undo.partition_point(|it| it.number < entry.number)..];
            // The builder's own undone edits are redone in order, and so never without this one.
            later.iter().chain(if owner == builder { &[][..] } else { redo })
        });
        self.covered.extend(Covered::of(entry, others).map(|it| (builder.to_owned(), it)));
    }

    /// Drops what was remembered only for entries that are gone.
    fn forget_unneeded(&mut self) {
        if self.covered.is_empty() && self.rollbacks.0.is_empty() && self.redone.is_empty() {
            return;
        }
        let numbers = BTreeSet::from_iter(self.entries().map(|entry| entry.number));
        self.covered.retain(|(_, covered)| covered.by.iter().any(|it| numbers.contains(it)));
        self.redone.retain(|number, _| numbers.contains(number));
        self.rollbacks.0.retain(|(_, it)| it.entry.is_none_or(|entry| numbers.contains(&entry)));
    }

    pub(crate) fn stacks(&self, builder: &str) -> &Stacks {
        static EMPTY: Stacks = Stacks { undo: Vec::new(), redo: Vec::new() };
        self.builders.get(builder).unwrap_or(&EMPTY)
    }

    pub(crate) fn builders(&self) -> impl Iterator<Item = &String> {
        self.builders.keys()
    }

    /// The fewest events that give this history.
    pub(crate) fn summary(&self) -> Vec<Event> {
        let held = self.builders.iter().filter(|(_, stacks)| stacks.entries().next().is_some());
        let held = held.map(|(builder, stacks)| (builder.clone(), Step::Replaced(stacks.clone())));
        let covered = self.covered.iter().map(|(by, it)| (by.clone(), Step::Covered(it.clone())));
        let rollbacks =
            self.rollbacks.0.iter().map(|(by, it)| (by.clone(), Step::RolledBack(it.clone())));
        let shared = [
            Step::FilesChanged(self.last_file_change),
            Step::Indexed(self.last_record),
            Step::Logged(self.records.values().cloned().collect()),
        ];
        let redone = self.redone.iter().map(|(&entry, &time)| Step::Redone { entry, time });
        let shared = redone.chain(shared).map(|step| (String::new(), step));
        held.chain(covered).chain(rollbacks).chain(shared).collect()
    }

    /// Gives cassettes their new addresses.
    pub(crate) fn move_cassettes(&mut self, moves: &BTreeMap<Address, Address>) {
        let entries =
            self.builders.values_mut().flat_map(|it| it.undo.iter_mut().chain(&mut it.redo));
        let entries = entries.chain(self.covered.iter_mut().map(|(_, covered)| &mut covered.entry));
        for address in entries.flat_map(|it| [&mut it.original].into_iter().chain(&mut it.latest)) {
            *address = *moves.get(address).unwrap_or(address);
        }
    }

    /// The cassettes that it needs.
    pub(crate) fn addresses(&self) -> impl Iterator<Item = Address> {
        let covered = self.covered.iter().map(|(_, covered)| covered.entry.original);
        BTreeSet::from_iter(self.entries().flat_map(Entry::addresses).chain(covered)).into_iter()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.builders.values().flat_map(Stacks::entries)
    }

    /// The numbers of the cassette files that it needs.
    pub(crate) fn files(&self) -> BTreeSet<u64> {
        self.addresses().map(|address| address.file).collect()
    }
}

/// A history as it lies on the disk.
pub(crate) struct StoredHistory {
    pub(crate) log: Log,
    pub(crate) contents: Contents,
    /// What the committed events give.
    pub(crate) history: UserHistory,
    pub(crate) cassette_store: CassetteStore,
}

impl StoredHistory {
    /// Reads the log, and refuses one that is damaged, missing or another world's.
    pub(crate) fn read(world: &World, config: &HistoryConfig) -> Result<Self> {
        config.check_owner(world)?;
        let (disk, folder) = (world.store().disk(), config.folder(world));
        let (log, contents) = Log::read(disk, &folder)?;
        let history = UserHistory::of(&contents.committed, log.last_entry());
        let cassette_store =
            CassetteStore::open(disk, folder, &history.files(), world.access() == Access::Read)?;
        if !log.exists() && !cassette_store.was_empty() {
            return Err(log.damaged("it is missing, though cassettes lie beside it"));
        }
        Ok(Self { log, contents, history, cassette_store })
    }
}

/// Describes each change that was being saved when its program ended, and that the next
/// [`Editor`](crate::Editor) will roll back. Writes nothing.
pub fn unfinished_edits(world: &World, config: &HistoryConfig) -> Result<Vec<String>> {
    let (_, contents) = Log::read(world.store().disk(), &config.folder(world))?;
    Ok(contents.unfinished.iter().filter_map(describe).collect())
}
