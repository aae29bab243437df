//! Entities from 1.13 on: the tags that all of them share, and the kinds that are used in builds.

use crate::forms::{EFFECTS, GAME, POSITION};
use crate::mob::{ALWAYS_DROPS, USUAL_DROP_CHANCE};
use crate::step::Form::{Named, Number, Same, Transient};
use crate::step::{Move, Step, StepContext, Subject::Entity};
use crate::tree::{self, nth};
use chunkwright_blocks::namespaced;
use chunkwright_nbt::{Compound, Kind, List, Value, compound};

#[rustfmt::skip]
const CATS: [&str; 11] = [
    "tabby", "black", "red", "siamese", "british_shorthair", "calico", "persian", "ragdoll",
    "white", "jellie", "all_black",
];
const SADDLED_BY_FLAG: &[&str] = &["pig", "strider"];
const HANDS: &[&str] = &["mainhand", "offhand"];
const ARMOUR: &[&str] = &["feet", "legs", "chest", "head"];

#[rustfmt::skip]
pub(crate) const STEPS: &[Step] = &[
    // 1.14
    Step::code(1904, Entity, tame_ocelot).only(&["ocelot"]),
    Step::code(1918, Entity, profession).only(&["villager", "zombie_villager"]),
    // 1.16
    Step::moves(2514, Entity, &[Move("Dimension", "", Transient)]),
    // 1.19
    Step::moves(3086, Entity, &[Move("CatType", "variant", Named(Kind::Int, GAME, &CATS))]).only(&["cat"]),
    Step::moves(3090, Entity, &[Move("Motive", "variant", Same), Move("Facing", "facing", Same)]).only(&["painting"]),
    // 1.20.2
    Step::moves(3568, Entity, &[Move("ActiveEffects", "active_effects", EFFECTS)]),
    // 1.20.5
    Step::code(3813, Entity, leash),
    Step::moves(3813, Entity, &[Move("BeamTarget.X BeamTarget.Y BeamTarget.Z", "beam_target", POSITION)]),
    // 1.21.2
    Step::code(4067, Entity, boat),
    // 1.21.4
    Step::moves(4173, Entity, &[Move("TNTFuse", "fuse", Same)]).only(&["tnt_minecart"]),
    // 1.21.5
    Step::code(4300, Entity, saddle).only(SADDLED_BY_FLAG),
    Step::code(4301, Entity, equipment),
    Step::moves(4314, Entity, &[
        Move("FallDistance", "fall_distance", Number(Kind::Float, Kind::Double)),
        Move("TileX TileY TileZ", "block_pos", POSITION),
        Move("SleepingX SleepingY SleepingZ", "sleeping_pos", POSITION),
    ]),
    Step::code(4314, Entity, displayed_block),
    // 1.21.11
    Step::moves(4661, Entity, &[
        Move("AngryAt", "angry_at", Same),
        Move("AngerTime", "", Transient),
        Move("", "anger_end_time", Transient),
    ]),
];

fn tame_ocelot(ocelot: &mut Compound, _: &mut StepContext<'_>) {
    if ocelot.int("CatType").is_some_and(|coat| coat > 0) {
        ocelot.insert("id", "minecraft:cat");
    }
}

fn profession(villager: &mut Compound, _: &mut StepContext<'_>) {
    const CAREERS: [&[&str]; 6] = [
        &["farmer", "fisherman", "shepherd", "fletcher"],
        &["librarian", "cartographer"],
        &["cleric"],
        &["armorer", "weaponsmith", "toolsmith"],
        &["butcher", "leatherworker"],
        &["nitwit"],
    ];
    let Some(profession) = tree::take_int(villager, "Profession") else { return };
    let career = tree::take_int(villager, "Career").unwrap_or(1).saturating_sub(1);
    let level = tree::take_int(villager, "CareerLevel").unwrap_or(1).clamp(1, 5) as i32;
    let name = nth(&CAREERS, profession).map_or("none", |all| nth(all, career).unwrap_or(all[0]));
    let profession = namespaced(name);
    let data =
        compound! { "type" => "minecraft:plains", "profession" => profession, "level" => level };
    villager.insert("VillagerData", data);
    // A villager without experience gives up its profession when it finds no job site.
    villager.insert("Xp", [1, 10, 70, 150, 250][level as usize - 1]);
}

