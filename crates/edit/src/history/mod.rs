//! User history: each builder's undo stack and redo stack, kept as one ordered log of events.

mod cassette_store;
mod check;
mod compaction;
mod config;
mod log;
mod room;

pub(crate) use cassette_store::{Address, CassetteStore, Cassettes};
pub use check::check_history;
pub(crate) use compaction::Compactor;
pub use config::HistoryConfig;
pub(crate) use log::{Contents, Log};
pub(crate) use room::check_room;

use crate::Result;
use bytesize::ByteSize;
use chunkwright_geom::Bounds;
use chunkwright_world::{Access, World};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// One edit in a builder's history.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Seconds since 1970.
    pub(crate) made: u64,
    /// The command, as it was typed.
    pub command: String,
    /// The id of the dimension that the builder was in.
    pub dimension: String,
    /// How many positions it changed.
    pub changed: u64,
    /// The box around those.
    pub bounds: Option<Bounds>,
    /// The cassette of the edit itself.
    pub(crate) original: Address,
    /// The cassette of its latest undo or redo, which holds whatever that displaced.
    pub(crate) latest: Option<Address>,
}

impl Entry {
    /// When the edit was made.
    pub fn time(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_secs(self.made)
    }

    /// The bytes that its cassettes take up.
    pub fn size(&self) -> u64 {
        self.addresses().map(|address| address.size).sum()
    }

    fn addresses(&self) -> impl Iterator<Item = Address> + use<> {
        [self.original].into_iter().chain(self.latest)
    }
}

/// One builder's history. The next to be undone or redone is the last of its stack.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stacks {
    /// The edits that are in the world.
    pub undo: Vec<Entry>,
    /// The edits that have been undone.
    pub redo: Vec<Entry>,
}

/// Which way a cassette is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Way {
    /// Backward.
    Undo,
    /// Forward again.
    Redo,
}

/// One step in the history of a builder. Stored by index: add only at the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Step {
    Edited(Entry),
    /// The top of one stack moved to the other, as recorded in `cassette`.
    Played {
        way: Way,
        cassette: Address,
        original: Address,
    },
    /// This many of the oldest edits went.
    Pruned(usize),
    /// The stacks were replaced: with empty ones, or with themselves in a shortened log.
    Replaced(Stacks),
    /// A change that is in no stack. Its cassette is needed only until it is saved.
    Unlisted(Address),
    /// The changes to [our own files](crate::own_files) up to this number. It is no builder's.
    FilesChanged(u64),
}

impl Step {
    /// Whether its times and addresses are small enough to reckon with. A checksum does not say
    /// so of a world that somebody else made.
    fn is_plausible(&self) -> bool {
        const YEAR_9999: u64 = 253_370_764_800;
        let fits = |Address { file, start, size }| file >> 32 == 0 && (start | size) >> 44 == 0;
        let is_sound = |entry: &Entry| entry.made < YEAR_9999 && entry.addresses().all(fits);
        match self {
            Self::Edited(entry) => is_sound(entry),
            Self::Played { cassette, original, .. } => fits(*cassette) && fits(*original),
            Self::Pruned(_) => true,
            Self::Replaced(stacks) => stacks.entries().all(is_sound),
            Self::Unlisted(cassette) => fits(*cassette),
            Self::FilesChanged(number) => number >> 60 == 0,
        }
    }
}

/// A step, and whose it is.
pub(crate) type Event = (String, Step);

/// The stacks of all builders.
#[derive(Clone, Debug, Default)]
pub(crate) struct UserHistory {
    builders: BTreeMap<String, Stacks>,
    /// The number of the latest change to our own files.
    pub(crate) last_file_change: u64,
}

impl UserHistory {
    pub(crate) fn of(events: &[Event]) -> Self {
        let mut history = Self::default();
        events.iter().for_each(|event| history.apply(event));
        history
    }

    pub(crate) fn apply(&mut self, (builder, step): &Event) {
        let stacks = self.builders.entry(builder.clone()).or_default();
        match step {
            Step::Edited(entry) => {
                stacks.undo.push(entry.clone());
                stacks.redo.clear();
            }
            Step::Played { way, cassette, .. } => {
                let (from, to) = match way {
                    Way::Undo => (&mut stacks.undo, &mut stacks.redo),
                    Way::Redo => (&mut stacks.redo, &mut stacks.undo),
                };
                to.extend(from.pop().map(|entry| Entry { latest: Some(*cassette), ..entry }));
            }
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

    /// The same history, with its cassettes at new addresses.
    pub(crate) fn moved(&self, moves: &BTreeMap<Address, Address>) -> Self {
        let mut history = self.clone();
        let entries =
            history.builders.values_mut().flat_map(|it| it.undo.iter_mut().chain(&mut it.redo));
        for address in entries.flat_map(|it| [&mut it.original].into_iter().chain(&mut it.latest)) {
            *address = *moves.get(address).unwrap_or(address);
        }
        history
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

impl Stacks {
    /// The entries that playing one way takes, the next first.
    pub(crate) fn next(&self, way: Way) -> impl Iterator<Item = &Entry> {
        if way == Way::Undo { self.undo.iter().rev() } else { self.redo.iter().rev() }
    }

    /// How many of the oldest edits must go to meet these limits. The newest always stays.
    pub(crate) fn excess(&self, max_size: ByteSize, keep_days: u32) -> usize {
        let kept = Duration::from_secs(u64::from(keep_days) * 24 * 60 * 60);
        let is_old = |entry: &&Entry| entry.time().elapsed().is_ok_and(|age| age >= kept);
        let older = self.undo.split_last().map_or(&[][..], |(_, older)| older);
        let mut old = older.iter().take_while(is_old).peekable();
        let mut size: u64 = old.peek().map_or(0, |_| self.entries().map(Entry::size).sum());
        old.take_while(|entry| {
            let too_large = size > max_size.as_u64();
            size -= entry.size();
            too_large
        })
        .count()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.undo.iter().chain(&self.redo)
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
        let history = UserHistory::of(&contents.committed);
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

/// Names an event that changes the world.
pub(crate) fn describe((builder, step): &Event) -> Option<String> {
    match step {
        Step::Edited(entry) => Some(format!("`{}` by {builder}", entry.command)),
        Step::Played { way: Way::Undo, .. } => Some(format!("an undo by {builder}")),
        Step::Played { way: Way::Redo, .. } => Some(format!("a redo by {builder}")),
        Step::Unlisted(_) => Some(format!("a change by {builder} on the server")),
        Step::Pruned(_) | Step::Replaced(_) | Step::FilesChanged(_) => None,
    }
}
