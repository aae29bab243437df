//! The directions and sides of block entities.

use super::entity::turn_motion;
use super::{swap_fields, swaps_sides, turn_direction, turn_state};
use crate::relocation::{int_triple, set_int_triple};
use chunkwright_blocks::{BlockState, DataVersion, bare};
use chunkwright_geom::{Axis, Bounds, Direction, Turn};
use chunkwright_nbt::{Compound, List, Value};

/// The banner patterns that are each other's mirror image: by name, and by code before 1.20.5.
const MIRRORED_PATTERNS: [[&str; 2]; 14] = [
    ["stripe_left", "stripe_right"],
    ["stripe_downleft", "stripe_downright"],
    ["square_top_left", "square_top_right"],
    ["square_bottom_left", "square_bottom_right"],
    ["half_vertical", "half_vertical_right"],
    ["diagonal_left", "diagonal_right"],
    ["diagonal_up_left", "diagonal_up_right"],
    ["ls", "rs"],
    ["dls", "drs"],
    ["tl", "tr"],
    ["bl", "br"],
    ["vh", "vhr"],
    ["ld", "rud"],
    ["lud", "rd"],
];

/// A structure block's rotations, by quarter turns.
const ROTATIONS: [&str; 4] = ["NONE", "CLOCKWISE_90", "CLOCKWISE_180", "COUNTERCLOCKWISE_90"];
const MIRRORS: [(&str, Turn); 3] = [
    ("NONE", Turn::IDENTITY),
    ("LEFT_RIGHT", Turn::flip(Axis::Z)),
    ("FRONT_BACK", Turn::flip(Axis::X)),
];

/// Turns the data of a block. The state decides its kind, as schematics may omit the `id`.
pub(crate) fn turn(data: &mut Compound, state: BlockState, version: DataVersion, turn: Turn) {
    match bare(state.kind().name()) {
        "moving_piston" => {
            turn_direction(data, "facing", turn);
            turn_state(data, "blockState", version, turn);
        }
        "suspicious_sand" | "suspicious_gravel" => turn_direction(data, "hit_direction", turn),
        "sculk_catalyst" => turn_cursors(data, turn),
        "jigsaw" => turn_final_state(data, version, turn),
        "structure_block" => turn_structure(data, turn),
        "spawner" => turn_spawned(data, turn),
        "decorated_pot" if swaps_sides(turn) => mirror_sherds(data),
        name if name.ends_with("_banner") && swaps_sides(turn) => mirror_patterns(data),
        _ => {}
    }
}

fn turn_cursors(catalyst: &mut Compound, turn: Turn) {
    let cursors = catalyst.list_mut("cursors").into_iter().flat_map(List::compounds_mut);
    for side in cursors.filter_map(|it| it.list_mut("facings")).flat_map(|it| it.iter_mut()) {
        let is_named = |it: &Direction| side.as_str().is_some_and(|name| name == it.name());
        if let Some(old) = Direction::ALL.into_iter().find(is_named) {
            *side = turn.direction(old).name().into();
        }
    }
}

fn turn_final_state(jigsaw: &mut Compound, version: DataVersion, turn: Turn) {
    let release = version.release();
    let old = jigsaw.str("final_state").and_then(|text| Some(release.parse(&text).ok()?.state()));
    let new = old.map(|old| old.turned(turn)).filter(|&new| Some(new) != old);
    if let Some(spelling) = new.and_then(|new| release.write(new)) {
        jigsaw.insert("final_state", spelling.to_string());
    }
}

/// A structure block that saves gets the turned box. One that loads places its structure turned.
fn turn_structure(block: &mut Compound, turn: Turn) {
    const OFFSET: [&str; 3] = ["posX", "posY", "posZ"];
    const SIZE: [&str; 3] = ["sizeX", "sizeY", "sizeZ"];
    let Some(offset) = int_triple(block, OFFSET) else { return };
    if block.str("mode").is_some_and(|mode| mode == "LOAD") {
        // The game mirrors first, and then rotates.
        let mut settings = (0..).zip(ROTATIONS).flat_map(|(quarters, rotation)| {
            let rotate = Turn::rotate(Axis::Y, quarters);
            MIRRORS.map(|(mirror, flip)| ([mirror, rotation], flip.then(rotate)))
        });
        let stored = ["mirror", "rotation"].map(|key| block.str(key).unwrap_or("NONE".into()));
        let old = settings.clone().find(|(names, _)| stored == *names);
        let new = old.and_then(|(_, old)| settings.find(|(_, it)| *it == old.then(turn)));
        if let Some(([mirror, rotation], _)) = new {
            block.insert("mirror", mirror);
            block.insert("rotation", rotation);
            set_int_triple(block, OFFSET, turn.apply(offset));
        }
    } else if let Some(size) = int_triple(block, SIZE)
        && size.to_array().iter().all(|&length| length > 0)
    {
        let new = Bounds::new(turn.apply(offset), turn.apply(offset + size.offset(-1, -1, -1)));
        set_int_triple(block, OFFSET, new.min);
        set_int_triple(block, SIZE, (new.max - new.min).offset(1, 1, 1));
    }
}

/// Turns the motion of a spawner's entities, however its version nests them. The game gives them
/// a random rotation.
fn turn_spawned(data: &mut Compound, turn: Turn) {
    turn_motion(data, turn.into());
    for (key, value) in data.iter_mut() {
        match (key.as_bytes(), value) {
            (b"SpawnData" | b"data" | b"entity" | b"Entity", Value::Compound(inner)) => {
                turn_spawned(inner, turn);
            }
            (b"SpawnPotentials", Value::List(list)) => {
                list.compounds_mut().for_each(|inner| turn_spawned(inner, turn));
            }
            _ => {}
        }
    }
}

fn mirror_sherds(pot: &mut Compound) {
    for key in ["sherds", "shards"] {
        match pot.get_mut(key) {
            // Back, left, right and front. Those that are left out are bricks.
            Some(Value::List(sides)) if sides.len() > 1 => {
                let length = sides.len().max(4);
                sides.resize(length, "minecraft:brick".into());
                sides.swap(1, 2);
            }
            Some(Value::Compound(sides)) => swap_fields(sides, ["left", "right"]),
            _ => {}
        }
    }
}

fn mirror_patterns(banner: &mut Compound) {
    for (list, key) in [("patterns", "pattern"), ("Patterns", "Pattern")] {
        for layer in banner.list_mut(list).into_iter().flat_map(List::compounds_mut) {
            let Some(old) = layer.str(key) else { continue };
            let mut pairs = MIRRORED_PATTERNS.into_iter().flat_map(|[a, b]| [(a, b), (b, a)]);
            if let Some((name, image)) = pairs.find(|(name, _)| *name == bare(&old)) {
                let new = old.replace(name, image);
                layer.insert(key, new);
            }
        }
    }
}
