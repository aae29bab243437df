//! Entities of 1.12 and before.

use super::{FLATTENING, item};
use crate::losses::Loss;
use crate::state::write_state;
use crate::step::{Form, Move, StepContext};
use crate::text;
use crate::tree::{self, nth, snake_case};
use chunkwright_blocks::{DataVersion, legacy, namespaced};
use chunkwright_nbt::{Compound, Kind, List, Value};

/// The ids that are not just 1.13's in other letter case: those up to 1.10, then 1.11's.
#[rustfmt::skip]
const RENAMES: [(&str, &str); 36] = [
    ("EnderCrystal", "end_crystal"), ("EntityHorse", "horse"), ("EyeOfEnderSignal", "eye_of_ender"),
    ("FallingSand", "falling_block"), ("FireworksRocketEntity", "firework_rocket"),
    ("LavaSlime", "magma_cube"), ("MinecartChest", "chest_minecart"),
    ("MinecartCommandBlock", "command_block_minecart"), ("MinecartFurnace", "furnace_minecart"),
    ("MinecartHopper", "hopper_minecart"), ("MinecartRideable", "minecart"),
    ("MinecartSpawner", "spawner_minecart"), ("MinecartTNT", "tnt_minecart"),
    ("MushroomCow", "mooshroom"), ("Ozelot", "ocelot"), ("PigZombie", "zombie_pigman"),
    ("PrimedTnt", "tnt"), ("SnowMan", "snow_golem"), ("ThrownEgg", "egg"),
    ("ThrownEnderpearl", "ender_pearl"), ("ThrownExpBottle", "experience_bottle"),
    ("ThrownPotion", "potion"), ("VillagerGolem", "iron_golem"), ("WitherBoss", "wither"),
    ("XPOrb", "experience_orb"),
    ("commandblock_minecart", "command_block_minecart"), ("ender_crystal", "end_crystal"),
    ("evocation_fangs", "evoker_fangs"), ("evocation_illager", "evoker"),
    ("fireworks_rocket", "firework_rocket"), ("illusion_illager", "illusioner"),
    ("snowman", "snow_golem"), ("villager_golem", "iron_golem"),
    ("vindication_illager", "vindicator"), ("xp_bottle", "experience_bottle"),
    ("xp_orb", "experience_orb"),
];

/// The mobs that shared an id, and the tag that distinguished them.
const VARIANTS: [(&str, &str, &[&str]); 6] = [
    ("horse", "Type", &["horse", "donkey", "mule", "zombie_horse", "skeleton_horse"]),
    ("skeleton", "SkeletonType", &["skeleton", "wither_skeleton", "stray"]),
    ("guardian", "Elder", &["guardian", "elder_guardian"]),
    ("zombie", "IsVillager", &["zombie", "zombie_villager"]),
    ("zombie", "ZombieType", &["zombie", ZOMBIE, ZOMBIE, ZOMBIE, ZOMBIE, ZOMBIE, "husk"]),
    ("minecart", "Type", &["minecart", "chest_minecart", "furnace_minecart"]),
];
const ZOMBIE: &str = "zombie_villager";

/// The mob of a spawn egg's number.
pub(super) fn numbered(number: i64) -> Option<&'static str> {
    #[rustfmt::skip]
    const FROM_50: [&str; 19] = [
        "creeper", "skeleton", "spider", "giant", "zombie", "slime", "ghast", "zombie_pigman",
        "enderman", "cave_spider", "silverfish", "blaze", "magma_cube", "ender_dragon", "wither",
        "bat", "witch", "endermite", "guardian",
    ];
    #[rustfmt::skip]
    const FROM_90: [&str; 12] = [
        "pig", "sheep", "cow", "chicken", "squid", "wolf", "mooshroom", "snow_golem", "ocelot",
        "iron_golem", "horse", "rabbit",
    ];
    let runs: [(i64, &[&str]); 3] = [(50, &FROM_50), (90, &FROM_90), (120, &["villager"])];
    runs.into_iter().find_map(|(first, names)| nth(names, number.checked_sub(first)?))
}

