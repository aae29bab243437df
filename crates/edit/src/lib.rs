//! The chain that every edit passes through:
//!
//! ```text
//! selection -> block iterator -> block changer -> cassette -> user history -> load synchronizer
//! ```
//!
//! The stages pass whole sections, never single blocks. A [`Transaction`] records each chunk before
//! and after in a cassette, and touches nothing else, so giving up on it costs nothing. Once it is
//! complete the [`Editor`] enters it in the history and shows its chunks in the world's store, and
//! [`Editor::save`] makes all of that durable at once.
//!
//! This crate knows nothing of command text or players.

mod block_log;
mod cassette;
mod census;
mod changer;
mod clipboard;
mod count;
mod deform;
mod difference;
mod editor;
mod entity_buffer;
mod entity_changes;
mod error;
mod file_format;
mod formula_runner;
mod history;
mod iterator;
mod join;
mod journal;
mod leftover;
mod live;
mod mask;
mod notes;
pub mod operations;
mod outcome;
mod own_files;
mod packed_mould;
mod recorder;
mod replay;
mod restrictions;
mod sandbox;
mod selection;
mod spooled_cells;
mod synchronizer;
mod thread_pools;
mod touched_chunks;
mod transaction;
mod world_chunks;
mod zones;

pub use block_log::{Action, LogFilter, Logged, LoggedCount};
pub use census::{BiomeCensus, Census, Filtered};
pub use changer::{
    Amendment, Arrangement, Block, Changer, Conditional, Numbered, RandomList, RandomStates,
    Repeating, WeightedList,
};
pub use clipboard::{ClipPattern, Copied, Including, Paste, Row};
pub use editor::{AtomicRun, Checkpoint, Editor, Job};
pub use entity_changes::EntityChanges;
pub use error::{Error, Result};
pub use file_format::FileFormat;
pub use history::{
    Entry, EntryFilter, HistoryConfig, Stacks, Way, check_history, unfinished_edits,
};
pub use iterator::BlockIterator;
pub use leftover::{Label, Leftover, LeftoverResult};
pub use live::{Change, Strategy};
pub use mask::{Mask, Neighbourhood, Slope};
pub use outcome::{Outcome, Replayed, Skipped};
pub use own_files::FileChange;
pub use packed_mould::PackedMould;
pub use replay::{ConflictPolicy, ReplayOptions, Requester, Rescue, identity};
pub use restrictions::Restrictions;
pub use sandbox::{DraftLabel, Sandbox, SandboxSize};
pub use selection::Selection;
pub use synchronizer::Margin;
pub use thread_pools::{SpawnError, isolated, spawn_isolated};
pub use touched_chunks::{TouchedChunks, stored_chunks};
pub use transaction::{Canvas, Replaced, Replacement, StoredChunk, Transaction};
pub use zones::{Permit, Plot, PlotGrid, Zone, Zones, ZonesConfig};
