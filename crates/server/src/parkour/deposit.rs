//! What a player gives up for a run, and gets back after it.

use crate::player::{Player, PlayerId, WALK_SPEED};
use crate::players::Players;
use crate::visits::Visit;
use chunkwright_protocol::{Abilities, GameMode, Location};
use chunkwright_world::DimensionId;

/// In blocks, along each axis.
const ELBOW_ROOM: f64 = 2.0;

/// A player as they were before their run. While there is one, it is what is saved of them.
#[derive(Debug)]
pub(crate) struct Deposit {
    pub(crate) visit: Visit,
    abilities: Abilities,
}

/// Backs a player up, and leaves them on foot at the usual speed, with nothing to build with or to
/// glide on.
pub(super) fn take(players: &mut Players, id: PlayerId) {
    let Some(player) = players.get_mut(&id).filter(|it| !it.is_running()) else { return };
    player.deposit = Some(Deposit { visit: Visit::of(player), abilities: player.abilities });
    player.take_mode(GameMode::Adventure);
    player.abilities.walk_speed = WALK_SPEED;
    player.inventory.slots.fill(None);
    player.inventory.spare.clear();
    send_state(players, id);
}

/// Restores all but the player's place, which it returns.
pub(super) fn restore(players: &mut Players, id: PlayerId) -> Option<(DimensionId, Location)> {
    let player = players.get_mut(&id)?;
    let Deposit { visit, abilities } = player.deposit.take()?;
    let place = (visit.dimension.clone(), visit.location);
    player.abilities = abilities;
    // An earlier command may have given them an item since.
    let gained = std::mem::take(&mut player.inventory);
    visit.restore(player);
    player.inventory.spare.extend(gained.slots.into_iter().flatten().chain(gained.spare));
    player.inventory.unpack();
    // The permission to build may have changed meanwhile.
    player.fit_mode();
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
        self.deposit.is_some()
    }

    /// Whether another player is near enough to push this one off a course. A client does that to
    /// itself, so it must not be shown them.
    pub(crate) fn is_jostled_by(&self, other: &Self) -> bool {
        let mut gaps = self.location.position.iter().zip(other.location.position);
        self.is_running() && gaps.all(|(own, others)| (own - others).abs() < ELBOW_ROOM)
    }
}
