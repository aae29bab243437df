//! Each player's deeds, one after the other.

use super::Refusal;
use super::windows::{Pointer, Window};
use super::workplace::Workplace;
use crate::game::Game;
use crate::inventory::Inventory;
use crate::player::{Player, PlayerId};
use crate::players::Players;
use chunkwright_edit::SpawnError;
use chunkwright_geom::BlockPos;
use chunkwright_protocol::{Item, Uuid};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;

/// How many deeds may wait, as they do while a large edit holds their chunks.
const WAITING: usize = 256;

/// All the building by hand that is going on.
#[derive(Debug, Default)]
pub(crate) struct Building {
    /// A player's entry outlasts them until their last deed is done.
    pub(super) hands: BTreeMap<PlayerId, Hands>,
}

#[derive(Debug, Default)]
pub(super) struct Hands {
    waiting: VecDeque<Deed>,
    /// Whether a deed is at work on another thread.
    is_busy: bool,
    /// Whether that deed is a transfer between the player and a container.
    pub(super) is_transferring: bool,
    /// The highest sequence number of the deeds that found no room.
    overrun: Option<i32>,
    /// The blocks that those deeds clicked on.
    overrun_cells: BTreeSet<BlockPos>,
    /// The sign whose editor is open, and whether for its front.
    pub(super) sign: Option<(Workplace, BlockPos, bool)>,
    pub(super) window: Option<Window>,
    pub(super) last_window: i32,
    pub(super) pointer: Pointer,
    /// Once the player has left, who they were.
    leaver: Option<Uuid>,
}

struct Deed(Box<dyn FnOnce(&mut Game) + Send>);

impl fmt::Debug for Deed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Deed")
    }
}

impl Hands {
    /// Notes the blocks of the next deed if it will find no room, so that they are sent again.
    pub(super) fn note_if_overrun<'a>(&mut self, cells: impl Iterator<Item = &'a BlockPos>) {
        if self.is_full() {
            self.overrun_cells.extend(cells);
        }
    }

    fn is_full(&self) -> bool {
        self.overrun.is_some() || self.waiting.len() >= WAITING
    }
}

impl Building {
    /// Whether all deeds are done.
    pub(crate) fn is_idle(&self) -> bool {
        self.hands.values().all(|hands| !hands.is_busy)
    }

    /// Whether a player has a container open, or a deed at work on another thread.
    pub(crate) fn is_occupied(&self, id: PlayerId) -> bool {
        self.hands.get(&id).is_some_and(|hands| hands.is_busy || hands.window.is_some())
    }

    /// Whether a player is moving items to or from a container.
    pub(crate) fn is_transferring(&self, uuid: Uuid, players: &Players) -> bool {
        self.all_of(uuid, players).any(|(_, hands)| hands.is_busy && hands.is_transferring)
    }

    /// The items on a player's mouse pointer, in all their connections but `except`.
    pub(crate) fn pointer_items(
        &self,
        uuid: Uuid,
        except: Option<PlayerId>,
        players: &Players,
    ) -> impl Iterator<Item = &Item> {
        let others = self.all_of(uuid, players).filter(move |(id, _)| Some(**id) != except);
        others.filter_map(|(_, hands)| hands.pointer.item())
    }

    /// The UUID of a player who is online, or who has left with actions still queued.
    pub(super) fn uuid_of(&self, id: PlayerId, players: &Players) -> Option<Uuid> {
        players.get(&id).map(|it| it.profile.uuid).or_else(|| self.hands.get(&id)?.leaver)
    }

    /// A player who has reconnected may still have actions from the earlier connection.
    fn all_of(&self, uuid: Uuid, players: &Players) -> impl Iterator<Item = (&PlayerId, &Hands)> {
        self.hands.iter().filter(move |(id, _)| self.uuid_of(**id, players) == Some(uuid))
    }

    pub(super) fn of(&mut self, id: PlayerId) -> &mut Hands {
        self.hands.entry(id).or_default()
    }
}

impl Game {
    /// Lets the deeds of a player who has left the game run out. What is then still on their
    /// pointer is kept for them.
    pub(crate) fn wind_up_building(&mut self, player: &Player) {
        self.building.of(player.id).leaver = Some(player.profile.uuid);
        self.stop_building(player.id);
    }

    /// Closes a player's window after the deeds that wait.
    pub(crate) fn stop_building(&mut self, id: PlayerId) {
        self.force(id, move |game| game.close_window(id));
    }

    /// Does something once the player's deeds are done and their window is closed.
    pub(crate) fn after_building(
        &mut self,
        id: PlayerId,
        then: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        self.stop_building(id);
        self.force(id, then);
    }

    /// Runs a deed after the player's earlier ones. `sequence` is 0 for one that has none.
    pub(super) fn enqueue(
        &mut self,
        id: PlayerId,
        sequence: i32,
        deed: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        let hands = self.building.of(id);
        if hands.is_full() {
            hands.overrun = hands.overrun.max(Some(sequence));
        } else {
            self.force(id, deed);
        }
    }

    /// The same for a deed of the server's own, of which only one can be waiting.
    pub(super) fn force(&mut self, id: PlayerId, deed: impl FnOnce(&mut Self) + Send + 'static) {
        self.building.of(id).waiting.push_back(Deed(Box::new(deed)));
        self.proceed(id);
    }

    /// Runs `work` on another thread, and then `end` on the game thread. The player's next action
    /// waits for both. Other players do not, however long `work` waits for its chunks.
    pub(super) fn away<T: Send + 'static>(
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
            let hands = game.building.of(id);
            (hands.is_busy, hands.is_transferring) = (false, false);
            game.proceed(id);
        });
    }

    fn proceed(&mut self, id: PlayerId) {
        while let Some(hands) = self.building.hands.get_mut(&id).filter(|hands| !hands.is_busy) {
            if let Some(Deed(deed)) = hands.waiting.pop_front() {
                deed(self);
                continue;
            }
            let Some(player) = self.players.get_mut(&id) else {
                if let Some(Hands { leaver: Some(uuid), pointer, .. }) =
                    self.building.hands.remove(&id)
                {
                    let keep = |it: &mut Inventory| it.spare.extend(pointer.item().cloned());
                    self.visits.amend_inventory(uuid, &mut self.players, keep);
                    self.visits.save(uuid, &self.players, &self.building, &self.saver);
                }
                return;
            };
            let Some(sequence) = hands.overrun.take() else { return };
            // With this the client takes back all that it had expected of them.
            player.packets.acknowledge(sequence);
            for pos in std::mem::take(&mut hands.overrun_cells) {
                self.scenery.resend(&player.dimension, pos);
            }
            player.refuse(&Refusal::Overrun);
            self.close_window(id);
        }
    }
}
