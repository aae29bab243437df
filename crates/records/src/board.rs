//! The kinds of leaderboard, and the periods that they cover.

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

    /// Its name in commands and in the database.
    pub fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Jumps => "jumps",
            Self::Runs => "runs",
        }
    }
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

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        match self {
            Self::AllTime => "alltime",
            Self::Monthly => "monthly",
            Self::Weekly => "weekly",
            Self::Daily => "daily",
        }
    }
}
