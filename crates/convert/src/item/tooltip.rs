//! What an item's tooltip hides: bits of `HideFlags`, then a flag in each component, and from
//! 1.21.5 one list.

use crate::step::StepContext;
use crate::tree;
use chunkwright_blocks::{bare, namespaced};
use chunkwright_nbt::{Compound, List, Value, compound};

const SHOWN: &str = "show_in_tooltip";
const HIDE_ADDITIONAL: &str = "minecraft:hide_additional_tooltip";
const HIDE_ALL: &str = "minecraft:hide_tooltip";
const ADDITIONAL_BIT: i32 = 32;

/// Each component that had a flag: its bit of `HideFlags`, and the key beside the flag that holds
/// its value, if 1.21.5 put that value in the component's place.
const FLAGGED: [(&str, i32, Option<&str>); 9] = [
    ("minecraft:enchantments", 1, Some("levels")),
    ("minecraft:attribute_modifiers", 2, Some("modifiers")),
    ("minecraft:unbreakable", 4, None),
    ("minecraft:can_break", 8, Some("predicates")),
    ("minecraft:can_place_on", 16, Some("predicates")),
    ("minecraft:stored_enchantments", ADDITIONAL_BIT, Some("levels")),
    ("minecraft:dyed_color", 64, Some("rgb")),
    ("minecraft:trim", 128, None),
    ("minecraft:jukebox_playable", 0, Some("song")),
];

/// The components that the flag for additional details hid.
#[rustfmt::skip]
const ADDITIONAL: [&str; 15] = [
    "banner_patterns", "bees", "block_entity_data", "block_state", "bundle_contents",
    "charged_projectiles", "container", "container_loot", "firework_explosion", "fireworks",
    "instrument", "map_id", "pot_decorations", "potion_contents", "written_book_content",
];

/// Turns the bits of `HideFlags` into the flags of 1.20.5.
pub(super) fn bits_to_flags(bits: i32, components: &mut Compound) {
    for (name, ..) in FLAGGED.iter().filter(|(_, bit, _)| bits & bit != 0) {
        tree::each(components, name).for_each(|component| drop(component.insert(SHOWN, false)));
    }
    if bits & ADDITIONAL_BIT != 0 {
        components.insert(HIDE_ADDITIONAL, Compound::new());
    }
}

/// Takes the flags of 1.20.5 out, as the bits of `HideFlags`.
pub(super) fn flags_to_bits(components: &mut Compound) -> i32 {
    let additional = components.remove(HIDE_ADDITIONAL).map_or(0, |_| ADDITIONAL_BIT);
    let hidden = FLAGGED.iter().filter(|(name, ..)| take_hidden(components, name));
    hidden.fold(additional, |bits, (_, bit, _)| bits | bit)
}

/// The step of 1.21.5.
pub(super) fn apply_step(components: &mut Compound, context: &mut StepContext<'_>) {
    if context.forward { to_list(components) } else { to_flags(components) }
}

fn to_list(components: &mut Compound) {
    let mut hidden = List::new();
    for (name, _, inner) in FLAGGED {
        if take_hidden(components, name) {
            hidden.push(name.into());
        }
        if let Some(value) = inner.and_then(|inner| components.compound_mut(name)?.remove(inner)) {
            components.insert(name, value);
        }
    }
    if components.remove(HIDE_ADDITIONAL).is_some() {
        // A placed banner keeps its patterns outside its components.
        let held = ADDITIONAL.map(namespaced).into_iter().filter(|name| components.contains(name));
        let held = Vec::from_iter(held.map(Value::from));
        hidden.extend(if held.is_empty() { vec![namespaced(ADDITIONAL[0]).into()] } else { held });
    }
    if !hidden.is_empty() {
        tree::put(components, "minecraft:tooltip_display.hidden_components", hidden);
    }
    if components.remove(HIDE_ALL).is_some() {
        tree::put(components, "minecraft:tooltip_display.hide_tooltip", true);
    }
}

fn to_flags(components: &mut Compound) {
    let display = tree::take_compound(components, "minecraft:tooltip_display").unwrap_or_default();
    let hidden = display.list("hidden_components").into_iter().flat_map(|names| names.iter());
    let hidden = Vec::from_iter(hidden.filter_map(Value::as_str));
    let is_hidden = |name: &str| hidden.iter().any(|listed| bare(listed) == bare(name));
    for (name, _, inner) in FLAGGED {
        let Some(value) = components.get_mut(name) else { continue };
        if inner == Some("predicates") && value.as_list().is_none() {
            *value = vec![value.clone()].into();
        }
        if let Some(inner) = inner {
            *value = compound! { inner => value.clone() }.into();
        }
        if let Some(component) = value.as_compound_mut().filter(|_| is_hidden(name)) {
            component.insert(SHOWN, false);
        }
    }
    if ADDITIONAL.into_iter().any(is_hidden) {
        components.insert(HIDE_ADDITIONAL, Compound::new());
    }
    if display.int("hide_tooltip").is_some_and(|flag| flag != 0) {
        components.insert(HIDE_ALL, Compound::new());
    }
}

fn take_hidden(components: &mut Compound, name: &str) -> bool {
    components.compound_mut(name).and_then(|it| tree::take_int(it, SHOWN)) == Some(0)
}
