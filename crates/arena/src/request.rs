//! What the `/arena` commands leave for a server to do.

use chunkwright_builder::{Reply, Request};
use chunkwright_parkour::Id;

/// The value of a [`Request::Extension`] from an `/arena` command.
#[derive(Debug)]
pub enum ArenaRequest {
    /// Show the sender this page of the arena editor's list.
    EditList(usize),
    /// Show the sender an arena's pieces.
    Edit(Id),
    /// Clear the parkour scores of the player with this name or UUID.
    ResetScores(String),
}

impl From<ArenaRequest> for Reply {
    fn from(request: ArenaRequest) -> Self {
        Request::Extension(Box::new(request)).into()
    }
}
