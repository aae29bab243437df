//! Entities as boxes.

use super::entity_sizes::{painting_size, usual_size};
use chunkwright_blocks::{DataVersion, bare, namespaced};
use chunkwright_chunk::entity::{uuid_of, with_passengers};
use chunkwright_convert::plain_text;
use chunkwright_geom::{Axis, COORDINATE_LIMIT, Direction};
use chunkwright_nbt::{Compound, Value};

/// The size of the box of an entity that has none, such as a marker, so that it can be picked.
const LEAST_SIZE: f64 = 0.25;

/// No side of a box is longer, whatever the entity's data says.
const GREATEST_SIZE: f64 = 256.0;

/// The thickness of an item frame or a painting.
const HANGING_DEPTH: f64 = 1.0 / 16.0;

/// The most characters of a name that are shown.
const NAME_LIMIT: usize = 100;

/// An entity, as a box of its size.
#[derive(Clone, Debug, PartialEq)]
pub struct EntityBox {
    /// Its type, with the namespace.
    pub id: String,
    /// Its custom name.
    pub name: Option<String>,
    /// Its UUID. The entities of a clip may have none.
    pub uuid: Option<u128>,
    /// The centre of the bottom of the box.
    pub position: [f64; 3],
    /// The box's size along x, y and z.
    pub size: [f64; 3],
}

impl EntityBox {
    /// The boxes of an entity and its passengers. One without a type or a position has none.
    pub(super) fn all_of(entity: &Compound, version: DataVersion) -> Vec<Self> {
        with_passengers(entity).into_iter().filter_map(|it| Self::of(it, version)).collect()
    }

    fn of(data: &Compound, version: DataVersion) -> Option<Self> {
        let id = data.str("id")?;
        let [x, y, z] = &data.list("Pos")?[..] else { return None };
        let mut position = [x.as_float()?, y.as_float()?, z.as_float()?];
        let size = match hanging_size(bare(&id), data) {
            Some(size) => {
                // The position of a hanging entity is its centre.
                position[1] -= size[1] / 2.0;
                size
            }
            None => {
                let bounded =
                    |length: f64| if length > 0.0 { length.min(GREATEST_SIZE) } else { LEAST_SIZE };
                let [width, height] = standing_size(bare(&id), data).map(bounded);
                [width, height, width]
            }
        };
        let name = data.get("CustomName").map(|name| plain_text(name, version));
        let name = name.filter(|it| !it.is_empty()).map(|it| it.chars().take(NAME_LIMIT).collect());
        let is_placed = position.iter().all(|it| it.abs() <= f64::from(2 * COORDINATE_LIMIT));
        let id = namespaced(&id).to_string();
        is_placed.then(|| Self { id, name, uuid: uuid_of(data), position, size })
    }
}

/// The size of an item frame or a painting.
fn hanging_size(kind: &str, data: &Compound) -> Option<[f64; 3]> {
    let facing = usize::try_from(data.int("Facing").or_else(|| data.int("facing"))?).ok()?;
    let (axis, [width, height]) = match kind {
        "item_frame" | "glow_item_frame" => {
            let item = data.compound("Item").and_then(|item| item.str("id"));
            let has_map = item.is_some_and(|id| bare(&id) == "filled_map");
            (Direction::ALL.get(facing)?.axis(), [if has_map { 1.0 } else { 0.75 }; 2])
        }
        "painting" => {
            let variant = data.str("variant").or_else(|| data.str("Motive")).unwrap_or_default();
            (if facing % 2 == 0 { Axis::Z } else { Axis::X }, painting_size(bare(&variant)))
        }
        _ => return None,
    };
    let mut size = [width, height, width];
    size[axis as usize] = HANGING_DEPTH;
    Some(size)
}

/// The width and height of any other entity.
fn standing_size(kind: &str, data: &Compound) -> [f64; 2] {
    let is_set = |key| data.int(key).is_some_and(|value| value != 0);
    let number = |key| data.get(key).and_then(Value::as_float);
    let factor = match kind {
        "interaction" => return ["width", "height"].map(|key| number(key).unwrap_or(1.0)),
        "area_effect_cloud" => return [number("Radius").unwrap_or(3.0) * 2.0, 0.5],
        "slime" | "magma_cube" => data.int("Size").unwrap_or(0) as f64 + 1.0,
        "armor_stand" if is_set("Marker") => 0.0,
        "armor_stand" if is_set("Small") => 0.5,
        // An item that never despawns has a negative age too.
        "item" | "experience_orb" => 1.0,
        _ if is_set("IsBaby") || data.int("Age").is_some_and(|age| age < 0) => 0.5,
        _ => 1.0,
    };
    usual_size(kind).map(|length| length * factor * scale(data).unwrap_or(1.0))
}

/// The base value of the `scale` attribute, which 1.20.5 brought and 1.21 renamed.
fn scale(data: &Compound) -> Option<f64> {
    let forms = [["attributes", "id", "base"], ["Attributes", "Name", "Base"]];
    forms.into_iter().find_map(|[list, name, base]| {
        let is_scale = |it: &&Compound| {
            it.str(name).is_some_and(|name| matches!(bare(&name), "scale" | "generic.scale"))
        };
        data.list(list)?.compounds().find(is_scale)?.get(base)?.as_float()
    })
}
