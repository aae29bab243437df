//! What each biome of the hills is made of, and what grows in it.

use super::trees::{BIRCH, CHERRY, GREAT_OAK, OAK, SPRUCE, Species, TALL_SPRUCE};

pub(super) struct Habitat {
    pub biome: &'static str,
    pub surface: &'static str,
    pub subsoil: &'static str,
    /// Each species, with the chance in 100 that a plot has it.
    pub trees: &'static [(&'static Species, u32)],
    /// Each plant, with the chance in 1,000 that a column has it.
    pub plants: &'static [(&'static str, u32)],
    /// Each bed of flowers has one of these.
    pub flowers: &'static [&'static str],
}

pub(super) const OCEAN: Habitat = Habitat {
    biome: "ocean",
    surface: "sand",
    subsoil: "sandstone",
    trees: &[],
    plants: &[("seagrass", 120)],
    flowers: &[],
};

pub(super) const RIVER: Habitat = Habitat { biome: "river", ..OCEAN };

pub(super) const BEACH: Habitat = Habitat { biome: "beach", plants: &[], ..OCEAN };

pub(super) const DESERT: Habitat =
    Habitat { biome: "desert", plants: &[("dead_bush", 10), ("short_dry_grass", 15)], ..OCEAN };

pub(super) const PLAINS: Habitat = Habitat {
    biome: "plains",
    surface: "grass_block",
    subsoil: "dirt",
    trees: &[(&GREAT_OAK, 1), (&OAK, 2)],
    plants: &[("short_grass", 140)],
    flowers: &["poppy", "dandelion", "oxeye_daisy", "cornflower", "azure_bluet"],
};

pub(super) const FOREST: Habitat = Habitat {
    biome: "forest",
    trees: &[(&GREAT_OAK, 14), (&OAK, 34), (&BIRCH, 10)],
    plants: &[("short_grass", 80), ("bush", 8)],
    flowers: &["poppy", "lily_of_the_valley", "dandelion"],
    ..PLAINS
};

pub(super) const BIRCH_FOREST: Habitat =
    Habitat { biome: "birch_forest", trees: &[(&BIRCH, 60)], ..FOREST };

pub(super) const CHERRY_GROVE: Habitat =
    Habitat { biome: "cherry_grove", trees: &[(&CHERRY, 24)], flowers: &["pink_petals"], ..PLAINS };

pub(super) const TAIGA: Habitat = Habitat {
    biome: "taiga",
    trees: &[(&SPRUCE, 36), (&TALL_SPRUCE, 16)],
    plants: &[("fern", 80), ("short_grass", 30)],
    flowers: &[],
    ..PLAINS
};

pub(super) const MEADOW: Habitat = Habitat {
    biome: "meadow",
    trees: &[(&SPRUCE, 4)],
    flowers: &["allium", "cornflower", "dandelion"],
    ..PLAINS
};

pub(super) const PEAKS: Habitat = Habitat {
    biome: "snowy_slopes",
    surface: "snow_block",
    subsoil: "stone",
    plants: &[],
    ..OCEAN
};

/// The entry that a random number selects. Each entry covers as many consecutive values as its
/// chance, starting from 0.
pub(super) fn pick<T: Copy>(chances: &[(T, u32)], draw: u32) -> Option<T> {
    let mut sum = 0;
    let hit = chances.iter().find(|(_, chance)| {
        sum += chance;
        draw < sum
    });
    hit.map(|&(entry, _)| entry)
}
