//! Running each player's actions in order: clicks on blocks, in windows and on signs.

use super::queue::{BuildState, Building, QueuedAction};
use super::{Refusal, windows};
use crate::game::presence;
use crate::inventory::Inventory;
use crate::mailbox::Mailbox;
use crate::player::{Player, PlayerId};
use crate::player_store::PlayerStore;
use crate::players::Players;
use crate::saving::Saver;
use crate::sessions::Sessions;
use crate::streaming::ChunkStreamer;
use chunkwright_edit::{Editor, SpawnError};
use std::sync::Arc;

/// Queues and runs actions. It borrows the only parts of the game that an action may use.
#[derive(Debug)]
pub(crate) struct Actions<'a> {
    pub(crate) building: &'a mut Building,
    pub(crate) players: &'a mut Players,
    pub(crate) player_store: &'a mut PlayerStore,
    pub(crate) streamer: &'a mut ChunkStreamer,
    pub(crate) sessions: &'a Sessions,
    pub(crate) editor: &'a Arc<Editor>,
    pub(crate) saver: &'a Saver,
    pub(crate) mailbox: &'a Mailbox,
}

impl Actions<'_> {
    /// Finishes the queued actions of a player who has left. An item that is then still on their
    /// pointer is saved with their inventory.
    pub(crate) fn remove_player(&mut self, player: &Player) {
        self.building.of(player.id).departed_uuid = Some(player.profile.uuid);
        self.close_window(player.id);
    }

    /// Closes a player's window after their queued actions.
    pub(crate) fn close_window(&mut self, id: PlayerId) {
        self.enqueue_unlimited(id, move |actions| windows::close_window(actions, id));
    }

    /// Runs an action after the player's earlier ones, or drops it if the queue is full. `sequence`
    /// is 0 for an action that has none.
    pub(super) fn enqueue(
        &mut self,
        id: PlayerId,
        sequence: i32,
        action: impl FnOnce(&mut Actions<'_>) + Send + 'static,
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
        action: impl FnOnce(&mut Actions<'_>) + Send + 'static,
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
        end: impl FnOnce(&mut Actions<'_>, T) + Send + 'static,
    ) {
        self.building.of(id).is_busy = true;
        self.mailbox.offload(work, move |game, result| {
            // A stopping server waits for the action, so not even a panic may leave it busy.
            game.guard(|game| match result {
                Ok(result) => end(&mut game.actions(), result),
                Err(SpawnError::Panicked) => {
                    presence::remove(game, id, "Your click crashed; see the server's log.");
                }
                Err(SpawnError::NotStarted(cause)) => {
                    presence::remove(game, id, &format!("The server {cause}"));
                }
            });
            let state = game.building.of(id);
            (state.is_busy, state.is_transferring) = (false, false);
            game.actions().run_queued(id);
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
                    self.player_store.change_inventory(uuid, self.players, keep);
                    self.player_store.save(uuid, self.players, self.building, self.saver);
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
            windows::close_window(self, id);
        }
    }
}
