//! The step of 1.20.5, in which an item's `tag` became its `components`.

use super::tooltip;
use crate::attribute::MODIFIERS;
use crate::forms::{DYE, POSITION, PROFILE};
use crate::losses::Loss;
use crate::step::Form::{Code, Named, Number, Same, Transient, Within};
use crate::step::{Form, Move, StepContext};
use crate::text;
use crate::tree;
use chunkwright_blocks::{BlockKind, DataVersion, bare, namespaced};
use chunkwright_nbt::{Compound, Kind, List, Value, compound};

const INT: Form = Number(Kind::Int, Kind::Int);
const SHAPES: [&str; 5] = ["small_ball", "large_ball", "star", "creeper", "burst"];
const EXPLOSION: Form = Within(&[
    Move("Type", "shape", Named(Kind::Byte, "", &SHAPES)),
    Move("Colors", "colors", Same),
    Move("FadeColors", "fade_colors", Same),
    Move("Trail", "has_trail", Same),
    Move("Flicker", "has_twinkle", Same),
]);

/// During the step, tags and components share one compound; only components have a namespace. The
/// steps of block entities come earlier, so a nested block entity already has its new keys.
#[rustfmt::skip]
const COMMON: &[Move] = &[
    Move("Damage", "minecraft:damage", INT),
    Move("RepairCost", "minecraft:repair_cost", INT),
    Move("CustomModelData", "minecraft:custom_model_data", INT),
    Move("Unbreakable", "minecraft:unbreakable", Code(flag)),
    Move("Enchantments", "minecraft:enchantments", Code(enchantments)),
    Move("StoredEnchantments", "minecraft:stored_enchantments", Code(enchantments)),
    Move("AttributeModifiers", "minecraft:attribute_modifiers.modifiers", MODIFIERS),
    Move("CanDestroy", "minecraft:can_break.predicates", Code(predicates)),
    Move("CanPlaceOn", "minecraft:can_place_on.predicates", Code(predicates)),
    Move("BlockEntityTag.CustomName", "minecraft:custom_name", Code(texts)),
    Move("display.Name", "minecraft:custom_name", Code(texts)),
    Move("display.Lore", "minecraft:lore", Code(texts)),
    Move("display.color", "minecraft:dyed_color.rgb", INT),
    Move("display.MapColor", "minecraft:map_color", INT),
    Move("Trim", "minecraft:trim", Same),
    Move("SkullOwner", "minecraft:profile", PROFILE),
    Move("Potion", "minecraft:potion_contents.potion", Same),
    Move("CustomPotionColor", "minecraft:potion_contents.custom_color", INT),
    Move("custom_potion_effects", "minecraft:potion_contents.custom_effects", Same),
    Move("Explosion", "minecraft:firework_explosion", EXPLOSION),
    Move("Fireworks.Explosions", "minecraft:fireworks.explosions", EXPLOSION),
    Move("Fireworks.Flight", "minecraft:fireworks.flight_duration", Same),
    Move("ChargedProjectiles", "minecraft:charged_projectiles", Same),
    Move("Charged", "", Transient),
    Move("LodestonePos.X LodestonePos.Y LodestonePos.Z", "minecraft:lodestone_tracker.target.pos", POSITION),
    Move("LodestoneDimension", "minecraft:lodestone_tracker.target.dimension", Same),
    Move("LodestoneTracked", "minecraft:lodestone_tracker.tracked", Same),
    Move("EntityTag", "minecraft:entity_data", Same),
    Move("BlockStateTag", "minecraft:block_state", Code(properties)),
    Move("BlockEntityTag.Base", "minecraft:base_color", DYE),
    Move("BlockEntityTag.Items", "minecraft:container", Code(slots)),
    Move("BlockEntityTag.Lock", "minecraft:lock", Same),
    Move("BlockEntityTag.LootTable", "minecraft:container_loot.loot_table", Same),
    Move("BlockEntityTag.LootTableSeed", "minecraft:container_loot.seed", Same),
    Move("BlockEntityTag.sherds", "minecraft:pot_decorations", Same),
    Move("BlockEntityTag.note_block_sound", "minecraft:note_block_sound", Same),
    Move("BlockEntityTag.patterns", "minecraft:banner_patterns", Same),
    Move("BlockEntityTag.bees", "minecraft:bees", Same),
    Move("BlockEntityTag", "minecraft:block_entity_data", Same),
];

