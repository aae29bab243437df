//! Game rules.
//!
//! Until 1.21.10 they are strings with camel-case names in the `GameRules` of `level.dat`. 1.21.11
//! has typed tags with namespaced names in `game_rules`, and 26.1 moves those to a file of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use chunkwright_blocks::DataVersion;
use chunkwright_edit::{self as edit, Transaction};
use chunkwright_nbt::{Compound, Text, Value, compound};
use chunkwright_world::folder::DimensionFolder;
use chunkwright_world::{DimensionId, Result, World};

use super::holder::{Holder, Reach};
use super::rule_table::{VANILLA, default_of, range_of};

/// 1.21.11.
const TYPED_RULES: DataVersion = DataVersion(4671);
/// The snapshot of 26.1 that split `level.dat`.
const OWN_FILE: DataVersion = DataVersion(4774);
const FILE: &str = "minecraft/game_rules.dat";
const NAMESPACE: &str = "minecraft:";

/// The rules of one dimension: those that are saved, a mod's too, and the defaults of the others.
#[derive(Clone, Debug)]
pub struct Rules {
    /// In the order of their names.
    pub all: Vec<Rule>,
    is_typed: bool,
}

/// One game rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Its name in commands, without the game's own namespace.
    pub name: String,
    /// Its present value, which also shows its type.
    pub value: RuleValue,
}

/// The value of a game rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RuleValue {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i32),
    /// Anything else, which only mods have.
    Text(String),
}

/// Why a name or a value is not one of a rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum RuleError {
    #[error("this world has no game rule `{0}`")]
    Unknown(String),
    #[error("this world's version has no game rule `{typed}`, but `{name}` in its place")]
    Renamed { typed: String, name: String },
    #[error("`{name}` is true or false, not `{typed}`")]
    NotBool { name: String, typed: String },
    #[error("`{name}` is a whole number from {min} to {max}, not `{typed}`")]
    NotInRange { name: String, typed: String, min: i32, max: i32 },
}

impl Rules {
    /// The rules that hold in a dimension.
    pub fn read(world: &World, dimension: &DimensionId) -> Result<Self> {
        let level = Holder::level(world).read(world)?.unwrap_or_default();
        let is_typed = level.contains("game_rules") || world.version() >= TYPED_RULES;
        let mut this = Self { all: Vec::new(), is_typed };
        let folder = Reach::Dimension(dimension.clone()).dimensions(world).next();
        let stored = folder.map(|it| this.holder(world, it).read(world)).transpose()?.flatten();

        let default = |&(name, _, value): &(&str, _, _)| (name.to_owned(), RuleValue::of(value));
        let mut values = BTreeMap::from_iter(VANILLA.iter().filter(|_| is_typed).map(default));
        for (key, tag) in stored.unwrap_or_default() {
            let value = match tag {
                Value::Byte(byte) => RuleValue::Bool(byte != 0),
                Value::Int(number) => RuleValue::Int(number),
                Value::String(text) => RuleValue::of(&text.to_str()),
                _ => continue,
            };
            values.insert(key.to_str().trim_start_matches(NAMESPACE).to_owned(), value);
        }
        this.all.extend(values.into_iter().map(|(name, value)| Rule { name, value }));
        Ok(this)
    }

    /// The rule of this name, in any letter case.
    pub fn find(&self, typed: &str) -> Result<&Rule, RuleError> {
        let named = |name: &str| self.all.iter().find(|rule| rule.name.eq_ignore_ascii_case(name));
        let bare = typed.trim_start_matches(NAMESPACE);
        named(bare).ok_or_else(|| {
            let pairs = VANILLA.iter().flat_map(|&(new, old, _)| [(new, old), (old, new)]);
            let mut pairs = pairs.filter(|(name, _)| name.eq_ignore_ascii_case(bare));
            match pairs.find_map(|(_, other)| named(other)) {
                Some(rule) => RuleError::Renamed { typed: typed.into(), name: rule.name.clone() },
                None => RuleError::Unknown(typed.into()),
            }
        })
    }

