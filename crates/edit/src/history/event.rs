//! What the log records.

use super::{Address, Covered, Entry, Rollback, Stacks, Way};
use crate::block_log::LogRecord;
use serde::{Deserialize, Serialize};

/// A step, and the builder who made it.
pub(crate) type Event = (String, Step);

/// One step in the history of a builder. Stored by index: add only at the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Step {
    Edited(Entry),
    /// The entry with this number moved to the other stack, as recorded in `cassette`.
    Played {
        way: Way,
        entry: u64,
        cassette: Address,
        /// Where the entry's own cassette lay at the time. Only a rollback reads it.
        original: Address,
    },
    /// This many of the oldest edits were dropped.
    Pruned(usize),
    /// The stacks were replaced: with empty ones, or with themselves in a shortened log.
    Replaced(Stacks),
    /// A change that is in no stack. Its cassette is needed only until it is saved.
    Unlisted(Address),
    /// The changes to [our own files](crate::own_files) up to this number. It belongs to no
    /// builder.
    FilesChanged(u64),
    /// An undone edit that later ones cover. Only a shortened log says so; otherwise it follows from
    /// the undo.
    Covered(Covered),
    /// What the builder's latest edit has taken back.
    RolledBack(Rollback),
    /// New records of the block log. It belongs to no builder.
    Logged(Vec<LogRecord>),
    /// The block log's database has all records so far, up to this id. It belongs to no builder.
    Indexed(u64),
    /// The second since 1970 in which an entry was last redone. It belongs to no builder.
    Redone {
        entry: u64,
        time: u64,
    },
}

impl Step {
    /// Whether its numbers, times and addresses are small enough to calculate with. A valid
    /// checksum does not guarantee that, as the file may have been crafted.
    pub(super) fn is_plausible(&self) -> bool {
        const YEAR_9999: u64 = 253_370_764_800;
        let fits = |Address { file, start, size }| file >> 32 == 0 && (start | size) >> 44 == 0;
        let is_sound = |entry: &Entry| {
            is_plausible_number(entry.number)
                && entry.made < YEAR_9999
                && entry.addresses().all(fits)
        };
        match self {
            Self::Edited(entry) => is_sound(entry),
            Self::Played { cassette, original, .. } => fits(*cassette) && fits(*original),
            Self::Pruned(_) | Self::RolledBack(_) => true,
            Self::Covered(covered) => is_sound(&covered.entry),
            Self::Logged(records) => records.iter().all(|record| is_plausible_number(record.id)),
            Self::Replaced(stacks) => stacks.entries().all(is_sound),
            Self::Redone { time, .. } => *time < YEAR_9999,
            Self::Unlisted(cassette) => fits(*cassette),
            Self::FilesChanged(number) | Self::Indexed(number) => is_plausible_number(*number),
        }
    }
}

/// Whether a counter read from a file can be incremented without overflow.
pub(super) fn is_plausible_number(number: u64) -> bool {
    number >> 60 == 0
}

/// The highest number that these events give to an entry, or 0.
pub(super) fn last_entry(events: &[Event]) -> u64 {
    let highest = events.iter().filter_map(|(_, step)| match step {
        Step::Edited(entry) => Some(entry.number),
        Step::Replaced(stacks) => stacks.entries().map(|entry| entry.number).max(),
        _ => None,
    });
    highest.max().unwrap_or(0)
}

/// Names an event that changes the world.
pub(crate) fn describe((builder, step): &Event) -> Option<String> {
    match step {
        Step::Edited(entry) => Some(format!("`{}` by {builder}", entry.command)),
        Step::Played { way: Way::Undo, .. } => Some(format!("an undo by {builder}")),
        Step::Played { way: Way::Redo, .. } => Some(format!("a redo by {builder}")),
        Step::Unlisted(_) => Some(format!("a change by {builder} on the server")),
        _ => None,
    }
}
