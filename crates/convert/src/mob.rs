//! The tags of particular types of mob, from 1.14 on.

use crate::forms::{EFFECT, POSITION};
use crate::step::Form::{Same, Transient};
use crate::step::{Move, Step, StepContext, Subject::Entity};
use crate::tree;
use chunkwright_nbt::{Compound, List, Value, compound};

const VILLAGERS: &[&str] = &["villager", "zombie_villager"];
const LLAMAS: &[&str] = &["llama", "trader_llama"];
const CHEST_CARRIERS: &[&str] = &["donkey", "llama", "mule", "trader_llama"];

/// The drop chance of equipment that a player gave.
pub(crate) const ALWAYS_DROPS: f32 = 2.0;
/// The drop chance of any other equipment.
pub(crate) const USUAL_DROP_CHANCE: f32 = 0.085;

#[rustfmt::skip]
pub(crate) const STEPS: &[Step] = &[
    // 1.14.1
    Step::code(1955, Entity, villager_experience).only(VILLAGERS),
    // 1.14.2
    Step::code(1963, Entity, drop_golem_gossip).only(&["villager"]),
    // 1.16
    Step::code(2505, Entity, memories).only(&["villager"]),
    Step::code(2533, Entity, |mob, context| follow_range(mob, context, 16.0, 48.0)).only(&["villager"]),
    Step::code(2535, Entity, shulker_yaw).only(&["shulker"]),
    // 1.19
    Step::code(3093, Entity, horns).only(&["goat"]),
    // 1.20.2
    Step::code(3568, Entity, stew).only(&["mooshroom"]),
    // 1.20.5
    Step::code(3808, Entity, horse_armour).only(&["horse"]),
    Step::code(3808, Entity, |llama, context| body_armour(llama, context, "DecorItem")).only(LLAMAS),
    Step::code(3809, Entity, chest_slots).only(CHEST_CARRIERS),
    Step::code(3812, Entity, wolf_health).only(&["wolf"]),
    Step::moves(3813, Entity, &[
        Move("HivePos.X HivePos.Y HivePos.Z", "hive_pos", POSITION),
        Move("FlowerPos.X FlowerPos.Y FlowerPos.Z", "flower_pos", POSITION),
        Move("WanderTarget.X WanderTarget.Y WanderTarget.Z", "wander_target", POSITION),
        Move("PatrolTarget.X PatrolTarget.Y PatrolTarget.Z", "patrol_target", POSITION),
    ]),
    // 1.21.3
    Step::code(4081, Entity, salmon_size).only(&["salmon"]),
    // 1.21.4
    Step::code(4187, Entity, |mob, context| follow_range(mob, context, 48.0, 16.0)).only(&["allay", "bee", "llama", "villager"]),
    Step::code(4187, Entity, |mob, context| follow_range(mob, context, 16.0, 12.0)).only(&["piglin_brute"]),
    Step::code(4187, Entity, |mob, context| follow_range(mob, context, 16.0, 24.0)).only(&["warden"]),
    // 1.21.5
    Step::moves(4314, Entity, &[
        Move("AX AY AZ", "anchor_pos", POSITION),
        Move("Size", "size", Same),
    ]).only(&["phantom"]),
    Step::moves(4314, Entity, &[
        Move("BoundX BoundY BoundZ", "bound_pos", POSITION),
        Move("LifeTicks", "life_ticks", Same),
    ]).only(&["vex"]),
    Step::moves(4314, Entity, &[
        Move("HomePosX HomePosY HomePosZ", "home_pos", POSITION),
        Move("TravelPosX TravelPosY TravelPosZ", "", Transient),
        Move("HasEgg", "has_egg", Same),
    ]).only(&["turtle"]),
];

/// Gives a villager the level that its trades imply, and the experience of that level.
fn villager_experience(villager: &mut Compound, context: &mut StepContext<'_>) {
    const XP_BY_LEVEL: [i32; 5] = [0, 10, 50, 100, 150];
    if !context.forward {
        return;
    }
    let trades = tree::get(villager, "Offers.Recipes").and_then(Value::as_list);
    let earned = (trades.map_or(0, |trades| trades.len()) / 2).min(5) as i64;
    let Some(data) = villager.compound_mut("VillagerData") else { return };
    let mut level = data.int("level").unwrap_or(1);
    if level <= 1 && earned > 1 {
        level = earned;
        data.insert("level", level as i32);
    }
    if !villager.contains("Xp") {
        villager.insert("Xp", XP_BY_LEVEL[level.clamp(1, 5) as usize - 1]);
    }
}

fn drop_golem_gossip(villager: &mut Compound, _: &mut StepContext<'_>) {
    let is_of_golems = |gossip: &Compound| gossip.str("Type").is_some_and(|kind| kind == "golem");
    if let Some(gossips) = villager.list_mut("Gossips") {
        gossips.retain(|gossip| !gossip.as_compound().is_some_and(is_of_golems));
    }
}

