//! The blocks that may stand for a colour.

use std::sync::LazyLock;

use chunkwright_blocks::{BlockKind, BlockState, DataVersion, Release, bare};

use crate::Colour;

/// Opaque full blocks that look much the same on every side, give no light, hold no data, and
/// neither fall, melt, spread nor change with time. `*` stands for the start of a name. Of two with
/// the same colour, the earlier is chosen.
const MEMBERS: &str = "*_concrete *_wool *_planks stone andesite diorite granite cobblestone \
    mossy_cobblestone stone_bricks mossy_stone_bricks smooth_stone tuff calcite deepslate \
    cobbled_deepslate deepslate_tiles blackstone polished_blackstone smooth_basalt dripstone_block \
    sulfur cinnabar cinnabar_bricks terracotta *_terracotta bricks mud_bricks packed_mud clay \
    coarse_dirt soul_soil moss_block pale_moss_block smooth_sandstone smooth_red_sandstone \
    snow_block packed_ice blue_ice quartz_block mushroom_stem brown_mushroom_block *_wood *_hyphae \
    netherrack nether_bricks red_nether_bricks *_wart_block end_stone purpur_block \
    prismarine_bricks dark_prismarine resin_block honeycomb_block coal_block obsidian lapis_block \
    gold_block diamond_block emerald_block waxed_copper_block waxed_exposed_copper \
    waxed_weathered_copper waxed_oxidized_copper";

static ALL: LazyLock<Vec<(BlockKind, Colour)>> = LazyLock::new(|| {
    let members = MEMBERS.split_whitespace().flat_map(|pattern| {
        BlockKind::all().filter(move |kind| match pattern.strip_prefix('*') {
            Some(end) => kind.name().ends_with(end) && !kind.name().contains("glazed"),
            None => bare(kind.name()) == pattern,
        })
    });
    members.filter_map(|kind| Some((kind, Colour::of(kind)?))).collect()
});

/// The blocks of one game version that may stand for a colour.
#[derive(Clone, Debug)]
pub struct Palette {
    blocks: Vec<(BlockState, Colour)>,
}

/// A step in lightness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Shade {
    Darker,
    Lighter,
}

impl Palette {
    /// The palette of a release.
    pub fn of(release: &Release) -> Self {
        let usable = ALL.iter().filter(|(kind, _)| is_in(release, *kind));
        Self { blocks: usable.map(|&(kind, colour)| (kind.default_state(), colour)).collect() }
    }

    /// Its blocks, each with its colour.
    pub fn blocks(&self) -> &[(BlockState, Colour)] {
        &self.blocks
    }

    /// The block that looks most like a colour, and its own colour.
    pub fn nearest(&self, wanted: Colour) -> (BlockState, Colour) {
        best(self.blocks.iter().copied(), |it| it.difference(wanted)).unwrap_or_default()
    }

    /// Each plain full block, with the block that is one step darker or lighter in much the same
    /// hue. Blocks that have no such step, and those that hold data, are left out.
    pub fn shades(&self, shade: Shade) -> Vec<(BlockKind, BlockKind)> {
        /// The step in lightness that is aimed for, and the least that can be seen.
        const STEP: f32 = 0.07;
        const LEAST_STEP: f32 = 0.025;
        let sign = if shade == Shade::Lighter { 1.0 } else { -1.0 };
        let newest = DataVersion::NEWEST.release();
        let is_plain = |kind: &BlockKind| {
            let is_opaque_cube = |it: BlockState| it.is_full_cube() && it.optics().is_opaque();
            kind.states().all(is_opaque_cube) && newest.block_entity(kind.default_state()).is_none()
        };
        let shaded = |kind| {
            let old = Colour::of(kind)?;
            let is_a_step = |new: Colour| (new.lightness() - old.lightness()) * sign >= LEAST_STEP;
            let wanted = Colour(old.0.with_x(old.lightness() + sign * STEP));
            let steps = self.blocks.iter().copied().filter(|it| is_a_step(it.1));
            let (new, _) = best(steps, |it| it.mismatch(wanted))?;
            Some((kind, new.kind()))
        };
        BlockKind::all().filter(is_plain).filter_map(shaded).collect()
    }

    /// `count` blocks whose colours lead in even steps from one end to the other, both included.
    /// The order never turns back, and a block is repeated only where no other fits.
    pub fn blend(&self, ends: [(BlockState, Colour); 2], count: usize) -> Vec<BlockState> {
        /// What repeating a block costs, as a [`Colour::difference`].
        const REPEAT: f32 = 0.03 * 0.03;
        let [from, to] = ends.map(|(_, colour)| colour.0);
        let place = |colour: Colour| (colour.0 - from).dot(to - from);
        let is_between = |colour| place(colour) > 0.0 && place(colour) < place(ends[1].1);
        let mut blocks = Vec::from_iter(self.blocks.iter().copied().filter(|it| is_between(it.1)));
        blocks.sort_by(|a, b| place(a.1).total_cmp(&place(b.1)));
        let blocks = [&ends[..1], &blocks, &ends[1..]].concat();

        // The cheapest list so far that ends in each block. It starts with the first block.
        let mut lists = vec![(f32::INFINITY, Vec::new()); blocks.len()];
        lists[0] = (0.0, vec![blocks[0].0]);
        for step in 1..count {
            let wanted = ends[0].1.towards(ends[1].1, step as f32 / (count - 1) as f32);
            let extended = blocks.iter().enumerate().map(|(last, &(block, colour))| {
                // Neighbours should be alike too, or two that miss in opposite ways would clash.
                let jump = |before: usize| match before == last {
                    true => REPEAT,
                    false => colour.difference(blocks[before].1) / 2.0,
                };
                let cost = |before: usize| lists[before].0 + jump(before);
                let before = (0..=last).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(0);
                (cost(before) + colour.mismatch(wanted), [&lists[before].1[..], &[block]].concat())
            });
            lists = extended.collect();
        }
        lists.pop().map(|(_, list)| list).unwrap_or_default()
    }
}

/// The first of the blocks whose colour has the least error.
fn best(
    blocks: impl Iterator<Item = (BlockState, Colour)>,
    error: impl Fn(Colour) -> f32,
) -> Option<(BlockState, Colour)> {
    let rated = blocks.map(|block| (error(block.1), block));
    rated.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, block)| block)
}

/// Whether the block can be typed in a release.
pub(crate) fn is_in(release: &Release, kind: BlockKind) -> bool {
    release.nearest(kind.default_state()).is_some_and(|state| state.kind() == kind)
        && !release.is_experimental(kind)
}
