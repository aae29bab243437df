//! Moving players, and changing how they move.

use crate::dimensions::Dimensions;
use crate::player::{Player, PlayerId, WALK_SPEED};
use crate::players::Players;
use crate::sessions::{Sessions, sandboxes};
use crate::streaming::ChunkStreamer;
use chunkwright_builder::Reply;
use chunkwright_protocol::{GameMode, Location, Look};
use chunkwright_world::{DimensionId, World};

/// This far below the world, the game kills a player.
const VOID_DEPTH: i32 = 64;
/// How long the repeat of a teleport waits for a chunk that keeps changing.
const LANDING_TICKS: u64 = 40;
/// A client that joins holds its player still for 60 ticks at most. This allows for delay.
const LOADING_TICKS: u64 = 40;

/// Moves players, and keeps their clients in step. It knows nothing of runs or open windows, so the
/// caller must end those.
#[derive(Debug)]
pub(crate) struct Travel<'a> {
    pub(crate) players: &'a mut Players,
    pub(crate) streamer: &'a mut ChunkStreamer,
    pub(crate) sessions: &'a Sessions,
    pub(crate) dimensions: &'a Dimensions,
    pub(crate) world: &'a World,
    pub(crate) ticks: u64,
}

impl Travel<'_> {
    /// Repeats the teleports whose chunks have been sent. A client falls through blocks that it lacks.
    pub(crate) fn repeat_teleports(&mut self) {
        for player in self.players.values_mut() {
            if player.loading.is_some() && player.has_chunks_under() {
                player.loading = None;
            } else if player.loading.take_if(|since| self.ticks > *since + LOADING_TICKS).is_some()
            {
                player.landing = Some(self.ticks);
            }
            let Some(since) = player.landing else { continue };
            let is_overdue = self.ticks > since + LANDING_TICKS;
            if self.streamer.has_sent_floor(player) || (is_overdue && player.has_chunks_under()) {
                player.teleport(player.location);
            }
        }
    }

    /// Moves a player to a place in any of the world's dimensions.
    pub(crate) fn move_to(&mut self, id: PlayerId, dimension: DimensionId, to: Location) {
        let index = self.dimensions.index_of(&dimension);
        let Some(player) = self.players.get_mut(&id) else { return };
        if player.dimension == dimension {
            player.teleport(to);
        } else {
            self.streamer.remove_viewer(player);
            player.sees.clear();
            (player.dimension, player.location) = (dimension, to);
            player.packets.respawn(&self.dimensions.all, index, player.mode);
            self.enter_dimension(id);
        }
        // The floor may be that of a sandbox to which they have just been invited.
        sandboxes::show(self.sessions, self.players, self.streamer);
        // A parkour run waits for its own blocks.
        if let Some(player) = self.players.get_mut(&id).filter(|it| !it.is_running())
            && !self.streamer.has_sent_floor(player)
        {
            player.landing = Some(self.ticks);
        }
    }

    /// The players who have fallen out of the world.
    pub(crate) fn fallen_players(&self) -> Vec<PlayerId> {
        let floor = |it: &Player| self.dimensions.floor_of(&it.dimension) - VOID_DEPTH;
        let has_fallen = |it: &&Player| !it.abilities.is_flying && it.block().y < floor(it);
        let fallen = self.players.values().filter(has_fallen).filter(|it| !it.is_finding_entrance);
        fallen.map(|player| player.id).collect()
    }

    pub(crate) fn set_mode(&mut self, id: PlayerId, mode: GameMode) -> Reply {
        let Some(player) = self.players.get_mut(&id) else { return Reply::default() };
        player.set_mode(mode);
        let (name, mode) = (&player.profile.name, mode_name(mode));
        let reply = Reply::new(format!("{name} is now in {mode} mode."))
            .with("player", name)
            .with("mode", mode);
        self.players.show_mode(id);
        reply
    }

    pub(crate) fn set_speed(&mut self, id: PlayerId, factor: f32) -> Reply {
        if let Some(player) = self.players.get_mut(&id) {
            (player.abilities.fly_speed, player.abilities.walk_speed) =
                (0.05 * factor, WALK_SPEED * factor);
            player.packets.abilities(player.abilities);
            player.packets.walk_speed(id.0, player.abilities.walk_speed);
        }
        Reply::new(format!("You move at {factor} times the usual speed.")).with("speed", factor)
    }

    /// Sends the state that a client resets when it enters a dimension.
    pub(crate) fn enter_dimension(&mut self, id: PlayerId) {
        let Some(player) = self.players.get_mut(&id) else { return };
        player.packets.abilities(player.abilities);
        player.packets.reach(id.0, player.mode);
        let spawn = self.world.spawn();
        player.packets.spawn_point(DimensionId::overworld().as_str(), spawn, Look::default());
        player.teleport(player.location);
        player.packets.time(0, player.time_of_day.unwrap_or(self.dimensions.time_of_day()), false);
        if player.has_night_vision {
            player.packets.night_vision(id.0, true);
        }
        player.packets.await_chunks();
        player.packets.appearance(id.0, player.appearance);
        player.inventory.send_with_hand(&mut player.packets);
        player.packets.full_health();
        player.update_mode_switcher();
    }
}

/// As `/gamemode` takes it.
pub(crate) fn mode_name(mode: GameMode) -> &'static str {
    ["survival", "creative", "adventure", "spectator"][mode as usize]
}
