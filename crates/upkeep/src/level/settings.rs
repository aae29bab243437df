//! The world's name, spawn, difficulty and default game mode, in each version's form.

use std::collections::BTreeSet;

use chunkwright_edit::{self as edit, Transaction};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, Text, Value};
use chunkwright_world::folder::DimensionFolder;
use chunkwright_world::{DimensionId, Result, World};

use super::holder::{Holder, Reach};

/// Paper's copies of some settings for one dimension, from 26.1.
const OVERRIDES: &str = "paper/level_overrides.dat";

/// How hard the game is. The discriminant is the number that is stored before 26.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the game's own names")]
pub enum Difficulty {
    Peaceful,
    Easy,
    Normal,
    Hard,
}

/// The game mode in which new players start. The discriminant is the number that is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the game's own names")]
pub enum GameMode {
    Survival,
    Creative,
    Adventure,
    Spectator,
}

/// Where in the overworld new players appear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    /// The block that they stand in.
    pub position: BlockPos,
    /// The way they face, in degrees clockwise from south.
    pub yaw: f32,
    /// Degrees below the horizon.
    pub pitch: f32,
}

impl Difficulty {
    /// Each with its name, in order.
    pub const NAMED: [(&str, Self); 4] = [
        ("peaceful", Self::Peaceful),
        ("easy", Self::Easy),
        ("normal", Self::Normal),
        ("hard", Self::Hard),
    ];

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// The difficulty of a dimension.
    pub fn read(world: &World, dimension: &DimensionId) -> Result<Self> {
        let settings = settings_of(world, dimension)?;
        let named = match settings.compound("difficulty_settings") {
            Some(group) => {
                let name = group.str("difficulty").unwrap_or_default();
                Self::NAMED.into_iter().find(|(known, _)| *known == name)
            }
            None => numbered(Self::NAMED, settings.int("Difficulty")),
        };
        Ok(named.map_or(Self::Normal, |(_, difficulty)| difficulty))
    }

    /// Makes this the difficulty.
    pub fn set(self, edit: &mut Transaction<'_>, reach: &Reach) -> edit::Result<()> {
        update_copies(edit, reach, |settings| match settings.compound_mut("difficulty_settings") {
            Some(group) => drop(group.insert("difficulty", self.name())),
            None => drop(settings.insert("Difficulty", self as i8)),
        })
    }
}

impl GameMode {
    /// Each with its name, in order.
    pub const NAMED: [(&str, Self); 4] = [
        ("survival", Self::Survival),
        ("creative", Self::Creative),
        ("adventure", Self::Adventure),
        ("spectator", Self::Spectator),
    ];

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// The default game mode of a dimension.
    pub fn read(world: &World, dimension: &DimensionId) -> Result<Self> {
        let settings = settings_of(world, dimension)?;
        let named = numbered(Self::NAMED, settings.int(Self::key(&settings)));
        Ok(named.map_or(Self::Survival, |(_, mode)| mode))
    }

    /// Makes this the default game mode.
    pub fn set(self, edit: &mut Transaction<'_>, reach: &Reach) -> edit::Result<()> {
        update_copies(edit, reach, |settings| {
            settings.insert(Self::key(settings), self as i32);
        })
    }

    /// Paper's overrides have a key of their own.
    fn key(settings: &Compound) -> &'static str {
        if settings.contains("game_type") { "game_type" } else { "GameType" }
    }
}

impl Spawn {
    /// Makes this the world's spawn. The game keeps its yaw from 1.16.2, and its pitch from 1.21.9.
    pub fn set(self, edit: &mut Transaction<'_>) -> edit::Result<()> {
        let overworld = DimensionId::overworld();
        update_copies(edit, &Reach::Dimension(overworld.clone()), |settings| {
            replace(settings, "paperSpawnDimension", overworld.as_str());
            let Some(spawn) = settings.compound_mut("spawn") else {
                let keys = ["SpawnX", "SpawnY", "SpawnZ"];
                for (key, along) in keys.into_iter().zip(self.position.to_array()) {
                    settings.insert(key, along);
                }
                return replace(settings, "SpawnAngle", self.yaw);
            };
            spawn.insert("pos", self.position.to_array().to_vec());
            spawn.insert("yaw", self.yaw);
            spawn.insert("pitch", self.pitch);
            replace(spawn, "dimension", overworld.as_str());
        })
    }
}

/// Sets the name in the game's list of worlds. The folder keeps its own.
pub fn set_name(edit: &mut Transaction<'_>, name: &Text) -> edit::Result<()> {
    Holder::level(edit.world()).update(edit, |level| drop(level.insert("LevelName", name.clone())))
}

/// Sets a key that not every version has, if it is there.
pub(super) fn replace(compound: &mut Compound, key: &str, value: impl Into<Value>) {
    if let Some(old) = compound.get_mut(key) {
        *old = value.into();
    }
}

fn numbered<T>(all: [T; 4], number: Option<i64>) -> Option<T> {
    all.into_iter().nth(number?.try_into().ok()?)
}

fn holder_of(world: &World, dimension: &DimensionFolder) -> Holder {
    Holder::in_dimension(dimension, OVERRIDES).unwrap_or_else(|| Holder::level_of(world, dimension))
}

fn settings_of(world: &World, dimension: &DimensionId) -> Result<Compound> {
    let folder = Reach::Dimension(dimension.clone()).dimensions(world).next();
    let holder = folder.map_or_else(|| Holder::level(world), |it| holder_of(world, it));
    Ok(holder.read(world)?.unwrap_or_default())
}

fn update_copies(
    edit: &mut Transaction<'_>,
    reach: &Reach,
    change: impl Fn(&mut Compound),
) -> edit::Result<()> {
    let world = edit.world();
    let mut holders = BTreeSet::from_iter(reach.dimensions(world).map(|it| holder_of(world, it)));
    holders.extend(reach.levels(world));
    holders.iter().try_for_each(|holder| holder.update(edit, &change))
}
