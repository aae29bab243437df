//! Looking after a world: chunk queries, searching, importing, restoring, pruning and repair.

pub mod backup;
pub mod chunks;
pub mod entities;
pub mod find;
pub mod level;
mod name_pattern;
pub mod prune;
pub mod query;
mod regenerate;
mod removal;
pub mod repair;

pub use regenerate::regenerate;
pub use removal::Removal;
