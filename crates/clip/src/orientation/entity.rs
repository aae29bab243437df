//! The directions and sides of entities.

use super::{block_entity, swap_fields, swaps_sides, turn_direction, turn_state};
use crate::entity::{set_vector, vector};
use chunkwright_blocks::{DataVersion, bare};
use chunkwright_convert::read_state;
use chunkwright_geom::{Direction, Transform, Turn};
use chunkwright_nbt::{Compound, List, Value};
use glam::DVec3;
use std::f64::consts::TAU;

/// The horizontal directions by the numbers that paintings use, as item frames did up to 1.12.
const COMPASS: [Direction; 4] =
    [Direction::South, Direction::West, Direction::North, Direction::East];

/// From this version on, item frames can face all six directions.
const FRAMES_ON_FLOORS: DataVersion = DataVersion(1456);

/// The id without the game's namespace.
pub(crate) fn kind(entity: &Compound) -> String {
    bare(&entity.str("id").unwrap_or_default()).to_owned()
}

pub(crate) fn is_painting(entity: &Compound) -> bool {
    kind(entity).eq_ignore_ascii_case("painting")
}

/// The key under which a hanging entity has its direction, and that direction.
pub(crate) fn facing(entity: &Compound, version: DataVersion) -> Option<(&'static str, Direction)> {
    let key = ["Facing", "facing"].into_iter().find(|key| entity.contains(key))?;
    Some((key, *numbering(entity, version).get(usize::try_from(entity.int(key)?).ok()?)?))
}

fn numbering(entity: &Compound, version: DataVersion) -> &'static [Direction] {
    if is_painting(entity) || version < FRAMES_ON_FLOORS { &COMPASS } else { &Direction::ALL }
}

/// An entity's yaw and pitch. Without a `Rotation`, those that the game would give it.
pub(crate) fn rotation(entity: &Compound, version: DataVersion) -> [f64; 2] {
    let hanging = || facing(entity, version).map(|(_, facing)| looking(facing));
    vector(entity, "Rotation").or_else(hanging).unwrap_or_default()
}

pub(crate) fn set_rotation(entity: &mut Compound, rotation: [f64; 2]) {
    entity.insert("Rotation", List::from_iter(rotation.map(|angle| angle as f32)));
}

/// The yaw and pitch of a direction.
fn looking(direction: Direction) -> [f64; 2] {
    match COMPASS.iter().position(|&it| it == direction) {
        Some(quarters) => [90.0 * quarters as f64, 0.0],
        None => [0.0, -90.0 * f64::from(direction.offset().y)],
    }
}

/// Turns an item frame or a painting, and gives its new direction, unless it cannot hang that way.
pub(crate) fn turn_hanging(
    entity: &mut Compound,
    version: DataVersion,
    turn: Turn,
) -> Option<Direction> {
    let (key, old) = facing(entity, version)?;
    let new = turn.direction(old);
    entity.insert(key, numbering(entity, version).iter().position(|&it| it == new)? as i8);
    set_rotation(entity, looking(new));
    turn_framed_item(entity, old, turn);
    Some(new)
}

/// Points the top of a frame's item where the turn takes it: a map by quarters, others by eighths.
fn turn_framed_item(frame: &mut Compound, facing: Direction, turn: Turn) {
    let Some(item) = frame.compound("Item") else { return };
    let steps = if kind(item) == "filled_map" { 4 } else { 8 };
    // The top of an item that is not rotated, and its right as seen from the front.
    let axes = |facing: Direction| {
        let top = match facing {
            Direction::Up => Direction::North,
            Direction::Down => Direction::South,
            _ => Direction::Up,
        };
        let [top, front] = [top, facing].map(|it| it.offset().to_array().map(f64::from));
        (DVec3::from(top), DVec3::from(top).cross(front.into()))
    };
    let old = frame.int("ItemRotation").unwrap_or(0).rem_euclid(8);
    let (step, (top, right)) = (TAU / steps as f64, axes(facing));
    let (sin, cos) = (old as f64 * step).sin_cos();
    let pointing = DVec3::from(Transform::from(turn).vector((top * cos + right * sin).into()));
    let (top, right) = axes(turn.direction(facing));
    let new = (pointing.dot(right).atan2(pointing.dot(top)) / step).round() as i64;
    // A comparator tells apart the two values that show a map the same way.
    frame.insert("ItemRotation", (old - old % steps + new.rem_euclid(steps)) as i8);
}

