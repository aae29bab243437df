//! User history: each builder's undo stack and redo stack, kept as one ordered log of events.

mod cassette_store;
mod check;
mod compaction;
mod config;
mod edited;
mod event;
mod group;
mod log;
mod room;
mod stacks;
mod version_1;

pub(crate) use cassette_store::{Address, CassetteStore, Cassettes};
pub use check::check_history;
pub(crate) use compaction::Compactor;
pub use config::HistoryConfig;
pub(crate) use edited::EditedChunks;
pub(crate) use event::{Event, Step, describe};
pub(crate) use group::EntryGroup;
pub(crate) use log::{Contents, Log};
pub(crate) use room::check_room;
pub(crate) use stacks::Retention;
pub use stacks::{Entry, EntryFilter, Stacks, Way};

use crate::Result;
use chunkwright_world::{Access, World};
use std::collections::{BTreeMap, BTreeSet};

/// The stacks of all builders.
#[derive(Clone, Debug, Default)]
pub(crate) struct UserHistory {
    builders: BTreeMap<String, Stacks>,
    /// The number of the latest change to our own files.
    pub(crate) last_file_change: u64,
    /// The highest number that an entry has had, also one that is gone or was rolled back.
    pub(crate) last_entry: u64,
}

impl UserHistory {
    fn of(events: &[Event], last_entry: u64) -> Self {
        let mut history = Self { last_entry, ..Self::default() };
        events.iter().for_each(|event| history.apply(event));
        history
    }

    pub(crate) fn apply(&mut self, (builder, step): &Event) {
        let stacks = self.builders.entry(builder.clone()).or_default();
        match step {
            Step::Edited(entry) => {
                stacks.undo.push(entry.clone());
                stacks.redo.clear();
                self.last_entry = self.last_entry.max(entry.number);
            }
            Step::Played { way, entry, cassette, .. } => stacks.play(*way, *entry, *cassette),
            Step::Pruned(count) => drop(stacks.undo.drain(..stacks.undo.len().min(*count))),
            Step::Replaced(new) => stacks.clone_from(new),
            Step::Unlisted(_) => {}
            Step::FilesChanged(number) => self.last_file_change = *number,
        }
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
        held.chain([(String::new(), Step::FilesChanged(self.last_file_change))]).collect()
    }

    /// Gives cassettes their new addresses.
    pub(crate) fn move_cassettes(&mut self, moves: &BTreeMap<Address, Address>) {
        let entries =
            self.builders.values_mut().flat_map(|it| it.undo.iter_mut().chain(&mut it.redo));
        for address in entries.flat_map(|it| [&mut it.original].into_iter().chain(&mut it.latest)) {
            *address = *moves.get(address).unwrap_or(address);
        }
    }

    /// The cassettes that it needs.
    pub(crate) fn addresses(&self) -> impl Iterator<Item = Address> {
        self.entries().flat_map(Entry::addresses)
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
