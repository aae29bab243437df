//! What is ranked, over which time, and how a run changes a score.

use jiff::Timestamp;

/// What players are ranked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Board {
    /// The most jumps in one run.
    Best,
    /// The jumps of all runs.
    Jumps,
    /// The number of runs.
    Runs,
}

impl Board {
    /// Every board.
    pub const ALL: [Self; 3] = [Self::Best, Self::Jumps, Self::Runs];

    /// What players type, and what the database stores.
    pub fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Jumps => "jumps",
            Self::Runs => "runs",
        }
    }

    /// The score after one more run, if that changes it. The run may be older than those counted.
    pub(crate) fn count(self, old: Option<Score>, jumps: u32, at: i64) -> Option<Score> {
        let run = Score { value: if self == Self::Runs { 1 } else { jumps.into() }, since: at };
        match old {
            _ if run.value == 0 => None,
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
pub(crate) struct Score {
    pub(crate) value: i64,
    /// When the value was reached, in microseconds since 1970.
    pub(crate) since: i64,
}

/// The time that a board covers. Days are those of UTC, so that all servers agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    /// Every run.
    AllTime,
    /// A calendar month.
    Monthly,
    /// Monday to Sunday.
    Weekly,
    /// Midnight to midnight.
    Daily,
}

impl Period {
    /// Every period.
    pub const ALL: [Self; 4] = [Self::AllTime, Self::Monthly, Self::Weekly, Self::Daily];

    /// What players type.
    pub fn name(self) -> &'static str {
        match self {
            Self::AllTime => "alltime",
            Self::Monthly => "monthly",
            Self::Weekly => "weekly",
            Self::Daily => "daily",
        }
    }

    /// The stored name of the period that holds `at`, as in ISO 8601.
    pub(crate) fn span(self, at: Timestamp) -> String {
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
pub(crate) const ALL_TIME: &str = "alltime";
