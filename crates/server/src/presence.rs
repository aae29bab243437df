//! Joining and leaving.

use crate::game::Game;
use crate::net::{Arrival, Link};
use crate::player::{Player, PlayerId};
use chunkwright_protocol::{Color, Join, Look, Profile, State, Text};
use chunkwright_world::DimensionId;
use tracing::{error, info};

impl Game {
    /// Whether a player may join. The error is what they are told.
    pub(crate) fn admit(&mut self, profile: &Profile) -> Result<(), String> {
        if self.is_stopping {
            return Err("The server is stopping.".into());
        }
        if self.lists.update_entries(profile) {
            let lists = self.lists.clone();
            self.saver.queue(move |editor| {
                lists.write(editor.world()).unwrap_or_else(|cause| error!("{cause}"));
            });
        }
        self.lists.admit(profile)?;
        let others = self.players.values().filter(|player| player.profile.uuid != profile.uuid);
        if others.count() >= self.config.max_players {
            return Err("The server is full.".into());
        }
        Ok(())
    }

    /// Puts a player who has come through login and configuration into the world.
    pub(crate) fn join(&mut self, arrival: Arrival, link: Link) -> Result<PlayerId, String> {
        let Arrival { profile, version, settings, data } = arrival;
        self.admit(&profile)?;
        if let Some(duplicate) = self.players.with_uuid(profile.uuid) {
            self.remove(duplicate.id, "You have joined from another place.");
        }
        let id = PlayerId(self.new_entity());
        // The file may have been read before their last departure was written to it.
        let data = self.player_store.at_last_departure(profile.uuid).unwrap_or(data);
        let place = (data.dimension.clone(), data.location);
        let mut player = Player::new(id, profile, version, link, place);
        data.restore(&mut player);
        player.permissions = self.sessions.configured_standing(&player, &self.lists).permissions;
        player.apply_build_permission();
        player.loading = Some(self.ticks);
        player.view.distance = self.config.view_distance;
        settings.inspect(|&settings| player.configure(settings, self.config.view_distance));
        player.packets.join(&Join {
            entity: id.0,
            dimensions: &self.dimensions,
            dimension: self.index_of(&player.dimension),
            mode: player.mode,
            view_distance: self.config.view_distance,
            is_online: !self.config.offline || self.config.velocity_secret.is_some(),
        });
        player.packets.list_player(&player.profile, player.mode);
        for other in self.players.values_mut() {
            other.packets.list_player(&player.profile, player.mode);
            player.packets.list_player(&other.profile, other.mode);
        }
        let greeting = format!("{} joined the game", player.profile.name);
        self.players.insert(id, player);
        self.add_builder(id);
        self.parkour.add_participant(&self.players, id);
        self.enter_dimension(id);
        info!("{greeting}");
        self.players.broadcast(&Text::new(&greeting).color(Color::Yellow));
        Ok(id)
    }

    /// Takes a player out of the game, if they are still in it, and tells them why.
    pub(crate) fn remove(&mut self, id: PlayerId, reason: &str) {
        // They are saved as they were before their run.
        self.leave_run(id);
        self.parkour.remove_participant(id);
        // What they hold on the pointer goes back into the open container, or else is saved here.
        if !self.building.is_occupied(id) {
            self.stow_pointer(id);
        }
        let Some(mut player) = self.players.remove(&id) else { return };
        player.packets.disconnect(State::Play, reason);
        // A client that is too slow for this packet is disconnected anyway.
        let _ = player.flush();
        self.player_store.note_departure(&player);
        self.streamer.remove_viewer(&mut player);
        self.sessions.remove_player(id);
        self.finish_building(&player);
        self.player_store.save(player.profile.uuid, &self.players, &self.building, &self.saver);
        for other in self.players.values_mut() {
            if other.sees.remove(&id) {
                other.packets.remove_entities(&[id.0]);
            }
            other.packets.unlist_player(player.profile.uuid);
        }
        let farewell = format!("{} left the game", player.profile.name);
        info!("{farewell}: {reason}");
        self.players.broadcast(&Text::new(&farewell).color(Color::Yellow));
    }

    /// Sends the state that a client resets when it enters a dimension.
    pub(crate) fn enter_dimension(&mut self, id: PlayerId) {
        let Some(player) = self.players.get_mut(&id) else { return };
        player.packets.abilities(player.abilities);
        player.packets.reach(id.0, player.mode);
        let spawn = self.editor.world().spawn();
        player.packets.spawn_point(DimensionId::overworld().as_str(), spawn, Look::default());
        player.teleport(player.location);
        player.packets.time(0, self.time_of_day, false);
        player.packets.await_chunks();
        player.packets.appearance(id.0, player.appearance);
        player.inventory.send_with_hand(&mut player.packets);
        player.packets.full_health();
        player.update_mode_switcher();
    }
}
