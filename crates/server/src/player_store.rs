//! Keeping each player's file up to date.

use crate::building::Building;
use crate::inventory::Inventory;
use crate::player::{Player, PlayerId};
use crate::player_data::PlayerData;
use crate::players::Players;
use crate::saving::Saver;
use chunkwright_edit::FileChange;
use chunkwright_protocol::Uuid;
use std::collections::BTreeMap;
use tracing::error;

/// The data of the players who have been online since the server started.
#[derive(Debug, Default)]
pub(crate) struct PlayerStore {
    /// Each player's data when they last left. This may be newer than their file.
    departed: BTreeMap<Uuid, PlayerData>,
    /// What each file holds once the queued writes are done, where that is known.
    written: BTreeMap<Uuid, PlayerData>,
}

impl PlayerStore {
    pub(crate) fn note_departure(&mut self, player: &Player) {
        self.departed.insert(player.profile.uuid, PlayerData::of(player));
    }

    pub(crate) fn at_last_departure(&self, uuid: Uuid) -> Option<PlayerData> {
        self.departed.get(&uuid).cloned()
    }

    /// Notes that somebody else writes the file, so that the next [`save`](Self::save) does too.
    pub(crate) fn invalidate(&mut self, uuid: Uuid) {
        self.written.remove(&uuid);
    }

    /// Drops all that is known of a player who has left, so that their file counts when they join.
    pub(crate) fn forget(&mut self, uuid: Uuid) {
        self.departed.remove(&uuid);
        self.invalidate(uuid);
    }

    /// Saves every player who is online.
    pub(crate) fn save_all(&mut self, players: &Players, building: &Building, saver: &Saver) {
        players.values().for_each(|it| self.save(it.profile.uuid, players, building, saver));
    }

    /// Queues a write of a player's file if it is out of date, unless they are moving items to or
    /// from a container. Such a transfer writes the file itself.
    pub(crate) fn save(
        &mut self,
        uuid: Uuid,
        players: &Players,
        building: &Building,
        saver: &Saver,
    ) {
        let Some(data) = self.current(uuid, None, players, building) else { return };
        if building.is_transferring(uuid, players) || self.written.get(&uuid) == Some(&data) {
            return;
        }
        self.written.insert(uuid, data.clone());
        saver.queue(move |editor| {
            let written = data.encode().and_then(|bytes| {
                let file = FileChange::write_bytes(PlayerData::path(editor.world(), uuid), bytes);
                Ok(editor.change_files(&[file])?)
            });
            written.unwrap_or_else(|cause| error!("{cause}"));
        });
    }

    /// What a player's file should hold. That includes the items on their mouse pointer, in this
    /// connection or an earlier one, other than the connection `except`.
    pub(crate) fn current(
        &self,
        uuid: Uuid,
        except: Option<PlayerId>,
        players: &Players,
        building: &Building,
    ) -> Option<PlayerData> {
        let data =
            players.with_uuid(uuid).map(PlayerData::of).or_else(|| self.at_last_departure(uuid))?;
        let on_pointer = building.pointer_items(uuid, except, players);
        Some(data.with_inventory(|it| it.spare.extend(on_pointer.cloned())))
    }

    /// Changes a player's inventory, even if they have left.
    pub(crate) fn change_inventory(
        &mut self,
        uuid: Uuid,
        players: &mut Players,
        change: impl FnOnce(&mut Inventory),
    ) {
        if let Some(player) = players.values_mut().find(|it| it.profile.uuid == uuid) {
            let before = player.inventory.slots.clone();
            change(&mut player.inventory);
            player.inventory.fill_from_spare();
            let slots = (0..).zip(&player.inventory.slots).zip(&before);
            for ((slot, item), _) in slots.filter(|((_, now), before)| now != before) {
                player.packets.window_slot(0, slot, item.as_ref());
            }
        } else if let Some(data) = self.departed.get_mut(&uuid) {
            *data = data.with_inventory(change);
        }
    }
}
