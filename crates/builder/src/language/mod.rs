//! The editor's command language: its record of a command, and its kinds of argument, such as
//! positions, masks and changers. The parser itself is in `chunkwright_command`.

pub mod args;
pub(crate) mod biomes;
mod block_sources;
mod blocks;
mod calls;
mod changer_calls;
mod command;
mod complete;
mod direction;
mod domain;
pub(crate) mod entities;
pub(crate) mod formula;
mod grammar;
pub(crate) mod images;
mod inscriptions;
pub(crate) mod items;
pub mod kind;
pub(crate) mod lengths;
mod mask_calls;
mod masks;
mod missing;
mod namespaces;
mod position;
mod registry;
mod spaces;
mod states;
pub(crate) mod trees;

pub use chunkwright_command::words::Word;
pub use command::{About, Command, missing_feature};
pub use domain::Names;
pub use grammar::{Group, Invocation};
pub use registry::Registry;