/// Each memory moved into a compound, where it can have an expiry time.
fn memories(villager: &mut Compound, context: &mut StepContext<'_>) {
    let brain = villager.compound_mut("Brain");
    let Some(memories) = brain.and_then(|brain| brain.compound_mut("memories")) else { return };
    for (_, memory) in memories.iter_mut() {
        if context.forward {
            *memory = compound! { "value" => memory.clone() }.into();
        } else if let Some(value) = memory.as_compound_mut().and_then(|it| it.remove("value")) {
            *memory = value;
        }
    }
}

fn follow_range(mob: &mut Compound, context: &mut StepContext<'_>, old: f64, new: f64) {
    replace_base(mob, "follow_range", context.order(old, new));
}

/// A tamed wolf's health was doubled.
fn wolf_health(wolf: &mut Compound, context: &mut StepContext<'_>) {
    let (from, to) = context.order(20.0, 40.0);
    if replace_base(wolf, "max_health", (from, to))
        && let Some(health) = wolf.get("Health").and_then(Value::as_float)
    {
        wolf.insert("Health", (health * to / from) as f32);
    }
}

/// Changes the base value of an attribute if it is `from`, and says whether it was.
fn replace_base(mob: &mut Compound, name: &str, (from, to): (f64, f64)) -> bool {
    for (list, id, base) in [("Attributes", "Name", "Base"), ("attributes", "id", "base")] {
        for attribute in tree::each(mob, list) {
            let id = attribute.str(id).filter(|id| !tree::is_modded(id));
            if id.is_some_and(|id| id.rsplit([':', '.']).next() == Some(name))
                && attribute.get(base).and_then(Value::as_float) == Some(from)
            {
                attribute.insert(base, to);
                return true;
            }
        }
    }
    false
}

fn shulker_yaw(shulker: &mut Compound, context: &mut StepContext<'_>) {
    if let Some(Value::Float(yaw)) = shulker.list_mut("Rotation").and_then(|it| it.first_mut()) {
        *yaw += if context.forward { -180.0 } else { 180.0 };
    }
}

/// A goat without these tags has no horns.
fn horns(goat: &mut Compound, context: &mut StepContext<'_>) {
    for horn in ["HasLeftHorn", "HasRightHorn"] {
        if context.forward {
            goat.insert(horn, true);
        } else {
            goat.remove(horn);
        }
    }
}

/// The one effect of a mooshroom's next stew became a list.
fn stew(mooshroom: &mut Compound, context: &mut StepContext<'_>) {
    const FIELDS: &[Move] = &[
        Move("EffectId", "stew_effects.id", EFFECT),
        Move("EffectDuration", "stew_effects.duration", Same),
    ];
    if let Some(Value::List(effects)) = mooshroom.remove("stew_effects") {
        if effects.len() > 1 {
            context.lose("stew_effects");
        }
        effects.into_iter().next().map(|first| mooshroom.insert("stew_effects", first));
    }
    context.apply(FIELDS, mooshroom);
    if let Some(effect) = mooshroom.remove("stew_effects").filter(|_| context.forward) {
        mooshroom.insert("stew_effects", List::from_iter([effect]));
    }
}

/// A horse had a second copy of its armour in its chest slot.
fn horse_armour(horse: &mut Compound, context: &mut StepContext<'_>) {
    const CHEST: usize = 2;
    if context.forward && horse.contains("ArmorItem") {
        let empty = Value::from(Compound::new());
        for (key, usual) in [("ArmorItems", empty), ("ArmorDropChances", USUAL_DROP_CHANCE.into())]
        {
            if let Some(slot) = horse.list_mut(key).and_then(|slots| slots.get_mut(CHEST)) {
                *slot = usual;
            }
        }
    }
    body_armour(horse, context, "ArmorItem");
}

fn body_armour(mob: &mut Compound, context: &mut StepContext<'_>, old: &'static str) {
    let moves = [Move(old, "body_armor_item", Same), Move("", "body_armor_drop_chance", Transient)];
    context.apply(&moves, mob);
    if mob.contains("body_armor_item") {
        mob.insert("body_armor_drop_chance", ALWAYS_DROPS);
    }
}

/// The slots of a chest counted from 2, after those of the saddle and the armour.
fn chest_slots(mob: &mut Compound, context: &mut StepContext<'_>) {
    let (old_first, new_first) = context.order(2, 0);
    for stack in tree::each(mob, "Items") {
        let slot = stack.int("Slot").map_or(old_first, |slot| slot as i8);
        stack.insert("Slot", slot.wrapping_add(new_first - old_first));
    }
}

/// 1.21.2 made every older salmon small, so the game gives all but the large ones the usual size.
fn salmon_size(salmon: &mut Compound, context: &mut StepContext<'_>) {
    if context.forward && salmon.str("type").is_none_or(|size| size != "large") {
        salmon.insert("type", "medium");
    }
}
