//! Spawning item frames, paintings and armour stands from their saved data of any version.

use super::entity::{Datum, INVISIBLE};
use crate::wire::Writer;
use crate::{EquipmentSlot, Item, Location, Look, Packets, Text};
use chunkwright_blocks::bare;
use chunkwright_geom::Direction;
use chunkwright_nbt::{Compound, Value};
use uuid::Uuid;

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
    /// Shows a saved item frame, painting or armour stand under an entity id, and says whether it
    /// was one that the client can show. Names are read in their form of 1.21.5 and later.
    pub fn spawn_decoration(&mut self, entity: i32, saved: &Compound) -> bool {
        // Copied entities may share a saved UUID, and a client ignores the second one with that
        // UUID.
        let uuid = Uuid::from_u64_pair(0, entity as u64);
        let shown = match bare(&saved.str("id").unwrap_or_default()) {
            kind @ ("item_frame" | "glow_item_frame") => self.item_frame(entity, uuid, kind, saved),
            "painting" => self.painting(entity, uuid, saved),
            "armor_stand" => self.armour_stand(entity, uuid, saved),
            _ => None,
        };
        shown.is_some()
    }

    fn item_frame(&mut self, entity: i32, uuid: Uuid, kind: &str, saved: &Compound) -> Option<()> {
        let facing = saved.int("Facing").unwrap_or(0).rem_euclid(6) as i32;
        self.spawn(entity, uuid, kind, hanging(saved)?, facing);
        let item = saved.compound("Item").and_then(Item::from_nbt);
        self.metadata(entity, |w| {
            w.datum(0, Datum::Byte).byte(flag(saved, "Invisible", INVISIBLE));
            w.datum(9, Datum::Item).shown_item(item.as_ref());
            w.datum(10, Datum::Int)
                .var_int(saved.int("ItemRotation").unwrap_or(0).rem_euclid(8) as i32)
        });
        Some(())
    }

    fn painting(&mut self, entity: i32, uuid: Uuid, saved: &Compound) -> Option<()> {
        use Direction::{East, North, South, West};
        let variant = saved.str("variant").or(saved.str("Motive"))?;
        let variant = self.version().registry("painting_variant").id(&variant)?;
        let facing = saved.int("facing").or(saved.int("Facing")).unwrap_or(0).rem_euclid(4);
        let facing = [South, West, North, East][facing as usize];
        self.spawn(entity, uuid, "painting", hanging(saved)?, facing as i32);
        self.metadata(entity, |w| w.datum(9, Datum::Painting).var_int(variant + 1));
        Some(())
    }

    fn armour_stand(&mut self, entity: i32, uuid: Uuid, saved: &Compound) -> Option<()> {
        let [yaw, pitch] = numbers(saved, "Rotation").unwrap_or_default().map(|it| it as f32);
        let at = Location { position: numbers(saved, "Pos")?, look: Look { yaw, pitch } };
        self.spawn(entity, uuid, "armor_stand", at, 0);
        self.metadata(entity, |w| {
            let name = saved.get("CustomName").map(Text::from_nbt);
            let shape = [("Small", 1), ("ShowArms", 4), ("NoBasePlate", 8), ("Marker", 16)];
            w.datum(0, Datum::Byte).byte(flag(saved, "Invisible", INVISIBLE));
            w.datum(2, Datum::OptionalText).optional(name.as_ref(), Writer::text);
            w.datum(3, Datum::Bool).byte(flag(saved, "CustomNameVisible", 1));
            // Gravity is turned off, because the server does not simulate a fall.
            w.datum(5, Datum::Bool).bool(true);
            w.datum(15, Datum::Byte)
                .byte(shape.iter().map(|&(key, bit)| flag(saved, key, bit)).sum());
            let limbs = ["Head", "Body", "LeftArm", "RightArm", "LeftLeg", "RightLeg"];
            for (limb, index) in limbs.into_iter().zip(16..) {
                if let Some([x, y, z]) = saved.compound("Pose").and_then(|pose| numbers(pose, limb))
                {
                    w.datum(index, Datum::Rotations)
                        .float(x as f32)
                        .float(y as f32)
                        .float(z as f32);
                }
            }
            w
        });
        let items = EQUIPMENT.map(|(slot, key, list, index)| {
            let old = || saved.list(list)?.get(index)?.as_compound();
            let item = saved.compound("equipment").and_then(|all| all.compound(key)).or_else(old);
            (slot, item.and_then(Item::from_nbt))
        });
        self.equipment(entity, &items.each_ref().map(|(slot, item)| (*slot, item.as_ref())));
        Some(())
    }
}

/// A hanging entity is spawned at the corner of its block.
fn hanging(saved: &Compound) -> Option<Location> {
    let position = match saved.get("block_pos").and_then(Value::as_int_array) {
        Some(&[x, y, z]) => [x, y, z].map(f64::from),
        _ => [saved.int("TileX")?, saved.int("TileY")?, saved.int("TileZ")?].map(|it| it as f64),
    };
    Some(Location { position, look: Look::default() })
}

fn flag(saved: &Compound, key: &str, bit: u8) -> u8 {
    if saved.int(key).unwrap_or(0) != 0 { bit } else { 0 }
}

fn numbers<const N: usize>(saved: &Compound, key: &str) -> Option<[f64; N]> {
    let numbers = saved.list(key)?.iter().map(|it| it.as_float().filter(|it| it.is_finite()));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
