//! What 1.12 kept in block entities or worked out from neighbours, and is now part of the state.

use super::{entity, item};
use crate::forms::DYES;
use crate::step::StepContext;
use crate::text;
use crate::tree::{self, nth};
use chunkwright_blocks::{BlockKind, BlockState, bare};
use chunkwright_geom::{BlockPos, Direction};
use chunkwright_nbt::{Compound, Value};

const SKULLS: [(&str, &str); 6] = [
    ("skeleton", "skull"),
    ("wither_skeleton", "skull"),
    ("zombie", "head"),
    ("player", "head"),
    ("creeper", "head"),
    ("dragon", "head"),
];

/// A 1.12 block with the properties that its block entity held: the colour of a bed or banner, the
/// kind and rotation of a skull, the plant in a pot, the pitch of a note block.
pub fn absorb(state: BlockState, data: &Compound) -> BlockState {
    let with = |state: BlockState, key, tag| {
        data.int(tag).and_then(|value| state.with(key, &value.to_string())).unwrap_or(state)
    };
    let absorbed = || match name(state) {
        "red_bed" => renamed(state, &format!("{}_bed", nth(&DYES, data.int("color")?)?)),
        old @ ("white_banner" | "white_wall_banner") => {
            renamed(state, &old.replace("white", nth(&DYES, inverted(data.int("Base")?))?))
        }
        old @ ("skeleton_skull" | "skeleton_wall_skull") => {
            let (mob, part) = nth(&SKULLS, data.int("SkullType").unwrap_or(0))?;
            let new = old.replace("skeleton", mob).replace("skull", part);
            Some(with(renamed(state, &new)?, "rotation", "Rot"))
        }
        "note_block" => {
            let powered = data.int("powered").is_some_and(|flag| flag != 0);
            with(state, "note", "note").with("powered", &powered.to_string())
        }
        _ if is_pot(state) => {
            let plant = item::name(data.get("Item")?, data.int("Data").unwrap_or(0));
            let potted = plant.and_then(|plant| renamed(state, &format!("potted_{}", bare(plant))));
            potted.or_else(|| renamed(state, "flower_pot"))
        }
        _ => None,
    };
    absorbed().unwrap_or(state)
}

/// A 1.12 block with what the game took from its neighbours: the other half of a door, tall plant
/// or chest, snow on grass, a note block's instrument, and the shapes of fences, stairs and wire.
///
/// `block_at` gives the blocks as they are before settling, so the order does not matter.
pub fn settle(
    pos: BlockPos,
    state: BlockState,
    block_at: &impl Fn(BlockPos) -> BlockState,
) -> BlockState {
    let beside = |side| block_at(pos.step(side));
    let is_upper = || state.get("half") == Some("upper");
    let settled = match name(state) {
        "redstone_wire" => Some(state.wired(|by| block_at(pos.offset(by.x, by.y, by.z)))),
        "chest" | "trapped_chest" => double_chest(state, beside),
        "note_block" => state.with("instrument", instrument(name(beside(Direction::Down)))),
        "grass_block" | "podzol" | "mycelium" => {
            let is_snowy = matches!(name(beside(Direction::Up)), "snow" | "snow_block");
            state.with("snowy", if is_snowy { "true" } else { "false" })
        }
        // The upper half does not say which plant it is.
        "sunflower" | "lilac" | "tall_grass" | "large_fern" | "rose_bush" | "peony"
            if is_upper() =>
        {
            let lower = beside(Direction::Down);
            lower.with("half", "upper").filter(|_| lower.get("hinge").is_none())
        }
        door if door.ends_with("_door") => {
            let (side, keys) = match is_upper() {
                true => (Direction::Down, ["facing", "open"]),
                false => (Direction::Up, ["hinge", "powered"]),
            };
            let other = Some(beside(side)).filter(|other| other.kind() == state.kind());
            keys.into_iter().try_fold(state, |state, key| state.with(key, other?.get(key)?))
        }
        _ if state.joins() => Some(state.joined(|side| {
            let next = pos.step(side);
            block_at(next).joined(|side| block_at(next.step(side)))
        })),
        _ => None,
    };
    settled.unwrap_or(state)
}

