//! Chunks in memory: sections, palettes, block entities, entities, points of interest and light.
//!
//! Compression is most of the cost of any offline edit, so a chunk travels as a [`Record`], still
//! compressed, wherever it can. It is opened as a [`Chunk`] only to be read or changed, and then
//! only the tags that are asked for are decoded. The rest is copied byte for byte.
//!
//! This crate knows nothing of files or dimensions.

mod cells;
mod chunk;
mod entities;
pub mod entity;
mod fault;
mod layer;
pub mod light;
mod packing;
pub mod poi;
mod record;
mod section;

pub use cells::{Cells, from_nibbles, to_nibbles};
pub use chunk::position_of;
pub use chunk::{Chunk, ChunkMask, ChunkWriter, Rewritten, Ticks, Unusable};
pub use chunkwright_convert::{read_state, write_state};
pub use entities::Entities;
pub use fault::Fault;
pub use layer::Layer;
pub use packing::pack_longs;
pub use record::{INFLATED_LIMIT, Record, checksum};
pub use section::Section;