/// Turns an entity that does not hang. `turn` is the nearest one to `transform`.
pub(crate) fn turn_free(
    entity: &mut Compound,
    version: DataVersion,
    transform: Transform,
    turn: Turn,
) {
    let [yaw, pitch] = rotation(entity, version);
    set_rotation(entity, transform.view(yaw, pitch).into());
    turn_motion(entity, transform);
    turn_state(entity, "inBlockState", version, turn);
    match &*kind(entity) {
        "shulker" | "Shulker" => turn_direction(entity, "AttachFace", turn),
        "shulker_bullet" | "ShulkerBullet" => turn_direction(entity, "Dir", turn),
        "tnt" => turn_state(entity, "block_state", version, turn),
        "falling_block" => {
            turn_state(entity, "BlockState", version, turn);
            let state = entity.get("BlockState").and_then(|it| read_state(it, version));
            if let Some((state, data)) = state.zip(entity.compound_mut("TileEntityData")) {
                block_entity::turn(data, state, version, turn);
            }
        }
        _ => {}
    }
    if swaps_sides(turn) {
        mirror_body(entity);
    }
}

/// Turns an entity's velocity and acceleration.
pub(super) fn turn_motion(entity: &mut Compound, transform: Transform) {
    for key in ["Motion", "power", "direction"] {
        if let Some(old) = vector(entity, key) {
            set_vector(entity, key, transform.vector(old));
        }
    }
    // These keys belong to a shulker bullet and to a furnace minecart, which has no vertical part.
    for keys in [["TXD", "TYD", "TZD"], ["PushX", "PushY", "PushZ"]] {
        let old = keys.map(|key| entity.get(key).and_then(Value::as_float).unwrap_or(0.0));
        for (key, part) in keys.into_iter().zip(transform.vector(old)) {
            entity.get_mut(key).into_iter().for_each(|old| *old = part.into());
        }
    }
}

fn mirror_body(entity: &mut Compound) {
    if let Some(is_left_handed) = entity.int("LeftHanded") {
        entity.insert("LeftHanded", i8::from(is_left_handed == 0));
    }
    match &*kind(entity) {
        "armor_stand" | "ArmorStand" => mirror_armor_stand(entity),
        "goat" => swap_fields(entity, ["HasLeftHorn", "HasRightHorn"]),
        "mannequin" => {
            let is_left_handed = entity.str("main_hand").is_some_and(|hand| hand == "left");
            entity.insert("main_hand", if is_left_handed { "right" } else { "left" });
        }
        _ => {}
    }
}

fn mirror_armor_stand(stand: &mut Compound) {
    if let Some(pose) = stand.compound_mut("Pose") {
        swap_fields(pose, ["LeftArm", "RightArm"]);
        swap_fields(pose, ["LeftLeg", "RightLeg"]);
        for part in ["Head", "Body", "LeftArm", "RightArm", "LeftLeg", "RightLeg"] {
            if let Some([x, y, z]) = vector(pose, part) {
                pose.insert(part, List::from_iter([x, 0.0 - y, 0.0 - z].map(|it| it as f32)));
            }
        }
    }
    // A stand is always right-handed, so its items change hands.
    if let Some(equipment) = stand.compound_mut("equipment") {
        swap_fields(equipment, ["mainhand", "offhand"]);
    }
    if let Some(hands) = stand.list_mut("HandItems").filter(|hands| !hands.is_empty()) {
        let length = hands.len().max(2);
        hands.resize(length, Compound::new().into());
        hands.swap(0, 1);
    }
}
