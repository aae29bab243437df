//! The biomes in which an entry of a list may be placed.

use chunkwright_blocks::{Biome, DataVersion, biome_tag, newest_biome};

use super::source::{WordError, word_error};

/// The names of Minecraft 1.3, and the modern biomes and tags that they stand for.
const FAMILIES: [(&str, &str); 17] = [
    ("Ocean", "#is_ocean"),
    ("FrozenOcean", "frozen_ocean deep_frozen_ocean"),
    ("River", "#is_river"),
    ("FrozenRiver", "frozen_river"),
    ("Beach", "#is_beach stony_shore"),
    ("Plains", "plains sunflower_plains meadow"),
    ("Desert DesertHills", "desert"),
    ("Forest ForestHills", "#is_forest"),
    ("Taiga TaigaHills", "#is_taiga"),
    ("Swampland", "swamp mangrove_swamp"),
    ("ExtremeHills ExtremeHillsEdge", "#is_hill #is_mountain"),
    ("Jungle JungleHills", "#is_jungle"),
    ("IcePlains", "snowy_plains ice_spikes"),
    ("IceMountains", "snowy_plains snowy_slopes frozen_peaks jagged_peaks"),
    ("MushroomIsland MushroomIslandShore", "mushroom_fields"),
    ("Hell", "#is_nether"),
    ("Sky", "#is_end"),
];

/// The third column of a list.
#[derive(Clone, Debug)]
pub(super) enum BiomeFilter {
    All,
    Land,
    /// By their names in the newest release.
    Biomes(Vec<String>),
}

impl BiomeFilter {
    pub(super) fn parse(word: &str) -> Result<Self, WordError<'_>> {
        let name = spelling(word);
        let is_typed = |other: &str| other.eq_ignore_ascii_case(&name);
        let biomes = match FAMILIES.iter().find(|(names, _)| names.split(' ').any(is_typed)) {
            _ if name == "all" => return Ok(Self::All),
            _ if name == "land" => return Ok(Self::Land),
            Some((_, family)) => Some(family.split(' ').filter_map(members).flatten().collect()),
            None => members(&name),
        };
        let kinds = "All, Land, a name of Minecraft 1.3 such as Swampland, a modern id or a #tag";
        biomes
            .map(Self::Biomes)
            .ok_or_else(|| word_error(word, format!("is not a biome; give {kinds}")))
    }

    pub(super) fn suits(&self, biome: Option<Biome>, is_dry: bool) -> bool {
        match self {
            Self::All => true,
            Self::Land => is_dry,
            Self::Biomes(names) => biome.is_some_and(|biome| {
                let own = biome.to_string();
                names.iter().any(|name| name == newest_biome(&own))
            }),
        }
    }
}

/// Normalises a name, so that `Extreme Hills` and `extremehills` are equal.
pub(super) fn spelling(word: &str) -> String {
    String::from_iter(word.split_whitespace()).to_lowercase()
}

/// The biomes of a tag, or one biome. The name of a mod's biome is not checked.
fn members(name: &str) -> Option<Vec<String>> {
    let names = match name.strip_prefix('#') {
        Some(tag) => biome_tag(tag)?,
        None if name.contains(':') && !name.starts_with("minecraft:") => vec![name],
        None => vec![DataVersion::NEWEST.spell_biome(name)?],
    };
    Some(names.into_iter().map(str::to_owned).collect())
}
