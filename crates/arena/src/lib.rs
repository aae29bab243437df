//! A world's parkour arenas, and the `/arena` commands that set them up. It works with or without a
//! server, and knows nothing of players or of runs in progress.

mod commands;
pub mod kinds;
mod registry;
mod request;
mod setting;

pub use commands::{group, reset_reply};
pub use registry::{ArenaRegistry, ArenaSet, areas, check_files, dimension_of};
pub use request::ArenaRequest;
