//! Parkour profiles and boards, in SQLite, PostgreSQL or MariaDB/MySQL.
//!
//! Without the feature `database` this is only the plain types and the config's table, and has
//! neither sqlx nor tokio. The feature `remote-db` adds PostgreSQL and MariaDB/MySQL to SQLite.

mod board;
mod config;
#[cfg(feature = "database")]
mod database;

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub use board::{Board, Period};
pub use config::DatabaseConfig;
#[cfg(feature = "database")]
pub use database::{Records, check_files, profile_named, reset, top};

/// An error message for an operator. It never contains the database's password.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// A player who has records.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// The player's identity.
    pub id: Uuid,
    /// The player's name. Boards show the most recent one.
    pub name: String,
}

/// A run that has ended.
#[derive(Clone, Debug)]
pub struct Run {
    /// Who ran.
    pub player: Player,
    /// The score. A run without a jump counts for nothing.
    pub jumps: u32,
    /// When it ended. This decides its day, week and month, and breaks ties between equal scores.
    pub ended: SystemTime,
    /// Where it was, and how hard.
    pub course: Course,
}

/// An arena and a difficulty, by their ids. In the query for a board, `None` stands for any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Course {
    /// The arena.
    pub arena: Option<String>,
    /// The difficulty.
    pub difficulty: Option<String>,
}

/// Which leaderboard is asked for.
#[derive(Clone, Debug)]
pub struct BoardQuery {
    /// What it ranks by.
    pub board: Board,
    /// The time that it covers.
    pub period: Period,
    /// The runs that count for it.
    pub course: Course,
}

/// How a run affected its player's best score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Recorded {
    /// Whether it has more jumps than every run of the player's that was recorded before it.
    pub personal_best: bool,
    /// The player's best, this run included.
    pub best: u32,
}

/// A player's preference for future runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// A difficulty's id, or an empty one for each arena's own.
    Difficulty(String),
    /// A theme's id, or an empty one for each arena's own.
    Theme(String),
}

/// A player's all-time scores and choices. An unknown player has the default profile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// The name that the player had at their latest run or choice.
    pub name: Option<String>,
    /// The most jumps in one run.
    pub best: u32,
    /// The jumps of all runs.
    pub jumps: u64,
    /// How many runs have ended.
    pub runs: u64,
    /// The latest choice of difficulty.
    pub difficulty: Option<String>,
    /// The latest choice of theme.
    pub theme: Option<String>,
}

/// A row of a leaderboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardRow {
    /// The player in this row.
    pub player: Player,
    /// The score, which is always above 0.
    pub score: u64,
}
