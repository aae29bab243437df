//! The entry that several edits share.

use super::{Entry, Retention};
use crate::EntityChanges;

/// The entry's text names this many commands, and counts the rest.
const NAMED_COMMANDS: usize = 3;

/// The edits of an [`AtomicRun`](crate::AtomicRun) so far, as one entry.
#[derive(Clone, Debug)]
pub(crate) struct EntryGroup {
    /// Whose history it goes in.
    pub(crate) builder: String,
    pub(crate) retention: Retention,
    /// The first edit's entry, with the commands, bounds and entities of the others added.
    entry: Entry,
    edits: usize,
}

impl EntryGroup {
    pub(crate) fn new(builder: &str, first: Entry, retention: Retention) -> Self {
        Self { builder: builder.to_owned(), retention, entry: first, edits: 1 }
    }

    pub(crate) fn add(&mut self, later: &Entry) {
        self.edits += 1;
        if self.edits <= NAMED_COMMANDS {
            self.entry.command += &format!("; {}", later.command);
        }
        let EntityChanges { added, removed, changed } = &mut self.entry.entities;
        *added += later.entities.added;
        *removed += later.entities.removed;
        *changed += later.entities.changed;
        if later.dimension == self.entry.dimension {
            let both = self.entry.bounds.into_iter().chain(later.bounds);
            self.entry.bounds = both.reduce(|a, b| a.union(b));
        }
    }

    /// The entry. Its cassette and its counts of blocks, biomes and chunks are still those of the first edit.
    pub(crate) fn entry(&self) -> Entry {
        let mut entry = self.entry.clone();
        if let more @ 1.. = self.edits.saturating_sub(NAMED_COMMANDS) {
            entry.command += &format!("; and {more} more");
        }
        entry
    }
}
