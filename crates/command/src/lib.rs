//! Words, arguments, parsing, help and completion, over a [`Registry`] of commands. Knows no
//! command, session or editor: a [`Language`] supplies those types.
//!
//! A command is declared once, as a [`Definition`] with typed [`args`]. Its parser, its help and its
//! completions all come from that, so they cannot disagree.
//!
//! A line goes through two steps, so that a whole script can be checked before any of it runs:
//!
//! 1. [`Registry::parse`] checks the syntax, and gives an [`Invocation`].
//! 2. [`Invocation::run`] resolves the arguments in a context, and calls the handler.
//!
//! Either step may give a [`CommandError`], which points at the words that it is about.

pub mod args;
mod complete;
mod definition;
mod error;
mod flags;
pub mod help;
pub mod kind;
mod language;
mod late;
pub mod nested;
mod parameter;
mod registry;
mod script;
mod suggest;
pub mod words;

pub use complete::{Candidates, Completer, Completions};
pub use definition::{Defined, Definition, Description, Invocation};
pub use error::{CommandError, ErrorKind, Result};
pub use language::{Group, Language};
pub use parameter::{Form, Hint, Parameter};
pub use registry::Registry;
pub use script::script_lines;
