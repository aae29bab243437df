//! The game thread's state for one builder.

use super::BuilderId;
use super::drafts::DraftWriter;
use super::sandboxes::OwnedSandboxes;
use crate::sender::Sender;
use chunkwright_builder::Registry;
use chunkwright_builder::{Mode, Name, Permissions, Place, Privileges, SessionQueue};
use chunkwright_protocol::Location;

/// How many commands may wait for a player, or for a player's minion.
const PLAYER_QUEUE: usize = 64;
/// The console's queues hold whole scripts.
const CONSOLE_QUEUE: usize = 10_000;

/// All that the game thread keeps of a builder. Dropping it cancels the builder's work.
#[derive(Debug)]
pub(super) struct BuilderState {
    pub(super) name: Name,
    pub(super) privileges: Privileges,
    /// Where a minion is. A player's follows them, with each command.
    pub(super) place: Place,
    /// A minion's owner, and what they have allowed it.
    pub(super) owner: Option<(BuilderId, Permissions)>,
    pub(super) sandboxes: OwnedSandboxes,
    pub(super) queue: SessionQueue<Sender>,
    /// The tick in which the latest command started.
    pub(super) started_at: u64,
    /// Whether the player's sidebar is showing progress.
    pub(super) has_sidebar: bool,
    /// Where the player stood and looked at their last click on a block.
    pub(super) clicked_from: Option<Location>,
}

impl BuilderState {
    pub(super) fn new(
        name: Name,
        privileges: Privileges,
        place: Place,
        drafts: &DraftWriter,
    ) -> Self {
        Self {
            sandboxes: OwnedSandboxes::new(name.clone(), drafts.clone()),
            name,
            privileges,
            place,
            owner: None,
            queue: SessionQueue::default(),
            started_at: 0,
            has_sidebar: false,
            clicked_from: None,
        }
    }

    pub(super) fn is_owned_by(&self, builder: &BuilderId) -> bool {
        self.owner.as_ref().is_some_and(|(owner, _)| owner == builder)
    }

    pub(super) fn bypasses_zones(&self) -> bool {
        self.queue.snapshot().bypasses_zones && self.privileges.may_bypass_zones()
    }

    /// Drops the selections, the wands and all else that ends with a session.
    pub(super) fn forget_session(&mut self) {
        self.queue.reset_session();
        self.sandboxes.end();
    }

    /// Cancels the running command if the right to it or to any edit is lost, since a command can
    /// run other commands.
    pub(super) fn set_standing(&mut self, new: Privileges, registry: Registry) {
        let running = self.queue.running().and_then(|running| running.command);
        let mut affected = registry.commands().filter(|command| command.edits()).chain(running);
        if affected.any(|it| it.is_allowed_for(&self.privileges) && !it.is_allowed_for(&new)) {
            self.queue.cancel_running();
        }
        // This also discards a `//session start` that began under the old permissions.
        if new.mode == Mode::Closed && new != self.privileges {
            self.forget_session();
        }
        self.privileges = new;
    }

    pub(super) fn queue_limit(&self) -> usize {
        let is_consoles =
            self.privileges.mode == Mode::Console || self.is_owned_by(&BuilderId::console());
        if is_consoles { CONSOLE_QUEUE } else { PLAYER_QUEUE }
    }
}
