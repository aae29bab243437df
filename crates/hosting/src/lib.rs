//! The build server's settings and commands, without the server.
//!
//! Every build has this crate. So every build checks the whole config, and can explain a command
//! that only a server carries out.

mod address;
pub mod commands;
mod config;
mod places;
mod request;

pub use address::{ListenAddress, ResolveError};
pub use config::{ConfigError, EditConfig, ServerConfig};
pub use places::check_files;
pub use request::{Destination, ParkourRequest, PlayerList, ServerRequest};
