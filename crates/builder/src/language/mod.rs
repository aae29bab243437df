//! The editor's command language: its record of a command, and its kinds of argument, such as
//! positions, masks and changers. The parser itself is in `chunkwright_command`.

pub(crate) mod arena_setting;
pub(crate) mod args;
pub(crate) mod biomes;
mod blocks;
mod command;
mod complete;
mod direction;
mod domain;
pub(crate) mod formula;
mod grammar;
mod inscriptions;
pub(crate) mod kind;
mod lenders;
pub(crate) mod lengths;
mod masks;
mod missing;
pub(crate) mod namespaces;
mod position;
mod registry;
mod spaces;

pub(crate) use chunkwright_command::words::Word;
pub use chunkwright_command::{Completions, script_lines};
pub(crate) use command::About;
pub use command::Command;
pub use complete::Names;
pub(crate) use grammar::Group;
pub use grammar::Invocation;
pub(crate) use registry::Registry;

pub use crate::commands::{complete, complete_for, parse, reference};
