//! The events of a version 1 log, whose entries have no numbers.
//!
//! They are numbered from 1 in the order of the log. So each reading gives the same numbers, and
//! rewriting the log as version 2 keeps them.

use super::{Address, Entry, Event, Stacks, Step, Way};
use crate::EntityChanges;
use chunkwright_geom::Bounds;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct OldEntry {
    made: u64,
    command: String,
    dimension: String,
    changed: u64,
    bounds: Option<Bounds>,
    original: Address,
    latest: Option<Address>,
}

#[derive(Deserialize)]
enum OldStep {
    Edited(OldEntry),
    Played { way: Way, cassette: Address, original: Address },
    Pruned(usize),
    Replaced { undo: Vec<OldEntry>, redo: Vec<OldEntry> },
    Unlisted(Address),
}

/// Decodes the batches of one log, in order.
#[derive(Default)]
pub(super) struct Decoder {
    last_entry: u64,
    /// The number of each entry, by the address of its own cassette.
    numbers: BTreeMap<Address, u64>,
}

impl Decoder {
    pub(super) fn decode(&mut self, body: &[u8]) -> Option<Vec<Event>> {
        let events: Vec<(String, OldStep)> = postcard::from_bytes(body).ok()?;
        events.into_iter().map(|(builder, step)| Some((builder, self.step(step)?))).collect()
    }

    fn step(&mut self, old: OldStep) -> Option<Step> {
        Some(match old {
            OldStep::Edited(entry) => Step::Edited(self.entry(entry)),
            OldStep::Played { way, cassette, original } => {
                Step::Played { way, entry: *self.numbers.get(&original)?, cassette, original }
            }
            OldStep::Pruned(count) => Step::Pruned(count),
            OldStep::Replaced { undo, redo } => {
                let undo = undo.into_iter().map(|it| self.entry(it)).collect();
                // The top of the redo stack is its oldest edit.
                let mut redo = Vec::from_iter(redo.into_iter().rev().map(|it| self.entry(it)));
                redo.reverse();
                Step::Replaced(Stacks { undo, redo })
            }
            OldStep::Unlisted(cassette) => Step::Unlisted(cassette),
        })
    }

    fn entry(&mut self, old: OldEntry) -> Entry {
        let OldEntry { made, command, dimension, changed, bounds, original, latest } = old;
        self.last_entry += 1;
        self.numbers.insert(original, self.last_entry);
        Entry {
            number: self.last_entry,
            made,
            command,
            dimension,
            changed,
            // Version 1 did not record these counts.
            biomes: 0,
            entities: EntityChanges::default(),
            chunks: 0,
            bounds,
            original,
            latest,
        }
    }
}