pub(super) fn flatten(entity: &mut Compound, context: &mut StepContext<'_>) {
    const FLOAT: Form = Form::Number(Kind::Float, Kind::Float);
    const TAGS: &[Move] = &[
        Move("Health", "Health", FLOAT),
        Move("HealF", "Health", FLOAT),
        // Up to 1.8 the rider held its mount.
        Move("Riding", "", Form::Same),
    ];
    rename(entity);
    plain_name(entity);
    if !matches!(tree::id(entity), "item" | "experience_orb") {
        context.apply(TAGS, entity);
    }
    split_equipment(entity, "Equipment", ["HandItems", "ArmorItems"], Compound::new().into());
    split_equipment(
        entity,
        "DropChances",
        ["HandDropChances", "ArmorDropChances"],
        0.085_f32.into(),
    );
    for (id, data, state) in [
        ("Block", "Data", "BlockState"),
        ("TileID", "Data", "BlockState"),
        ("DisplayTile", "DisplayData", "DisplayState"),
        ("carried", "carriedData", "carriedBlockState"),
    ] {
        if let Some(block) = block(entity, id, data, context) {
            entity.insert(state, block);
        }
    }
    match tree::id(entity) {
        "painting" | "item_frame" => hanging(entity),
        "spawner_minecart" => spawner(entity, context),
        _ => {}
    }
}

/// A name was plain text.
pub(super) fn plain_name(data: &mut Compound) {
    if let Some(name) = tree::take_str(data, "CustomName").filter(|name| !name.is_empty()) {
        data.insert("CustomName", text::quoted(&name));
    }
}

/// Up to 1.8 a spawner kept each id apart from its entity's other tags.
pub(super) fn spawner(data: &mut Compound, context: &mut StepContext<'_>) {
    if let Some(id) = data.remove("EntityId") {
        tree::put(data, "SpawnData.id", id);
        tree::each(data, "SpawnData").for_each(rename);
    }
    for potential in tree::each(data, "SpawnPotentials") {
        let Some(id) = potential.remove("Type") else { continue };
        if potential.remove("Properties").is_some() {
            context.lose("Properties");
        }
        tree::put(potential, "Entity.id", id);
        tree::each(potential, "Entity").for_each(rename);
    }
}

/// Takes out a block that is stored as an id and a data value.
pub(super) fn block(
    holder: &mut Compound,
    id: &str,
    data: &str,
    context: &mut StepContext<'_>,
) -> Option<Value> {
    let id = holder.remove(id)?;
    let data = tree::take_int(holder, data).unwrap_or(0) as u8;
    let state = item::number(&id).filter(|&id| id < 256).and_then(|id| legacy(id, data));
    let stored = state.and_then(|state| write_state(state, DataVersion(FLATTENING)));
    if stored.is_none() {
        context.losses.add(Loss::Block, &id.as_str().unwrap_or_else(|| id.to_string().into()));
    }
    stored
}

fn rename(entity: &mut Compound) {
    let old = tree::id(entity);
    if old.is_empty() {
        return;
    }
    let renamed = RENAMES.iter().find(|(name, _)| *name == old);
    let mut id = renamed.map_or_else(|| snake_case(old), |(_, new)| (*new).to_owned());
    for (shared, tag, variants) in VARIANTS {
        if id == shared
            && let Some(variant) = tree::take_int(entity, tag).and_then(|it| nth(variants, it))
        {
            id = variant.to_owned();
        }
    }
    entity.insert("id", namespaced(&id));
}

/// Up to 1.8 one list held the hand and then the armour.
fn split_equipment(entity: &mut Compound, old: &str, [hands, armour]: [&str; 2], offhand: Value) {
    let Some(Value::List(slots)) = entity.remove(old) else { return };
    let mut slots = slots.into_iter();
    entity.insert(hands, List::from_iter(slots.next().into_iter().chain([offhand])));
    entity.insert(armour, List::from_iter(slots));
}

fn hanging(entity: &mut Compound) {
    // South, west, north and east: the step in x and z, and the number among all six directions.
    const SIDES: [(i64, i64, i8); 4] = [(0, 1, 3), (-1, 0, 4), (0, -1, 2), (1, 0, 5)];
    let is_frame = tree::id(entity) == "item_frame";
    // `Dir`, the oldest tag, has north and south the other way round.
    let oldest = tree::take_int(entity, "Dir").map(|dir| if dir & 1 == 0 { dir ^ 2 } else { dir });
    let before_1_8 = tree::take_int(entity, "Direction").or(oldest);
    let Some(facing) = entity.int("Facing").or(before_1_8).map(|facing| facing & 3) else { return };
    let (dx, dz, of_six) = SIDES[facing as usize];
    if !entity.contains("Facing") {
        // The anchor was the wall block, and a frame's item rotated in quarter turns.
        for (key, step) in [("TileX", dx), ("TileZ", dz)] {
            entity.int(key).map(|at| entity.insert(key, at.wrapping_add(step) as i32));
        }
        entity.int("ItemRotation").map(|turn| entity.insert("ItemRotation", (turn & 3) as i8 * 2));
    }
    entity.insert("Facing", if is_frame { of_six } else { facing as i8 });
    if let Some(motive) = tree::take_str(entity, "Motive") {
        entity.insert("Motive", namespaced(&snake_case(&motive)));
    }
}
