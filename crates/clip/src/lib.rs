//! Copied builds.
//!
//! A [`Clip`] lies in a file, tiled by chunk, in the coordinates that it was copied from. A
//! [`ClipWriter`] takes its tiles from any number of threads, and a [`Placement`] reads them back
//! moved and turned, a section at a time. Neither holds more than a few tiles in memory.
//! [`schematic`] exchanges clips with other tools.
//!
//! This crate knows nothing of edits or history.

mod clip;
pub mod entity;
mod extra;
mod format;
mod orientation;
mod placement;
mod provenance;
pub mod relocation;
pub mod schematic;
mod tile;
mod writer;

pub use clip::Clip;
pub use extra::{Extra, Role};
pub use placement::Placement;
pub use provenance::{ClipSource, Provenance};
pub use tile::BiomeCells;
pub use writer::{ClipWriter, Piece};
