//! The commands that only a server has. Each checks its arguments, and leaves a request for the game
//! thread in its reply.

mod hosting;
mod parkour;
mod places;
mod travel;

pub use hosting::group as hosting_group;
pub use parkour::group as parkour_group;
pub use travel::group as travel_group;

use crate::request::ServerRequest;
use chunkwright_builder::{CommandError, Reply, Request};

type Result<T> = std::result::Result<T, CommandError>;

/// Leaves a command, and its answer, to the game thread.
fn request(request: ServerRequest) -> Result<Reply> {
    Ok(Request::Extension(Box::new(request)).into())
}
