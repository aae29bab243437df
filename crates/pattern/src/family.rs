//! Families of blocks: the forms that one wood, stone, metal or colour comes in.
//!
//! A form is written as the names that its block may have, separated by `|`, with `*` for the
//! family's name. Blocks of two families are counterparts if their forms have the same label: the
//! text before a `=`, or else the first of those names.

use std::sync::LazyLock;

use chunkwright_blocks::{BlockKind, Release, bare};

use crate::palette::is_in;

const COLOUR: &str = "*_wool *_wool_stairs *_wool_slab *_carpet *_concrete *_concrete_stairs \
    *_concrete_slab *_concrete_powder *_terracotta *_glazed_terracotta *_stained_glass \
    *_stained_glass_pane *_shulker_box *_bed *_banner *_wall_banner *_candle *_candle_cake";

const WOOD: &str = "*=*_planks *_log|*_stem|*_block *_wood|*_hyphae \
    stripped_*_log|stripped_*_stem|stripped_*_block stripped_*_wood|stripped_*_hyphae *_stairs \
    *_slab *_fence *_fence_gate *_door *_trapdoor *_button *_pressure_plate *_sign *_wall_sign \
    *_hanging_sign *_wall_hanging_sign *_shelf *_sapling|*_propagule \
    potted_*_sapling|potted_*_propagule *_leaves|yellow_*_leaves|orange_*_leaves|red_*_leaves";

const CORAL: &str = "*_coral *_coral_block *_coral_fan *_coral_wall_fan dead_*_coral \
    dead_*_coral_block dead_*_coral_fan dead_*_coral_wall_fan";

/// `~` stands for what comes before `copper` in the family's name, such as `waxed_exposed_`.
const METAL: &str = "*|*_block *_door *_trapdoor *_bars *_chain *_grate *_bulb *_chest *_lantern \
    *_golem_statue ~cut_copper ~cut_copper_stairs ~cut_copper_slab ~chiseled_copper ~lightning_rod";

/// A stone has each of these shapes in each of the finishes.
const STONE_SHAPES: &str = "*|*s|*_block *_stairs *_slab *_wall *_fence *_button *_pressure_plate \
    *_pillar";
const STONE_FINISHES: [&str; 7] =
    ["", "polished_", "smooth_", "cut_", "mossy_", "cracked_", "chiseled_"];

static FAMILIES: LazyLock<Vec<Family>> = LazyLock::new(|| {
    let named = |end: &'static str| {
        BlockKind::all().filter_map(move |kind| bare(kind.name()).strip_suffix(end))
    };
    let stone = STONE_FINISHES.map(|it| STONE_SHAPES.replace('*', &format!("{it}*"))).join(" ");
    let mut families = Vec::new();
    families.extend(named("_wool").map(|name| Family::new(name, COLOUR)));
    families.extend(named("_planks").map(|name| Family::new(name, WOOD)));
    families.extend(named("_bars").map(|name| Family::new(name, METAL)));
    let corals = named("_coral_block").filter(|name| !name.starts_with("dead_"));
    families.extend(corals.map(|name| Family::new(name, CORAL)));
    // Whatever else has stairs or slabs of its own counts as a stone.
    let is_stone = |name: &&str| !name.ends_with("_wool") && !name.ends_with("_concrete");
    for name in named("_slab").filter(is_stone).chain(["deepslate"]) {
        if name != "petrified_oak" && families.iter().all(|family| family.name != name) {
            families.push(Family::new(name, &stone));
        }
    }
    families.sort_by_key(|family| family.name);
    families
});

/// The blocks of one material or colour.
#[derive(Debug)]
pub struct Family {
    name: &'static str,
    /// Each block with the label of its form.
    members: Vec<(String, BlockKind)>,
}

/// What becomes of the blocks of one family when it is exchanged for another.
#[derive(Clone, Debug, Default)]
pub struct Swap {
    /// Each block that has a counterpart, with that.
    pub pairs: Vec<(BlockKind, BlockKind)>,
    /// The blocks that have none.
    pub unmatched: Vec<BlockKind>,
}

impl Family {
    /// All families, by name.
    pub fn all() -> &'static [Self] {
        &FAMILIES
    }

    /// The family of this name. It may also be given by its plain block, as in `oak_planks`.
    pub fn named(name: &str) -> Option<&'static Self> {
        let by_block = || {
            let plain = ("*".to_owned(), BlockKind::named(name)?);
            Self::all().iter().find(|family| family.members.contains(&plain))
        };
        Self::all().iter().find(|family| family.name == bare(name)).or_else(by_block)
    }

    /// Its name, such as `dark_oak` or `stone_brick`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether a release has any of its blocks.
    pub fn is_in(&self, release: &Release) -> bool {
        self.members.iter().any(|&(_, kind)| is_in(release, kind))
    }

    /// Pairs its blocks with those that another family has in a release.
    pub fn swap_for(&self, other: &Self, release: &Release) -> Swap {
        let mut swap = Swap::default();
        for (form, kind) in &self.members {
            match other.members.iter().find(|it| it.0 == *form && is_in(release, it.1)) {
                Some(&(_, counterpart)) => swap.pairs.push((*kind, counterpart)),
                None if other.members.iter().any(|it| it.1 == *kind) => {}
                None => swap.unmatched.push(*kind),
            }
        }
        swap
    }

    fn new(name: &'static str, forms: &str) -> Self {
        let block = |pattern: &str| match pattern.strip_prefix('~') {
            Some(rest) => BlockKind::named(&format!("{}{rest}", name.strip_suffix("copper")?)),
            // A bamboo shoot grows into no tree, and is older than bamboo wood.
            None if (name, pattern) == ("bamboo", "*_sapling") => None,
            None => BlockKind::named(&pattern.replace('*', name)),
        };
        let members = forms.split_whitespace().flat_map(|form| {
            let first = form.split('|').next().unwrap_or(form);
            let (label, names) = form.split_once('=').unwrap_or((first, form));
            names.split('|').filter_map(block).map(|kind| (label.to_owned(), kind))
        });
        Self { name, members: members.collect() }
    }
}
