//! Block entities from 1.13 on, except signs.

use crate::forms::{EFFECT, LOCK, PATTERNS, POSITION, PROFILE, SHERDS, UUID_HALVES, UUID_TEXT};
use crate::step::Form::{Number, Same, Transient, Within};
use crate::step::Subject::{BlockEntity, Entity};
use crate::step::{Form, Move, Step, StepContext};
use crate::tree;
use chunkwright_nbt::{Compound, Kind, Value, compound};

const WIDENED: Form = Number(Kind::Short, Kind::Int);

#[rustfmt::skip]
pub(crate) const STEPS: &[Step] = &[
    // 1.16
    Step::moves(2514, BlockEntity, &[
        Move("Owner.Id", "Owner.Id", UUID_TEXT),
        Move("Owner", "SkullOwner", Same),
        Move("target_uuid.M target_uuid.L", "Target", UUID_HALVES),
        Move("target_pool", "pool", Same),
        // The game itself misspelled this key.
        Move("attachement_type", "name", Same),
    ]),
    // 1.18
    Step::code(2831, BlockEntity, spawner),
    Step::code(2831, Entity, spawner).only(&["spawner_minecart"]),
    // 1.20
    Step::moves(3448, BlockEntity, &[Move("shards", "sherds", Same)]),
    // 1.20.2
    Step::code(3568, BlockEntity, beacon),
    // 1.20.5
    Step::code(3818, BlockEntity, drop_blanks),
    Step::moves(3818, BlockEntity, &[
        Move("Patterns", "patterns", PATTERNS),
        // When two moves have the same target, converting backward uses the last one.
        Move("ExtraType", "profile", PROFILE),
        Move("SkullOwner", "profile", PROFILE),
        Move("FlowerPos.X FlowerPos.Y FlowerPos.Z", "flower_pos", POSITION),
        Move("ExitPortal.X ExitPortal.Y ExitPortal.Z", "exit_portal", POSITION),
        Move("Bees", "bees", Within(&[
            Move("EntityData", "entity_data", Same),
            Move("TicksInHive", "ticks_in_hive", Same),
            Move("MinOccupationTicks", "min_ticks_in_hive", Same),
        ])),
        Move("", "components", Same),
        Move("", "custom_name", Same),
    ]),
    // Repeated, so that it also runs first when converting backward.
    Step::code(3818, BlockEntity, drop_blanks),
    // 1.21
    Step::moves(3945, BlockEntity, &[
        Move("IsPlaying", "", Transient),
        Move("RecordStartTick", "", Transient),
        Move("TickCount", "", Transient),
        Move("", "ticks_since_song_started", Transient),
    ]),
    // 1.21.2
    Step::moves(4068, BlockEntity, &[Move("Lock", "lock", LOCK)]),
    // 1.21.4
    Step::code(4181, BlockEntity, furnace),
    // 26.3
    Step::moves(5006, BlockEntity, &[
        Move("sherds", "sherds", SHERDS),
        Move("cooking_time_spent", "cooking_time_spent", WIDENED),
        Move("cooking_total_time", "cooking_total_time", WIDENED),
        Move("lit_time_remaining", "lit_time_remaining", WIDENED),
        Move("lit_total_time", "lit_total_time", WIDENED),
        Move("BrewTime", "BrewTime", WIDENED),
        Move("Fuel", "Fuel", Number(Kind::Byte, Kind::Int)),
        Move("", "total_brew_time", Transient),
        Move("", "total_fuel", Transient),
        Move("", "speed_multiplier", Transient),
    ]),
];

/// Removes empty tags. In the other form they would have a meaning, or would be counted as lost.
fn drop_blanks(data: &mut Compound, _: &mut StepContext<'_>) {
    data.retain(|key, value| match (key.as_bytes(), value) {
        (b"Lock" | b"ExtraType", Value::String(text)) => *text != "",
        (b"Patterns", Value::List(list)) => !list.is_empty(),
        (b"components", Value::Compound(components)) => !components.is_empty(),
        _ => true,
    });
}

fn spawner(data: &mut Compound, context: &mut StepContext<'_>) {
    const POTENTIAL: &[Move] = &[
        Move("Entity", "data.entity", Same),
        Move("Weight", "weight", Number(Kind::Int, Kind::Int)),
    ];
    context.apply(&[Move("SpawnPotentials", "SpawnPotentials", Within(POTENTIAL))], data);
    let Some(mut next) = tree::take_compound(data, "SpawnData") else { return };
    if context.forward {
        data.insert("SpawnData", compound! { "entity" => next });
    } else {
        data.insert("SpawnData", tree::take_compound(&mut next, "entity").unwrap_or_default());
        next.iter().for_each(|(key, _)| context.lose(&key.to_str()));
    }
}

fn beacon(data: &mut Compound, context: &mut StepContext<'_>) {
    const EFFECTS: [Move; 2] =
        [Move("Primary", "primary_effect", EFFECT), Move("Secondary", "secondary_effect", EFFECT)];
    for Move(key, ..) in EFFECTS {
        if data.int(key).is_some_and(|effect| effect <= 0) {
            data.remove(key);
        }
    }
    context.apply(&EFFECTS, data);
}

fn furnace(data: &mut Compound, context: &mut StepContext<'_>) {
    const TIMER: Form = Number(Kind::Short, Kind::Short);
    const TIMERS: &[Move] = &[
        Move("BurnTime", "lit_time_remaining", TIMER),
        Move("CookTime", "cooking_time_spent", TIMER),
        Move("CookTimeTotal", "cooking_total_time", TIMER),
        Move("", "lit_total_time", Transient),
    ];
    context.apply(TIMERS, data);
    if let Some(remaining) = data.get("lit_time_remaining").cloned() {
        data.insert("lit_total_time", remaining);
    }
}
