//! Tests on one entity.

use chunkwright_blocks::{DataVersion, bare, namespaced};
use chunkwright_chunk::entity::uuid_of;
use chunkwright_convert::{Converter, Losses, plain_text};
use chunkwright_nbt::Compound;

use super::EntityGroup;

/// Which entities a command acts on. The default takes all.
#[derive(Clone, Debug, Default)]
pub struct EntityFilter {
    /// An entity must pass all of these.
    pub tests: Vec<EntityTest>,
    /// Whether only the nearest match is meant. The caller picks it.
    pub nearest_only: bool,
}

/// One condition on an entity.
#[derive(Clone, Debug)]
pub enum EntityTest {
    /// It has this type, by its name in any release.
    Type(String),
    /// Its type is in this group.
    Group(EntityGroup),
    /// It has this UUID.
    Uuid(u128),
    /// Its custom name, without style, is this. The empty name stands for none.
    Name(String),
    /// It has this scoreboard tag. The empty tag stands for having none.
    Tag(String),
    /// Its data, converted to the pattern's version, [matches](Compound::matches) the pattern.
    Data(Compound, DataVersion),
    /// It fails this test.
    Not(Box<Self>),
    /// It passes at least one of these.
    AnyOf(Vec<Self>),
}

impl EntityFilter {
    /// Whether an entity that is stored in `version` passes. Its passengers are not tested.
    pub fn matches(&self, entity: &Compound, version: DataVersion) -> bool {
        self.tests.iter().all(|test| test.passes(entity, version))
    }
}

impl EntityTest {
    fn passes(&self, entity: &Compound, version: DataVersion) -> bool {
        match self {
            Self::Type(name) => {
                bare(&id_of(entity)) == bare(name) || newest_type(entity) == newest_name(name)
            }
            Self::Group(group) => group.contains(entity),
            Self::Uuid(uuid) => uuid_of(entity) == Some(*uuid),
            Self::Name(name) => custom_name(entity, version).unwrap_or_default() == *name,
            Self::Tag(tag) => {
                let tags = entity.list("Tags").map_or(&[][..], |list| list);
                let is_it = |it: &chunkwright_nbt::Value| it.as_str().is_some_and(|it| it == *tag);
                if tag.is_empty() { tags.is_empty() } else { tags.iter().any(is_it) }
            }
            Self::Data(pattern, typed_in) => {
                let converter = Converter::new(version, *typed_in);
                if converter.is_identity() {
                    return entity.matches(pattern);
                }
                let converted = converter.entity(entity.clone(), &mut Losses::default());
                converted.as_ref().unwrap_or(entity).matches(pattern)
            }
            Self::Not(test) => !test.passes(entity, version),
            Self::AnyOf(tests) => tests.iter().any(|test| test.passes(entity, version)),
        }
    }
}

/// The `id` of an entity, a block entity or an item, with its namespace.
pub(crate) fn id_of(data: &Compound) -> String {
    namespaced(&data.str("id").unwrap_or_default())
}

/// The name that a player gave to an entity or a block entity, without its style.
pub(crate) fn custom_name(data: &Compound, version: DataVersion) -> Option<String> {
    Some(plain_text(data.get("CustomName")?, version)).filter(|name| !name.is_empty())
}

/// An entity's type in the newest release, without `minecraft:`.
pub(super) fn newest_type(entity: &Compound) -> String {
    let id = entity.str("id").unwrap_or_default();
    // Until 1.21.2 a boat's wood was a tag, and not part of its type.
    match (bare(&id), entity.str("Type").as_deref()) {
        (boat @ ("boat" | "chest_boat"), Some("bamboo")) => {
            format!("bamboo_{}", boat.replace("boat", "raft"))
        }
        (boat @ ("boat" | "chest_boat"), Some(wood)) => format!("{wood}_{boat}"),
        (name, _) => newest_name(name).to_owned(),
    }
}

fn newest_name(name: &str) -> &str {
    bare(DataVersion::NEWEST.spell_entity(name).unwrap_or(name))
}
