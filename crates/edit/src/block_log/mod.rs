//! The block log: who changed what, when, and from what to what.
//!
//! Work by hand is kept as [`LogRecord`]s, as are commands and changes of rights. A record is an event
//! of the history's log, and so is saved or rolled back together with its blocks. Later saves move
//! the records into an indexed [database].
//!
//! An edit by command has no records, since its cassette already holds the blocks before and after.
//! Lookups and rollbacks read both. An undo or a redo has [records](replays) only for what no cassette
//! will show.

mod change;
mod database;
mod edits;
mod fields;
mod filter;
mod lookup;
mod record;
mod records;
mod replays;
mod rollback;

pub(crate) use database::Database;
pub use filter::{Action, LogFilter};
pub use lookup::{Logged, LoggedCount};
pub(crate) use record::{LogRecord, Subject};
pub(crate) use replays::ReplayRecords;
