//! Builder sessions and the command language. Knows nothing of terminals or sockets.
//!
//! A line of text goes through two steps, so that a whole script can be checked before any of it
//! runs:
//!
//! 1. [`parse`] turns it into an [`Invocation`]. This needs only the world's game version.
//! 2. [`Session::run`] runs that against an editor, and gives a [`Reply`], which is plain data.
//!
//! Either step may give a [`CommandError`], which knows the words that it is about.
//!
//! A session's [`Standing`] decides what it may run. A command that concerns a server leaves a
//! [`Request`] for that server to carry out.
//!
//! A front that must not wait for commands runs them through a [`SessionQueue`].
//!
//! Each command is one record in `commands/`. Parsing, `//help`, [`complete`] and the
//! [`reference()`] page all come from the records; `commands/mod.rs` shows how to add one.

mod access;
mod check;
mod clipboard;
mod commands;
mod context;
mod embedding;
mod error;
mod files;
mod hand;
mod language;
mod leftovers;
mod name;
mod queue;
mod recording;
mod reply;
mod request;
mod sandboxes;
mod selections;
mod service;
mod session;
mod settings;
mod sight;
mod tool;
mod venue;

pub use access::{Budget, Guesses, Lock, Mode, Node, Permissions, SessionsConfig, Standing};
pub use access::{Stored, encode_stored, permit_of_player, read_stored, write_stored};
pub use check::check_files;
pub use commands::{cleared, commands};
pub use error::CommandError;
pub use hand::{Bindings, Body, Button, Deed};
pub use language::kind::within_limit;
pub use language::{
    Command, Completions, Invocation, Names, complete, complete_for, parse, reference, script_lines,
};
pub use name::Name;
pub use queue::{CommandJob, CommandOutcome, CommandRunner, FinishedJob, RunningJob};
pub use queue::{SessionQueue, SessionSnapshot};
pub use recording::{Activity, RECORDING_LIMIT, Recording, swept};
pub use reply::{Reply, counted};
pub use request::{Order, Request, Sharing};
pub use sandboxes::Sandboxes;
pub use selections::{Outline, Wand};
pub use service::{Destination, Listing, Play, Service};
pub use session::{Place, Session};
pub use settings::read_config;
pub use venue::{Setup, Venue, dimension_of};
