//! What the rollbacks in the histories have taken back.

use super::Way;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// How many of a builder's rollbacks that changed nothing are remembered.
const MAX_IDLE: usize = 64;

/// One rollback or restore, or one undo of clicks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rollback {
    /// The number of its own entry. It has none if it changed nothing.
    pub(crate) entry: Option<u64>,
    way: Way,
    /// The numbers of the entries that it has picked.
    edits: Vec<u64>,
    /// For an undo of the builder's own clicks, their time.
    pub(crate) clicks: Option<Range<u64>>,
}

/// The rollbacks of all builders, the oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rollbacks(pub(super) Vec<(String, Rollback)>);

impl Rollback {
    pub(crate) fn of_edits(way: Way, edits: impl Iterator<Item = u64>) -> Self {
        Self { entry: None, way, edits: edits.collect(), clicks: None }
    }

    pub(crate) fn of_clicks(time: Range<u64>) -> Self {
        Self { entry: None, way: Way::Undo, edits: Vec::new(), clicks: Some(time) }
    }

    /// Whether it has taken back the entry with this number, or made it again, or neither.
    pub(super) fn way_of(&self, entry: u64) -> Option<Way> {
        self.edits.contains(&entry).then_some(self.way)
    }
}

impl Rollbacks {
    /// Whether the entry with this number is a rollback or a restore.
    pub(crate) fn includes(&self, entry: u64) -> bool {
        self.0.iter().any(|(_, it)| it.entry == Some(entry) && it.clicks.is_none())
    }

    /// Whether the entry with this number is a rollback, a restore or an undo of clicks.
    pub(crate) fn plays_changes(&self, entry: u64) -> bool {
        self.0.iter().any(|(_, it)| it.entry == Some(entry))
    }

    pub(super) fn add(&mut self, builder: &str, rollback: Rollback) {
        self.0.push((builder.to_owned(), rollback));
        let is_idle = |(owner, it): &(String, Rollback)| owner == builder && it.entry.is_none();
        if self.0.iter().filter(|it| is_idle(it)).count() > MAX_IDLE {
            self.0.iter().position(is_idle).map(|oldest| self.0.remove(oldest));
        }
    }
}
