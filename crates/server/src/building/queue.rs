//! The state of building by hand: each player's queued actions, open window and pointer.

use super::Actions;
use super::books::OpenLectern;
use super::context::BuildContext;
use super::debug_stick::DebugStick;
use super::windows::{Pointer, Window};
use crate::player::PlayerId;
use crate::players::Players;
use chunkwright_geom::BlockPos;
use chunkwright_protocol::{Item, Uuid};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;

/// How many actions may be queued. They pile up while a large edit has locked their chunks.
const MAX_QUEUED: usize = 256;

/// The state of all players who build by hand.
#[derive(Debug, Default)]
pub(crate) struct Building {
    /// After a player leaves, their entry stays until their last action is done.
    pub(super) by_player: BTreeMap<PlayerId, BuildState>,
}

#[derive(Debug, Default)]
pub(super) struct BuildState {
    pub(super) waiting: VecDeque<QueuedAction>,
    /// Whether an action is running on another thread.
    pub(super) is_busy: bool,
    /// Whether that action is a transfer between the player and a container.
    pub(super) is_transferring: bool,
    /// The highest sequence number of the actions that were dropped because the queue was full.
    pub(super) overrun: Option<i32>,
    /// The blocks that those actions clicked on.
    pub(super) overrun_cells: BTreeSet<BlockPos>,
    /// The sign whose editor is open, and whether for its front.
    pub(super) sign: Option<(BuildContext, BlockPos, bool)>,
    pub(super) window: Option<Window>,
    pub(super) lectern: Option<OpenLectern>,
    last_window: i32,
    /// The things of which the player has been told that they do nothing here.
    pub(super) noticed: BTreeSet<String>,
    pub(super) debug_stick: DebugStick,
    pub(super) pointer: Pointer,
    /// Set once the player has left.
    pub(super) departed_uuid: Option<Uuid>,
}

pub(super) struct QueuedAction(pub(super) Box<dyn FnOnce(&mut Actions<'_>) + Send>);

impl fmt::Debug for QueuedAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("QueuedAction")
    }
}

impl BuildState {
    /// Notes the blocks of the next action if it will be dropped, so that they are sent again.
    pub(super) fn note_if_overrun<'a>(&mut self, cells: impl Iterator<Item = &'a BlockPos>) {
        if self.is_full() {
            self.overrun_cells.extend(cells);
        }
    }

    /// The id for a window that is about to open.
    pub(super) fn next_window(&mut self) -> i32 {
        self.last_window = self.last_window % 100 + 1;
        self.last_window
    }

    pub(super) fn is_full(&self) -> bool {
        self.overrun.is_some() || self.waiting.len() >= MAX_QUEUED
    }
}

impl Building {
    /// Whether all actions are done.
    pub(crate) fn is_idle(&self) -> bool {
        self.by_player.values().all(|state| !state.is_busy)
    }

    /// Whether an action of a player's is running on another thread.
    pub(crate) fn is_busy(&self, id: PlayerId) -> bool {
        self.by_player.get(&id).is_some_and(|state| state.is_busy)
    }

    /// Whether a player has a container open, or an action running on another thread.
    pub(crate) fn is_occupied(&self, id: PlayerId) -> bool {
        self.by_player.get(&id).is_some_and(|state| state.is_busy || state.window.is_some())
    }

    /// Whether a player is moving items to or from a container.
    pub(crate) fn is_transferring(&self, uuid: Uuid, players: &Players) -> bool {
        self.all_of(uuid, players).any(|(_, state)| state.is_busy && state.is_transferring)
    }

    /// The items on a player's mouse pointer, in all their connections but `except`.
    pub(crate) fn pointer_items(
        &self,
        uuid: Uuid,
        except: Option<PlayerId>,
        players: &Players,
    ) -> impl Iterator<Item = &Item> {
        let others = self.all_of(uuid, players).filter(move |(id, _)| Some(**id) != except);
        others.filter_map(|(_, state)| state.pointer.item())
    }

    /// The UUID of a player who is online, or who has left with actions still queued.
    pub(super) fn uuid_of(&self, id: PlayerId, players: &Players) -> Option<Uuid> {
        players
            .get(&id)
            .map(|it| it.profile.uuid)
            .or_else(|| self.by_player.get(&id)?.departed_uuid)
    }

    /// A player who has reconnected may still have actions from the earlier connection.
    fn all_of(
        &self,
        uuid: Uuid,
        players: &Players,
    ) -> impl Iterator<Item = (&PlayerId, &BuildState)> {
        self.by_player.iter().filter(move |(id, _)| self.uuid_of(**id, players) == Some(uuid))
    }

    pub(super) fn of(&mut self, id: PlayerId) -> &mut BuildState {
        self.by_player.entry(id).or_default()
    }
}
