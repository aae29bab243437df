//! The colours that biomes give to grass, leaves and water.

use crate::picture::linear;
use chunkwright_blocks::Biome;
use glam::Vec3;
use std::sync::LazyLock;

/// Words in a biome's name, with its grass, foliage and water. The first row is that of the plains
/// and of any biome that is not listed; of the others, the first that matches counts.
const BIOME_COLOURS: [(&[&str], [u32; 3]); 19] = [
    (&[], [0x91bd59, 0x77ab2f, 0x3f76e4]),
    (&["mangrove"], [0x6a7039, 0x8db127, 0x3a7a6a]),
    (&["swamp"], [0x6a7039, 0x6a7039, 0x617b64]),
    (&["badlands"], [0x90814d, 0x9e814d, 0x3f76e4]),
    (&["desert", "savanna"], [0xbfb755, 0xaea42a, 0x3f76e4]),
    (&["jungle", "mushroom"], [0x59c93c, 0x30bb0b, 0x3f76e4]),
    (&["cherry"], [0xb6db61, 0xb6db61, 0x5db7ef]),
    (&["pale_garden"], [0x778272, 0x878d76, 0x76889d]),
    (&["dark_forest"], [0x507a32, 0x59ae30, 0x3f76e4]),
    (&["frozen"], [0x80b497, 0x60a17b, 0x3938c9]),
    (&["snowy", "ice", "grove", "jagged"], [0x80b497, 0x60a17b, 0x3d57d6]),
    (&["taiga"], [0x86b783, 0x68a464, 0x3f76e4]),
    (&["windswept", "mountain", "stony_shore"], [0x8ab689, 0x6da36b, 0x3f76e4]),
    (&["meadow"], [0x83bb6d, 0x63a948, 0x0e4ecf]),
    (&["birch"], [0x88bb67, 0x6ba941, 0x3f76e4]),
    (&["forest"], [0x79c05a, 0x59ae30, 0x3f76e4]),
    (&["lukewarm"], [0x8eb971, 0x71a74d, 0x45adf2]),
    (&["warm"], [0x8eb971, 0x71a74d, 0x43d5ee]),
    (&["cold"], [0x8eb971, 0x71a74d, 0x3d57d6]),
];

/// Which of a biome's colours a block takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tint {
    Grass,
    Foliage,
    Water,
}

/// A row of [`BIOME_COLOURS`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BiomeColours(u8);

impl BiomeColours {
    pub(crate) fn of(biome: Biome) -> Self {
        let name = biome.to_string();
        let row =
            BIOME_COLOURS.iter().position(|(words, _)| words.iter().any(|it| name.contains(it)));
        Self(row.unwrap_or(0) as u8)
    }

    /// What turns a block's colour in the plains into its colour here.
    pub(crate) fn factor(self, tint: Tint) -> Vec3 {
        static FACTORS: LazyLock<[[Vec3; 3]; BIOME_COLOURS.len()]> = LazyLock::new(|| {
            let plains = BIOME_COLOURS[0].1;
            // Softened, as whole fields of one colour look harsher than the game's textures.
            let factor = |here, plains| (linear(here) / linear(plains)).lerp(Vec3::ONE, 0.25);
            BIOME_COLOURS.map(|(_, here)| std::array::from_fn(|i| factor(here[i], plains[i])))
        });
        FACTORS[usize::from(self.0)][tint as usize]
    }
}