    /// Gives one of these rules the value that it has in `rule`.
    pub fn set(&self, edit: &mut Transaction<'_>, rule: &Rule, reach: &Reach) -> edit::Result<()> {
        let Rule { name, value } = rule;
        let prefix = if self.is_typed && !name.contains(':') { NAMESPACE } else { "" };
        let key = Text::from(format!("{prefix}{name}"));
        let tag = match *value {
            RuleValue::Bool(truth) if self.is_typed => truth.into(),
            RuleValue::Int(number) if self.is_typed => number.into(),
            _ => Value::from(value.to_string()),
        };
        let world = edit.world();
        let mut holders =
            BTreeSet::from_iter(reach.dimensions(world).map(|it| self.holder(world, it)));
        if world.version() < OWN_FILE {
            holders.extend(reach.levels(world).into_iter().map(|level| self.in_level(level)));
        } else if *reach == Reach::World {
            // A world that has moved from Paper to the game, or back, has both kinds of file.
            holders.extend(Some(shared_file(world)).filter(|it| it.path.is_file()));
        }
        for holder in holders {
            add_if_missing(edit, &holder)?;
            holder.update(edit, |rules| drop(rules.insert(key.clone(), tag.clone())))?;
        }
        Ok(())
    }

    fn holder(&self, world: &World, dimension: &DimensionFolder) -> Holder {
        if world.version() >= OWN_FILE {
            return Holder::in_dimension(dimension, FILE).unwrap_or_else(|| shared_file(world));
        }
        self.in_level(Holder::level_of(world, dimension))
    }

    fn in_level(&self, level: Holder) -> Holder {
        let keys: &[_] =
            if self.is_typed { &["Data", "game_rules"] } else { &["Data", "GameRules"] };
        Holder { keys, ..level }
    }
}

fn shared_file(world: &World) -> Holder {
    Holder { path: world.folder().root().join("data").join(FILE), keys: &["data"] }
}

/// A world that the game has not opened yet may lack the file of rules, or their compound.
fn add_if_missing(edit: &mut Transaction<'_>, holder: &Holder) -> edit::Result<()> {
    match holder.keys {
        ["Data", key] => Holder { keys: &["Data"], ..holder.clone() }.update(edit, |level| {
            if !level.contains(key) {
                level.insert(*key, Compound::new());
            }
        }),
        _ if edit.read_file(&holder.path)?.is_some() => Ok(()),
        _ => {
            let version = edit.world().version().0;
            edit.write_dat(
                &holder.path,
                &compound! { "data" => Compound::new(), "DataVersion" => version },
            )
        }
    }
}

impl Rule {
    /// The value that it has in a new world, if it is one of the game's own rules.
    pub fn default_value(&self) -> Option<RuleValue> {
        default_of(&self.name).map(RuleValue::of)
    }

    /// The same rule with the value that `typed` spells.
    pub fn with_value(&self, typed: &str) -> Result<Self, RuleError> {
        let (name, range) = (self.name.clone(), range_of(&self.name));
        let value = match (&self.value, RuleValue::of(&typed.to_ascii_lowercase())) {
            (RuleValue::Text(_), _) => RuleValue::Text(typed.into()),
            (RuleValue::Bool(_), value @ RuleValue::Bool(_)) => value,
            (RuleValue::Int(_), RuleValue::Int(it)) if range.contains(&it) => RuleValue::Int(it),
            (RuleValue::Bool(_), _) => {
                return Err(RuleError::NotBool { name, typed: typed.into() });
            }
            (RuleValue::Int(_), _) => {
                let (min, max) = range.into_inner();
                return Err(RuleError::NotInRange { name, typed: typed.into(), min, max });
            }
        };
        Ok(Self { name, value })
    }
}

impl RuleValue {
    fn of(text: &str) -> Self {
        let typed = text.parse().map(Self::Bool).ok().or(text.parse().map(Self::Int).ok());
        typed.unwrap_or_else(|| Self::Text(text.into()))
    }
}

impl fmt::Display for RuleValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(truth) => truth.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
