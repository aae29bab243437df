//! Minecraft worlds on disk: their folders, dimensions and region files, and the chunk store that
//! reads records from those and caches changed ones until they are saved.
//!
//! This crate knows nothing of edits or history.

mod error;
pub mod folder;
mod notes;
mod progress;
mod region;
mod spool;
mod store;
mod survey;
mod view;
mod world;

pub use error::{Error, Problem, Result};
pub use folder::{DimensionId, WorldFolder};
pub use notes::Notes;
pub use progress::{Progress, WorkTitle};
pub use region::{CompactRegion, RegionRecords, SLOTS, Slot, position_of as region_of_file};
pub use region::{EmptyRun, RegionImage, StoredRecord, terrain_position};
pub use spool::{Extent, Spill, Spool};
pub use store::{CacheSnapshot, Changes, FileName, Flush, Key, Overlay, RegionKey, Store};
pub use survey::{ChunkCounts, Survey};
pub use view::{ChunkCache, View, WorldView};
pub use world::{Access, Dimension, World};
