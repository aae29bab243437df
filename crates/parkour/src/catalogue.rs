//! The `[difficulties]` and `[themes]` tables of the config.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::Deserialize;
use serde::de::{Deserializer, Error as _};

use crate::{Difficulty, Id, Theme};

/// The built-in difficulties, and those of the config.
pub type Difficulties = Catalogue<Difficulty>;
/// The built-in themes, and those of the config.
pub type Themes = Catalogue<Theme>;

/// Named entries: the built-in ones in their order, then those that the config adds.
#[derive(Clone, Debug)]
pub struct Catalogue<T> {
    noun: &'static str,
    entries: Vec<(Id, T)>,
    /// The index of the default among the built-in entries.
    default: usize,
}

/// A name that a [`Catalogue`] lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {noun} `{name}`; choose from {known}")]
pub struct Unknown {
    noun: &'static str,
    name: String,
    known: String,
}

impl<T> Catalogue<T> {
    /// All entries, with their names.
    pub fn iter(&self) -> impl Iterator<Item = (&Id, &T)> {
        self.entries.iter().map(|(id, it)| (id, it))
    }

    /// The names of all entries.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(id, _)| id.as_str())
    }

    /// The entry of that name, in any letter case.
    pub fn get(&self, name: &str) -> Result<(&Id, &T), Unknown> {
        self.iter().find(|(id, _)| id.as_str().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known = Vec::from_iter(self.names()).join(", ");
            Unknown { noun: self.noun, name: name.into(), known }
        })
    }

    /// The first of `choices` that exists, or else the default. Callers list the player's choice
    /// before the arena's.
    pub fn choose(&self, choices: &[Option<&str>]) -> (&Id, &T) {
        let (id, default) = &self.entries[self.default];
        choices.iter().flatten().find_map(|name| self.get(name).ok()).unwrap_or((id, default))
    }

    /// Merges a table of the config. `make` gets each entry, with the index of the built-in entry
    /// that it replaces.
    fn with<'de, D: Deserializer<'de>, Entry: Deserialize<'de>, E: Display>(
        mut self,
        table: D,
        make: fn(Entry, Option<usize>) -> Result<T, E>,
    ) -> Result<Self, D::Error> {
        for (id, entry) in BTreeMap::<Id, Entry>::deserialize(table)? {
            let stock = self.entries.iter().position(|(known, _)| *known == id);
            let blame = |cause| D::Error::custom(format!("the {} `{id}`: {cause}", self.noun));
            let made = make(entry, stock).map_err(blame)?;
            match stock {
                Some(index) => self.entries[index].1 = made,
                None => self.entries.push((id, made)),
            }
        }
        Ok(self)
    }
}

/// The keys of [`Ranges`], in their order.
type StockRanges = (i32, i32, u32, i32, i32);

const DIFFICULTIES: [(&str, StockRanges); 3] =
    [("easy", (2, 3, 1, -1, 1)), ("normal", (2, 4, 2, -1, 1)), ("hard", (3, 5, 3, -2, 1))];
const NORMAL: usize = 1;

/// The blocks of a seeded course depend on these lists, so they must never change.
const THEMES: [(&str, &str); 5] = [
    ("stone", "stone stone_bricks andesite polished_andesite cobblestone"),
    ("wood", "oak_planks spruce_planks birch_planks jungle_planks dark_oak_planks"),
    ("quartz", "quartz_block smooth_quartz quartz_bricks chiseled_quartz_block quartz_pillar"),
    ("glow", "glowstone sea_lantern shroomlight ochre_froglight verdant_froglight"),
    ("wool", "white_wool red_wool orange_wool yellow_wool lime_wool light_blue_wool purple_wool"),
];

/// A missing key takes its value from the built-in difficulty of that name, or else from `normal`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Ranges {
    min_forward: Option<i32>,
    max_forward: Option<i32>,
    max_sideways: Option<u32>,
    min_rise: Option<i32>,
    max_rise: Option<i32>,
}

impl Ranges {
    fn difficulty(self, stock: Option<usize>) -> Result<Difficulty, crate::DifficultyError> {
        let (_, (near, far, sideways, low, high)) = DIFFICULTIES[stock.unwrap_or(NORMAL)];
        Difficulty::new(
            self.min_forward.unwrap_or(near)..=self.max_forward.unwrap_or(far),
            self.max_sideways.unwrap_or(sideways),
            self.min_rise.unwrap_or(low)..=self.max_rise.unwrap_or(high),
        )
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Materials {
    blocks: Vec<String>,
    icon: Option<String>,
}

impl Default for Difficulties {
    fn default() -> Self {
        let entries = DIFFICULTIES.iter().enumerate().map(|(index, (name, _))| {
            let difficulty = Ranges::default().difficulty(Some(index));
            (Id::stock(name), difficulty.expect("the stock ranges leave jumps"))
        });
        Self { noun: "difficulty", entries: entries.collect(), default: NORMAL }
    }
}

impl Default for Themes {
    fn default() -> Self {
        let entries = THEMES.iter().map(|(name, blocks)| {
            let theme = Theme::new(&Vec::from_iter(blocks.split(' ')), None);
            (Id::stock(name), theme.expect("the stock blocks exist"))
        });
        Self { noun: "theme", entries: entries.collect(), default: 0 }
    }
}

impl<'de> Deserialize<'de> for Difficulties {
    fn deserialize<D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        Self::default().with(table, Ranges::difficulty)
    }
}

impl<'de> Deserialize<'de> for Themes {
    fn deserialize<D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        Self::default().with(table, |it: Materials, _| Theme::new(&it.blocks, it.icon.as_deref()))
    }
}
