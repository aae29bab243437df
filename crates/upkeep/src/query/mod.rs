//! Selecting chunks by query, facts about chunks, and lists of chunks in CSV files.
//!
//! The language is MCA Selector's. All of this also works on chunks that are unfinished, too old or
//! too new to edit, because it reads their tags and never opens them for editing.

mod chunk_list;
mod condition;
mod date;
mod duration;
mod facts;
mod fields;
mod names;
mod parser;
mod places;
pub(crate) mod reading;
mod select;
mod values;

pub use chunk_list::{ChunkList, ChunkListError};
pub use condition::SetSource;
pub use date::{date_in_name, parse_date};
pub use duration::{NotADuration, parse_duration, ticks};
pub use facts::{ChunkFacts, for_each_chunk, region_facts};
pub use fields::{FIELDS, Field, Operator, ValueKind};
pub(crate) use names::Names;
pub use places::{PlayerChunks, forced_chunks};
pub use reading::{Usage, usage};
pub use select::{Matches, Query};
pub use values::QueryError;
