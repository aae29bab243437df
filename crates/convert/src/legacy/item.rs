//! Items of 1.12 and before, whose `Damage` also picked the variant.

use super::entity;
use crate::forms::GAME;
use crate::losses::Loss;
use crate::step::{Form, Move, StepContext};
use crate::text;
use crate::tree::{self, nth};
use chunkwright_blocks::{bare, legacy_item, legacy_item_id, namespaced, stack_size};
use chunkwright_nbt::{Compound, Value};

#[rustfmt::skip]
const ENCHANTMENTS: [(i64, &str); 30] = [
    (0, "protection"), (1, "fire_protection"), (2, "feather_falling"), (3, "blast_protection"),
    (4, "projectile_protection"), (5, "respiration"), (6, "aqua_affinity"), (7, "thorns"),
    (8, "depth_strider"), (9, "frost_walker"), (10, "binding_curse"), (16, "sharpness"),
    (17, "smite"), (18, "bane_of_arthropods"), (19, "knockback"), (20, "fire_aspect"),
    (21, "looting"), (22, "sweeping"), (32, "efficiency"), (33, "silk_touch"), (34, "unbreaking"),
    (35, "fortune"), (48, "power"), (49, "punch"), (50, "flame"), (51, "infinity"),
    (61, "luck_of_the_sea"), (62, "lure"), (70, "mending"), (71, "vanishing_curse"),
];

/// By the low bits of `Damage` up to 1.8: the name, and whether it could be strong, and long.
#[rustfmt::skip]
const POTIONS: [(&str, bool, bool); 15] = [
    ("water", false, false), ("regeneration", true, true), ("swiftness", true, true),
    ("fire_resistance", false, true), ("poison", true, true), ("healing", true, false),
    ("night_vision", false, true), ("mundane", false, false), ("weakness", false, true),
    ("strength", true, true), ("slowness", false, true), ("leaping", true, true),
    ("harming", true, false), ("water_breathing", false, true), ("invisibility", false, true),
];

const NUMBERED: Form = Form::Within(&[Move("id", "id", Form::Code(enchantment))]);
const TAGS: &[Move] = &[
    Move("tag.ench", "tag.Enchantments", NUMBERED),
    Move("tag.StoredEnchantments", "tag.StoredEnchantments", NUMBERED),
    Move(
        "tag.display.Name",
        "tag.display.Name",
        Form::Code(|name, _| Some(text::quoted(&name.as_str()?))),
    ),
];

/// Today's name for an id, which is a number up to 1.7 and a name after.
pub(super) fn name(id: &Value, damage: i64) -> Option<&'static str> {
    legacy_item(number(id)?, u16::try_from(damage).unwrap_or(0))
}

pub(super) fn number(id: &Value) -> Option<u16> {
    match id.as_str() {
        Some(name) => legacy_item_id(&name).or_else(|| name.parse().ok()),
        None => u16::try_from(id.as_int()?).ok(),
    }
}

pub(super) fn flatten(item: &mut Compound, context: &mut StepContext<'_>) {
    let damage = tree::take_int(item, "Damage").unwrap_or(0);
    let Some(id) = item.get("id") else { return };
    let Some(name) = name(id, damage) else {
        match id.as_int() {
            Some(number) => {
                context.losses.add(Loss::Item, &format!("id {number}"));
                *item = Compound::new();
            }
            None if damage != 0 => tree::put(item, "tag.Damage", damage as i32),
            None => {}
        }
        return;
    };
    item.insert("id", name);
    context.apply(TAGS, item);
    match bare(name) {
        "filled_map" => tree::put(item, "tag.map", damage as i32),
        "potion" if tree::get(item, "tag.Potion").is_none() => potion(item, damage),
        "pig_spawn_egg" => spawn_egg(item, damage),
        banner if banner.ends_with("_banner") => drop(tree::take(item, "tag.BlockEntityTag.Base")),
        tool if damage > 0 && stack_size(tool) == Some(1) && !tool.ends_with("_bed") => {
            tree::put(item, "tag.Damage", damage as i32);
        }
        _ => {}
    }
}

fn enchantment(id: Value, _: &mut StepContext<'_>) -> Option<Value> {
    let (_, name) = ENCHANTMENTS.iter().find(|(number, _)| Some(*number) == id.as_int())?;
    Some(namespaced(name).into())
}

fn potion(item: &mut Compound, bits: i64) {
    let (name, can_be_strong, can_be_long) = nth(&POTIONS, bits & 15).unwrap_or(POTIONS[7]);
    let (prefix, name) = match bits & 127 {
        16 => ("", "awkward"),
        32 => ("", "thick"),
        64 => ("", "mundane"),
        _ if can_be_strong && bits & 32 != 0 => ("strong_", name),
        _ if can_be_long && bits & 64 != 0 => ("long_", name),
        _ => ("", name),
    };
    tree::put(item, "tag.Potion", format!("{GAME}{prefix}{name}"));
    if bits & 0x4000 != 0 {
        item.insert("id", "minecraft:splash_potion");
    }
}

/// The mob was in `Damage` up to 1.8, and in the egg's entity after.
fn spawn_egg(item: &mut Compound, damage: i64) {
    let mob = tree::take_str(item, "tag.EntityTag.id");
    if let Some(mob) = mob.as_deref().or_else(|| entity::numbered(damage)) {
        item.insert("id", format!("{}_spawn_egg", namespaced(mob)));
    }
}
