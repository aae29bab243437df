//! The layouts of chunk NBT, which depend on the chunk's own version.

use crate::packing::Packing;
use chunkwright_blocks::DataVersion;

/// Biomes go from columns to cubes of 4x4x4 blocks.
pub(crate) const BIOME_CUBES: DataVersion = DataVersion(2203);
/// Indices stop crossing longs.
const PADDED_LONGS: DataVersion = DataVersion(2529);
/// Entities move to files of their own.
pub(crate) const SEPARATE_ENTITIES: DataVersion = DataVersion(2681);
/// The height follows the dimension, and shows in the length of `Biomes`.
pub(crate) const CUSTOM_HEIGHT: DataVersion = DataVersion(2709);
/// Sections get `block_states` and `biomes`.
pub(crate) const CONTAINERS: DataVersion = DataVersion(2834);
/// The `Level` wrapper is dropped.
pub(crate) const UNWRAPPED: DataVersion = DataVersion(2844);
/// The game learns to read `.mcc` files.
pub(crate) const EXTERNAL_FILES: DataVersion = DataVersion(2225);

pub(crate) fn packing(version: DataVersion) -> Packing {
    if version < PADDED_LONGS { Packing::Spanning } else { Packing::Padded }
}

/// The keys of the lists that 1.18 renamed, when it also dropped the `Level` wrapper.
#[derive(Debug)]
pub(super) struct Keys {
    pub(super) sections: &'static str,
    pub(super) block_entities: &'static str,
    pub(super) entities: &'static str,
    pub(super) block_ticks: &'static str,
    pub(super) fluid_ticks: &'static str,
}

pub(super) const WRAPPED: Keys = Keys {
    sections: "Sections",
    block_entities: "TileEntities",
    entities: "Entities",
    block_ticks: "TileTicks",
    fluid_ticks: "LiquidTicks",
};

pub(super) const FLAT: Keys = Keys {
    sections: "sections",
    block_entities: "block_entities",
    entities: "entities",
    block_ticks: "block_ticks",
    fluid_ticks: "fluid_ticks",
};

/// Whether a tag of a chunk or a section holds light, or marks it as valid. Paper treats any
/// `isLightOn`, even 0, together with its own tags as valid light, so all of them are removed.
pub(super) fn is_light(name: &[u8]) -> bool {
    matches!(name, b"isLightOn" | b"BlockLight" | b"SkyLight") || name.starts_with(b"starlight.")
}

/// Whether a tag of a section holds its blocks.
pub(super) fn is_blocks(name: &[u8]) -> bool {
    matches!(name, b"block_states" | b"Palette" | b"BlockStates")
}
