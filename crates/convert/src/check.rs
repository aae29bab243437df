//! The passes before and after the steps: adding namespaces, and checking names against the target
//! version.

use crate::losses::{Loss, Losses};
use crate::state::{read_state, write_state};
use crate::step::Subject;
use crate::tree::{self, is_modded};
use chunkwright_blocks::{DataVersion, namespaced};
use chunkwright_nbt::{Compound, List, MAX_DEPTH, Value};
use std::ops::Range;

/// The game's conversion steps for entities that are not implemented here: the versions with the
/// old form, which are all snapshots, and the type or tag concerned.
const MISSING_STEPS: [(Range<i32>, &str); 5] = [
    (2520..2529, "strider"),
    (3080..3087, "frog"),
    (3086..3097, "cat"),
    (4421..4424, "locator_bar_icon"),
    (4441..4535, "copper_golem"),
];

/// Gives components their namespace, which typed data may leave out.
pub(crate) fn qualify(subject: Subject, value: &mut Value) {
    if let (Subject::Components, Value::Compound(components)) = (subject, value) {
        let entries = std::mem::take(components).into_iter().map(|(key, value)| {
            let key = key.to_str();
            // `!` removes a component that the item has by default.
            let (sign, name) = key.split_at(usize::from(key.starts_with('!')));
            (format!("{sign}{}", namespaced(name)), value)
        });
        *components = entries.collect();
    }
}

/// Spells names as the target release does, and removes what it lacks.
pub(crate) struct Check {
    pub(crate) from: DataVersion,
    pub(crate) to: DataVersion,
    pub(crate) formats_differ: bool,
}

impl Check {
    pub(crate) fn visit(&self, subject: Subject, value: &mut Value, losses: &mut Losses) {
        if let Value::Compound(data) = value
            && self.to < self.from
        {
            note_unchecked(subject, data, losses);
        }
        match (subject, value) {
            (Subject::BlockState, value) => {
                *value = self.block_state(value, losses).unwrap_or_else(|| Compound::new().into());
            }
            (Subject::Item, Value::Compound(item)) if tree::id(item) == "air" => {
                *item = Compound::new();
            }
            (Subject::Item, Value::Compound(item)) => {
                respell(item, |id| self.to.spell_item(id), Loss::Item, losses);
            }
            (Subject::Entity, Value::Compound(entity)) => {
                respell(entity, |id| self.to.spell_entity(id), Loss::Entity, losses);
                self.note_missing_steps(entity, losses);
                self.note_unconverted(entity, losses);
            }
            (Subject::BlockEntity, Value::Compound(data)) => self.note_unconverted(data, losses),
            _ => {}
        }
    }

    fn note_unconverted(&self, data: &Compound, losses: &mut Losses) {
        if !self.formats_differ {
            return;
        }
        if data.str("Command").is_some_and(|command| !command.is_empty()) {
            losses.add(Loss::Command, tree::id(data));
        }
        // Only mobs have this tag. The game's own steps are implemented only forward, from 1.14.
        let is_mob = data.contains("CanPickUpLoot");
        if is_mob && (self.to < self.from || self.from < DataVersion::OLDEST) {
            losses.add(Loss::Mob, tree::id(data));
        }
    }

    fn note_missing_steps(&self, entity: &Compound, losses: &mut Losses) {
        let id = tree::id(entity);
        let is_missed = |(versions, concerns): &(Range<i32>, &str)| {
            versions.contains(&self.from.0)
                && self.to.0 >= versions.end
                && (id == *concerns || entity.contains(concerns))
        };
        if MISSING_STEPS.iter().any(is_missed) {
            losses.add(Loss::MissingStep, id);
        }
    }

    fn block_state(&self, stored: &Value, losses: &mut Losses) -> Option<Value> {
        let state = read_state(stored, self.from)?;
        let written = write_state(state, self.to);
        if written.is_none() {
            losses.add(Loss::Block, state.kind().name());
        }
        written
    }
}

/// Notes the names that cannot be checked: the tables do not say when a potion, effect, painting,
/// trim or loot table was added.
fn note_unchecked(subject: Subject, data: &Compound, losses: &mut Losses) {
    let paths: &[&str] = match subject {
        Subject::Item => &["tag.Potion", "tag.Trim.pattern", "tag.Trim.material"],
        Subject::Components => &[
            "minecraft:potion_contents.potion",
            "minecraft:trim.pattern",
            "minecraft:trim.material",
            "minecraft:container_loot.loot_table",
        ],
        Subject::Entity if tree::id(data) == "painting" => &["variant", "Motive"],
        Subject::Entity | Subject::BlockEntity => &["LootTable"],
        Subject::Text | Subject::BlockState => return,
    };
    let effects = data.list("active_effects").into_iter().flat_map(List::compounds);
    let names = paths.iter().map(|path| tree::get(data, path));
    for name in names.chain(effects.map(|it| it.get("id"))).filter_map(|it| it?.as_str()) {
        losses.add(Loss::Unchecked, &name);
    }
}

fn respell(
    data: &mut Compound,
    spell: impl Fn(&str) -> Option<&'static str>,
    loss: Loss,
    losses: &mut Losses,
) {
    let id = tree::id(data);
    if let Some(name) = spell(id) {
        data.insert("id", name);
    } else if !id.is_empty() && !is_modded(id) {
        losses.add(loss, id);
        *data = Compound::new();
    }
}

/// Whether a chunk that held this value would pass the game's limit, and be regenerated. JSON text
/// that becomes NBT adds levels.
pub(crate) fn is_too_deep(value: &Value) -> bool {
    /// The levels of a chunk around one of its entities.
    const ENCLOSING_LEVELS: usize = 4;
    fn passes(value: &Value, room: usize) -> bool {
        match value {
            Value::List(list) => room == 0 || list.iter().any(|inner| passes(inner, room - 1)),
            Value::Compound(data) => room == 0 || data.iter().any(|it| passes(it.1, room - 1)),
            _ => false,
        }
    }
    passes(value, MAX_DEPTH - ENCLOSING_LEVELS)
}
