//! Joining, leaving, and players seeing each other.

use crate::broadcast::Broadcast;
use crate::game::Game;
use crate::net::{Arrival, Link};
use crate::player::{Player, PlayerId};
use crate::visits::Visit;
use chunkwright_geom::ChunkPos;
use chunkwright_protocol::{
    Appearance, Color, GameMode, Hand, Join, Look, Packets, Profile, State, Text,
};
use chunkwright_world::DimensionId;
use tracing::{error, info};

impl Game {
    /// Whether a player may join. The error is what they are told.
    pub(crate) fn admit(&mut self, profile: &Profile) -> Result<(), String> {
        if self.is_stopping {
            return Err("The server is stopping.".into());
        }
        if self.lists.recognise(profile) {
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
        let Arrival { profile, version, settings, visit } = arrival;
        self.admit(&profile)?;
        if let Some(twin) = self.players.values().find(|it| it.profile.uuid == profile.uuid) {
            self.remove(twin.id, "You have joined from another place.");
        }
        let id = PlayerId(self.new_entity());
        // The file may have been read before the last visit was written.
        let visit = self.visits.ended.get(&profile.uuid).cloned().unwrap_or(visit);
        let place = (visit.dimension.clone(), visit.location);
        let mut player = Player::new(id, profile, version, link, place);
        visit.restore(&mut player);
        player.permissions = self.given_standing(&player).permissions;
        player.fit_mode();
        player.loading = Some(self.ticks);
        player.sight.distance = self.config.view_distance;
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
        self.seat(id);
        self.greet_guest(id);
        self.enter_dimension(id);
        info!("{greeting}");
        self.broadcast(&Text::new(&greeting).color(Color::Yellow));
        Ok(id)
    }

    /// Takes a player out of the game, if they are still in it, and tells them why.
    pub(crate) fn remove(&mut self, id: PlayerId, reason: &str) {
        self.see_guest_off(id);
        // What they hold on the pointer goes back into the open container, or else is saved here.
        if !self.building.is_occupied(id) {
            self.pocket(id);
        }
        let Some(mut player) = self.players.remove(&id) else { return };
        player.packets.disconnect(State::Play, reason);
        // A client too slow to take this is closed on all the same.
        let _ = player.flush();
        self.visits.ended.insert(player.profile.uuid, Visit::of(&player));
        self.scenery.forget(&mut player);
        self.unseat(id);
        self.wind_up_building(&player);
        self.remember(player.profile.uuid);
        for other in self.players.values_mut() {
            if other.sees.remove(&id) {
                other.packets.remove_entities(&[id.0]);
            }
            other.packets.unlist_player(player.profile.uuid);
        }
        let farewell = format!("{} left the game", player.profile.name);
        info!("{farewell}: {reason}");
        self.broadcast(&Text::new(&farewell).color(Color::Yellow));
    }

    /// Sends all that a client forgets when it gets a dimension.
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
        player.offer_switcher();
    }

    /// Shows a player's arm swinging to those who see them.
    pub(crate) fn show_swing(&mut self, id: PlayerId, hand: Hand) {
        let viewers = self.players.values_mut().filter(|it| it.sees.contains(&id));
        viewers.for_each(|viewer| viewer.packets.swing(id.0, hand));
    }

    /// Tells each player of those who came into sight, moved or went out of it.
    pub(crate) fn show_players(&mut self) {
        let mut players = Vec::from_iter(self.players.values_mut());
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
                    packets.send(&mut viewer.packets, |to| news(other, *has_new_equipment, to));
                }
            }
        }
        for player in players {
            // The owner's client is ahead of us in all else.
            let settings = |it: Appearance| (it.skin_layers, it.is_left_handed);
            if settings(player.shown.1) != settings(player.appearance) {
                player.packets.appearance(player.id.0, player.appearance);
            }
            player.shown = (player.location, player.appearance, player.pose());
        }
    }
}

/// Shows a player who has come into sight, or hides one. Says whether the player was seen already,
/// and still is.
fn keep_in_sight(player: &Player, chunk: ChunkPos, viewer: &mut Player) -> bool {
    let entity = player.id.0;
    let is_hidden = player.mode == GameMode::Spectator && viewer.mode != GameMode::Spectator;
    if is_hidden
        || viewer.is_jostled_by(player)
        || viewer.dimension != player.dimension
        || !viewer.sight.has(chunk)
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

/// What has changed about a player since the last tick.
fn news(player: &Player, has_new_equipment: bool, packets: &mut Packets) {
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
