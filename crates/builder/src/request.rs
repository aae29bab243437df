//! What a command leaves for the server to do.

use std::any::Any;

use chunkwright_edit::Sandbox;
use chunkwright_geom::BlockPos;

use crate::{Draft, Name, Node};

/// The part of a command that only a server can carry out. The permission has been checked.
#[derive(Debug)]
pub enum Request {
    /// Open an explicit session. The password was right.
    Open,
    /// Close the explicit session.
    Close,
    /// Describe the session.
    Status,
    /// Stop the running and waiting commands of this builder, or of the one named.
    Cancel(Option<Name>),
    /// Read the config's `[sessions]` and `[zones]` tables again.
    Reload,
    /// Work out the players' permissions again, since the world has gained or lost its plots.
    Review,
    /// Put an item in the player's hand.
    Give(&'static str),
    /// Have the player fly.
    Fly,
    /// Create a minion. Its name has been reserved.
    CreateMinion(Name),
    /// List the builder's minions.
    ListMinions,
    /// Change or close one of the builder's minions.
    Minion(Name, Order),
    /// Change or list shared sandboxes.
    Sandbox(Sharing),
    /// Drop the cached data of a player who is not online, as their file has changed.
    ReloadPlayer(uuid::Uuid),
    /// Carry out a request whose type is defined beside its command, such as a
    /// [`MinionCommand`](crate::commands::MinionCommand) or one of another crate.
    Extension(Box<dyn Any + Send>),
}

/// A request about shared sandboxes. A `String` is a player's name or UUID.
#[derive(Debug)]
pub enum Sharing {
    /// Create a sandbox with these contents.
    Create(Name, Sandbox),
    /// Turn the private sandbox into a shared one.
    Share(Name),
    /// Delete a sandbox, of the named builder or of anybody. If a draft has that name, and its
    /// sandbox has ended, that is meant.
    Delete(Name, Option<Name>, Option<Draft>),
    /// Invite a player to a sandbox.
    Invite(Name, String),
    /// Withdraw a player's invitation.
    Kick(Name, String),
    /// Say whether its blocks can be broken.
    Breakable(Name, bool),
    /// Say whether its guests may edit it.
    Editable(Name, bool),
    /// Leave one sandbox, or all.
    Leave(Option<Name>),
    /// List the sandboxes, and those of these drafts whose sandboxes have ended.
    List(Vec<Draft>),
}

/// What an owner asks of a minion.
#[derive(Debug)]
pub enum Order {
    /// End its session.
    Close,
    /// Go to a block of the owner's dimension, and turn to a yaw and a pitch where they are given.
    Go(BlockPos, [Option<f64>; 2]),
    /// Add this to its permissions.
    Permit(Node),
}
