//! What the program in this package needs of the library, as it is a crate of its own.

pub mod commands;
pub mod config;
