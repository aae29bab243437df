//! Operations on whole chunks: deleting them, setting their fields, and generating them.

mod delete;
mod fields;
mod generate;

pub use delete::{Deleted, delete};
pub use fields::{Compression, Field, Status, mark_for_blending, set};
pub use generate::{Source, generate};