/// The tags whose names are so generic that they have a meaning only on one item.
#[rustfmt::skip]
fn item_specific_moves(id: &str) -> &'static [Move] {
    match id {
        "written_book" => &[
            Move("pages", "pages", Code(texts)),
            Move("pages", "minecraft:written_book_content.pages", Code(pages)),
            Move("title", "minecraft:written_book_content.title", Code(raw)),
            Move("author", "minecraft:written_book_content.author", Same),
            Move("generation", "minecraft:written_book_content.generation", INT),
            Move("resolved", "minecraft:written_book_content.resolved", Same),
            Move("filtered_title", "", Transient),
        ],
        "writable_book" => &[Move("pages", "minecraft:writable_book_content.pages", Code(pages))],
        "filled_map" => &[Move("map", "minecraft:map_id", INT)],
        "bundle" => &[Move("Items", "minecraft:bundle_contents", Same)],
        "goat_horn" => &[Move("instrument", "minecraft:instrument", Same)],
        "suspicious_stew" => &[Move("effects", "minecraft:suspicious_stew_effects", Same)],
        "knowledge_book" => &[Move("Recipes", "minecraft:recipes", Same)],
        _ if id.ends_with("_bucket") => &[
            Move("Health", "minecraft:bucket_entity_data.Health", Same),
            Move("Age", "minecraft:bucket_entity_data.Age", Same),
            Move("Variant", "minecraft:bucket_entity_data.Variant", Same),
            Move("BucketVariantTag", "minecraft:bucket_entity_data.BucketVariantTag", Same),
        ],
        _ => &[],
    }
}

pub(super) fn apply_step(item: &mut Compound, context: &mut StepContext<'_>) {
    if item.is_empty() {
        return;
    }
    let (from, to) = context.order("Count", "count");
    let count = tree::take_int(item, from).or(item.int(to)).unwrap_or(1);
    if count <= 0 {
        *item = Compound::new();
        return;
    }
    let count = count.min(99) as i8;
    item.insert(to, if context.forward { Value::Int(count.into()) } else { count.into() });

    let (from, to) = context.order("tag", "components");
    let Some(data) = tree::take_compound(item, from) else { return };
    let apply_step = if context.forward { to_components } else { to_tag };
    let data = apply_step(tree::id(item), data, context);
    if !data.is_empty() {
        item.insert(to, data);
    }
}

fn to_components(id: &str, mut tag: Compound, context: &mut StepContext<'_>) -> Compound {
    let hidden = tree::take_int(&mut tag, "HideFlags").unwrap_or(0) as i32;
    tag.retain(|key, value| match key.as_bytes() {
        b"Damage" | b"RepairCost" | b"Unbreakable" => value.as_int() != Some(0),
        b"Enchantments"
        | b"AttributeModifiers"
        | b"ChargedProjectiles"
        | b"CanDestroy"
        | b"CanPlaceOn" => value.as_list().is_none_or(|list| !list.is_empty()),
        _ => true,
    });
    let is_component = |key: &str| key.starts_with("minecraft:");
    let (mut custom, mut tag) = split(tag, is_component);
    if id == "written_book" && tag.contains("pages") {
        // The game refuses a book without these.
        for key in
            ["title", "author"].into_iter().filter(|key| !tag.contains(key)).collect::<Vec<_>>()
        {
            tag.insert(key, "");
        }
    }
    context.apply(item_specific_moves(id), &mut tag);
    context.apply(COMMON, &mut tag);

    let (mut components, rest) = split(tag, is_component);
    for (key, value) in rest.into_iter().filter(|(_, value)| *value != Compound::new().into()) {
        custom.insert(key, value);
    }
    if !custom.is_empty() {
        custom.iter().for_each(|(key, _)| context.losses.add(Loss::CustomData, &key.to_str()));
        components.insert("minecraft:custom_data", custom);
    }
    tooltip::bits_to_flags(hidden, &mut components);
    add_content_ids(id, &mut components);
    components
}

/// The data of a block or entity that an item places must now have an `id`.
fn add_content_ids(item: &str, components: &mut Compound) {
    const BLOCK: &str = "minecraft:block_entity_data";
    for entity in tree::each(components, "minecraft:entity_data").filter(|it| !it.contains("id")) {
        entity.insert("id", namespaced(item.trim_end_matches("_spawn_egg")));
    }
    let Some(mut data) = tree::take_compound(components, BLOCK) else { return };
    data.retain(|key, _| !matches!(key.as_bytes(), b"x" | b"y" | b"z"));
    let newest = DataVersion::NEWEST;
    let block = newest.spell_item(item).and_then(BlockKind::named);
    if let Some(id) = block.and_then(|block| newest.release().block_entity(block.default_state())) {
        data.insert("id", id);
    }
    if data.contains("id") && data.len() > 1 {
        components.insert(BLOCK, data);
    }
}

