//! Arrows, thrown potions and their clouds, and primed TNT, from 1.14 on.

use crate::forms::{EFFECTS, GAME};
use crate::losses::Loss;
use crate::step::Form::Same;
use crate::step::{Move, Step, StepContext, Subject::Entity};
use crate::tree;
use chunkwright_blocks::{bare, namespaced};
use chunkwright_nbt::{Compound, List, Value, compound};

const ARROWS: &[&str] = &["arrow", "spectral_arrow"];
const CLOUD: &[&str] = &["area_effect_cloud"];

#[rustfmt::skip]
pub(crate) const STEPS: &[Step] = &[
    // 1.16
    Step::moves(2511, Entity, &[Move("Potion", "Item", Same)]).only(&["potion"]),
    // 1.17
    Step::code(2702, Entity, pickup).only(&["arrow", "spectral_arrow", "trident"]),
    // 1.20.2
    Step::moves(3568, Entity, &[Move("CustomPotionEffects", "custom_potion_effects", EFFECTS)]).only(&["arrow"]),
    Step::moves(3568, Entity, &[Move("Effects", "effects", EFFECTS)]).only(CLOUD),
    // 1.20.3
    Step::code(3683, Entity, tnt).only(&["tnt"]),
    Step::moves(3685, Entity, &[Move("Trident", "item", Same)]).only(&["trident"]),
    Step::code(3685, Entity, arrow_item).only(ARROWS),
    // 1.20.5, before the item's tags become components
    Step::code(3818, Entity, arrow_potion).only(&["arrow"]),
    Step::code(3818, Entity, cloud_potion).only(CLOUD),
    Step::code(3818, Entity, cloud_particle).only(CLOUD),
    // 1.21.5
    Step::code(4296, Entity, cloud_duration).only(CLOUD),
    Step::code(4306, Entity, thrown_potion).only(&["potion", "splash_potion", "lingering_potion"]),
    // 1.21.6
    Step::moves(4420, Entity, &[Move("Particle", "custom_particle", Same)]).only(CLOUD),
];

/// `player` is the oldest form of `pickup`.
fn pickup(arrow: &mut Compound, context: &mut StepContext<'_>) {
    if context.forward && !arrow.contains("pickup") {
        let may_be_picked_up = tree::take_int(arrow, "player") != Some(0);
        arrow.insert("pickup", may_be_picked_up);
    }
}

/// Primed TNT got a block state, so that it can look like any block.
fn tnt(tnt: &mut Compound, context: &mut StepContext<'_>) {
    let usual = compound! { "Name" => "minecraft:tnt" };
    context.apply(&[Move("Fuse", "fuse", Same)], tnt);
    if context.forward {
        tnt.insert("block_state", usual);
    } else if let Some(state) = tnt.remove("block_state") {
        // The state is still in the form of the version that it came from.
        let state = crate::read_state(&state, chunkwright_blocks::DataVersion::NEWEST);
        if state.is_none_or(|state| state.kind().name() != "minecraft:tnt") {
            context.lose("block_state");
        }
    }
}

/// An arrow holds the item that it is picked up as.
fn arrow_item(arrow: &mut Compound, context: &mut StepContext<'_>) {
    if context.forward {
        let is_tipped = arrow.str("Potion").is_some_and(|potion| bare(&potion) != "empty");
        let id = namespaced(if is_tipped { "tipped_arrow" } else { tree::id(arrow) });
        arrow.insert("item", compound! { "id" => id, "Count" => 1_i8 });
    } else if tree::take_compound(arrow, "item").is_some_and(|item| item.contains("tag")) {
        context.lose("item");
    }
}

fn arrow_potion(arrow: &mut Compound, context: &mut StepContext<'_>) {
    const FIELDS: &[Move] = &[
        Move("Potion", "item.tag.Potion", Same),
        Move("custom_potion_effects", "item.tag.custom_potion_effects", Same),
        Move("Color", "item.tag.CustomPotionColor", Same),
    ];
    if !arrow.contains("item") && context.forward {
        arrow_item(arrow, context);
    }
    context.apply(FIELDS, arrow);
}

fn cloud_potion(cloud: &mut Compound, context: &mut StepContext<'_>) {
    const FIELDS: &[Move] = &[
        Move("Potion", "potion_contents.potion", Same),
        Move("effects", "potion_contents.custom_effects", Same),
        Move("Color", "potion_contents.custom_color", Same),
    ];
    // An id may stand for the whole compound.
    if let Some(potion) = cloud.str("potion_contents").map(String::from) {
        cloud.insert("potion_contents", compound! { "potion" => potion });
    }
    context.apply(FIELDS, cloud);
}

/// A particle was written as in a command, and became a compound.
fn cloud_particle(cloud: &mut Compound, context: &mut StepContext<'_>) {
    let Some(particle) = cloud.remove("Particle") else { return };
    let converted = match context.forward {
        true => particle.as_str().and_then(|text| parse_particle(&text)).map(Value::from),
        false => particle.as_compound().and_then(particle_text).map(Value::from),
    };
    match converted {
        Some(particle) => drop(cloud.insert("Particle", particle)),
        None => context.losses.add(Loss::MissingStep, "area_effect_cloud"),
    }
}

/// The options of a particle that has only numbers, in the order of the command, each with how
/// many numbers it takes.
fn particle_options(name: &str) -> &'static [(&'static str, usize)] {
    match bare(name) {
        "dust" => &[("color", 3), ("scale", 1)],
        "dust_color_transition" => &[("from_color", 3), ("scale", 1), ("to_color", 3)],
        "sculk_charge" => &[("roll", 1)],
        "shriek" => &[("delay", 1)],
        _ => &[],
    }
}

fn parse_particle(text: &str) -> Option<Compound> {
    let mut words = text.split_whitespace();
    let name = words.next()?;
    let mut particle = compound! { "type" => namespaced(name) };
    for &(key, count) in particle_options(name) {
        let numbers = (0..count).map(|_| words.next()?.parse().ok());
        let value = match numbers.collect::<Option<Vec<f32>>>()?[..] {
            [ticks] if key == "delay" => Value::Int(ticks as i32),
            [number] => Value::Float(number),
            ref numbers => List::from_iter(numbers.iter().copied()).into(),
        };
        particle.insert(key, value);
    }
    words.next().is_none().then_some(particle)
}

fn particle_text(particle: &Compound) -> Option<String> {
    let mut text = particle.str("type")?.into_owned();
    let options = particle_options(&text);
    // This one takes its colour from the cloud's potion.
    let is_complete = particle.len() == options.len() + 1 || bare(&text) == "entity_effect";
    for &(key, count) in options {
        let numbers = match particle.get(key)? {
            Value::List(numbers) => &numbers[..],
            number => std::slice::from_ref(number),
        };
        for number in Some(numbers).filter(|numbers| numbers.len() == count)? {
            text += &format!(" {}", number.as_float()? as f32);
        }
    }
    is_complete.then_some(text)
}

/// A cloud's effects always lasted a quarter of the potion's time.
fn cloud_duration(cloud: &mut Compound, context: &mut StepContext<'_>) {
    if context.forward {
        cloud.insert("potion_duration_scale", 0.25_f32);
    } else {
        cloud.remove("potion_duration_scale");
    }
}

/// The thrown potion was split into two types of entity, by its item.
fn thrown_potion(potion: &mut Compound, context: &mut StepContext<'_>) {
    let id = match potion.compound("Item").map(tree::id) {
        _ if !context.forward => "potion",
        Some("lingering_potion") => "lingering_potion",
        _ => "splash_potion",
    };
    potion.insert("id", format!("{GAME}{id}"));
}
