//! The events of a version 1 log, whose entries have no numbers.
//!
//! They are numbered from 1 in the order of the log. So each reading gives the same numbers, and
//! rewriting the log as version 2 keeps them.

use super::{Address, Entry, Event, Stacks, Step, Way};
use chunkwright_geom::Bounds;
use serde::Deserialize;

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

/// Decodes one batch, and numbers its entries after `last_entry`.
pub(super) fn decode(body: &[u8], mut last_entry: u64) -> Option<Vec<Event>> {
    let mut numbered = |old: OldEntry| {
        let OldEntry { made, command, dimension, changed, bounds, original, latest } = old;
        last_entry += 1;
        Entry { number: last_entry, made, command, dimension, changed, bounds, original, latest }
    };
    let convert = |(builder, step)| {
        let step = match step {
            OldStep::Edited(entry) => Step::Edited(numbered(entry)),
            OldStep::Played { way, cassette, original } => Step::Played { way, cassette, original },
            OldStep::Pruned(count) => Step::Pruned(count),
            OldStep::Replaced { undo, redo } => {
                let undo = undo.into_iter().map(&mut numbered).collect();
                // The top of the redo stack is its oldest edit.
                let mut redo = Vec::from_iter(redo.into_iter().rev().map(&mut numbered));
                redo.reverse();
                Step::Replaced(Stacks { undo, redo })
            }
            OldStep::Unlisted(cassette) => Step::Unlisted(cassette),
        };
        (builder, step)
    };
    let events: Vec<(String, OldStep)> = postcard::from_bytes(body).ok()?;
    Some(events.into_iter().map(convert).collect())
}
