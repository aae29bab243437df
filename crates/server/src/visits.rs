//! What is kept of a player between visits, in `chunkwright/players/<uuid>.json`. The game's own
//! player files are never touched.

use crate::footing;
use crate::game::Game;
use crate::inventory::Inventory;
use crate::player::{Player, PlayerId};
use crate::saving::save_world;
use crate::travel::mode_name;
use chunkwright_blocks::DataVersion;
use chunkwright_builder::{CommandError, read_stored, write_stored};
use chunkwright_nbt::Value;
use chunkwright_protocol::{GameMode, Item, Location, Look, Uuid};
use chunkwright_world::{DimensionId, World};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tracing::error;

/// How a player left, or how a new one starts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Visit {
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

impl Visit {
    /// Reads a player's file. Without one, or without its dimension, they start at the spawn.
    pub(crate) fn read(world: &World, uuid: Uuid) -> Result<Self, CommandError> {
        let file = read_stored::<File>(world, &path(uuid))?;
        let dimension = file.as_ref().and_then(|file| file.dimension.parse().ok());
        let Some((file, dimension)) = file.zip(dimension.filter(|it| world.dimension(it).is_ok()))
        else {
            let dimension = DimensionId::overworld();
            let (location, is_flying) = footing::entrance(world, &dimension);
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

    /// Gives a player all but their place.
    pub(crate) fn restore(self, player: &mut Player) {
        player.abilities.is_flying = self.is_flying;
        player.take_mode(self.mode);
        player.inventory = self.inventory();
        player.inventory.unpack();
    }

    fn inventory(&self) -> Inventory {
        let mut inventory = Inventory::default();
        inventory.held_slot = self.held_slot;
        inventory.slots = std::array::from_fn(|slot| self.items.get(&slot).cloned());
        inventory.spare.extend(self.items.range(inventory.slots.len()..).map(|it| it.1.clone()));
        inventory
    }

    /// `pointed` is what they have on the mouse pointer.
    pub(crate) fn of(player: &Player, pointed: Option<&Item>) -> Self {
        if let Some(deposit) = &player.deposit {
            return deposit.visit.clone();
        }
        Self {
            dimension: player.dimension.clone(),
            location: player.location,
            mode: if player.is_visitor { GameMode::Creative } else { player.mode },
            is_flying: player.abilities.is_flying,
            held_slot: player.inventory.held_slot,
            items: numbered(&player.inventory, pointed),
        }
    }

    fn has_all_of(&self, other: &Self) -> bool {
        let stacks = |visit: &Self, item| visit.items.values().filter(|it| *it == item).count();
        other.items.values().all(|item| stacks(self, item) >= stacks(other, item))
    }

    fn write(&self, world: &World, uuid: Uuid) -> Result<(), CommandError> {
        let snbt = |(&slot, item): (_, &Item)| (slot, item.to_nbt(DataVersion::NEWEST).to_string());
        let file = File {
            dimension: self.dimension.to_string(),
            position: self.location.position,
            yaw: self.location.look.yaw,
            pitch: self.location.look.pitch,
            mode: mode_name(self.mode).into(),
            flying: self.is_flying,
            held_slot: self.held_slot,
            items: self.items.iter().map(snbt).collect(),
        };
        write_stored(world, &path(uuid), &file)
    }
}

impl Game {
    /// Has the files of all who are there brought up to date.
    pub(crate) fn remember_players(&mut self) {
        for id in Vec::from_iter(self.players.keys().copied()) {
            self.remember_now(id);
        }
    }

    /// The same for one of them.
    pub(crate) fn remember_now(&mut self, id: PlayerId) {
        if let Some(player) = self.players.get(&id) {
            self.note(player.profile.uuid, Visit::of(player, self.building.pointed(id)));
        }
    }

    pub(crate) fn remember(&mut self, player: &Player) {
        self.note(player.profile.uuid, Visit::of(player, None));
    }

    /// Changes what somebody carries who has been here since the start, whether or not they still are.
    pub(crate) fn amend_inventory(&mut self, uuid: Uuid, amend: impl FnOnce(&mut Inventory)) {
        if let Some(player) = self.players.values_mut().find(|it| it.profile.uuid == uuid) {
            let before = player.inventory.slots.clone();
            amend(&mut player.inventory);
            player.inventory.unpack();
            let slots = (0..).zip(&player.inventory.slots).zip(&before);
            for ((slot, item), _) in slots.filter(|((_, now), before)| now != before) {
                player.packets.window_slot(0, slot, item.as_ref());
            }
        } else if let Some(visit) = self.visits.get(&uuid) {
            let mut inventory = visit.inventory();
            amend(&mut inventory);
            self.note(uuid, Visit { items: numbered(&inventory, None), ..visit.clone() });
        }
    }

    fn note(&mut self, uuid: Uuid, visit: Visit) {
        let old = self.visits.insert(uuid, visit.clone());
        if old.as_ref() == Some(&visit) {
            return;
        }
        // What a player has put into a container is saved there before it leaves their file.
        let has_given = old.is_none_or(|old| !visit.has_all_of(&old));
        let mailbox = self.mailbox.clone();
        self.saver.queue(move |editor| {
            if !has_given || save_world(editor, &mailbox) {
                visit.write(editor.world(), uuid).unwrap_or_else(|cause| error!("{cause}"));
            }
        });
    }
}

fn numbered(inventory: &Inventory, more: Option<&Item>) -> BTreeMap<usize, Item> {
    let spare = inventory.spare.iter().chain(more).map(Some);
    let slots = inventory.slots.iter().map(Option::as_ref).chain(spare).enumerate();
    slots.filter_map(|(slot, item)| Some((slot, item?.clone()))).collect()
}

fn path(uuid: Uuid) -> String {
    format!("players/{uuid}.json")
}
