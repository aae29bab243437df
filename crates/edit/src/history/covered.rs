//! Edits that were undone while later ones covered them.
//!
//! Such an undo cannot reach the covered blocks. The later edits' cassettes still hold those as
//! what was there before, so undoing them would bring the undone work back. The undone edit is
//! therefore remembered for as long as any of the later ones, and is taken back beneath them too.

use super::Entry;
use serde::{Deserialize, Serialize};

/// An undone edit, and the later ones that may have changed the same blocks before it was undone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Covered {
    /// It has no cassette but its own.
    pub(crate) entry: Entry,
    /// The numbers of the later entries.
    pub(crate) by: Vec<u64>,
}

impl Covered {
    /// `None` if none of `others` is later than `entry` and near it.
    pub(super) fn of<'a>(entry: &Entry, others: impl Iterator<Item = &'a Entry>) -> Option<Self> {
        let covers = |other: &&Entry| {
            let boxes = entry.bounds.zip(other.bounds);
            other.number > entry.number
                && other.dimension == entry.dimension
                && boxes.is_some_and(|(own, others)| own.intersection(others).is_some())
        };
        let by = Vec::from_iter(others.filter(covers).map(|other| other.number));
        (!by.is_empty()).then(|| Self { entry: Entry { latest: None, ..entry.clone() }, by })
    }
}
