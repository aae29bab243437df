//! Minecraft worlds on disk: sections, chunks, region files, the lock and the chunk store.
//!
//! Compression is most of the cost of any offline edit, so a chunk travels as a [`Record`], still
//! compressed, wherever it can. It is opened as a [`Chunk`] only to be read or changed, and then
//! only the tags that are asked for are decoded. The rest is copied byte for byte.
//!
//! This crate knows nothing of edits or history.

mod cells;
mod chunk;
mod disk;
mod entities;
pub mod entity;
mod error;
pub mod folder;
mod growing;
mod home;
pub mod light;
mod lock;
mod notes;
mod packing;
mod platform;
pub mod poi;
mod progress;
mod record;
mod region;
mod scratch;
mod section;
mod spool;
mod store;
mod survey;
mod view;
mod world;

pub use cells::{Cells, from_nibbles, to_nibbles};
pub use chunk::position_of;
pub use chunk::{Chunk, ChunkMask, ChunkWriter, Rewritten, Ticks, Unusable};
pub use chunkwright_convert::{read_state, write_state};
pub use disk::{Disk, DiskFile, Operation, Room};
pub use entities::Entities;
pub use error::{Error, Fault, Problem, Result};
pub use folder::{DimensionId, WorldFolder};
pub use home::expand_home;
pub use notes::Notes;
pub use packing::pack_longs;
pub use platform::allow_many_files;
pub use progress::Progress;
pub use record::{Record, checksum};
pub use scratch::ScratchFolder;
pub use section::Section;
pub use spool::{Extent, Spill, Spool};
pub use store::{Flush, Key, Layer, Overlay, Store};
pub use survey::{Depth, Survey};
pub use view::{ChunkCache, View, WorldView};
pub use world::{Access, Dimension, World};
