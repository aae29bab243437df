//! Item stacks from 1.13 on.

mod components;
mod tooltip;

use crate::forms::{EFFECT, EFFECTS, LOCK, SHERDS, UUID_TEXT};
use crate::step::Form::{Code, Same, Transient, Within};
use crate::step::Subject::{Components, Item};
use crate::step::{Move, Step, StepContext};
use crate::{text, tree};
use chunkwright_blocks::{DataVersion, bare, namespaced};
use chunkwright_nbt::{Compound, List, Value, compound};

/// The snapshot of 1.20.5 in which `Count` and `tag` became `count` and `components`.
const COMPONENTS: i32 = 3818;

#[rustfmt::skip]
pub(crate) const STEPS: &[Step] = &[
    // 1.14
    Step::code(1802, Item, stone_slab).only(&["stone_slab"]),
    Step::moves(1803, Item, &[Move("tag.display.Lore", "tag.display.Lore", Code(lore))]),
    // 1.16
    Step::moves(2514, Item, &[Move("tag.SkullOwner.Id", "tag.SkullOwner.Id", UUID_TEXT)]),
    // 1.20.2
    Step::moves(3568, Item, &[
        Move("tag.CustomPotionEffects", "tag.custom_potion_effects", EFFECTS),
        Move("tag.Effects", "tag.effects", Within(&[
            Move("EffectId", "id", EFFECT),
            Move("EffectDuration", "duration", Same),
        ])),
    ]),
    // 1.20.5
    Step::code(COMPONENTS, Item, components::apply_step),
    // 1.21
    Step::code(3945, Components, |data, context| {
        added(data, context, "jukebox_playable");
        added_enchantments(data, context, &["breach", "density", "wind_burst"]);
    }),
    // 1.21.2
    Step::moves(4068, Components, &[
        Move("minecraft:lock", "minecraft:lock", LOCK),
        Move("minecraft:fire_resistant", "minecraft:damage_resistant", Code(resistance)),
        Move("minecraft:food.eat_seconds", "", Same),
        Move("minecraft:food.effects", "", Same),
        Move("minecraft:food.using_converts_to", "", Same),
    ]),
    Step::code(4068, Components, |data, context| added(data, context,
        "consumable death_protection enchantable equippable glider item_model repairable \
         tooltip_style use_cooldown use_remainder")),
    // 1.21.4
    Step::moves(4175, Components, &[
        Move("minecraft:custom_model_data", "minecraft:custom_model_data", Code(model_data)),
        Move("minecraft:equippable.model", "minecraft:equippable.asset_id", Same),
    ]),
    // 1.21.5
    Step::code(4307, Components, tooltip::apply_step),
    Step::code(4310, Item, painting).only(&["painting"]),
    Step::moves(4310, Components, &[
        Move("minecraft:bucket_entity_data.BucketVariantTag", "", Same),
        Move("minecraft:bucket_entity_data.Variant", "", Same),
    ]),
    Step::code(4307, Components, |data, context| added(data, context,
        "blocks_attacks break_sound potion_duration_scale provides_banner_patterns \
         provides_trim_material weapon axolotl/ cat/ chicken/ cow/ fox/ frog/ horse/ llama/ \
         mooshroom/ parrot/ pig/ rabbit/ salmon/ sheep/ shulker/ tropical_fish/ villager/ wolf/")),
    // 1.21.11
    Step::code(4661, Components, |data, context| {
        added(data, context,
            "attack_range damage_type kinetic_weapon minimum_attack_charge piercing_weapon \
             swing_animation use_effects zombie_nautilus/");
        added_enchantments(data, context, &["lunge"]);
    }),
    // 26.1
    Step::code(4786, Components, |data, context| added(data, context,
        "additional_trade_cost dye cat/sound chicken/sound cow/sound pig/sound")),
    // 26.2
    Step::code(4903, Components, |data, context| added(data, context, "sulfur_cube_content")),
    // 26.3
    Step::moves(5006, Components, &[
        Move("minecraft:pot_decorations", "minecraft:pot_decorations", SHERDS),
        Move("minecraft:swing_animation", "minecraft:attack_animation", Same),
        Move("minecraft:map_color", "", Transient),
    ]),
    Step::code(5006, Components, |data, context| added(data, context,
        "block_transformer brewing_fuel compostable cooking_fuel cushion/ interact_animation \
         mob_visibility provides_pottery_pattern sign_text_back sign_text_front villager_food waxed")),
];

/// A stack of an item as this version stores it, or `None` if it lacks the item.
///
/// The id may be that of any release from 1.14 on. A mod's id is taken as it is.
pub fn item_stack(id: &str, count: u8, version: DataVersion) -> Option<Compound> {
    let id = if tree::is_modded(id) { id } else { version.spell_item(id)? };
    Some(if version.0 < COMPONENTS {
        compound! { "id" => id, "Count" => i8::try_from(count).unwrap_or(i8::MAX) }
    } else {
        compound! { "id" => id, "count" => i32::from(count) }
    })
}

/// `stone_slab` became `smooth_stone_slab`, and a new block took the old name.
fn stone_slab(item: &mut Compound, _: &mut StepContext<'_>) {
    item.insert("id", "minecraft:smooth_stone_slab");
}

fn lore(lines: Value, _: &mut StepContext<'_>) -> Option<Value> {
    let lines = lines.as_list()?.iter().filter_map(Value::as_str);
    Some(List::from_iter(lines.map(|line| text::quoted(&line))).into())
}

fn resistance(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    let (from, to) = context.order(Compound::new(), compound! { "types" => "#minecraft:is_fire" });
    (value == from.into()).then(|| to.into())
}

fn model_data(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    if context.forward {
        return Some(compound! { "floats" => List::from_iter([value.as_float()? as f32]) }.into());
    }
    let floats = value.as_compound().filter(|data| data.len() == 1)?.list("floats")?;
    let [only] = &floats[..] else { return None };
    Some((only.as_float()? as i32).into())
}

fn painting(item: &mut Compound, context: &mut StepContext<'_>) {
    const DATA: &str = "components.minecraft:entity_data";
    const ID: &str = "components.minecraft:entity_data.id";
    const VARIANT: &str = "components.minecraft:entity_data.variant";
    context.apply(&[Move(VARIANT, "components.minecraft:painting/variant", Same)], item);
    let tags = tree::get(item, DATA).and_then(Value::as_compound);
    if tags.is_some_and(|tags| tags.iter().any(|(key, _)| *key != "id")) {
        tree::put(item, ID, "minecraft:painting");
    } else {
        tree::take(item, DATA);
    }
}

/// When converting backward, removes the components that did not exist yet, since the game would
/// refuse the whole item. A name with a slash stands for all that start with it.
fn added(components: &mut Compound, context: &mut StepContext<'_>, names: &str) {
    if context.forward {
        return;
    }
    components.retain(|key, _| {
        let key = key.to_str();
        let key = bare(key.trim_start_matches('!'));
        let is_it = |name: &str| key == name || name.contains('/') && key.starts_with(name);
        let is_new = names.split(' ').any(is_it);
        if is_new {
            context.lose(key);
        }
        !is_new
    });
}

fn added_enchantments(components: &mut Compound, context: &mut StepContext<'_>, names: &[&str]) {
    for key in ["minecraft:enchantments", "minecraft:stored_enchantments"] {
        let Some(all) = components.compound_mut(key).filter(|_| !context.forward) else {
            continue;
        };
        for name in names.iter().map(|name| namespaced(name)) {
            if all.remove(&name).or_else(|| tree::take(all, &format!("levels.{name}"))).is_some() {
                context.lose(&name);
            }
        }
    }
}
