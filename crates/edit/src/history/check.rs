//! Finding damage in a history, without playing it.

use super::{Address, CassetteStore, Entry, HistoryConfig, StoredHistory};
use crate::block_log::Database;
use crate::cassette::Cassette;
use crate::{Error, Result};
use chunkwright_world::{Progress, World};
use std::collections::{BTreeMap, BTreeSet};

/// Reads the log, every cassette that it needs and the block log, and describes each file that cannot
/// be used.
/// Writes nothing, and fails only if it is cancelled.
pub fn check_history(
    world: &World,
    config: &HistoryConfig,
    progress: &Progress,
) -> Result<Vec<String>> {
    let StoredHistory { history, cassette_store, .. } = match StoredHistory::read(world, config) {
        Ok(stored) => stored,
        Err(error) => return Ok(vec![error.to_string()]),
    };
    progress.expect(history.entries().count());
    let mut failures = Vec::new();
    for (builder, stacks) in &history.builders {
        for entry in stacks.entries() {
            progress.step()?;
            if let Err((address, error)) = read_cassettes(&cassette_store, entry) {
                failures.push((address, error, format!("`{}` by {builder}", entry.command)));
            }
        }
    }
    // A running editor may have dropped or moved a cassette meanwhile.
    if !failures.is_empty()
        && let Ok(now) = StoredHistory::read(world, config)
    {
        let needed = BTreeSet::from_iter(now.history.addresses());
        failures.retain(|(address, ..)| needed.contains(address));
    }
    let mut files = BTreeMap::new();
    for (address, error, edit) in failures {
        files.entry(address.file).or_insert((error, edit, 0)).2 += 1;
    }
    let cassettes = files.into_values().map(|(error, edit, count)| describe(&error, &edit, count));
    let block_log = Database::new(world, config).check().err();
    Ok(cassettes.chain(block_log.map(|error| error.to_string())).collect())
}

/// An error comes with the address of the cassette that has it.
fn read_cassettes(
    cassette_store: &CassetteStore,
    entry: &Entry,
) -> Result<(), (Address, Box<Error>)> {
    let open = |address, original| {
        Cassette::open(cassette_store.spool(address), original)
            .map_err(|error| (address, error.into()))
    };
    let original = open(entry.original, None)?;
    entry.latest.map_or(Ok(()), |latest| open(latest, Some(&original.spool)).map(drop))
}

/// `error` is that of `edit`, the first of the `count` edits that one file keeps from being played.
fn describe(error: &Error, edit: &str, count: usize) -> String {
    let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
    let cause = match error {
        Error::DamagedCassette(cause) => {
            format!("{cause}. Restore it from a backup, or give up the history with //clearhistory")
        }
        other => other.to_string(),
    };
    format!("{edit}{others} cannot be undone or redone: {cause}")
}
