//! Which mobs `/butcher` removes.

use chunkwright_blocks::DataVersion;
use chunkwright_nbt::{Compound, Value};

use super::groups::is_modded_mob;
use super::{EntityGroup, custom_name, id_of};

/// A reason to spare a mob or an armour stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names are those of the groups and states")]
pub enum Protection {
    Animal,
    Water,
    Ambient,
    Golem,
    Npc,
    ArmorStand,
    /// A mod's mob, of which it is not known whether it is hostile.
    Modded,
    Tamed,
    Named,
    Leashed,
}

/// What becomes of one entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is not what the command is about.
    Keep,
    /// It would be removed but for this.
    Spare(Protection),
    /// It is removed. Its vehicle and its passengers are judged on their own.
    Remove,
}

/// Removes the mobs and armour stands that have no protection left.
#[derive(Clone, Debug, Default)]
pub struct Butcher {
    /// The protections that do not count.
    pub ignored: Vec<Protection>,
}

impl Butcher {
    /// What becomes of one entity that is stored in `version`.
    pub fn verdict(&self, entity: &Compound, version: DataVersion) -> Verdict {
        let of_type = match EntityGroup::of_mob(entity) {
            Some(EntityGroup::HOSTILE) => None,
            Some(EntityGroup::WATER) => Some(Protection::Water),
            Some(EntityGroup::AMBIENT) => Some(Protection::Ambient),
            Some(EntityGroup::GOLEMS) => Some(Protection::Golem),
            Some(EntityGroup::NPCS) => Some(Protection::Npc),
            Some(_) => Some(Protection::Animal),
            None if id_of(entity) == "minecraft:armor_stand" => Some(Protection::ArmorStand),
            None if is_modded_mob(entity) => Some(Protection::Modded),
            None => return Verdict::Keep,
        };
        let is_leashed = entity.contains("leash") || entity.contains("Leash");
        let protections = [
            of_type,
            is_tamed(entity).then_some(Protection::Tamed),
            custom_name(entity, version).map(|_| Protection::Named),
            is_leashed.then_some(Protection::Leashed),
        ];
        let mut protections = protections.into_iter().flatten();
        protections.find(|it| !self.ignored.contains(it)).map_or(Verdict::Remove, Verdict::Spare)
    }
}

/// Until 1.16 the owner is a string, which is empty for a wild animal.
fn is_tamed(entity: &Compound) -> bool {
    let is_set = |value: &Value| match value {
        Value::List(list) => !list.is_empty(),
        other => other.as_str().is_none_or(|uuid| !uuid.is_empty()),
    };
    let owners = ["Owner", "OwnerUUID", "Trusted", "TrustedUUIDs"];
    entity.int("Tame").is_some_and(|flag| flag != 0)
        || owners.iter().filter_map(|key| entity.get(key)).any(is_set)
}
