//! One player in the game.

use crate::inventory::Inventory;
use crate::net::{COMPRESSION_THRESHOLD, Congested, Link};
use crate::parkour::PlayerBackup;
use crate::streaming::ChunkView;
use chunkwright_builder::Permissions;
use chunkwright_geom::{BlockPos, ChunkPos};
use chunkwright_protocol::{Abilities, Appearance, GameMode, Location, Packets, Profile};
use chunkwright_protocol::{EquipmentSlot, Pose, Settings, Version};
use chunkwright_world::{DimensionId, Progress};
use rustc_hash::FxHashSet;

/// The game's default.
pub(crate) const WALK_SPEED: f32 = 0.1;

/// A player's entity id. No later player gets the same, so it is safe to hold across threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlayerId(pub(crate) i32);

#[derive(Debug)]
pub(crate) struct Player {
    pub(crate) id: PlayerId,
    pub(crate) profile: Profile,
    /// Packets that are not sent yet. The game flushes them after each batch of tasks.
    pub(crate) packets: Packets,
    pub(crate) link: Link,
    pub(crate) dimension: DimensionId,
    pub(crate) location: Location,
    pub(crate) on_ground: bool,
    pub(crate) mode: GameMode,
    /// A copy of the session's permissions, which the session keeps up to date.
    pub(crate) permissions: Permissions,
    /// Whether the player is in adventure mode only because they may not build.
    pub(crate) is_visitor: bool,
    pub(crate) abilities: Abilities,
    pub(crate) appearance: Appearance,
    pub(crate) inventory: Inventory,
    /// The state that is restored after their parkour run.
    pub(crate) backup: Option<PlayerBackup>,
    pub(crate) view: ChunkView,
    /// The state that other players were last sent.
    pub(crate) shown: (Location, Appearance, Pose),
    /// The other players that this one has been shown.
    pub(crate) sees: FxHashSet<PlayerId>,
    /// Whether another thread is searching for a safe place to move the player to.
    pub(crate) is_finding_entrance: bool,
    /// The tick of a teleport that is to be repeated, because the client lacked the blocks there.
    /// Until then the player keeps that position.
    pub(crate) landing: Option<u64>,
    /// The tick in which they joined, until their client has the chunks under them.
    pub(crate) loading: Option<u64>,
    /// For the rate limit: the tick from which the player's chat so far no longer counts.
    pub(crate) chat_cooldown_end: u64,
    /// Where they were before their last teleport.
    pub(crate) last_place: Option<(DimensionId, Location)>,
    /// The time of day that they see in place of the server's.
    pub(crate) time_of_day: Option<i64>,
    pub(crate) has_night_vision: bool,
    /// What they were last told of the zone or the plot that they are in.
    pub(crate) zone_title: Option<String>,
    /// Tells what their click is waiting for.
    pub(crate) click_progress: Progress,
    /// The id of the latest teleport, and whether the client has confirmed it.
    teleport: (i32, bool),
}

impl Player {
    pub(crate) fn new(
        id: PlayerId,
        profile: Profile,
        version: Version,
        link: Link,
        (dimension, location): (DimensionId, Location),
    ) -> Self {
        Self {
            id,
            profile,
            packets: Packets::new(version, Some(COMPRESSION_THRESHOLD)),
            link,
            dimension,
            location,
            on_ground: false,
            mode: GameMode::Creative,
            is_visitor: false,
            permissions: Permissions::default(),
            abilities: Abilities {
                may_fly: true,
                is_flying: false,
                is_creative: true,
                fly_speed: 0.05,
                walk_speed: WALK_SPEED,
            },
            appearance: Appearance::default(),
            inventory: Inventory::default(),
            backup: None,
            view: ChunkView::default(),
            shown: (location, Appearance::default(), Pose::default()),
            sees: FxHashSet::default(),
            is_finding_entrance: false,
            landing: None,
            loading: None,
            chat_cooldown_end: 0,
            last_place: None,
            time_of_day: None,
            has_night_vision: false,
            zone_title: None,
            click_progress: Progress::default(),
            teleport: (0, true),
        }
    }

    /// The block that the feet are in.
    pub(crate) fn block(&self) -> BlockPos {
        BlockPos::containing(self.location.position)
    }

    /// The chunks under the corners of the player's body, any of which may hold their floor.
    pub(crate) fn chunks_under(&self) -> [ChunkPos; 4] {
        let [[west, y, north], [east, _, south]] = self.body();
        [[west, north], [west, south], [east, north], [east, south]]
            .map(|[x, z]| BlockPos::containing([x, y, z]).chunk())
    }

    /// Whether the client holds them, up to date or not.
    pub(crate) fn has_chunks_under(&self) -> bool {
        self.chunks_under().into_iter().all(|chunk| self.view.has(chunk))
    }

    /// The sneak key makes a flying player descend, not crouch.
    pub(crate) fn pose(&self) -> Pose {
        if self.appearance.is_gliding {
            Pose::Gliding
        } else if self.appearance.is_sneaking && !self.abilities.is_flying {
            Pose::Crouching
        } else {
            Pose::Standing
        }
    }

    /// Whether a glide can go on, unless the player has landed.
    pub(crate) fn can_glide(&self) -> bool {
        let mut worn = self.inventory.equipment().into_iter().filter_map(|(slot, item)| {
            item.filter(|_| !matches!(slot, EquipmentSlot::MainHand | EquipmentSlot::OffHand))
        });
        !self.abilities.is_flying
            && worn.any(|it| it.id() == "minecraft:elytra" || it.component("glider").is_some())
    }

    /// Ends the player's glide, if any. Their client never does so by itself.
    pub(crate) fn stop_gliding(&mut self) {
        if std::mem::take(&mut self.appearance.is_gliding) {
            self.packets.appearance(self.id.0, self.appearance);
        }
    }

    /// Sets a game mode with its abilities. This sends nothing to the client.
    pub(crate) fn set_mode(&mut self, mode: GameMode) {
        let (abilities, is_spectator) = (&mut self.abilities, mode == GameMode::Spectator);
        (self.mode, abilities.is_creative) = (mode, mode == GameMode::Creative);
        self.is_visitor = false;
        abilities.may_fly = abilities.is_creative || is_spectator;
        abilities.is_flying = is_spectator || (abilities.is_flying && abilities.may_fly);
    }

    /// Opens the client's game mode switcher, or closes it, as the permissions say.
    pub(crate) fn update_mode_switcher(&mut self) {
        self.packets.operator(self.id.0, self.permissions.allows("chunkwright.player.gamemode"));
    }

    /// Moves the player within their dimension.
    pub(crate) fn teleport(&mut self, to: Location) {
        (self.location, self.landing) = (to, None);
        self.teleport = (self.teleport.0.wrapping_add(1), false);
        self.packets.teleport(self.teleport.0, to);
    }

    pub(crate) fn confirm_teleport(&mut self, id: i32) {
        self.teleport.1 |= self.teleport.0 == id;
    }

    /// Whether moves from the client still start at the place before a teleport.
    pub(crate) fn is_teleporting(&self) -> bool {
        !self.teleport.1
    }

    /// Applies the client's options. `view_distance` is the most that the server allows.
    pub(crate) fn configure(&mut self, settings: Settings, view_distance: u8) {
        self.appearance.skin_layers = settings.skin_layers;
        self.appearance.is_left_handed = settings.is_left_handed;
        self.view.distance = settings.view_distance.clamp(2, view_distance);
    }

    pub(crate) fn flush(&mut self) -> Result<(), Congested> {
        if self.packets.bytes().is_empty() { Ok(()) } else { self.link.send(self.packets.take()) }
    }
}
