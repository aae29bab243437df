//! One builder's entries.

use super::Address;
use crate::{EntityChanges, Error, Result};
use bytesize::ByteSize;
use chunkwright_geom::Bounds;
use serde::{Deserialize, Serialize};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// One edit in a builder's history.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Never changes, and no other saved entry of the world has it, whoever the builder is.
    pub number: u64,
    /// Seconds since 1970.
    pub(crate) made: u64,
    /// The command, as it was typed.
    pub command: String,
    /// The id of the dimension that the builder was in.
    pub dimension: String,
    /// How many positions it changed.
    pub changed: u64,
    /// How many positions it put in another biome.
    pub biomes: u64,
    /// The entities that it added, removed and changed.
    pub entities: EntityChanges,
    /// In how many chunks it changed the terrain.
    pub chunks: u64,
    /// The box around the positions that it changed.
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

    pub(super) fn addresses(&self) -> impl Iterator<Item = Address> + use<> {
        [self.original].into_iter().chain(self.latest)
    }
}

/// One builder's history. The next to be undone or redone is the last of its stack.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stacks {
    /// The edits that are in the world, in the order in which they were first made.
    pub undo: Vec<Entry>,
    /// The edits that have been undone, in the order in which they were undone.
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

/// Which entries of a stack an undo or a redo plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryFilter {
    /// This many from the top, or as many as there are.
    Latest(usize),
    /// The one with this number, wherever it lies. It is an error if the stack lacks it.
    Number(u64),
    /// Those whose edits were first made in the second of this time, or later.
    Since(SystemTime),
}

/// How much of a builder's history is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Retention {
    pub(crate) max_size: ByteSize,
    pub(crate) keep_days: u32,
}

impl Stacks {
    /// The entries that can be played in this direction, starting with the next.
    pub(crate) fn select(&self, way: Way, filter: EntryFilter) -> Result<Vec<&Entry>> {
        let stack = if way == Way::Undo { self.undo.iter().rev() } else { self.redo.iter().rev() };
        Ok(match filter {
            EntryFilter::Latest(count) => stack.take(count).collect(),
            EntryFilter::Number(number) => {
                let entry = { stack }.find(|entry| entry.number == number);
                vec![entry.ok_or(Error::NoEntry(number))?]
            }
            EntryFilter::Since(time) => {
                let second = time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
                stack.filter(|entry| entry.made >= second).collect()
            }
        })
    }

    /// Moves an entry to the other stack.
    ///
    /// A redone entry returns to its old place among the others. If it went on top, undoing
    /// everything would take it back before the later edits that cover it, and miss those blocks.
    pub(super) fn play(&mut self, way: Way, number: u64, cassette: Address) {
        let from = if way == Way::Undo { &mut self.undo } else { &mut self.redo };
        let Some(index) = from.iter().rposition(|entry| entry.number == number) else { return };
        let entry = Entry { latest: Some(cassette), ..from.remove(index) };
        match way {
            Way::Undo => self.redo.push(entry),
            Way::Redo => {
                let place = self.undo.partition_point(|older| older.number < entry.number);
                self.undo.insert(place, entry);
            }
        }
    }

    /// How many of the oldest edits must be dropped to meet the limits. The newest always stays.
    pub(crate) fn excess(&self, Retention { max_size, keep_days }: Retention) -> usize {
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
