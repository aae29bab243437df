//! The colours that biomes and states give to grass, leaves, water and redstone.

use crate::Tint;
use crate::bitmap::{Bitmap, rgb};
use chunkwright_blocks::{Biome, BlockState, bare, newest_biome};
use glam::Vec3;

/// Biomes with their temperature, downfall and water colour. Any other is as [`TEMPERATE`].
const CLIMATES: [(&str, Climate); 30] = [
    ("plains sunflower_plains beach deep_dark dripstone_caves sulfur_caves", PLAINS),
    ("forest flower_forest dark_forest", (0.7, 0.8, WATER)),
    ("birch_forest old_growth_birch_forest dappled_forest", (0.6, 0.6, WATER)),
    ("pale_garden", (0.7, 0.8, 0x76889d)),
    ("cherry_grove", (0.5, 0.8, 0x5db7ef)),
    ("meadow", (0.5, 0.8, 0x0e4ecf)),
    ("swamp", (0.8, 0.9, 0x617b64)),
    ("mangrove_swamp", (0.8, 0.9, 0x3a7a6a)),
    ("jungle bamboo_jungle", (0.95, 0.9, WATER)),
    ("sparse_jungle", (0.95, 0.8, WATER)),
    ("mushroom_fields", (0.9, 1.0, WATER)),
    ("desert savanna savanna_plateau windswept_savanna", (2.0, 0.0, WATER)),
    ("badlands eroded_badlands wooded_badlands", (2.0, 0.0, WATER)),
    ("nether_wastes basalt_deltas soul_sand_valley", (2.0, 0.0, WATER)),
    ("crimson_forest warped_forest", (2.0, 0.0, WATER)),
    ("taiga old_growth_spruce_taiga", (0.25, 0.8, WATER)),
    ("old_growth_pine_taiga", (0.3, 0.8, WATER)),
    ("windswept_hills windswept_forest windswept_gravelly_hills", (0.2, 0.3, WATER)),
    ("stony_shore", (0.2, 0.3, WATER)),
    ("stony_peaks", (1.0, 0.3, WATER)),
    ("snowy_plains ice_spikes grove", (0.0, 0.5, WATER)),
    ("snowy_slopes frozen_peaks jagged_peaks", (0.0, 0.9, WATER)),
    ("snowy_taiga", (0.0, 0.4, 0x3d57d6)),
    ("snowy_beach", (0.05, 0.3, 0x3d57d6)),
    ("frozen_ocean frozen_river", (0.0, 0.5, 0x3938c9)),
    ("deep_frozen_ocean", (0.5, 0.5, 0x3938c9)),
    ("cold_ocean deep_cold_ocean", (0.5, 0.5, 0x3d57d6)),
    ("lukewarm_ocean deep_lukewarm_ocean", (0.5, 0.5, 0x45adf2)),
    ("warm_ocean", (0.5, 0.5, 0x43d5ee)),
    ("ocean deep_ocean river lush_caves", TEMPERATE),
];

type Climate = (f32, f32, u32);

const WATER: u32 = 0x3f76e4;
const PLAINS: Climate = (0.8, 0.4, WATER);
const TEMPERATE: Climate = (0.5, 0.5, WATER);

/// Grass, foliage and dry foliage without a colour map: where it is hot and wet, hot and dry, and
/// cold.
const CORNERS: [[u32; 3]; 3] = [
    [0x52cb36, 0xbfb755, 0x89b399],
    [0x28bd03, 0xafa42b, 0x6c9f7f],
    [0xa75f42, 0xa48145, 0x947a55],
];

/// The colours of one biome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BiomeTints {
    /// Grass, foliage and dry foliage.
    plants: [[u8; 3]; 3],
    water: [u8; 3],
}

/// The packs' colour maps for grass, foliage and dry foliage.
#[derive(Debug, Default)]
pub(crate) struct ColourMaps(pub(crate) [Option<Bitmap>; 3]);

impl BiomeTints {
    /// The red, green and blue that multiply a sprite.
    pub fn colour(self, tint: Tint) -> [u8; 3] {
        match tint {
            Tint::None => [255; 3],
            Tint::Grass => self.plants[0],
            Tint::Foliage => self.plants[1],
            Tint::DryFoliage => self.plants[2],
            Tint::Water => self.water,
            Tint::Fixed(colour) => colour,
        }
    }
}

