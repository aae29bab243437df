//! The game's items and entities in each release, and the item ids of 1.12.

use crate::DataVersion;
use crate::name::bare;
use crate::table::{full_name, number};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// Old and new names. No old name was used again.
const ITEM_RENAMES: [(&str, &str); 13] = [
    ("cactus_green", "green_dye"),
    ("chain", "iron_chain"),
    ("dandelion_yellow", "yellow_dye"),
    ("grass", "short_grass"),
    ("grass_path", "dirt_path"),
    ("pottery_shard_archer", "archer_pottery_sherd"),
    ("pottery_shard_arms_up", "arms_up_pottery_sherd"),
    ("pottery_shard_prize", "prize_pottery_sherd"),
    ("pottery_shard_skull", "skull_pottery_sherd"),
    ("rose_red", "red_dye"),
    ("scute", "turtle_scute"),
    ("sign", "oak_sign"),
    ("zombie_pigman_spawn_egg", "zombified_piglin_spawn_egg"),
];
const ENTITY_RENAMES: [(&str, &str); 6] = [
    ("boat", "oak_boat"),
    ("chest_boat", "oak_chest_boat"),
    ("creaking_transient", "creaking"),
    ("potion", "splash_potion"),
    ("potion", "lingering_potion"),
    ("zombie_pigman", "zombified_piglin"),
];

static ITEMS: LazyLock<Names> =
    LazyLock::new(|| Names::load(include_str!("../data/items.txt"), &ITEM_RENAMES));
static ENTITIES: LazyLock<Names> =
    LazyLock::new(|| Names::load(include_str!("../data/entities.txt"), &ENTITY_RENAMES));

/// By id and damage value: the names of 1.12 and of 1.13.
static LEGACY: LazyLock<BTreeMap<(u16, u16), [&str; 2]>> = LazyLock::new(|| {
    let rows = rows(include_str!("../data/legacy-items.txt"));
    rows.map(|row| ((number(row[0]), number(row[1])), [row[2], row[3]])).collect()
});

/// Names are returned with their namespace, and taken with or without it.
impl DataVersion {
    /// This version's name for an item of the game's, given its name in any release from 1.13 on.
    pub fn spell_item(self, name: &str) -> Option<&'static str> {
        ITEMS.find(self, name).map(|entry| entry.name)
    }

    /// This version's name for an entity of the game's, given its name in any release from 1.14 on.
    pub fn spell_entity(self, name: &str) -> Option<&'static str> {
        ENTITIES.find(self.max(Self::OLDEST), name).map(|entry| entry.name)
    }

    /// The names of this version's items, sorted.
    pub fn item_names(self) -> Vec<&'static str> {
        ITEMS.in_version(self)
    }

    /// The names of this version's entities, sorted.
    pub fn entity_names(self) -> Vec<&'static str> {
        ENTITIES.in_version(self.max(Self::OLDEST))
    }

    /// The names of this version's mobs, sorted.
    pub fn mob_names(self) -> Vec<&'static str> {
        let is_mob = |name: &str| {
            let has_egg = ITEMS.entries.contains_key(&*format!("{name}_spawn_egg"));
            has_egg || matches!(name, "giant" | "illusioner")
        };
        let mobs = ENTITIES.entries.keys().filter(|name| is_mob(name));
        let mut names = Vec::from_iter(mobs.filter_map(|name| self.spell_entity(name)));
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// How many of an item of the game's make a stack in the newest release.
pub fn stack_size(item: &str) -> Option<u8> {
    ITEMS.find(DataVersion::NEWEST, item)?.stack_size
}

/// The newest release's name for a 1.12 item. A damage value that picks no variant is ignored.
pub fn legacy_item(id: u16, damage: u16) -> Option<&'static str> {
    let [_, name] = LEGACY.get(&(id, damage)).or_else(|| LEGACY.get(&(id, 0)))?;
    // 1.14 gave this name to a new slab.
    DataVersion::NEWEST.spell_item(if *name == "stone_slab" { "smooth_stone_slab" } else { name })
}

/// The id of the item that had this name in 1.8 to 1.12. Below 256 it is the block's id too.
pub fn legacy_item_id(name: &str) -> Option<u16> {
    static IDS: LazyLock<FxHashMap<&str, u16>> =
        LazyLock::new(|| LEGACY.iter().map(|(&(id, _), &[name, _])| (name, id)).collect());
    IDS.get(bare(name)).copied()
}

struct Names {
    entries: FxHashMap<&'static str, Entry>,
    renames: &'static [(&'static str, &'static str)],
}

struct Entry {
    name: &'static str,
    releases: RangeInclusive<DataVersion>,
    stack_size: Option<u8>,
}

impl Names {
    fn load(table: &'static str, renames: &'static [(&'static str, &'static str)]) -> Self {
        let entries = rows(table).map(|row| {
            let releases = DataVersion(number(row[1]))..=DataVersion(number(row[2]));
            let stack_size = row.get(3).map(|size| number(size));
            (row[0], Entry { name: full_name(row[0]), releases, stack_size })
        });
        Self { entries: entries.collect(), renames }
    }

    fn in_version(&self, version: DataVersion) -> Vec<&'static str> {
        let release = version.rounded_up().0;
        let present = self.entries.values().filter(|entry| entry.releases.contains(&release));
        let mut names = Vec::from_iter(present.map(|entry| entry.name));
        names.sort_unstable();
        names
    }

    fn find(&self, version: DataVersion, name: &str) -> Option<&Entry> {
        let (release, name) = (version.rounded_up().0, bare(name));
        let exact = |name| self.entries.get(name).filter(|entry| entry.releases.contains(&release));
        exact(name).or_else(|| {
            let &(old, new) = self.renames.iter().find(|pair| pair.0 == name || pair.1 == name)?;
            exact(new).or_else(|| exact(old))
        })
    }
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().map(|line| line.split(' ').collect())
}
