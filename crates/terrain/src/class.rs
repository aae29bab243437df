//! How the terrain tools classify blocks.

use std::sync::LazyLock;

use chunkwright_blocks::{BlockKind, BlockState, Tag};
use rustc_hash::FxHashMap;

/// The class of a block in a search for the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockClass {
    /// Air, and decoration that does not stop movement, such as a torch.
    Open,
    /// Trees, huge mushrooms, snow layers and every plant on land.
    Vegetation,
    /// Water and lava, with bubble columns and whatever grows in water.
    Liquid,
    /// Any other block that stops movement.
    Ground,
}

impl BlockClass {
    /// The class of this block.
    pub fn of(state: BlockState) -> Self {
        if state == BlockState::AIR {
            return Self::Open;
        }
        match PLANT_PARTS.get(&state.kind()) {
            Some(PlantPart::Aquatic) => Self::Liquid,
            None if state.is_solid() => Self::Ground,
            _ if is_waterlogged(state) => Self::Liquid,
            Some(_) => Self::Vegetation,
            None => Self::Open,
        }
    }
}

/// The kind of plant or plant part that a block is, which decides what supports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlantPart {
    Trunk,
    Leaves,
    /// The parts of a tree or huge mushroom that are no logs and do not decay: caps, wart blocks
    /// and roots.
    Cap,
    /// Grows on the side of a tree.
    Fruit,
    /// Attached to the faces that its properties name.
    Vine,
    Hanging,
    Standing,
    Aquatic,
}

impl PlantPart {
    pub(crate) fn of(state: BlockState) -> Option<Self> {
        (state != BlockState::AIR).then(|| PLANT_PARTS.get(&state.kind()).copied())?
    }

    /// Whether this block is a plant that another block can hold up.
    pub(crate) fn needs_support(state: BlockState) -> bool {
        Self::of(state).is_some_and(|part| match part {
            Self::Trunk | Self::Leaves | Self::Cap => false,
            // Tall seagrass has two halves.
            Self::Aquatic => state.get("half").is_some(),
            _ => true,
        })
    }
}

/// The game lets a leaf decay that is more steps than this from a log.
pub(crate) const LEAF_REACH: u8 = 6;

const MEMBERS: [(PlantPart, &str); 8] = [
    (
        PlantPart::Standing,
        "#flowers #crops #saplings attached_melon_stem attached_pumpkin_stem bamboo bamboo_sapling \
         big_dripleaf big_dripleaf_stem brown_mushroom bush cactus chorus_plant crimson_fungus \
         crimson_roots dead_bush fern firefly_bush large_fern leaf_litter lily_pad melon \
         moss_carpet nether_sprouts nether_wart pale_moss_carpet pumpkin red_mushroom red_shrub \
         short_dry_grass short_grass small_dripleaf snow sugar_cane sweet_berry_bush \
         tall_dry_grass tall_grass twisting_vines twisting_vines_plant warped_fungus warped_roots",
    ),
    // From here on, a row overrides the tags above, because the game tags some leaves as flowers.
    (PlantPart::Trunk, "#logs creaking_heart mushroom_stem"),
    (PlantPart::Leaves, "#leaves"),
    (
        PlantPart::Cap,
        "#wart_blocks brown_mushroom_block mangrove_roots red_mushroom_block shroomlight",
    ),
    (PlantPart::Fruit, "bee_nest cocoa shelf_mushroom"),
    (PlantPart::Vine, "glow_lichen resin_clump vine"),
    (
        PlantPart::Hanging,
        "#cave_vines hanging_roots pale_hanging_moss spore_blossom weeping_vines \
         weeping_vines_plant",
    ),
    (PlantPart::Aquatic, "bubble_column kelp kelp_plant lava seagrass tall_seagrass water"),
];

static PLANT_PARTS: LazyLock<FxHashMap<BlockKind, PlantPart>> = LazyLock::new(|| {
    let rows = MEMBERS.iter().flat_map(|&(growth, names)| kinds(names).map(move |it| (it, growth)));
    rows.filter(|(kind, _)| !kind.name().contains("stripped_")).collect()
});

/// The blocks in a list of the game's own names and `#tags`.
pub(crate) fn kinds(names: &str) -> impl Iterator<Item = BlockKind> {
    names.split_whitespace().flat_map(|name| match name.strip_prefix('#') {
        Some(tag) => Tag::named(tag).expect("the game has this tag").members().collect(),
        None => vec![block(name).kind()],
    })
}

/// The default state of one of the game's own blocks.
pub(crate) fn block(name: &str) -> BlockState {
    BlockKind::named(name).expect("the game has this block").default_state()
}

pub(crate) fn is_waterlogged(state: BlockState) -> bool {
    state.get("waterlogged") == Some("true")
}
