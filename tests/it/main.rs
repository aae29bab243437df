//! Tests of the real program. What it writes is read back by a reader that shares no code with it.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail the test by panicking")]

mod access;
mod arenas;
mod clipboard;
mod commands;
mod corpus;
mod crashes;
mod docs;
mod errors;
mod habits;
mod inspect;
mod later_work;
mod library;
mod light;
mod limits;
mod lock;
mod memory;
mod navigation;
mod new_worlds;
mod operations;
mod options;
mod patterns;
mod pictures;
mod sandboxes;
mod schematics;
mod scripts;
mod selections;
mod server;
mod shapes;
mod sites;
mod soak;
mod support;
mod terrain;
mod threads;
mod worldedit;
mod zones;
