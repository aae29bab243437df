//! Other players, and what all entities share.

use crate::wire::Writer;
use crate::{GameMode, Hand, Item, Location, Packets, Profile, Version};
use uuid::Uuid;

/// How a player looks, apart from their skin, pose and equipment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Appearance {
    pub is_sneaking: bool,
    pub is_sprinting: bool,
    pub is_gliding: bool,
    /// Set for a spectator.
    pub is_invisible: bool,
    /// From [`Settings`](crate::Settings).
    pub skin_layers: u8,
    pub is_left_handed: bool,
}

/// A player's pose. The discriminants are the game's ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Pose {
    #[default]
    Standing = 0,
    Gliding = 1,
    Crouching = 5,
}

/// Where an entity holds or wears an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum EquipmentSlot {
    MainHand,
    OffHand,
    Feet,
    Legs,
    Chest,
    Head,
}

/// The types of an entity's metadata, which are numbered alike in all our versions.
#[derive(Clone, Copy)]
pub(super) enum Datum {
    Byte = 0,
    Int = 1,
    Float = 3,
    Text = 5,
    OptionalText = 6,
    Item = 7,
    Bool = 8,
    Rotations = 9,
    Block = 14,
    Villager = 18,
    Pose = 20,
    Cat = 21,
    Cow = 23,
    Wolf = 25,
    Frog = 27,
    Pig = 28,
    Chicken = 30,
    Painting = 34,
    Vector = 39,
    Quaternion = 40,
    Arm = 42,
}

pub(super) const INVISIBLE: u8 = 0x20;

impl Packets {
    /// Adds a player to the list, with their skin. A client needs this for its own player too, and
    /// for any other before it can [see them](Self::spawn_player).
    pub fn list_player(&mut self, profile: &Profile, mode: GameMode) {
        let add_with_mode_and_listing = 0x01 | 0x04 | 0x08;
        self.play("player_info_update", |w| {
            w.byte(add_with_mode_and_listing).count(1).uuid(profile.uuid);
            w.name_and_properties(profile).var_int(mode as i32).bool(true)
        });
    }

    /// Changes a listed player's game mode.
    pub fn player_mode(&mut self, uuid: Uuid, mode: GameMode) {
        self.play("player_info_update", |w| w.byte(0x04).count(1).uuid(uuid).var_int(mode as i32));
    }

    /// Takes a player off the list.
    pub fn unlist_player(&mut self, uuid: Uuid) {
        self.play("player_info_remove", |w| w.list([uuid], Writer::uuid));
    }

    /// Shows another player.
    pub fn spawn_player(&mut self, entity: i32, uuid: Uuid, at: Location) {
        self.spawn(entity, uuid, "player", at, |w| w.var_int(0));
    }

    /// Sets how a player looks. Sent for the client's own, it shows their skin's outer layers,
    /// and overrides whether they sprint and glide.
    pub fn appearance(&mut self, entity: i32, appearance: Appearance) {
        let Appearance { is_sneaking, is_sprinting, is_gliding, is_invisible, .. } = appearance;
        let flags =
            u8::from(is_sneaking) << 1 | u8::from(is_sprinting) << 3 | u8::from(is_gliding) << 7;
        self.metadata(entity, |w| {
            w.datum(0, Datum::Byte).byte(flags | if is_invisible { INVISIBLE } else { 0 });
            w.datum(15, Datum::Arm).bool(!appearance.is_left_handed);
            w.datum(16, Datum::Byte).byte(appearance.skin_layers)
        });
    }

    /// Sets another player's pose. A client computes its own, and this would move its camera.
    pub fn pose(&mut self, entity: i32, pose: Pose) {
        self.metadata(entity, |w| w.datum(6, Datum::Pose).var_int(pose as i32));
    }

    /// Sets what an entity holds and wears in these slots.
    pub fn equipment(&mut self, entity: i32, items: &[(EquipmentSlot, Option<&Item>)]) {
        let Some(((last_slot, last), others)) = items.split_last() else { return };
        self.play("set_equipment", |w| {
            w.var_int(entity);
            for &(slot, item) in others {
                w.byte(slot as u8 | 0x80).shown_item(item);
            }
            w.byte(*last_slot as u8).shown_item(*last)
        });
    }

    /// Moves and turns an entity over one tick. `from` must be where this client was last told that it is.
    pub fn move_entity(&mut self, entity: i32, from: Location, to: Location, on_ground: bool) {
        // Deltas are in 4096ths of a block between rounded positions, so errors do not add up.
        let fixed = |along: f64| (along * 4096.0 + 0.5).floor();
        let step = [0, 1, 2].map(|axis| fixed(to.position[axis]) - fixed(from.position[axis]));
        let has_paths = self.version() >= Version::V26_3;
        if step.iter().all(|along| along.abs() <= i16::MAX.into()) {
            self.play("move_entity_pos_rot", |w| {
                w.var_int(entity);
                if has_paths {
                    // Without a step the client takes two ticks for each move, and falls behind.
                    let (steps, ticks) = (1, 1);
                    w.var_int(steps << 1 | i32::from(on_ground)).var_int(ticks);
                }
                step.iter().fold(&mut *w, |w, &along| w.short(along as i16));
                w.angle(to.look.yaw).angle(to.look.pitch);
                if has_paths { w } else { w.bool(on_ground) }
            });
        } else {
            self.play("entity_position_sync", |w| {
                let (straight_path, velocity) = (0, [0.0; 3]);
                w.var_int(entity);
                if has_paths {
                    w.var_int(straight_path).point(to.position);
                } else {
                    w.point(to.position).point(velocity);
                }
                w.look(to.look).bool(on_ground)
            });
        }
        if to.look.yaw != from.look.yaw {
            self.play("rotate_head", |w| w.var_int(entity).angle(to.look.yaw));
        }
    }

    /// Swings a player's arm.
    pub fn swing(&mut self, entity: i32, hand: Hand) {
        if self.version() >= Version::V26_3 {
            let (whack, ticks) = (1, 6);
            self.play("swing_animation", |w| {
                w.var_int(entity).var_int(hand as i32).var_int(whack).var_int(ticks)
            });
        } else {
            self.play("animate", |w| {
                w.var_int(entity).byte(if hand == Hand::Main { 0 } else { 3 })
            });
        }
    }

    /// Removes entities from the client.
    pub fn remove_entities(&mut self, entities: &[i32]) {
        self.play("remove_entities", |w| w.list(entities.iter().copied(), Writer::var_int));
    }

    /// `data` writes a number, such as the direction in which something hangs.
    pub(super) fn spawn(
        &mut self,
        entity: i32,
        uuid: Uuid,
        kind: &str,
        at: Location,
        data: impl FnOnce(&mut Writer) -> &mut Writer,
    ) {
        self.play("add_entity", |w| {
            let no_velocity = 0;
            w.var_int(entity)
                .uuid(uuid)
                .id("entity_type", kind)
                .point(at.position)
                .byte(no_velocity);
            data(w.angle(at.look.pitch).angle(at.look.yaw).angle(at.look.yaw))
        });
    }

    pub(super) fn metadata(&mut self, entity: i32, data: impl FnOnce(&mut Writer) -> &mut Writer) {
        self.play("set_entity_data", |w| data(w.var_int(entity)).byte(0xff));
    }
}

impl Writer {
    pub(super) fn datum(&mut self, index: u8, datum: Datum) -> &mut Self {
        self.byte(index).var_int(datum as i32)
    }
}
