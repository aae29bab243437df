//! How a run changes a score, and which span of time it counts for.

use jiff::Timestamp;

use crate::{Board, Period};

impl Board {
    /// The score after adding a run, if it changes. The run may be older than those already
    /// counted.
    pub(super) fn count(self, old: Option<Score>, jumps: u32, at: i64) -> Option<Score> {
        let run = Score { value: if self == Self::Runs { 1 } else { jumps.into() }, since: at };
        match old {
            None => Some(run),
            Some(old) if self == Self::Best => {
                (run.value > old.value || run.value == old.value && at < old.since).then_some(run)
            }
            Some(old) => {
                Some(Score { value: old.value.saturating_add(run.value), since: old.since.max(at) })
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Score {
    pub(super) value: i64,
    /// When the value was reached, in microseconds since 1970.
    pub(super) since: i64,
}

impl Period {
    /// The stored name of the period that contains `at`, in ISO 8601 form.
    pub(super) fn span(self, at: Timestamp) -> String {
        let format = match self {
            Self::AllTime => ALL_TIME,
            Self::Monthly => "%Y-%m",
            Self::Weekly => "%G-W%V",
            Self::Daily => "%Y-%m-%d",
        };
        at.strftime(format).to_string()
    }
}

/// The one span of [`Period::AllTime`].
pub(super) const ALL_TIME: &str = "alltime";