/// A leash is tied to a fence, or to an entity by its UUID.
fn leash(entity: &mut Compound, context: &mut StepContext<'_>) {
    let to_fence = Move("Leash.X Leash.Y Leash.Z", "leash", POSITION);
    let is_held = entity.compound("leash").is_some() || tree::get(entity, "Leash.UUID").is_some();
    context.apply(&[if is_held { Move("Leash", "leash", Same) } else { to_fence }], entity);
}

/// A boat's kind of wood moved from a tag into the id.
fn boat(entity: &mut Compound, context: &mut StepContext<'_>) {
    let id = tree::id(entity).to_owned();
    if context.forward && matches!(&*id, "boat" | "chest_boat") {
        let wood = tree::take_str(entity, "Type").unwrap_or_else(|| "oak".to_owned());
        let id = if wood == "bamboo" { id.replace("boat", "raft") } else { id };
        entity.insert("id", format!("{GAME}{wood}_{id}"));
    } else if !context.forward
        && let Some(start) = id.strip_suffix("_boat").or_else(|| id.strip_suffix("_raft"))
    {
        let wood = start.strip_suffix("_chest");
        entity.insert("Type", wood.unwrap_or(start));
        entity.insert("id", if wood.is_some() { "minecraft:chest_boat" } else { "minecraft:boat" });
    }
}

/// A flag became an item. The next step puts it in its slot.
fn saddle(entity: &mut Compound, context: &mut StepContext<'_>) {
    if !context.forward {
        let is_saddled = entity.remove("SaddleItem").is_some();
        entity.insert("Saddle", is_saddled);
    } else if tree::take_int(entity, "Saddle").is_some_and(|flag| flag != 0) {
        entity.insert("SaddleItem", compound! { "id" => "minecraft:saddle", "count" => 1 });
    }
}

/// Lists by slot became compounds that leave out default values.
fn equipment(entity: &mut Compound, context: &mut StepContext<'_>) {
    const SINGLE: &[Move] = &[
        Move("body_armor_item", "equipment.body", Same),
        Move("body_armor_drop_chance", "drop_chances.body", Same),
        Move("SaddleItem", "equipment.saddle", Same),
        Move("", "drop_chances.saddle", Transient),
    ];
    if context.forward && entity.contains("SaddleItem") {
        tree::put(entity, "drop_chances.saddle", ALWAYS_DROPS);
    }
    context.apply(SINGLE, entity);
    let (nothing, usual_chance) = (Value::from(Compound::new()), Value::Float(USUAL_DROP_CHANCE));
    for (old, new, slots, usual) in [
        ("HandItems", "equipment", HANDS, &nothing),
        ("ArmorItems", "equipment", ARMOUR, &nothing),
        ("HandDropChances", "drop_chances", HANDS, &usual_chance),
        ("ArmorDropChances", "drop_chances", ARMOUR, &usual_chance),
    ] {
        let paths = slots.iter().map(|slot| format!("{new}.{slot}"));
        if !context.forward {
            let values =
                paths.map(|path| tree::take(entity, &path).unwrap_or_else(|| usual.clone()));
            let values = List::from_iter(values);
            if values.iter().any(|value| value != usual) {
                entity.insert(old, values);
            }
        } else if let Some(Value::List(values)) = entity.remove(old) {
            let unusual = paths.zip(values).filter(|(_, value)| value != usual);
            unusual.for_each(|(path, value)| tree::put(entity, &path, value));
        }
    }
}

/// A minecart's custom block no longer needs a flag to be shown.
fn displayed_block(entity: &mut Compound, context: &mut StepContext<'_>) {
    if !context.forward && entity.contains("DisplayState") {
        entity.insert("CustomDisplayTile", true);
    } else if context.forward && tree::take_int(entity, "CustomDisplayTile").unwrap_or(0) == 0 {
        entity.remove("DisplayState");
    }
}
