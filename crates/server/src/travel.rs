//! Moving players, and changing how they move.

use crate::game::Game;
use crate::player::{Player, PlayerId, WALK_SPEED};
use crate::players::Players;
use crate::safe_spawn;
use crate::sender::Sender;
use crate::sessions::sandboxes;
use chunkwright_builder::{CommandError, Reply};
use chunkwright_hosting::Destination;
use chunkwright_protocol::{GameMode, Location, Look};
use chunkwright_world::DimensionId;

/// This far below the world, the game kills a player.
const VOID_DEPTH: i32 = 64;
/// How long the repeat of a teleport waits for a chunk that keeps changing.
const LANDING_TICKS: u64 = 40;
/// A client that joins holds its player still for 60 ticks at most. This allows for delay.
const LOADING_TICKS: u64 = 40;

impl Game {
    /// Moves a player, and tells `sender` when they have arrived.
    pub(crate) fn travel(
        &mut self,
        id: PlayerId,
        to: Destination,
        sender: &Sender,
    ) -> Result<(), CommandError> {
        let Some(player) = self.players.get(&id) else { return Ok(()) };
        let (dimension, location) = match to {
            Destination::Block(block, [yaw, pitch]) => {
                let old = player.location.look;
                let yaw = yaw.map_or(old.yaw, |it| it as f32);
                let look = Look { yaw, pitch: pitch.map_or(old.pitch, |it| it as f32) };
                (player.dimension.clone(), Location { look, ..safe_spawn::in_block(block) })
            }
            Destination::Player(name) => {
                let target = self.players.named(&name)?;
                (target.dimension.clone(), target.location)
            }
            Destination::Entrance(dimension) => {
                self.move_to_entrance(id, dimension, Some(sender.clone()));
                return Ok(());
            }
        };
        self.move_to(id, dimension, location);
        report_move(&mut self.players, id, sender);
        Ok(())
    }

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
        self.leave_run(id);
        let index = self.index_of(&dimension);
        let Some(player) = self.players.get_mut(&id) else { return };
        if player.dimension == dimension {
            player.teleport(to);
        } else {
            self.streamer.remove_viewer(player);
            player.sees.clear();
            (player.dimension, player.location) = (dimension, to);
            player.packets.respawn(&self.dimensions, index, player.mode);
            self.stop_building(id);
            self.enter_dimension(id);
        }
        // The floor may be that of a sandbox to which they have just been invited.
        sandboxes::show(&self.sessions, &mut self.players, &mut self.streamer);
        // A parkour run waits for its own blocks.
        if let Some(player) = self.players.get_mut(&id).filter(|it| !it.is_running())
            && !self.streamer.has_sent_floor(player)
        {
            player.landing = Some(self.ticks);
        }
    }

    /// Moves the players who have fallen out of the world back to the spawn.
    pub(crate) fn catch_fallen(&mut self) {
        let floor =
            |it: &Player| self.dimensions[self.index_of(&it.dimension)].height.min_y - VOID_DEPTH;
        let has_fallen = |it: &&Player| !it.abilities.is_flying && it.block().y < floor(it);
        let fallen = self.players.values().filter(has_fallen).filter(|it| !it.is_finding_entrance);
        for id in Vec::from_iter(fallen.map(|player| player.id)) {
            self.move_to_entrance(id, DimensionId::overworld(), None);
        }
    }

    pub(crate) fn set_mode(&mut self, id: PlayerId, mode: GameMode) -> Reply {
        self.leave_run(id);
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
        self.leave_run(id);
        if let Some(player) = self.players.get_mut(&id) {
            (player.abilities.fly_speed, player.abilities.walk_speed) =
                (0.05 * factor, WALK_SPEED * factor);
            player.packets.abilities(player.abilities);
            player.packets.walk_speed(id.0, player.abilities.walk_speed);
        }
        Reply::new(format!("You move at {factor} times the usual speed.")).with("speed", factor)
    }

    pub(crate) fn set_time(&mut self, ticks: i64) -> Reply {
        self.time_of_day = ticks;
        self.players.values_mut().for_each(|player| player.packets.time(0, ticks, false));
        Reply::new(format!("The time is now {ticks}.")).with("ticks", ticks)
    }

    /// Finds the entrance of a dimension off the game thread, and then moves the player there.
    fn move_to_entrance(&mut self, id: PlayerId, dimension: DimensionId, sender: Option<Sender>) {
        self.leave_run(id);
        let Some(player) = self.players.get_mut(&id).filter(|it| !it.is_finding_entrance) else {
            return;
        };
        player.is_finding_entrance = true;
        let editor = self.editor.clone();
        let search = move || (safe_spawn::entrance(editor.world(), &dimension), dimension);
        self.mailbox.offload_guarded(search, move |game, ((location, is_midair), dimension)| {
            let Some(player) = game.players.get_mut(&id) else { return };
            player.is_finding_entrance = false;
            player.abilities.is_flying |= is_midair && player.abilities.may_fly;
            player.packets.abilities(player.abilities);
            game.move_to(id, dimension, location);
            sender.inspect(|sender| report_move(&mut game.players, id, sender));
        });
    }
}

fn report_move(players: &mut Players, id: PlayerId, sender: &Sender) {
    let Some(player) = players.get(&id) else { return };
    let Player { profile, dimension, .. } = player;
    let (name, block) = (&profile.name, player.block());
    let reply = Reply::new(format!("Teleported {name} to {block} in {dimension}."));
    let reply = reply.with("player", name).with("dimension", dimension);
    players.answer(sender, &Reply { position: Some(Some(block)), ..reply });
}

/// As `/gamemode` takes it.
pub(crate) fn mode_name(mode: GameMode) -> &'static str {
    ["survival", "creative", "adventure", "spectator"][mode as usize]
}
