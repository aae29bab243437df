//! NBT, the tree format of Minecraft Java Edition's files.
//!
//! Building a tree of a whole chunk costs more than inflating it, so there are two interfaces:
//!
//! - [`Reader`] walks the bytes and opens only the tags it is asked for, and [`Writer`] splices new
//!   tags between untouched runs of the old bytes.
//! - [`Compound`] and [`Value`] are an owned tree for small things. It is lossless: key order, the
//!   element kind of an empty list, NaN payloads and lone surrogates are all written back as read.
//!
//! [`snbt`] is the text form that players type.
//!
//! ```
//! use chunkwright_nbt::{Compound, Kind, Reader, compound};
//!
//! let bytes = compound! { "id" => "minecraft:chest", "y" => 64 }.to_bytes();
//!
//! let mut reader = Reader::new(&bytes);
//! reader.root()?;
//! assert_eq!(reader.field()?, Some((Kind::String, &b"id"[..])));
//! reader.skip(Kind::String)?;
//!
//! assert_eq!(Compound::from_bytes(&bytes)?.to_string(), r#"{id:"minecraft:chest",y:64}"#);
//! # Ok::<(), chunkwright_nbt::Error>(())
//! ```

mod compound;
mod error;
mod kind;
mod list;
mod pattern;
mod reader;
pub mod snbt;
mod text;
mod value;
mod writer;

pub use compound::Compound;
pub use error::{Error, Result};
pub use kind::Kind;
pub use list::List;
pub use reader::Reader;
pub use snbt::SnbtError;
pub use text::Text;
pub use value::Value;
pub use writer::Writer;

/// How many lists and compounds may lie inside each other. The game has the same limit.
pub const MAX_DEPTH: usize = 512;

/// How many tags a root may hold. In a tree a tag takes up to 32 times its bytes in a file, so a
/// limit on the bytes alone would let a small compressed file take all memory.
pub const MAX_TAGS: usize = 1 << 24;
