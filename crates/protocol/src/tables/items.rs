//! Which block each item of the newest release places.

use super::WELL_FORMED;
use chunkwright_blocks::{BlockKind, bare};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// Blocks that no item places, with the item that picking them gives.
const PICKED: [(&str, &str); 9] = [
    ("water", "water_bucket"),
    ("lava", "lava_bucket"),
    ("attached_melon_stem", "melon_seeds"),
    ("attached_pumpkin_stem", "pumpkin_seeds"),
    ("bamboo_sapling", "bamboo"),
    ("big_dripleaf_stem", "big_dripleaf"),
    ("cave_vines_plant", "glow_berries"),
    ("piston_head", "piston"),
    ("tall_seagrass", "seagrass"),
];

static PLACED: LazyLock<FxHashMap<&str, BlockKind>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let (item, block) = line.split_once(' ').unwrap_or((line, line));
        (item, BlockKind::named(block).expect(WELL_FORMED))
    };
    include_str!("../../data/items.txt").lines().map(row).collect()
});

pub(crate) fn placed(item: &str) -> Option<BlockKind> {
    PLACED.get(bare(item)).copied()
}

/// The item that picking a block gives.
pub(crate) fn picked(block: BlockKind) -> Option<&'static str> {
    let name = bare(block.name());
    let placing = || PLACED.iter().find(|(_, placed)| **placed == block).map(|(item, _)| *item);
    let listed = || PICKED.iter().find(|(listed, _)| *listed == name).map(|(_, item)| *item);
    placing().or_else(listed).or_else(|| {
        let plain = match name.rsplit('_').next() {
            _ if name.starts_with("potted_") => "flower_pot".to_owned(),
            Some(last @ ("cauldron" | "cake")) => last.to_owned(),
            _ => name.trim_end_matches("_plant").replace("wall_", ""),
        };
        PLACED.get_key_value(&*plain).map(|(item, _)| *item)
    })
}
