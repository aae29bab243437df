//! A player's saved place, game mode and inventory, in `chunkwright/players/<uuid>.json`. The
//! game's own player files are never touched.

use crate::inventory::Inventory;
use crate::parkour::command_of_item;
use crate::player::Player;
use crate::safe_spawn;
use crate::travel::mode_name;
use chunkwright_blocks::DataVersion;
use chunkwright_builder::{CommandError, encode_stored, read_stored};
use chunkwright_nbt::Value;
use chunkwright_protocol::{GameMode, Item, Location, Look, Uuid};
use chunkwright_world::{DimensionId, World};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The state in which a player left, or in which a new one starts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlayerData {
    pub(crate) dimension: DimensionId,
    pub(crate) location: Location,
    mode: GameMode,
    is_flying: bool,
    held_slot: u8,
    /// By the slots of the inventory's window. Spare stacks follow the last of those.
    items: BTreeMap<usize, Item>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct File {
    dimension: String,
    position: [f64; 3],
    yaw: f32,
    pitch: f32,
    mode: String,
    flying: bool,
    held_slot: u8,
    /// Each slot's number, and its item in SNBT.
    items: Vec<(usize, String)>,
}

impl PlayerData {
    /// Reads a player's file. Without one, or without its dimension, they start at the spawn.
    pub(crate) fn read(world: &World, uuid: Uuid) -> Result<Self, CommandError> {
        let file = read_stored::<File>(world, &file_name(uuid))?;
        let dimension = file.as_ref().and_then(|file| file.dimension.parse().ok());
        let Some((file, dimension)) = file.zip(dimension.filter(|it| world.dimension(it).is_ok()))
        else {
            let dimension = DimensionId::overworld();
            let (location, is_flying) = safe_spawn::entrance(world, &dimension);
            let (mode, items) = (GameMode::Creative, BTreeMap::new());
            return Ok(Self { dimension, location, mode, is_flying, held_slot: 0, items });
        };
        let item = |(slot, snbt): &(usize, String)| {
            Some((*slot, Item::from_nbt(snbt.parse::<Value>().ok()?.as_compound()?)?))
        };
        let limit = f64::from(chunkwright_geom::COORDINATE_LIMIT);
        let look = Look { yaw: file.yaw, pitch: file.pitch };
        let mode = GameMode::ALL.into_iter().find(|&mode| mode_name(mode) == file.mode);
        Ok(Self {
            dimension,
            location: Location { position: file.position.map(|it| it.clamp(-limit, limit)), look },
            mode: mode.unwrap_or(GameMode::Creative),
            is_flying: file.flying,
            held_slot: file.held_slot.min(8),
            items: file.items.iter().filter_map(item).collect(),
        })
    }

    /// Applies everything but the place to a player.
    pub(crate) fn restore(self, player: &mut Player) {
        player.abilities.is_flying = self.is_flying;
        player.set_mode(self.mode);
        player.inventory = self.inventory();
        player.inventory.fill_from_spare();
    }

    fn inventory(&self) -> Inventory {
        let mut inventory = Inventory::default();
        inventory.held_slot = self.held_slot;
        inventory.slots = std::array::from_fn(|slot| self.items.get(&slot).cloned());
        inventory.spare.extend(self.items.range(inventory.slots.len()..).map(|it| it.1.clone()));
        inventory
    }

    /// A player's current data. During a parkour run, that is their data from before the run.
    pub(crate) fn of(player: &Player) -> Self {
        if let Some(backup) = &player.backup {
            let gained = numbered(&player.inventory)
                .into_values()
                .filter(|it| command_of_item(it).is_none());
            return backup.data.with_inventory(|it| it.spare.extend(gained));
        }
        Self {
            dimension: player.dimension.clone(),
            location: player.location,
            mode: if player.is_visitor { GameMode::Creative } else { player.mode },
            is_flying: player.abilities.is_flying,
            held_slot: player.inventory.held_slot,
            items: numbered(&player.inventory),
        }
    }

    /// A copy with a changed inventory.
    pub(crate) fn with_inventory(&self, change: impl FnOnce(&mut Inventory)) -> Self {
        let mut inventory = self.inventory();
        change(&mut inventory);
        Self { items: numbered(&inventory), dimension: self.dimension.clone(), ..*self }
    }

    /// The contents of the player's file.
    pub(crate) fn encode(&self) -> Result<Vec<u8>, CommandError> {
        let snbt = |(&slot, item): (_, &Item)| (slot, item.to_nbt(DataVersion::NEWEST).to_string());
        encode_stored(&File {
            dimension: self.dimension.to_string(),
            position: self.location.position,
            yaw: self.location.look.yaw,
            pitch: self.location.look.pitch,
            mode: mode_name(self.mode).into(),
            flying: self.is_flying,
            held_slot: self.held_slot,
            items: self.items.iter().map(snbt).collect(),
        })
    }

    /// Where a player's file is.
    pub(crate) fn path(world: &World, uuid: Uuid) -> PathBuf {
        world.folder().own_folder().join(file_name(uuid))
    }
}

fn numbered(inventory: &Inventory) -> BTreeMap<usize, Item> {
    let spare = inventory.spare.iter().map(Some);
    let slots = inventory.slots.iter().map(Option::as_ref).chain(spare).enumerate();
    slots.filter_map(|(slot, item)| Some((slot, item?.clone()))).collect()
}

fn file_name(uuid: Uuid) -> String {
    format!("players/{uuid}.json")
}
