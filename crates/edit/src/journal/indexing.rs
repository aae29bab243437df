//! Moving the block log's records from the history's log into its database.

use crate::Result;
use crate::block_log::Database;
use crate::history::UserHistory;
use std::time::{Duration, Instant, UNIX_EPOCH};

/// Records are moved once there are this many, or the oldest has waited this long.
const DUE_AT: (usize, Duration) = (1024, Duration::from_secs(10));
/// After a failure, the next attempt waits this long.
const RETRY_DELAY: Duration = Duration::from_secs(10);
/// So many attempts fail in a row before that is reported. One may only have met a reader.
const SILENT_FAILURES: u32 = 3;

#[derive(Debug, Default)]
pub(super) struct Indexer {
    /// How many attempts have failed in a row, and when the last did.
    failures: Option<(u32, Instant)>,
}

impl Indexer {
    /// Gives the database the `saved` records if that is due, and returns the last one's id. An error
    /// is for a notice: the records stay where they are, so nothing is lost.
    pub(super) fn run(&mut self, saved: &UserHistory, database: &Database) -> Result<Option<u64>> {
        let Some((&oldest, _)) = saved.records.first_key_value() else { return Ok(None) };
        let age =
            UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(Duration::from_millis(oldest));
        let is_due = saved.records.len() >= DUE_AT.0 || age >= DUE_AT.1;
        if !is_due || self.failures.is_some_and(|(_, last)| last.elapsed() < RETRY_DELAY) {
            return Ok(None);
        }
        let failures = self.failures.take().map_or(0, |(count, _)| count);
        match database.add(saved.records.values()) {
            Ok(()) => Ok(Some(saved.last_record)),
            Err(error) => {
                self.failures = Some((failures + 1, Instant::now()));
                if failures == SILENT_FAILURES { Err(error) } else { Ok(None) }
            }
        }
    }
}
