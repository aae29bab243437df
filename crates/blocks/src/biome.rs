//! The game's biomes in each release, their numbers before 1.18, and their tags.

use crate::DataVersion;
use crate::name::bare;
use crate::table::{first_word, full_name, number};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// A biome of any version, of the game's own or a mod's.
///
/// A biome that was only renamed has its newest name. One that was merged into another keeps its
/// own name, so no two biomes of a version are equal. A mod's biome in a chunk before 1.18 has only
/// a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Biome(&'static str);

impl Biome {
    /// The biome that has this name in any version. The game's own namespace is optional.
    pub fn named(name: &str) -> Self {
        match VANILLA.get(bare(name)) {
            Some(&biome) => biome,
            None if name.contains(':') => Self::intern(name),
            None => Self::intern(&format!("minecraft:{name}")),
        }
    }

    /// The biome that a chunk of this version stores as `id`.
    pub fn numbered(id: i32, version: DataVersion) -> Self {
        version.biome_name(id).map_or_else(|| Self::intern(&id.to_string()), Self::named)
    }

    /// Its name, with the namespace, in a version that has it. A mod's biome is accepted in any
    /// version.
    pub fn name_in(self, version: DataVersion) -> Option<&'static str> {
        match VANILLA.contains_key(bare(self.0)) {
            true => version.spell_biome(self.0),
            false => self.0.contains(':').then_some(self.0),
        }
    }

    /// Its number, in a version before 1.18 that has it.
    pub fn id_in(self, version: DataVersion) -> Option<i32> {
        self.0.parse().ok().or_else(|| version.biome_id(self.0))
    }

    fn intern(name: &str) -> Self {
        static FOREIGN: LazyLock<Mutex<FxHashSet<&str>>> = LazyLock::new(Mutex::default);
        let mut foreign = FOREIGN.lock();
        let name = foreign.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
        foreign.insert(name);
        Self(name)
    }
}

impl fmt::Display for Biome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

/// The game's biomes by each name that they have had, without the namespace.
static VANILLA: LazyLock<FxHashMap<&str, Biome>> = LazyLock::new(|| {
    let entry = |row: &Row| {
        let newest = newest_biome(row.name);
        let is_renamed = row.releases.start().spell_biome(newest) == Some(row.name);
        (bare(row.name), Biome(if is_renamed { newest } else { row.name }))
    };
    BIOMES.iter().map(entry).collect()
});

/// Each newer name with the biomes that became it in 1.16 or 1.18. Where the name was new, the
/// first of them is its old name, and the others were merged into it.
const RENAMES: [(&str, &[&str]); 24] = [
    ("badlands", &["badlands_plateau", "modified_badlands_plateau"]),
    ("bamboo_jungle", &["bamboo_jungle_hills"]),
    ("birch_forest", &["birch_forest_hills"]),
    ("dark_forest", &["dark_forest_hills"]),
    ("desert", &["desert_hills", "desert_lakes"]),
    ("forest", &["wooded_hills"]),
    ("jungle", &["jungle_hills", "modified_jungle"]),
    ("mushroom_fields", &["mushroom_field_shore"]),
    ("nether_wastes", &["nether"]),
    ("old_growth_birch_forest", &["tall_birch_forest", "tall_birch_hills"]),
    ("old_growth_pine_taiga", &["giant_tree_taiga", "giant_tree_taiga_hills"]),
    ("old_growth_spruce_taiga", &["giant_spruce_taiga", "giant_spruce_taiga_hills"]),
    ("snowy_plains", &["snowy_tundra", "snowy_mountains"]),
    ("snowy_taiga", &["snowy_taiga_hills", "snowy_taiga_mountains"]),
    ("sparse_jungle", &["jungle_edge", "modified_jungle_edge"]),
    ("stony_shore", &["stone_shore"]),
    ("swamp", &["swamp_hills"]),
    ("taiga", &["taiga_hills", "taiga_mountains"]),
    ("warm_ocean", &["deep_warm_ocean"]),
    ("windswept_forest", &["wooded_mountains"]),
    ("windswept_gravelly_hills", &["gravelly_mountains", "modified_gravelly_mountains"]),
    ("windswept_hills", &["mountains", "mountain_edge"]),
    ("windswept_savanna", &["shattered_savanna", "shattered_savanna_plateau"]),
    ("wooded_badlands", &["wooded_badlands_plateau", "modified_wooded_badlands_plateau"]),
];

/// 1.17.1, the last release that numbers its biomes.
const LAST_NUMBERED: DataVersion = DataVersion(2730);

static BIOMES: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let row = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        Row {
            name: full_name(words[0]),
            releases: DataVersion(number(words[1]))..=DataVersion(number(words[2])),
            id: words.get(3).map(|id| number(id)),
        }
    };
    include_str!("../data/biomes.txt").lines().map(row).collect()
});

struct Row {
    name: &'static str,
    releases: RangeInclusive<DataVersion>,
    id: Option<i32>,
}

/// Names are returned with their namespace, and taken with or without it.
impl DataVersion {
    /// The game's own biomes in this version, sorted.
    pub fn biome_names(self) -> impl Iterator<Item = &'static str> {
        self.biomes().map(|biome| biome.name)
    }

    /// Whether this version has a biome of exactly this name.
    pub fn has_biome(self, name: &str) -> bool {
        self.biome(name).is_some()
    }

    /// This version's name for a biome that is given by its name in any version.
    pub fn spell_biome(self, name: &str) -> Option<&'static str> {
        self.equivalent(name).map(|biome| biome.name)
    }

    /// The number under which this version stores a biome, given by its name in any version.
    /// Chunks number their biomes up to 1.17; the snapshots of 1.18 count as that.
    pub fn biome_id(self, name: &str) -> Option<i32> {
        self.min(LAST_NUMBERED).equivalent(name)?.id
    }

    /// This version's name for a stored number, as for [`biome_id`](Self::biome_id).
    pub fn biome_name(self, id: i32) -> Option<&'static str> {
        self.min(LAST_NUMBERED).biomes().find(|biome| biome.id == Some(id)).map(|biome| biome.name)
    }

    fn biomes(self) -> impl Iterator<Item = &'static Row> {
        let release = self.rounded_up().0;
        BIOMES.iter().filter(move |biome| biome.releases.contains(&release))
    }

    fn biome(self, name: &str) -> Option<&'static Row> {
        self.biomes().find(|biome| bare(biome.name) == bare(name))
    }

    fn equivalent(self, name: &str) -> Option<&'static Row> {
        self.biome(name).or_else(|| {
            let name = bare(name);
            let (new, olds) =
                RENAMES.iter().find(|(new, olds)| *new == name || olds.contains(&name))?;
            self.biome(new).or_else(|| self.biome(olds[0]))
        })
    }
}

/// The newest release's name for a biome of any version. A mod's or data pack's name stays.
pub fn newest_biome(name: &str) -> &str {
    DataVersion::NEWEST.spell_biome(name).unwrap_or(name)
}

/// The members of a biome tag such as `is_ocean`, sorted, as the newest release names them.
pub fn biome_tag(name: &str) -> Option<Vec<&'static str>> {
    let mut rows = include_str!("../data/biome-tags.txt").lines().map(first_word);
    let mut biomes = Vec::new();
    for member in rows.find(|row| row.0 == bare(name))?.1.split_whitespace() {
        match member.strip_prefix('#') {
            Some(tag) => biomes.extend(biome_tag(tag)?),
            None => biomes.push(DataVersion::NEWEST.biome(member)?.name),
        }
    }
    biomes.sort_unstable();
    biomes.dedup();
    Some(biomes)
}
