//! Whether a session may run a command.

use serde::Deserialize;

use super::Permissions;
use crate::error::{CommandError, ErrorKind, Result};

/// What a session may do just now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Privileges {
    /// The kind of session, and whether it is open.
    pub mode: Mode,
    /// Which commands it may run.
    pub permissions: Permissions,
    /// The limits on its edits, history and clips.
    pub budget: Budget,
    /// The server's lock on explicit sessions.
    pub lock: Lock,
}

/// The limits on a builder's work. `None` means unlimited. A limit is never 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// How many blocks an edit changes in a tick.
    pub blocks_per_tick: Option<u64>,
    /// How many blocks one edit may change.
    pub max_blocks: Option<u64>,
    /// The bytes of history, in place of `history.max-size`.
    pub history_size: Option<u64>,
    /// The bytes of all clips together.
    pub clips_size: Option<u64>,
    /// How many plots the builder may own.
    pub max_plots: Option<u64>,
}

/// What opens an explicit session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lock {
    /// The permission alone.
    #[default]
    None,
    /// The player's own password.
    Own,
    /// The one password that all share.
    Global,
}

/// The kinds of session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Not on a server.
    Shell,
    /// The minion of a server's console and RCON.
    Console,
    /// Any other minion.
    Minion,
    /// A player's session that opened when they joined.
    Implicit,
    /// A player's session that `//session start` opened.
    Explicit,
    /// A player who has no open session.
    Closed,
}

/// Who can run a command, if they hold its permission.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// Anybody, anywhere.
    Nothing,
    /// Any open session.
    Session,
    /// Anybody on a server.
    Server,
    /// Any open session on a server.
    ServerSession,
    /// The console, or a player who has an open session or needs no password to open one.
    Authority,
    /// A player.
    Player,
    /// A player with an open session.
    Hand,
}

impl Privileges {
    /// Every permission, and no limit.
    pub fn unlimited(mode: Mode) -> Self {
        Self { mode, permissions: Permissions::all(), budget: Budget::default(), lock: Lock::None }
    }

    /// Fails if these privileges do not allow the command with this name, permission and needs.
    pub(crate) fn check(&self, name: &str, permission: Option<&str>, needs: Needs) -> Result<()> {
        use Mode::{Closed, Console, Minion, Shell};
        use Needs::{Authority, Hand, Player, Server, ServerSession, Session};
        let refusal =
            |why| CommandError::new(format!("`{name}` {why}")).of_kind(ErrorKind::Permission);
        if let Some(permission) = permission.filter(|it| !self.permissions.allows(it)) {
            return Err(refusal(&*format!("needs the permission {permission}")));
        }
        match (needs, self.mode) {
            (Server | ServerSession | Authority | Player | Hand, Shell) => {
                let error = refusal("works only on a server");
                Err(error.help("type it in the game, or at the server's console"))
            }
            (Player | Hand, Console | Minion) => Err(refusal("is only for players")),
            (Authority, Minion) => Err(refusal("is only for players and the console")),
            (Authority, Closed) if self.lock == Lock::None => Ok(()),
            (Session | ServerSession | Authority | Hand, Closed) => {
                Err(refusal("needs a builder session").help("open one with `//session start`"))
            }
            _ => Ok(()),
        }
    }

    /// Fails unless `permission`, given in full, is held. `action` names what needs it, for the
    /// error.
    pub fn require(&self, permission: &str, action: &str) -> Result<()> {
        if self.permissions.allows(permission) {
            return Ok(());
        }
        let message = format!("{action} needs the permission {permission}");
        Err(CommandError::new(message).of_kind(ErrorKind::Permission))
    }
}
