//! Parkour: arenas, the course, and the rules of a run. Knows nothing of the world or of databases.
//!
//! An [`Arena`] holds no blocks. Once it is complete it has a [`Layout`], in which a [`Course`]
//! draws its jumps from a [`Difficulty`] and its blocks from a [`Theme`].

mod arena;
mod catalogue;
mod config;
mod course;
mod difficulty;
mod file;
mod heading;
mod id;
mod piece;
mod run;
mod run_config;
mod theme;

pub use arena::{Arena, State, Unplayable, world_name};
pub use catalogue::{Catalogue, Difficulties, Themes, Unknown};
pub use config::Config;
pub use course::{Course, Layout, Step};
pub use difficulty::{Difficulty, DifficultyError, Jump};
pub use file::{ArenaFile, FileError, Problem};
pub use heading::{BadHeading, Heading};
pub use id::{BadId, Id};
pub use piece::Piece;
pub use run::{Run, Verdict};
pub use run_config::{Cue, Moment, RunConfig};
pub use theme::{Theme, ThemeError};
