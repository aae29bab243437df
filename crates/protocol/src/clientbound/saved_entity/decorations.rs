//! Item frames, paintings and armour stands.

use super::{flag, item, numbers};
use crate::clientbound::configuration::body;
use crate::clientbound::entity::{Datum, INVISIBLE};
use crate::wire::Writer;
use crate::{Location, Look, Packets, Version};
use chunkwright_geom::Direction::{East, North, South, West};
use chunkwright_nbt::{Compound, Value};
use uuid::Uuid;

/// The width and the height of one of the game's paintings, in blocks.
pub fn painting_size(variant: &str) -> Option<[i32; 2]> {
    let registry = Version::V26_1.registry("painting_variant");
    let body = body(registry.name, registry.entry(registry.id(variant)?)?);
    Some([body.int("width")? as i32, body.int("height")? as i32])
}

/// The paintings that a plain item gives, in the order in which the game gained them.
pub fn placeable_paintings() -> impl Iterator<Item = &'static str> {
    let registry = Version::V26_1.registry("painting_variant");
    registry.members("placeable").into_iter().filter_map(|id| registry.entry(id))
}

impl Packets {
    pub(super) fn spawn_hanging(
        &mut self,
        entity: i32,
        uuid: Uuid,
        kind: &str,
        saved: &Compound,
    ) -> Option<()> {
        // A hanging entity is spawned at the corner of its block.
        let position = match saved.get("block_pos").and_then(Value::as_int_array) {
            Some(&[x, y, z]) => [x, y, z].map(f64::from),
            _ => {
                [saved.int("TileX")?, saved.int("TileY")?, saved.int("TileZ")?].map(|it| it as f64)
            }
        };
        let (at, facing) = (
            Location { position, look: Look::default() },
            saved.int("facing").or(saved.int("Facing")).unwrap_or(0),
        );
        if kind == "painting" {
            let variant = saved.str("variant").or(saved.str("Motive"));
            let variant = self
                .version()
                .registry("painting_variant")
                .id(variant.as_deref().unwrap_or("kebab"))?;
            let facing = [South, West, North, East][facing.rem_euclid(4) as usize];
            self.spawn(entity, uuid, kind, at, |w| w.var_int(facing as i32));
            self.metadata(entity, |w| w.datum(9, Datum::Painting).var_int(variant + 1));
        } else {
            self.spawn(entity, uuid, kind, at, |w| w.var_int(facing.rem_euclid(6) as i32));
            self.metadata(entity, |w| {
                w.datum(0, Datum::Byte).byte(flag(saved, "Invisible", INVISIBLE));
                w.datum(9, Datum::Item).shown_item(item(saved, "Item").as_ref());
                w.number(10, Datum::Int, Some(saved.int("ItemRotation").unwrap_or(0).rem_euclid(8)))
            });
        }
        Some(())
    }
}

pub(super) fn armour_stand<'a>(w: &'a mut Writer, saved: &Compound) -> &'a mut Writer {
    let shape = [("Small", 1), ("ShowArms", 4), ("NoBasePlate", 8), ("Marker", 16)];
    w.datum(15, Datum::Byte).byte(shape.iter().map(|&(key, bit)| flag(saved, key, bit)).sum());
    let limbs = ["Head", "Body", "LeftArm", "RightArm", "LeftLeg", "RightLeg"];
    limbs.into_iter().zip(16..).fold(w, |w, (limb, index)| {
        w.floats::<3>(
            index,
            Datum::Rotations,
            saved.compound("Pose").and_then(|pose| numbers(pose, limb)),
        )
    })
}
