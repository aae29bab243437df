//! Reads single facts from chunks of any version and status.

mod contents;
mod reader;
mod scan;
mod top_level;

pub(crate) use reader::{ChunkReader, readable};
pub(crate) use scan::scan;
pub use scan::{Usage, usage};
