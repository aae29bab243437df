//! The command language: from a line of text to something that can run.

pub(crate) mod arena_setting;
pub(crate) mod args;
pub(crate) mod biomes;
mod blocks;
mod command;
mod complete;
mod direction;
pub(crate) mod formula;
pub(crate) mod help;
mod inscriptions;
pub(crate) mod kind;
mod lenders;
pub(crate) mod lengths;
mod masks;
mod missing;
pub(crate) mod namespaces;
mod parameter;
mod parse;
mod position;
mod spaces;
mod suggest;
mod words;

pub(crate) use command::{About, Group};
pub use command::{Command, Invocation};
pub use complete::{Completions, Names, complete, complete_for};
pub use help::reference;
pub use parse::{parse, script_lines};
pub(crate) use words::Word;
