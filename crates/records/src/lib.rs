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
pub use database::{Records, check_files, reset};

/// What went wrong, in words for an operator. It never holds the database's password.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// Whose records they are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// What tells players apart.
    pub id: Uuid,
    /// Boards show the latest.
    pub name: String,
}

/// A run that has ended.
#[derive(Clone, Debug)]
pub struct Run {
    /// Who ran.
    pub player: Player,
    /// The score.
    pub jumps: u32,
    /// This decides which day, week and month it counts for, and who was first to a score.
    pub ended: SystemTime,
}

/// What a run did to its player's best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Recorded {
    /// Whether it has more jumps than every run of the player's that was recorded before it.
    pub personal_best: bool,
    /// The player's best, this run included.
    pub best: u32,
}

/// What a player wants for future runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// A difficulty's id.
    Difficulty(String),
    /// A theme's id.
    Theme(String),
}

/// A player's scores of all time, and choices. A stranger has the default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// The name with the latest run or choice.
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

/// A line of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardRow {
    /// Who holds it.
    pub player: Player,
    /// Always above 0.
    pub score: u64,
}
