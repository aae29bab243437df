//! A running build server, as another front in the same process sees it.

use std::fmt::Debug;

use chunkwright_world::{Access, DimensionId};

use crate::Mode;
use crate::commands::OnlinePlayers;
use crate::error::Result;
use crate::{Request, Session};

/// What a front needs of a server, to run sessions of its own on that server's editor.
///
/// Any thread but the game's may call it. Each call waits for the game thread.
pub trait BuildServer: Debug + Send + Sync {
    /// The players who are online. There are none once the server has stopped.
    fn players(&self) -> Vec<PlayerLocation>;

    /// Gives a session the server's state for its next command. For [`Access::Read`], which is a dry
    /// run, that command cannot change the server's state.
    fn prepare(&self, session: &mut Session, access: Access);

    /// Carries out the request of a command, as for the console. Gives the lines of its answer.
    fn carry_out(&self, request: Request) -> Result<Vec<String>>;
}

/// Where a player is.
#[derive(Clone, Debug)]
pub struct PlayerLocation {
    /// The player's name.
    pub name: String,
    /// The dimension that they are in.
    pub dimension: DimensionId,
    /// The position of their feet.
    pub position: [f64; 3],
    /// The way that they face, in degrees: 0 is south and 90 is west.
    pub yaw: f64,
}

impl Session {
    /// Whether a build server has the world. It keeps the players' files and the parkour records, so
    /// a command that changes those must tell it with a [`Request`].
    pub fn is_on_server(&self) -> bool {
        self.privileges.mode != Mode::Shell || self.extensions.get::<OnlinePlayers>().is_some()
    }
}
