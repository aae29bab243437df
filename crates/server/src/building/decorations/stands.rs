//! Armour stands.

use super::{Gesture, Outcome, kind_of, rotation};
use crate::building::context::Blocks;
use crate::building::items::bare;
use crate::building::rules::{Aim, is_replaceable};
use crate::building::{Refusal, stacks};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::entity::block_of;
use chunkwright_geom::{BlockPos, Direction};
use chunkwright_nbt::{Compound, List, Value, compound};
use chunkwright_protocol::Item;

/// The snapshot of 1.21.5 that gathered an entity's items in `equipment`.
const EQUIPMENT: DataVersion = DataVersion(4301);
/// The degrees between two ways that a stand can face.
const TURN: f32 = 45.0;

/// Where a stand has an item.
struct Slot {
    key: &'static str,
    /// Before [`EQUIPMENT`]: its list, its place there, and the list's length.
    old: (&'static str, usize, usize),
    /// The endings of the names of the items that go there.
    endings: &'static [&'static str],
    /// How high it is on a stand of the usual size.
    height: f64,
}

/// An item goes into the first that takes it.
const SLOTS: [Slot; 6] = [
    Slot {
        key: "head",
        old: ("ArmorItems", 3, 4),
        endings: &["_helmet", "_head", "_skull", "carved_pumpkin"],
        height: 1.8,
    },
    Slot {
        key: "chest",
        old: ("ArmorItems", 2, 4),
        endings: &["_chestplate", "elytra"],
        height: 1.3,
    },
    Slot { key: "legs", old: ("ArmorItems", 1, 4), endings: &["_leggings"], height: 0.7 },
    Slot { key: "feet", old: ("ArmorItems", 0, 4), endings: &["_boots"], height: 0.2 },
    Slot { key: "offhand", old: ("HandItems", 1, 2), endings: &["shield"], height: 1.0 },
    Slot { key: "mainhand", old: ("HandItems", 0, 2), endings: &[""], height: 1.0 },
];

/// The data of the stand that a click puts up, facing the player, and the blocks that it is in.
pub(super) fn placed(blocks: &Blocks<'_>, aim: &Aim) -> Option<(Compound, Vec<BlockPos>)> {
    let feet = if is_replaceable(blocks.get(aim.pos)?) { aim.pos } else { aim.pos.step(aim.face) };
    let cells = vec![feet, feet.step(Direction::Up)];
    let has_room = cells.iter().all(|&pos| blocks.get(pos).is_some_and(|it| it.boxes().is_empty()));
    let is_there =
        |(_, it): &(_, Compound)| kind_of(it) == "armor_stand" && block_of(it) == Some(feet);
    if aim.face == Direction::Down
        || !has_room
        || blocks.entities(feet.chunk()).iter().any(is_there)
    {
        return None;
    }
    let [x, y, z] = feet.to_array().map(f64::from);
    let yaw = wrapped(((aim.look.yaw + 180.0) / TURN).round() * TURN);
    Some((
        compound! { "Pos" => List::from_iter([x + 0.5, y, z + 0.5]), "Rotation" => rotation(yaw, 0.0) },
        cells,
    ))
}

/// A hit breaks the stand. A right click puts the held item on it, or takes the nearest one off.
/// A sneaking one turns it.
pub(super) fn click(
    mut data: Compound,
    version: DataVersion,
    gesture: Gesture,
    held: Option<&Item>,
) -> Result<Outcome, Refusal> {
    let worn =
        Vec::from_iter(SLOTS.iter().filter_map(|slot| Some((slot, slot.read(&data, version)?))));
    let slot = match (gesture, held) {
        (Gesture::Hit, _) => {
            return Ok(Outcome { data: None, taken: worn.into_iter().map(|it| it.1).collect() });
        }
        (Gesture::Use { is_sneaking: true, .. }, _) => {
            let yaw = data.list("Rotation").and_then(|it| it.first()?.as_float()).unwrap_or(0.0);
            data.insert("Rotation", rotation(wrapped(yaw as f32 + TURN), 0.0));
            None
        }
        (_, Some(item)) => {
            SLOTS.iter().find(|slot| slot.endings.iter().any(|it| bare(item).ends_with(it)))
        }
        (Gesture::Use { height, .. }, None) => {
            let height = height * if data.int("Small").unwrap_or(0) == 0 { 1.0 } else { 2.0 };
            worn.iter()
                .map(|it| it.0)
                .min_by(|a, b| (a.height - height).abs().total_cmp(&(b.height - height).abs()))
        }
    };
    let taken = Vec::from_iter(slot.and_then(|slot| slot.read(&data, version)));
    if let Some(slot) = slot {
        slot.write(&mut data, version, held.map(|item| stacks::stored(item, version)).transpose()?);
        if slot.key.ends_with("hand") && held.is_some() {
            data.insert("ShowArms", true);
        }
    }
    Ok(Outcome { data: Some(data), taken })
}

fn wrapped(yaw: f32) -> f32 {
    (yaw + 180.0).rem_euclid(360.0) - 180.0
}

impl Slot {
    fn read(&self, data: &Compound, version: DataVersion) -> Option<Item> {
        let (list, place, _) = self.old;
        let saved = match version < EQUIPMENT {
            true => data.list(list)?.get(place)?.as_compound()?,
            false => data.compound("equipment")?.compound(self.key)?,
        };
        stacks::taken(saved, version)
    }

    fn write(&self, data: &mut Compound, version: DataVersion, item: Option<Compound>) {
        if version < EQUIPMENT {
            let (list, place, length) = self.old;
            let old = |index| {
                data.list(list).and_then(|it| it.get(index)).and_then(Value::as_compound).cloned()
            };
            let items = (0..length).map(|index| {
                if index == place { item.clone() } else { old(index) }.unwrap_or_default()
            });
            data.insert(list, List::from_iter(items));
        } else {
            let mut equipment = data.compound("equipment").cloned().unwrap_or_default();
            match item {
                Some(item) => equipment.insert(self.key, item),
                None => equipment.remove(self.key),
            };
            data.insert("equipment", equipment);
        }
    }
}
