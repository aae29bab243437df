//! Joining and leaving.

use super::Game;
use crate::building;
use crate::net::{Arrival, Link};
use crate::player::{Player, PlayerId};
use chunkwright_protocol::{Color, Join, Profile, State, Text};
use tracing::{error, info};

/// Whether a player may join. The error is what they are told.
pub(crate) fn admit(game: &mut Game, profile: &Profile) -> Result<(), String> {
    if game.is_stopping {
        return Err("The server is stopping.".into());
    }
    if game.lists.update_entries(profile) {
        let lists = game.lists.clone();
        game.saver.queue(move |editor| {
            lists.write(editor.world()).unwrap_or_else(|cause| error!("{cause}"));
        });
    }
    game.lists.admit(profile)?;
    let others = game.players.values().filter(|player| player.profile.uuid != profile.uuid);
    if others.count() >= game.config.max_players {
        return Err("The server is full.".into());
    }
    Ok(())
}

/// Puts a player who has come through login and configuration into the world.
pub(crate) fn join(game: &mut Game, arrival: Arrival, link: Link) -> Result<PlayerId, String> {
    let Arrival { profile, version, settings, data } = arrival;
    admit(game, &profile)?;
    if let Some(duplicate) = game.players.with_uuid(profile.uuid) {
        remove(game, duplicate.id, "You have joined from another place.");
    }
    let id = PlayerId(game.new_entity());
    // The file may have been read before their last departure was written to it.
    let data = game.player_store.at_last_departure(profile.uuid).unwrap_or(data);
    let place = (data.dimension.clone(), data.location);
    let mut player = Player::new(id, profile, version, link, place);
    data.restore(&mut player);
    player.permissions = game.sessions.configured_standing(&player, &game.lists).permissions;
    player.apply_build_permission();
    player.loading = Some(game.ticks);
    player.view.distance = game.config.view_distance;
    settings.inspect(|&settings| player.configure(settings, game.config.view_distance));
    player.packets.join(&Join {
        entity: id.0,
        dimensions: &game.dimensions.all,
        dimension: game.dimensions.index_of(&player.dimension),
        mode: player.mode,
        view_distance: game.config.view_distance,
        is_online: !game.config.offline || game.config.velocity_secret.is_some(),
    });
    player.packets.list_player(&player.profile, player.mode);
    for other in game.players.values_mut() {
        other.packets.list_player(&player.profile, player.mode);
        player.packets.list_player(&other.profile, other.mode);
    }
    let greeting = format!("{} joined the game", player.profile.name);
    game.players.insert(id, player);
    game.commands().add_player(id);
    game.parkour.add_participant(&game.players, id);
    game.travel().enter_dimension(id);
    info!("{greeting}");
    game.players.broadcast(&Text::new(&greeting).color(Color::Yellow));
    Ok(id)
}

/// Takes a player out of the game, if they are still in it, and tells them why.
pub(crate) fn remove(game: &mut Game, id: PlayerId, reason: &str) {
    // They are saved as they were before their run.
    game.runs().leave(id);
    game.parkour.remove_participant(id);
    // What they hold on the pointer goes back into the open container, or else is saved here.
    if !game.building.is_occupied(id) {
        building::stow_pointer(&mut game.actions(), id);
    }
    let Some(mut player) = game.players.remove(&id) else { return };
    player.packets.disconnect(State::Play, reason);
    // A client that is too slow for this packet is disconnected anyway.
    let _ = player.flush();
    game.player_store.note_departure(&player);
    game.streamer.remove_viewer(&mut player);
    game.sessions.remove_player(id);
    game.actions().remove_player(&player);
    game.player_store.save(player.profile.uuid, &game.players, &game.building, &game.saver);
    for other in game.players.values_mut() {
        if other.sees.remove(&id) {
            other.packets.remove_entities(&[id.0]);
        }
        other.packets.unlist_player(player.profile.uuid);
    }
    let farewell = format!("{} left the game", player.profile.name);
    info!("{farewell}: {reason}");
    game.players.broadcast(&Text::new(&farewell).color(Color::Yellow));
}
