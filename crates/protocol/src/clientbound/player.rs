//! The client's own player, and the dimension that it is in.

use super::configuration::DIMENSION_TYPE;
use crate::wire::Writer;
use crate::{Dimension, GameMode, Location, Look, Packets, Sky, Version};
use chunkwright_geom::BlockPos;

/// What a client is told when it enters play.
#[derive(Clone, Copy, Debug)]
pub struct Join<'a> {
    /// The player's entity id. From 26.2 it must not be 0.
    pub entity: i32,
    /// The same as in [`Packets::finish_configuration`].
    pub dimensions: &'a [Dimension],
    /// The index in `dimensions` of the player's dimension.
    pub dimension: usize,
    /// The player's game mode.
    pub mode: GameMode,
    /// The view distance, from 2 to 32 chunks.
    pub view_distance: u8,
    /// Whether players are checked by the session server, here or at a proxy.
    pub is_online: bool,
}

/// What a player may do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Abilities {
    /// Whether a double jump starts flight.
    pub may_fly: bool,
    /// Whether they are flying now.
    pub is_flying: bool,
    /// Whether blocks break at once and stacks do not run out.
    pub is_creative: bool,
    /// The flying speed. The game's default is 0.05.
    pub fly_speed: f32,
    /// The walking speed, 0.1 by default. It only affects the field of view;
    /// [`Packets::walk_speed`] sets the real speed.
    pub walk_speed: f32,
}

impl Packets {
    /// The first packet of play.
    ///
    /// # Panics
    /// If `join.dimension` is no index of `join.dimensions`.
    pub fn join(&mut self, join: &Join) {
        self.play("login", |w| {
            let (is_hardcore, max_players, distance) = (false, 0, join.view_distance.into());
            w.int(join.entity).bool(is_hardcore).list(join.dimensions, |w, it| w.name(&it.name));
            w.var_int(max_players).var_int(distance).var_int(distance);
            // Full debug information, a respawn screen, unlimited crafting.
            w.bool(false).bool(true).bool(false).spawn(join.dimensions, join.dimension, join.mode);
            if w.version >= Version::V26_2 {
                w.bool(join.is_online);
            }
            // Chat need not be signed.
            w.bool(false)
        });
    }

    /// Moves the player to another dimension. The client forgets its chunks, entities, inventory
    /// and abilities, so go on as after [`join`](Self::join).
    ///
    /// # Panics
    /// If `dimension` is no index of `dimensions`.
    pub fn respawn(&mut self, dimensions: &[Dimension], dimension: usize, mode: GameMode) {
        let keep_attributes_and_metadata = 3;
        self.play("respawn", |w| {
            w.spawn(dimensions, dimension, mode).byte(keep_attributes_and_metadata)
        });
    }

    /// Lets the loading screen close once the player's chunk is there. Needed after each
    /// [`join`](Self::join) and [`respawn`](Self::respawn).
    pub fn await_chunks(&mut self) {
        self.play("game_event", |w| w.byte(13).float(0.0));
    }

    /// Changes the game mode. Send [`abilities`](Self::abilities) after it, and
    /// [`player_mode`](Self::player_mode), by which the client knows a spectator.
    pub fn game_mode(&mut self, mode: GameMode) {
        self.play("game_event", |w| w.byte(3).float((mode as u8).into()));
    }

    /// Enables or disables the game mode switcher and the operators' items for the player.
    pub fn operator(&mut self, entity: i32, is_operator: bool) {
        self.play("entity_event", |w| w.int(entity).byte(if is_operator { 28 } else { 24 }));
    }

    /// Sets what the player may do. Nobody takes damage.
    pub fn abilities(&mut self, abilities: Abilities) {
        let Abilities { may_fly, is_flying, is_creative, fly_speed, walk_speed } = abilities;
        let flags =
            1 | u8::from(is_flying) << 1 | u8::from(may_fly) << 2 | u8::from(is_creative) << 3;
        self.play("player_abilities", |w| w.byte(flags).float(fly_speed).float(walk_speed));
    }

    /// Sets how fast the player walks. The game's speed is 0.1.
    pub fn walk_speed(&mut self, entity: i32, speed: f32) {
        self.attribute(entity, "movement_speed", speed.into());
    }

    /// Sets how far away the player can click on blocks. A client does not derive that from the
    /// game mode.
    pub fn reach(&mut self, entity: i32, mode: GameMode) {
        let blocks = if mode == GameMode::Creative { 5.0 } else { 4.5 };
        self.attribute(entity, "block_interaction_range", blocks);
    }

    /// Fills the bars of health and food. Bots spawn only after this.
    pub fn full_health(&mut self) {
        self.play("set_health", |w| w.float(20.0).var_int(20).float(5.0));
    }

    /// Moves the player and stops them. Ignore their moves until they
    /// [confirm](crate::Play::Teleported) the id.
    pub fn teleport(&mut self, id: i32, to: Location) {
        self.play("player_position", |w| {
            w.var_int(id).point(to.position).point([0.0; 3]).look(to.look).int(0)
        });
    }

    /// Sets where compasses point.
    pub fn spawn_point(&mut self, dimension: &str, pos: BlockPos, look: Look) {
        self.play("set_default_spawn_position", |w| w.name(dimension).block_pos(pos).look(look));
    }

    /// Sets the world's age and the overworld's time of day, both in ticks. Noon is 6000.
    pub fn time(&mut self, age: i64, time_of_day: i64, is_running: bool) {
        self.play("set_time", |w| {
            w.long(age).count(1).id("world_clock", "overworld").var_long(time_of_day as u64);
            w.float(0.0).float(u8::from(is_running).into())
        });
    }

    /// Gives the client's own player night vision without an end, an icon or particles, or ends it.
    pub fn night_vision(&mut self, entity: i32, is_on: bool) {
        let (effect, amplifier, endless, flags) = (15, 0, -1, 0);
        if is_on {
            self.play("update_mob_effect", |w| {
                w.var_int(entity).var_int(effect).var_int(amplifier).var_int(endless).byte(flags)
            });
        } else {
            self.play("remove_mob_effect", |w| w.var_int(entity).var_int(effect));
        }
    }

    fn attribute(&mut self, entity: i32, name: &str, value: f64) {
        let modifiers = 0;
        self.play("update_attributes", |w| {
            w.var_int(entity).count(1).id("attribute", name).double(value).count(modifiers)
        });
    }
}

impl Writer {
    pub(super) fn look(&mut self, look: Look) -> &mut Self {
        self.float(look.yaw).float(look.pitch)
    }

    fn spawn(&mut self, dimensions: &[Dimension], index: usize, mode: GameMode) -> &mut Self {
        let Dimension { name, sky, is_flat, .. } = &dimensions[index];
        let hashed_seed = 0;
        self.count(self.version.registry(DIMENSION_TYPE).entries.len() + index);
        self.name(name).long(hashed_seed).byte(mode as u8);
        // No previous mode: -1 as a byte, or from 26.3 an optional VarInt.
        self.byte(if self.version >= Version::V26_3 { 0 } else { 0xff });
        let (is_debug, has_died, portal_cooldown) = (false, false, 0);
        let sea_level = if *sky == Sky::Nether { 32 } else { 63 };
        self.bool(is_debug)
            .bool(*is_flat)
            .bool(has_died)
            .var_int(portal_cooldown)
            .var_int(sea_level)
    }
}
