//! Attributes and their modifiers, on entities and on items.

use crate::forms::{GAME, UUID_HALVES, uuid_from_ints, uuid_to_ints};
use crate::modifier_ids::{BY_NAME, BY_UUID};
use crate::step::Form::{Code, Named, Same, Within};
use crate::step::Subject::{Components, Entity, Item};
use crate::step::{Form, Move, Step, StepContext};
use crate::tree::{self, snake_case};
use chunkwright_blocks::{bare, namespaced};
use chunkwright_nbt::{Compound, Kind, Value};
use uuid::Uuid;

const OPERATION: Form =
    Named(Kind::Int, "", &["add_value", "add_multiplied_base", "add_multiplied_total"]);
const UUID: Move = Move("UUIDMost UUIDLeast", "UUID", UUID_HALVES);
const ON_ITEMS: &str = "minecraft:attribute_modifiers.modifiers";

/// How an item's modifiers changed when they became a component.
pub(crate) const MODIFIERS: Form = Within(&[
    Move("AttributeName", "type", Same),
    Move("Name", "name", Same),
    Move("UUID", "uuid", Same),
    Move("Amount", "amount", Form::Number(Kind::Double, Kind::Double)),
    Move("Operation", "operation", OPERATION),
    Move("Slot", "slot", Same),
]);

#[rustfmt::skip]
pub(crate) const STEPS: &[Step] = &[
    // 1.16
    Step::moves(2523, Entity, &[Move("Attributes", "Attributes", Within(&[
        Move("Name", "Name", Code(letter_case)),
        Move("Modifiers", "Modifiers", Within(&[UUID])),
    ]))]),
    Step::moves(2523, Item, &[Move("tag.AttributeModifiers", "tag.AttributeModifiers", Within(&[
        Move("AttributeName", "AttributeName", Code(letter_case)),
        UUID,
    ]))]),
    // 1.20.5
    Step::moves(3814, Entity, &[Move("Attributes", "Attributes", Within(&[Move("Name", "Name", Code(jump))]))]),
    // 1.21
    Step::moves(3945, Entity, &[Move("Attributes", "attributes", Within(&[
        Move("Name", "id", Same),
        Move("Base", "base", Same),
        Move("Modifiers", "modifiers", Within(&[
            Move("UUID Name", "id", Code(modifier_id)),
            Move("Amount", "amount", Same),
            Move("Operation", "operation", OPERATION),
        ])),
    ]))]),
    Step::code(3945, Entity, merge_modifiers),
    Step::moves(3945, Components, &[Move(ON_ITEMS, ON_ITEMS, Within(&[Move("uuid name", "id", Code(modifier_id))]))]),
    // 1.21.2
    Step::moves(4055, Entity, &[Move("attributes", "attributes", Within(&[Move("id", "id", Code(drop_category))]))]),
    Step::moves(4055, Components, &[Move(ON_ITEMS, ON_ITEMS, Within(&[Move("type", "type", Code(drop_category))]))]),
];

/// `generic.maxHealth` became `minecraft:generic.max_health`.
fn letter_case(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    let name = value.as_str()?;
    if context.forward {
        // The oldest names are titles, such as `Max Health`.
        let name = match snake_case(&name).replace(' ', "_") {
            title if title == "jump_strength" => "horse.jump_strength".to_owned(),
            title if title == "spawn_reinforcements_chance" => "zombie.spawn_reinforcements".into(),
            title if name.contains(' ') => format!("generic.{title}"),
            name => name,
        };
        return Some(namespaced(&name).into());
    }
    let mut words = bare(&name).split('_');
    let mut camel = words.next()?.to_owned();
    for mut letters in words.map(str::chars) {
        camel.extend(
            letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters),
        );
    }
    Some(camel.into())
}

fn jump(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    let (from, to) = context.order("horse.jump_strength", "generic.jump_strength");
    Some(value.as_str()?.replace(from, to).into())
}

/// Attribute names lost their category, which is the word before the dot.
fn drop_category(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    #[rustfmt::skip]
    const OF_PLAYERS: [&str; 7] = [
        "block_break_speed", "block_interaction_range", "entity_interaction_range",
        "mining_efficiency", "sneaking_speed", "submerged_mining_speed", "sweeping_damage_ratio",
    ];
    let name = value.as_str()?;
    let name = match bare(&name) {
        modded if tree::is_modded(modded) => return Some(value),
        name if context.forward => name.split_once('.').map_or(name, |(_, rest)| rest).to_owned(),
        name @ "spawn_reinforcements" => format!("zombie.{name}"),
        name if OF_PLAYERS.contains(&name) => format!("player.{name}"),
        name => format!("generic.{name}"),
    };
    Some(format!("{GAME}{name}").into())
}

/// A UUID and a name became one id. The game looks up its own modifiers by id, for example to end a
/// potion's effect.
fn modifier_id(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    if context.forward {
        let [uuid, name] = &value.as_list()?[..] else { return None };
        let (uuid, name) = (uuid_from_ints(uuid)?, name.as_str().unwrap_or_default());
        let by_uuid = BY_UUID.iter().find(|row| row.0 == uuid.as_u128()).map(|row| row.1);
        let known = by_uuid.or_else(|| Some(BY_NAME.iter().find(|row| row.0 == name)?.1));
        return Some(known.map_or_else(|| format!("{GAME}{uuid}"), namespaced).into());
    }
    let id = value.as_str()?;
    // Any number serves, as long as different ids get different ones.
    let digest =
        id.bytes().fold(0_u128, |sum, byte| sum.wrapping_mul(257).wrapping_add(byte.into()));
    let number = BY_UUID.iter().find(|row| row.1 == bare(&id)).map_or(digest, |row| row.0);
    let uuid = Uuid::parse_str(bare(&id)).unwrap_or(Uuid::from_u128(number));
    let name = BY_NAME.iter().find(|row| row.1 == bare(&id)).map_or(&*id, |row| row.0);
    Some(vec![uuid_to_ints(uuid), name.into()].into())
}

/// Modifiers that had one name and different UUIDs now have one id, so their amounts are added.
fn merge_modifiers(entity: &mut Compound, _: &mut StepContext<'_>) {
    let amount = |modifier: &Compound| modifier.get("amount").and_then(Value::as_float);
    for attribute in tree::each(entity, "attributes") {
        let Some(modifiers) = attribute.list_mut("modifiers") else { continue };
        for (_, id) in BY_NAME {
            let is_it = |modifier: &Compound| tree::id(modifier) == id;
            let total: f64 = modifiers.compounds().filter(|it| is_it(it)).filter_map(amount).sum();
            let mut is_first = true;
            modifiers.retain_mut(|modifier| match modifier.as_compound_mut() {
                Some(modifier) if is_it(modifier) => {
                    modifier.insert("amount", total);
                    std::mem::take(&mut is_first)
                }
                _ => true,
            });
        }
    }
}
