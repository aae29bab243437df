//! A world's parkour arenas, and the `/arena` commands that set them up. It works with or without a
//! server, and knows nothing of players or of runs in progress.

mod commands;
pub mod kinds;
mod records;
mod registry;
mod request;
mod setting;

pub use commands::group;
pub use records::{BOARD_LINES, RecordsCommand, board_reply, reset_reply, stats_reply};
pub use registry::{ArenaRegistry, ArenaSet, areas, check_files, dimension_of};
pub use request::ArenaRequest;
