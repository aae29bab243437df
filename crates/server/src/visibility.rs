//! Showing players to each other.

use crate::broadcast::Broadcast;
use crate::player::Player;
use crate::players::Players;
use chunkwright_geom::ChunkPos;
use chunkwright_protocol::{Appearance, GameMode, Packets};

/// Tells each player of those who came into sight, moved or went out of it.
pub(crate) fn update(players: &mut Players) {
    let mut players = Vec::from_iter(players.values_mut());
    let survey = |it: &mut &mut Player| {
        if it.appearance.is_gliding && !it.can_glide() {
            it.stop_gliding();
        }
        (it.block().chunk(), it.inventory.take_change(), Broadcast::default())
    };
    let mut all = Vec::from_iter(players.iter_mut().map(survey));
    // One viewer at a time keeps all that is written to in the processor's cache.
    for viewer in 0..players.len() {
        for (other, (chunk, has_new_equipment, packets)) in all.iter_mut().enumerate() {
            if let Ok([viewer, other]) = players.get_disjoint_mut([viewer, other])
                && keep_in_sight(other, *chunk, viewer)
            {
                packets
                    .send(&mut viewer.packets, |to| write_changes(other, *has_new_equipment, to));
            }
        }
    }
    for player in players {
        // A player's own client already knows the rest of their appearance.
        let settings = |it: Appearance| (it.skin_layers, it.is_left_handed);
        if settings(player.shown.1) != settings(player.appearance) {
            player.packets.appearance(player.id.0, player.appearance);
        }
        player.shown = (player.location, player.appearance, player.pose());
    }
}

/// Shows a player who has come into sight, or hides one. Says whether the player was seen already,
/// and still is.
fn keep_in_sight(player: &Player, chunk: ChunkPos, viewer: &mut Player) -> bool {
    let entity = player.id.0;
    let is_hidden = player.mode == GameMode::Spectator && viewer.mode != GameMode::Spectator;
    if is_hidden
        || viewer.can_be_pushed_by(player)
        || viewer.dimension != player.dimension
        || !viewer.view.has(chunk)
    {
        if viewer.sees.remove(&player.id) {
            viewer.packets.remove_entities(&[entity]);
        }
    } else if viewer.sees.insert(player.id) {
        viewer.packets.spawn_player(entity, player.profile.uuid, player.location);
        viewer.packets.appearance(entity, player.appearance);
        viewer.packets.pose(entity, player.pose());
        viewer.packets.equipment(entity, &player.inventory.equipment());
    } else {
        return true;
    }
    false
}

/// Writes what has changed about a player since the last tick.
fn write_changes(player: &Player, has_new_equipment: bool, packets: &mut Packets) {
    let (entity, (location, appearance, pose)) = (player.id.0, player.shown);
    if has_new_equipment {
        packets.equipment(entity, &player.inventory.equipment());
    }
    if location != player.location {
        packets.move_entity(entity, location, player.location, player.on_ground);
    }
    if appearance != player.appearance {
        packets.appearance(entity, player.appearance);
    }
    if pose != player.pose() {
        packets.pose(entity, player.pose());
    }
}
