//! Attributes and their modifiers, on entities and on items.

use crate::forms::{GAME, UUID_HALVES, uuid_from_ints, uuid_to_ints};
use crate::step::Form::{Code, Named, Same, Within};
use crate::step::Subject::{Components, Entity, Item};
use crate::step::{Crossing, Form, Move, Step};
use crate::tree::{self, snake_case};
use chunkwright_blocks::{bare, namespaced};
use chunkwright_nbt::{Kind, Value};
use uuid::Uuid;

const OPERATION: Form =
    Named(Kind::Int, "", &["add_value", "add_multiplied_base", "add_multiplied_total"]);
const UUID: Move = Move("UUIDMost UUIDLeast", "UUID", UUID_HALVES);
const ON_ITEMS: &str = "minecraft:attribute_modifiers.modifiers";

/// An item's modifiers, as they became a component.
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
    Step::moves(3945, Components, &[Move(ON_ITEMS, ON_ITEMS, Within(&[Move("uuid name", "id", Code(modifier_id))]))]),
    // 1.21.2
    Step::moves(4055, Entity, &[Move("attributes", "attributes", Within(&[Move("id", "id", Code(family))]))]),
    Step::moves(4055, Components, &[Move(ON_ITEMS, ON_ITEMS, Within(&[Move("type", "type", Code(family))]))]),
];

/// `generic.maxHealth` became `minecraft:generic.max_health`.
fn letter_case(value: Value, crossing: &mut Crossing<'_>) -> Option<Value> {
    let name = value.as_str()?;
    if crossing.forward {
        return Some(namespaced(&snake_case(&name)).into());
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

fn jump(value: Value, crossing: &mut Crossing<'_>) -> Option<Value> {
    let (from, to) = crossing.order("horse.jump_strength", "generic.jump_strength");
    Some(value.as_str()?.replace(from, to).into())
}

/// Names lost the word before their dot.
fn family(value: Value, crossing: &mut Crossing<'_>) -> Option<Value> {
    #[rustfmt::skip]
    const OF_PLAYERS: [&str; 7] = [
        "block_break_speed", "block_interaction_range", "entity_interaction_range",
        "mining_efficiency", "sneaking_speed", "submerged_mining_speed", "sweeping_damage_ratio",
    ];
    let name = value.as_str()?;
    let name = match bare(&name) {
        modded if tree::is_modded(modded) => return Some(value),
        name if crossing.forward => name.split_once('.').map_or(name, |(_, rest)| rest).to_owned(),
        name @ "spawn_reinforcements" => format!("zombie.{name}"),
        name if OF_PLAYERS.contains(&name) => format!("player.{name}"),
        name => format!("generic.{name}"),
    };
    Some(format!("{GAME}{name}").into())
}

/// A UUID and a name became one id.
fn modifier_id(value: Value, crossing: &mut Crossing<'_>) -> Option<Value> {
    if crossing.forward {
        return Some(format!("{GAME}{}", uuid_from_ints(value.as_list()?.first()?)?).into());
    }
    let id = value.as_str()?;
    // Any number serves, as long as different ids get different ones.
    let digest =
        id.bytes().fold(0_u128, |sum, byte| sum.wrapping_mul(257).wrapping_add(byte.into()));
    let uuid = Uuid::parse_str(bare(&id)).unwrap_or(Uuid::from_u128(digest));
    Some(vec![uuid_to_ints(uuid), value].into())
}