/// Whether the block entity of 1.12 is wholly in the state now.
pub(crate) fn is_absorbed(state: BlockState) -> bool {
    is_pot(state) || name(state) == "note_block"
}

pub(super) fn flatten(data: &mut Compound, context: &mut StepContext<'_>) {
    entity::plain_name(data);
    entity::spawner(data, context);
    for line in ["Text1", "Text2", "Text3", "Text4"] {
        if let Some(repaired) = data.str(line).map(|stored| text::repaired(&stored)) {
            data.insert(line, repaired);
        }
    }
    // Banners numbered their colours as dyes did, which is the reverse of wool's order.
    let invert = |data: &mut Compound, key| {
        data.int(key).map(|colour| data.insert(key, inverted(colour) as i32));
    };
    invert(data, "Base");
    tree::each(data, "Patterns").for_each(|layer| invert(layer, "Color"));
    if let Some(block) = entity::block(data, "blockId", "blockData", context) {
        data.insert("blockState", block);
    }
    let disc =
        data.remove("Record").and_then(|id| item::name(&id, 0)).filter(|it| bare(it) != "air");
    if let Some(disc) = disc.filter(|_| !data.contains("RecordItem")) {
        tree::put(data, "RecordItem.id", disc);
        tree::put(data, "RecordItem.Count", Value::Byte(1));
    }
    let absorbed: &[&str] = match tree::id(data) {
        "bed" => &["color"],
        "banner" => &["Base"],
        _ => &["SkullType", "Rot"],
    };
    absorbed.iter().for_each(|key| drop(data.remove(key)));
}

fn double_chest(state: BlockState, beside: impl Fn(Direction) -> BlockState) -> Option<BlockState> {
    let facing = state.get("facing")?;
    let right = Direction::HORIZONTAL.into_iter().find(|side| side.name() == facing)?.clockwise();
    let is_twin =
        |other: BlockState| other.kind() == state.kind() && other.get("facing") == Some(facing);
    let halves = [(right, "left"), (right.opposite(), "right")];
    state.with("type", halves.into_iter().find(|(side, _)| is_twin(beside(*side)))?.1)
}

/// 1.12 chose the instrument by the material of the block beneath, which is guessed from its name.
fn instrument(beneath: &str) -> &'static str {
    const BY_WORD: [(&str, &str); 9] = [
        ("bell", "gold_block"),
        ("flute", "clay"),
        ("chime", "packed_ice"),
        ("xylophone", "bone_block"),
        ("guitar", "_wool"),
        ("hat", "glass glass_pane glowstone sea_lantern beacon"),
        ("snare", "sand gravel concrete_powder"),
        ("bass", "_planks _log _wood bookshelf chest crafting_table jukebox note_block oak_slab"),
        (
            "basedrum",
            "stone ite _ore bricks terracotta concrete obsidian netherrack bedrock \
                      prismarine quartz_block purpur_block coal_block furnace dispenser dropper observer",
        ),
    ];
    let fits = |ends: &str| ends.split(' ').any(|end| beneath.ends_with(end));
    BY_WORD.iter().find(|(_, ends)| fits(ends)).map_or("harp", |(instrument, _)| instrument)
}

fn inverted(colour: i64) -> i64 {
    15 - (colour & 15)
}

fn is_pot(state: BlockState) -> bool {
    name(state) == "flower_pot" || name(state).starts_with("potted_")
}

fn name(state: BlockState) -> &'static str {
    bare(state.kind().name())
}

/// Another block with the same properties.
fn renamed(state: BlockState, name: &str) -> Option<BlockState> {
    let default = BlockKind::named(name)?.default_state();
    state.properties().try_fold(default, |new, (key, value)| new.with(key, value))
}
