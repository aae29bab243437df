//! The kinds of tree.

use chunkwright_blocks::{BlockState, DataVersion, Tag};

use super::dice::Dice;
use super::shapes::{broadleaf, conifer, fungus, tropical};
use super::sketch::Sketch;
use crate::class::block;

/// One kind of tree.
pub(super) struct Species {
    /// Its main name, and then those that WorldEdit and the game have for it.
    pub names: &'static str,
    pub log: &'static str,
    pub leaves: &'static str,
    /// The block tag of what it grows on.
    pub soil: &'static str,
    /// What the grass beneath its trunk turns into.
    pub bed: &'static str,
    /// The deepest water in which it grows.
    pub water_depth: i32,
    /// The least distance from its trunk to another, in a forest.
    pub spacing: i32,
    pub draw: fn(&mut Sketch),
}

impl Species {
    pub(super) fn name(&self) -> &'static str {
        self.names.split_once(' ').map_or(self.names, |(first, _)| first)
    }

    pub(super) fn sketch(&self, dice: Dice) -> Sketch {
        let mut sketch = Sketch::new(block(self.log), block(self.leaves), dice);
        (self.draw)(&mut sketch);
        sketch
    }

    pub(super) fn exists_in(&self, version: DataVersion) -> bool {
        [self.log, self.leaves].iter().all(|name| in_version(block(name), version).is_some())
    }

    pub(super) fn grows_on(&self, ground: BlockState) -> bool {
        Tag::named(self.soil).is_some_and(|soil| soil.contains(ground.kind()))
    }
}

/// The state as a version has it, unless that lacks the block or has it only as an experiment.
pub(super) fn in_version(state: BlockState, version: DataVersion) -> Option<BlockState> {
    let release = version.release();
    release.nearest(state).filter(|_| !release.is_experimental(state.kind()))
}

const OAK: Species = Species {
    names: "oak tree regular",
    log: "oak_log",
    leaves: "oak_leaves",
    soil: "supports_vegetation",
    bed: "dirt",
    water_depth: 0,
    spacing: 4,
    draw: broadleaf::oak,
};
const BIRCH: Species = Species { log: "birch_log", leaves: "birch_leaves", ..OAK };
const SPRUCE: Species = Species { log: "spruce_log", leaves: "spruce_leaves", ..OAK };
const JUNGLE: Species = Species { log: "jungle_log", leaves: "jungle_leaves", ..OAK };
const PALE_OAK: Species =
    Species { log: "pale_oak_log", leaves: "pale_oak_leaves", spacing: 5, ..OAK };
const POPLAR: Species = Species { log: "poplar_log", spacing: 7, draw: broadleaf::poplar, ..OAK };
const MANGROVE: Species = Species {
    log: "mangrove_log",
    leaves: "mangrove_leaves",
    soil: "supports_mangrove_propagule",
    water_depth: 5,
    spacing: 6,
    ..OAK
};
const MUSHROOM: Species =
    Species { log: "mushroom_stem", soil: "huge_red_mushroom_can_place_on", spacing: 6, ..OAK };
const FUNGUS: Species = Species { soil: "supports_warped_fungus", spacing: 6, ..OAK };

