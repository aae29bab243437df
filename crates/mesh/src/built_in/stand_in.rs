//! Chooses one of the game's states to draw in place of a state that the tables lack.

use chunkwright_blocks::{BlockKind, BlockState};

/// Endings of names, each with the block that stands in for them. The first match counts.
const STAND_INS: [(&str, &str); 30] = [
    ("_air", "air"),
    ("_stairs", "stone_stairs"),
    ("_slab", "stone_slab"),
    ("_wall", "cobblestone_wall"),
    ("_fence", "oak_fence"),
    ("_fence_gate", "oak_fence_gate"),
    ("_door", "oak_door"),
    ("_trapdoor", "oak_trapdoor"),
    ("_button", "stone_button"),
    ("_pressure_plate", "stone_pressure_plate"),
    ("_wall_hanging_sign", "oak_wall_hanging_sign"),
    ("_hanging_sign", "oak_hanging_sign"),
    ("_wall_sign", "oak_wall_sign"),
    ("_sign", "oak_sign"),
    ("_log", "oak_log"),
    ("_wood", "oak_wood"),
    ("_planks", "oak_planks"),
    ("_leaves", "oak_leaves"),
    ("_sapling", "oak_sapling"),
    ("_grass_block", "grass_block"),
    ("grass", "short_grass"),
    ("flower", "oxeye_daisy"),
    ("_bush", "bush"),
    ("_pane", "glass_pane"),
    ("_glass", "glass"),
    ("_carpet", "light_gray_carpet"),
    ("_wall_torch", "wall_torch"),
    ("_torch", "torch"),
    ("_rail", "rail"),
    ("_chest", "chest"),
];

/// The state itself if the tables know it. Otherwise the same block, or one whose name ends alike,
/// with all the properties that it accepts.
pub(crate) fn stand_in(state: BlockState) -> Option<BlockState> {
    if state.is_vanilla() {
        return Some(state);
    }
    let kind = Some(state.kind()).filter(|kind| kind.is_vanilla()).or_else(|| {
        let name = state.kind().name();
        BlockKind::named(STAND_INS.iter().find(|(ending, _)| name.ends_with(ending))?.1)
    })?;
    let with = |known: BlockState, (key, value)| known.with(key, value).unwrap_or(known);
    Some(state.properties().fold(kind.default_state(), with))
}
