//! The player state that is set aside for a run, and restored after it.

use super::hotbar;
use crate::player::{Player, PlayerId, WALK_SPEED};
use crate::player_data::PlayerData;
use crate::players::Players;
use chunkwright_protocol::{Abilities, GameMode, Location};
use chunkwright_world::DimensionId;

/// In blocks, along each axis.
const PUSH_DISTANCE: f64 = 2.0;

/// A player as they were before their run. During the run, this is what is saved to their file.
#[derive(Debug)]
pub(crate) struct PlayerBackup {
    pub(crate) data: PlayerData,
    abilities: Abilities,
}

/// Backs a player up, and leaves them on foot at the usual speed, with nothing to build with or to
/// glide on.
pub(super) fn take(players: &mut Players, id: PlayerId) {
    let Some(player) = players.get_mut(&id).filter(|it| !it.is_running()) else { return };
    player.backup =
        Some(PlayerBackup { data: PlayerData::of(player), abilities: player.abilities });
    player.set_mode(GameMode::Adventure);
    player.abilities.walk_speed = WALK_SPEED;
    player.inventory.slots.fill(None);
    player.inventory.spare.clear();
    hotbar::fill(&mut player.inventory);
    send_state(players, id);
}

/// Restores all but the player's place, which it returns.
pub(super) fn restore(players: &mut Players, id: PlayerId) -> Option<(DimensionId, Location)> {
    let player = players.get_mut(&id)?;
    let PlayerBackup { data, abilities } = player.backup.take()?;
    let place = (data.dimension.clone(), data.location);
    player.abilities = abilities;
    // An earlier command may have given them an item since.
    let gained = std::mem::take(&mut player.inventory);
    data.restore(player);
    let gained = gained.slots.into_iter().flatten().chain(gained.spare);
    player.inventory.spare.extend(gained.filter(|it| hotbar::command_of_item(it).is_none()));
    player.inventory.fill_from_spare();
    // The permission to build may have changed meanwhile.
    player.apply_build_permission();
    send_state(players, id);
    Some(place)
}

fn send_state(players: &mut Players, id: PlayerId) {
    players.show_mode(id);
    let Some(player) = players.get_mut(&id) else { return };
    player.packets.walk_speed(id.0, player.abilities.walk_speed);
    player.inventory.send_with_hand(&mut player.packets);
}

impl Player {
    pub(crate) fn is_running(&self) -> bool {
        self.backup.is_some()
    }

    /// Their id, if they are in a run.
    pub(crate) fn as_runner(&self) -> Option<PlayerId> {
        self.is_running().then_some(self.id)
    }

    /// Whether another player is near enough to push this one off a course. The client computes
    /// that push itself, so the other player must be hidden from it.
    pub(crate) fn can_be_pushed_by(&self, other: &Self) -> bool {
        let mut gaps = self.location.position.iter().zip(other.location.position);
        self.is_running() && gaps.all(|(own, others)| (own - others).abs() < PUSH_DISTANCE)
    }
}