pub(super) static SPECIES: [Species; 29] = [
    OAK,
    Species {
        names: "large_oak fancy_oak big_oak big big_tree",
        spacing: 7,
        draw: broadleaf::large_oak,
        ..OAK
    },
    Species {
        names: "swamp_oak swamp swamp_tree",
        water_depth: 1,
        spacing: 6,
        draw: broadleaf::swamp_oak,
        ..OAK
    },
    Species { names: "birch white white_bark", draw: broadleaf::birch, ..BIRCH },
    Species { names: "tall_birch super_birch", draw: broadleaf::tall_birch, ..BIRCH },
    Species { names: "spruce redwood sequoia sequoioideae", draw: conifer::spruce, ..SPRUCE },
    Species {
        names: "tall_spruce big_spruce tall_redwood tall_sequoia tall_sequoioideae",
        spacing: 5,
        draw: conifer::tall_spruce,
        ..SPRUCE
    },
    Species { names: "pine", draw: conifer::pine, ..SPRUCE },
    Species {
        names: "mega_spruce large_spruce mega_redwood",
        spacing: 8,
        draw: conifer::mega_spruce,
        ..SPRUCE
    },
    Species { names: "mega_pine", spacing: 7, draw: conifer::mega_pine, ..SPRUCE },
    Species { names: "jungle mega_jungle_tree", spacing: 8, draw: tropical::jungle, ..JUNGLE },
    Species {
        names: "small_jungle short_jungle jungle_tree",
        draw: tropical::small_jungle,
        ..JUNGLE
    },
    Species {
        names: "jungle_bush jungle_shrub",
        leaves: "oak_leaves",
        spacing: 3,
        draw: tropical::bush,
        ..JUNGLE
    },
    Species {
        names: "acacia",
        log: "acacia_log",
        leaves: "acacia_leaves",
        spacing: 7,
        draw: tropical::acacia,
        ..OAK
    },
    Species {
        names: "dark_oak",
        log: "dark_oak_log",
        leaves: "dark_oak_leaves",
        spacing: 5,
        draw: broadleaf::dark_oak,
        ..OAK
    },
    Species { names: "pale_oak", draw: broadleaf::pale_oak, ..PALE_OAK },
    Species { names: "pale_oak_creaking", draw: broadleaf::pale_oak_creaking, ..PALE_OAK },
    Species {
        names: "cherry",
        log: "cherry_log",
        leaves: "cherry_leaves",
        spacing: 9,
        draw: broadleaf::cherry,
        ..OAK
    },
    Species {
        names: "azalea azalea_tree",
        leaves: "azalea_leaves",
        soil: "supports_azalea",
        bed: "rooted_dirt",
        spacing: 5,
        draw: broadleaf::azalea,
        ..OAK
    },
    Species { names: "mangrove", draw: tropical::mangrove, ..MANGROVE },
    Species { names: "tall_mangrove", draw: tropical::tall_mangrove, ..MANGROVE },
    Species { names: "red_poplar", leaves: "red_poplar_leaves", ..POPLAR },
    Species { names: "orange_poplar", leaves: "orange_poplar_leaves", ..POPLAR },
    Species { names: "yellow_poplar", leaves: "yellow_poplar_leaves", ..POPLAR },
    Species {
        names: "red_mushroom red_giant_mushroom huge_red_mushroom",
        leaves: "red_mushroom_block",
        draw: fungus::red_mushroom,
        ..MUSHROOM
    },
    Species {
        names: "brown_mushroom brown_giant_mushroom huge_brown_mushroom",
        leaves: "brown_mushroom_block",
        draw: fungus::brown_mushroom,
        ..MUSHROOM
    },
    Species {
        names: "crimson_fungus red_fungus nether_tree",
        log: "crimson_stem",
        leaves: "nether_wart_block",
        draw: fungus::crimson_fungus,
        ..FUNGUS
    },
    Species {
        names: "warped_fungus green_fungus",
        log: "warped_stem",
        leaves: "warped_wart_block",
        draw: fungus::huge_fungus,
        ..FUNGUS
    },
    Species {
        names: "chorus_plant chorus",
        log: "chorus_plant",
        leaves: "chorus_flower",
        soil: "supports_chorus_plant",
        spacing: 9,
        draw: fungus::chorus,
        ..OAK
    },
];

pub(super) static PUMPKIN_PATCH: Species =
    Species { names: "pumpkin_patch", spacing: 6, draw: broadleaf::pumpkin_patch, ..OAK };

/// The names of each group, and its kinds.
pub(super) const GROUPS: [(&str, &str); 6] = [
    ("poplar", "red_poplar orange_poplar yellow_poplar"),
    (
        "random_spruce rand_spruce rand_redwood random_redwood any_redwood",
        "spruce tall_spruce mega_spruce",
    ),
    ("random_birch rand_birch", "birch tall_birch"),
    ("random_jungle rand_jungle", "jungle small_jungle"),
    ("random_mushroom rand_mushroom", "red_mushroom brown_mushroom"),
    (
        "random rand",
        "oak large_oak swamp_oak birch tall_birch spruce tall_spruce pine mega_spruce mega_pine \
         jungle small_jungle jungle_bush acacia dark_oak pale_oak cherry azalea mangrove \
         red_poplar orange_poplar yellow_poplar",
    ),
];
