//! Showing the entities that a world has saved. They stand still, and make no sound.

mod decorations;
mod displays;
mod mobs;

pub use decorations::{painting_size, placeable_paintings};

use super::entity::{Datum, INVISIBLE};
use crate::wire::Writer;
use crate::{EquipmentSlot, Item, Location, Look, Packets, Text};
use chunkwright_blocks::{BlockState, bare};
use chunkwright_nbt::Compound;
use uuid::Uuid;

/// The types that have nothing to show, that would take clicks, or that a client cannot make alone.
const UNSHOWN: [&str; 6] =
    ["marker", "interaction", "player", "fishing_bobber", "lightning_bolt", "area_effect_cloud"];

/// Each slot's key in `equipment`, and its list and place there before 1.21.5.
const EQUIPMENT: [(EquipmentSlot, &str, &str, usize); 6] = [
    (EquipmentSlot::MainHand, "mainhand", "HandItems", 0),
    (EquipmentSlot::OffHand, "offhand", "HandItems", 1),
    (EquipmentSlot::Feet, "feet", "ArmorItems", 0),
    (EquipmentSlot::Legs, "legs", "ArmorItems", 1),
    (EquipmentSlot::Chest, "chest", "ArmorItems", 2),
    (EquipmentSlot::Head, "head", "ArmorItems", 3),
];

impl Packets {
    /// Shows a saved entity without its passengers, and says whether the client can show it. Texts
    /// are read in their form of 1.21.5 and later. `block` is that of a falling block or a block
    /// display. A dragon takes the next 8 entity ids too.
    pub fn spawn_saved(&mut self, entity: i32, saved: &Compound, block: BlockState) -> bool {
        self.try_spawn_saved(entity, saved, block).is_some()
    }

    fn try_spawn_saved(&mut self, entity: i32, saved: &Compound, block: BlockState) -> Option<()> {
        let id = saved.str("id")?;
        let kind = Some(bare(&id)).filter(|it| !UNSHOWN.contains(it))?;
        self.version().registry("entity_type").id(kind)?;
        // Copied entities may share a saved UUID, and a client ignores the second one with that UUID.
        let uuid = Uuid::from_u64_pair(0, entity as u64);
        if matches!(kind, "item_frame" | "glow_item_frame" | "painting") {
            return self.spawn_hanging(entity, uuid, kind, saved);
        }
        let [yaw, pitch] = numbers(saved, "Rotation").unwrap_or_default().map(|it| it as f32);
        let at = Location { position: numbers(saved, "Pos")?, look: Look { yaw, pitch } };
        self.spawn(entity, uuid, kind, at, |w| {
            if kind == "falling_block" { w.block(block) } else { w.var_int(0) }
        });
        self.metadata(entity, |w| {
            let name = saved.get("CustomName").map(Text::from_nbt);
            w.datum(0, Datum::Byte)
                .byte(flag(saved, "Invisible", INVISIBLE) | flag(saved, "Glowing", 0x40));
            w.datum(2, Datum::OptionalText).optional(name.as_ref(), Writer::text);
            w.datum(3, Datum::Bool).byte(flag(saved, "CustomNameVisible", 1));
            // It is silent and has no gravity, because the server simulates nothing.
            w.datum(4, Datum::Bool).bool(true).datum(5, Datum::Bool).bool(true);
            match kind {
                "armor_stand" => decorations::armour_stand(w, saved),
                "block_display" | "item_display" | "text_display" => {
                    displays::write(w, kind, saved, block)
                }
                "item" => w.datum(8, Datum::Item).shown_item(item(saved, "Item").as_ref()),
                _ => mobs::write(w, kind, saved),
            }
        });
        let items = EQUIPMENT.map(|(slot, key, list, index)| {
            let old = || Item::from_nbt(saved.list(list)?.get(index)?.as_compound()?);
            (slot, saved.compound("equipment").and_then(|all| item(all, key)).or_else(old))
        });
        if items.iter().any(|(_, item)| item.is_some()) {
            self.equipment(entity, &items.each_ref().map(|(slot, item)| (*slot, item.as_ref())));
        }
        Some(())
    }
}

fn item(saved: &Compound, key: &str) -> Option<Item> {
    Item::from_nbt(saved.compound(key)?)
}

fn flag(saved: &Compound, key: &str, bit: u8) -> u8 {
    if saved.int(key).unwrap_or(0) != 0 { bit } else { 0 }
}

/// The place of a saved name in a list of them.
fn index_of(saved: &Compound, key: &str, names: &str) -> Option<usize> {
    let name = saved.str(key)?;
    names.split_whitespace().position(|it| it == bare(&name))
}

fn numbers<const N: usize>(saved: &Compound, key: &str) -> Option<[f64; N]> {
    let numbers = saved.list(key)?.iter().map(|it| it.as_float().filter(|it| it.is_finite()));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl Writer {
    /// Writes a datum of floats, if there are any.
    fn floats<const N: usize>(
        &mut self,
        index: u8,
        datum: Datum,
        values: Option<[f64; N]>,
    ) -> &mut Self {
        if let Some(values) = values {
            values.iter().fold(self.datum(index, datum), |w, &it| w.float(it as f32));
        }
        self
    }

    /// Writes a datum that is sent as a VarInt, if there is one.
    fn number(&mut self, index: u8, datum: Datum, value: Option<i64>) -> &mut Self {
        if let Some(value) = value {
            self.datum(index, datum).var_int(value as i32);
        }
        self
    }
}