fn to_tag(id: &str, mut data: Compound, context: &mut StepContext<'_>) -> Compound {
    let custom = tree::take_compound(&mut data, "minecraft:custom_data").unwrap_or_default();
    let hidden = tooltip::flags_to_bits(&mut data);
    context.apply(COMMON, &mut data);
    context.apply(item_specific_moves(id), &mut data);
    if data.list("ChargedProjectiles").is_some_and(|list| !list.is_empty()) {
        data.insert("Charged", true);
    }
    if hidden != 0 {
        data.insert("HideFlags", hidden);
    }
    let (lost, tag) = split(data, |key| key.contains(':'));
    lost.iter().for_each(|(key, _)| context.lose(&key.to_str()));
    custom.into_iter().chain(tag).collect()
}

/// The entries whose key passes a test, and the others.
fn split(data: Compound, test: impl Fn(&str) -> bool) -> (Compound, Compound) {
    let (passed, failed): (Vec<_>, Vec<_>) = data.into_iter().partition(|it| test(&it.0.to_str()));
    (passed.into_iter().collect(), failed.into_iter().collect())
}

fn flag(_: Value, context: &mut StepContext<'_>) -> Option<Value> {
    Some(context.order(true.into(), Compound::new().into()).1)
}

/// One JSON text or a list of them, which must now be well formed.
fn texts(mut value: Value, _: &mut StepContext<'_>) -> Option<Value> {
    for line in tree::elements(&mut value) {
        *line = text::repaired(&line.as_str()?);
    }
    Some(value)
}

/// A text that can have a second, filtered form.
fn raw(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    match value {
        text if context.forward => Some(compound! { "raw" => text }.into()),
        Value::Compound(mut forms) => forms.remove("raw"),
        text => Some(text),
    }
}

fn pages(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    let Value::List(pages) = value else { return None };
    pages.into_iter().map(|page| raw(page, context)).collect::<Option<List>>().map(Value::from)
}

fn enchantments(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    let (from, to) = context.order("sweeping", "sweeping_edge");
    let name = |name: &str| namespaced(if bare(name) == from { to } else { name });
    if context.forward {
        let levels = value.as_list()?.compounds().filter_map(|enchantment| {
            let level = enchantment.int("lvl")?.min(255) as i32;
            Some((name(&enchantment.str("id")?), level)).filter(|_| level > 0)
        });
        return Some(compound! { "levels" => Compound::from_iter(levels) }.into());
    }
    let component = value.as_compound()?;
    let levels = component.compound("levels").unwrap_or(component).iter().map(|(id, level)| {
        Some(compound! { "id" => name(&id.to_str()), "lvl" => level.as_int()? as i16 })
    });
    levels.collect::<Option<List>>().map(Value::from)
}

/// Blocks by name or tag. Those with properties or NBT are not converted.
fn predicates(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    let blocks = value.as_list()?.iter().map(|block| {
        if context.forward {
            let name = block.as_str().filter(|name| !name.contains(['[', '{']))?;
            return Some(compound! { "blocks" => &*name }.into());
        }
        let name = block.as_compound().filter(|test| test.len() == 1)?.str("blocks")?;
        Some(Value::from(&*name))
    });
    blocks.collect::<Option<List>>().map(Value::from)
}

/// Property values could be numbers, and must now be strings.
fn properties(mut value: Value, _: &mut StepContext<'_>) -> Option<Value> {
    for (_, property) in value.as_compound_mut()?.iter_mut() {
        if let Some(number) = property.as_int() {
            *property = number.to_string().into();
        }
    }
    Some(value)
}

fn slots(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    let Value::List(slots) = value else { return None };
    let slots = slots.into_iter().map(|entry| {
        let Value::Compound(mut entry) = entry else { return None };
        if context.forward {
            let slot = tree::take_int(&mut entry, "Slot").unwrap_or(0) as i32 & 255;
            return Some(compound! { "slot" => slot, "item" => entry });
        }
        let mut item = tree::take_compound(&mut entry, "item")?;
        item.insert("Slot", entry.int("slot")? as i8);
        Some(item)
    });
    slots.collect::<Option<List>>().map(Value::from)
}
