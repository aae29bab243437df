//! Builder sessions and the command language. Knows nothing of terminals, sockets or parkour.
//!
//! A line of text goes through two steps, so that a whole script can be checked before any of it
//! runs:
//!
//! 1. [`Registry::parse`] turns it into an [`Invocation`]. This needs only the world's game version.
//! 2. [`Session::run`] runs that against an editor, and gives a [`Reply`], which is plain data.
//!
//! Either step may give a [`CommandError`], which knows the words that it is about.
//!
//! A session's [`Privileges`] decide what it may run. A command that concerns a server has a
//! [`Request`] in its reply, for that server to carry out.
//!
//! Each command is one record in [`commands`], which shows how to add one. Other crates declare
//! theirs in the same way, and a program puts them all into one [`Registry`]. Parsing, `//help`,
//! completion and the reference page all come from that.
//!
//! # Threads
//!
//! A [`Registry`] is immutable, and parsing reads no file, so any thread may parse. [`Session::run`]
//! blocks on locks and on the disk. A front that must not block, such as a game tick or an async
//! task, runs commands through a [`SessionQueue`].

mod access;
mod build_origin;
mod build_server;
mod check;
mod clicks;
mod clipboard;
pub mod commands;
mod context;
mod dispatch;
mod drafts;
mod embedding;
mod error;
mod extensions;
mod files;
mod hand;
mod kept_bindings;
pub mod language;
mod leftovers;
mod local_time;
mod name;
mod place;
mod queue;
mod recording;
mod reply;
mod request;
mod rescued_clips;
mod sandboxes;
mod sandboxing;
mod selections;
mod session;
mod settings;
mod sight;
mod tool;

pub use access::{
    Budget, Lock, LoginThrottle, Mode, Needs, Node, Permissions, Privileges, SessionsConfig,
};
pub use access::{Stored, encode_stored, read_stored, write_stored};
pub use access::{permit_of_builder, permit_of_player, way_round_zones};
pub use build_server::{BuildServer, PlayerLocation};
pub use check::check_files;
pub use chunkwright_command::{Completions, script_lines};
pub use clicks::ClickAction;
pub use commands::{LibraryEntry, LibraryKind};
pub use context::Context;
pub use dispatch::loggable;
pub use drafts::{Draft, PRIVATE_DRAFT, discard_sandbox};
pub use error::{CommandError, ErrorKind, error_kind, failure_json};
pub use extensions::Extensions;
pub use hand::{Bindings, Body, Button};
pub use language::biomes::biome_named;
pub use language::{About, Command, Group, Invocation, Names, Registry};
pub use name::Name;
pub use place::{Place, within_limit};
pub use queue::{CommandJob, CommandOutcome, CommandRunner, FinishedJob, RunningJob};
pub use queue::{SessionQueue, SessionSnapshot};
pub use recording::{Activity, RECORDING_LIMIT, Recording, swept};
pub use reply::{Reply, Row, ToJson, counted};
pub use request::{Order, Request, Sharing};
pub use sandboxes::{HostedSandbox, SandboxId, Sandboxes};
pub use selections::{Outline, Wand};
pub use session::Session;
pub use settings::read_config;