impl ColourMaps {
    pub(crate) fn tints(&self, biome: Biome) -> BiomeTints {
        let name = biome.to_string();
        let (name, (temperature, downfall, water)) = climate(bare(newest_biome(&name)));
        let mut plants = [0, 1, 2].map(|map| self.colour(map, temperature.min(1.0), downfall));
        let fixed: &[u32] = match name {
            "swamp" => &[0x6a7039, 0x6a7039, 0x7b5334],
            "mangrove_swamp" => &[0x6a7039, 0x8db127, 0x7b5334],
            "badlands" | "eroded_badlands" | "wooded_badlands" => &[0x90814d, 0x9e814d],
            "cherry_grove" => &[0xb6db61, 0xb6db61],
            "pale_garden" => &[0x778272, 0x878d76, 0xa0a69c],
            _ => &[],
        };
        plants.iter_mut().zip(fixed).for_each(|(plant, &colour)| *plant = rgb(colour));
        if name == "dark_forest" {
            plants[0] =
                [0, 1, 2].map(|channel| plants[0][channel].midpoint(rgb(0x28340a)[channel]));
            plants[2] = rgb(0x7b5334);
        }
        BiomeTints { plants, water: rgb(water) }
    }

    fn colour(&self, map: usize, temperature: f32, downfall: f32) -> [u8; 3] {
        let wetness = temperature * downfall;
        if let Some(image) = &self.0[map] {
            let position = |value: f32| (1.0 - value) * 255.0 / 256.0;
            let [red, green, blue, _] = image.sample(position(temperature), position(wetness));
            return [red, green, blue];
        }
        let [wet, dry, cold] = CORNERS[map].map(|it| Vec3::from(rgb(it).map(f32::from)));
        let mixed = wet * wetness + dry * (temperature - wetness) + cold * (1.0 - temperature);
        mixed.to_array().map(|channel| channel as u8)
    }
}

/// A mod's biome is as the game's biome with the longest name that its own contains.
fn climate(name: &str) -> (&'static str, Climate) {
    let all = CLIMATES.iter().flat_map(|&(names, it)| names.split(' ').map(move |name| (name, it)));
    let found = all.filter(|(known, _)| name.contains(known)).max_by_key(|(known, _)| known.len());
    found.unwrap_or(("", TEMPERATE))
}

/// The tint of those faces of a state that ask for one.
pub(crate) fn block_tint(state: BlockState) -> Tint {
    let number = |key| state.get(key).and_then(|value| value.parse::<u8>().ok());
    let fixed = |colour| Tint::Fixed(rgb(colour));
    match bare(state.kind().name()) {
        "grass_block" | "short_grass" | "tall_grass" | "fern" | "large_fern" | "potted_fern"
        | "bush" | "sugar_cane" | "pink_petals" | "wildflowers" => Tint::Grass,
        "oak_leaves" | "jungle_leaves" | "acacia_leaves" | "dark_oak_leaves"
        | "mangrove_leaves" | "vine" => Tint::Foliage,
        "leaf_litter" => Tint::DryFoliage,
        "water_cauldron" => Tint::Water,
        "birch_leaves" => fixed(0x80a755),
        "spruce_leaves" => fixed(0x619961),
        "lily_pad" => fixed(0x208030),
        "attached_melon_stem" | "attached_pumpkin_stem" => fixed(0xe0c71c),
        "melon_stem" | "pumpkin_stem" => {
            let age = number("age").unwrap_or(0).min(7);
            Tint::Fixed([age * 32, 255 - age * 8, age * 4])
        }
        "redstone_wire" => {
            let power = f32::from(number("power").unwrap_or(0)) / 15.0;
            let red = power * 0.6 + if power > 0.0 { 0.4 } else { 0.3 };
            Tint::Fixed([red, power * power * 0.7 - 0.5, 0.0].map(|it| (it * 255.0) as u8))
        }
        _ if state.kind().is_vanilla() => Tint::None,
        // A mod chooses its tints in code, so they are guessed from the name.
        name if name.contains("leaves") || name.contains("vine") => Tint::Foliage,
        name if name.contains("grass") || name.contains("fern") => Tint::Grass,
        _ => Tint::None,
    }
}
