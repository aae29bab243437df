//! Parkour: arenas, the course, and the rules of a run. Knows nothing of the world or of databases.
//!
//! An [`Arena`] holds no blocks. Once it is complete it has a [`Layout`], in which a [`Course`]
//! draws its jumps from a [`Difficulty`] and its blocks from a [`Theme`].

mod arena;
mod catalogue;
mod course;
mod difficulty;
mod heading;
mod id;
mod run_config;
mod theme;

pub use arena::{Arena, State, Unplayable};
pub use catalogue::{Catalogue, Difficulties, Themes, Unknown};
pub use course::{Course, Layout, Step};
pub use difficulty::{Difficulty, DifficultyError, Jump};
pub use heading::{BadHeading, Heading};
pub use id::{BadId, Id};
pub use run_config::{Cue, Moment, RunConfig};
pub use theme::{Theme, ThemeError};
