//! Each player's queue of actions: clicks on blocks, in windows and on signs.

use super::Refusal;
use super::context::BuildContext;
use super::windows::{Pointer, Window};
use crate::game::Game;
use crate::inventory::Inventory;
use crate::player::{Player, PlayerId};
use crate::players::Players;
use chunkwright_edit::SpawnError;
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
    waiting: VecDeque<QueuedAction>,
    /// Whether an action is running on another thread.
    is_busy: bool,
    /// Whether that action is a transfer between the player and a container.
    pub(super) is_transferring: bool,
    /// The highest sequence number of the actions that were dropped because the queue was full.
    overrun: Option<i32>,
    /// The blocks that those actions clicked on.
    overrun_cells: BTreeSet<BlockPos>,
    /// The sign whose editor is open, and whether for its front.
    pub(super) sign: Option<(BuildContext, BlockPos, bool)>,
    pub(super) window: Option<Window>,
    pub(super) last_window: i32,
    pub(super) pointer: Pointer,
    /// Set once the player has left.
    departed_uuid: Option<Uuid>,
}

struct QueuedAction(Box<dyn FnOnce(&mut Game) + Send>);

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

    fn is_full(&self) -> bool {
        self.overrun.is_some() || self.waiting.len() >= MAX_QUEUED
    }
}

impl Building {
    /// Whether all actions are done.
    pub(crate) fn is_idle(&self) -> bool {
        self.by_player.values().all(|state| !state.is_busy)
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

impl Game {
    /// Finishes the queued actions of a player who has left. An item that is then still on their
    /// pointer is saved with their inventory.
    pub(crate) fn finish_building(&mut self, player: &Player) {
        self.building.of(player.id).departed_uuid = Some(player.profile.uuid);
        self.stop_building(player.id);
    }

    /// Closes a player's window after their queued actions.
    pub(crate) fn stop_building(&mut self, id: PlayerId) {
        self.enqueue_unlimited(id, move |game| game.close_window(id));
    }

    /// Runs `then` once the player's actions are done and their window is closed.
    pub(crate) fn after_building(
        &mut self,
        id: PlayerId,
        then: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        self.stop_building(id);
        self.enqueue_unlimited(id, then);
    }

    /// Runs an action after the player's earlier ones, or drops it if the queue is full. `sequence`
    /// is 0 for an action that has none.
    pub(super) fn enqueue(
        &mut self,
        id: PlayerId,
        sequence: i32,
        action: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        let state = self.building.of(id);
        if state.is_full() {
            state.overrun = state.overrun.max(Some(sequence));
        } else {
            self.enqueue_unlimited(id, action);
        }
    }

    /// Queues an action of the server's own, even if the queue is full. Only a few can be waiting.
    pub(super) fn enqueue_unlimited(
        &mut self,
        id: PlayerId,
        action: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        self.building.of(id).waiting.push_back(QueuedAction(Box::new(action)));
        self.run_queued(id);
    }

    /// Runs `work` on another thread, and then `end` on the game thread. The player's next action
    /// waits for both. Other players do not, however long `work` waits for its chunks.
    pub(super) fn run_off_thread<T: Send + 'static>(
        &mut self,
        id: PlayerId,
        work: impl FnOnce() -> T + Send + 'static,
        end: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.building.of(id).is_busy = true;
        self.mailbox.offload(work, move |game, result| {
            // A stopping server waits for the action, so not even a panic may leave it busy.
            game.guard(|game| match result {
                Ok(result) => end(game, result),
                Err(SpawnError::Panicked) => {
                    game.remove(id, "Your click crashed; see the server's log.");
                }
                Err(SpawnError::NotStarted(cause)) => {
                    game.remove(id, &format!("The server {cause}"));
                }
            });
            let state = game.building.of(id);
            (state.is_busy, state.is_transferring) = (false, false);
            game.run_queued(id);
        });
    }

    fn run_queued(&mut self, id: PlayerId) {
        while let Some(state) = self.building.by_player.get_mut(&id).filter(|state| !state.is_busy)
        {
            if let Some(QueuedAction(action)) = state.waiting.pop_front() {
                action(self);
                continue;
            }
            let Some(player) = self.players.get_mut(&id) else {
                if let Some(BuildState { departed_uuid: Some(uuid), pointer, .. }) =
                    self.building.by_player.remove(&id)
                {
                    let keep = |it: &mut Inventory| it.spare.extend(pointer.item().cloned());
                    self.player_store.change_inventory(uuid, &mut self.players, keep);
                    self.player_store.save(uuid, &self.players, &self.building, &self.saver);
                }
                return;
            };
            let Some(sequence) = state.overrun.take() else { return };
            // This makes the client undo the changes that it predicted for the dropped actions.
            player.packets.acknowledge(sequence);
            for pos in std::mem::take(&mut state.overrun_cells) {
                self.streamer.resend(&player.dimension, pos);
            }
            player.refuse(&Refusal::Overrun);
            self.close_window(id);
        }
    }
}
