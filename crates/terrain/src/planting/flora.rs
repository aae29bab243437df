//! Small plants that suit the ground and the biome.

use std::sync::LazyLock;

use chunkwright_blocks::{BlockKind, BlockState, bare, newest_biome};
use chunkwright_geom::{BlockPos, Direction};
use chunkwright_world::{Result, View};
use rustc_hash::FxHashSet;

use super::dice::Dice;
use super::sketch::{block_with, up};
use super::species::in_version;
use super::spots::{Attempt, Spot};
use crate::class::{block, kinds};
use crate::plan::PlanBuilder;

/// Plants with their weights. Where names are joined by `|`, each bed has one of them.
type Plants = &'static [(u32, &'static str)];

/// The side of the squares in which the same flower grows.
const BED: i32 = 9;

/// The plants of each ground other than grass and dirt.
const BY_GROUND: [(&str, Plants); 8] = [
    ("#sand", &[(4, "dead_bush"), (2, "cactus"), (5, "short_dry_grass"), (2, "tall_dry_grass")]),
    ("#terracotta coarse_dirt", &[(2, "dead_bush"), (3, "short_dry_grass")]),
    ("podzol", &[(8, "fern"), (3, "large_fern"), (2, "brown_mushroom|red_mushroom")]),
    ("mycelium", &[(1, "brown_mushroom"), (1, "red_mushroom")]),
    ("moss_block", &[(10, "short_grass"), (5, "moss_carpet"), (2, "tall_grass")]),
    ("pale_moss_block", &[(5, "short_grass"), (5, "pale_moss_carpet"), (1, "closed_eyeblossom")]),
    ("crimson_nylium", &[(8, "crimson_roots"), (1, "crimson_fungus")]),
    ("warped_nylium", &[(6, "warped_roots"), (6, "nether_sprouts"), (1, "warped_fungus")]),
];

/// The plants of grass and dirt, in the biomes whose names contain one of the words.
const BY_BIOME: [(&str, Plants); 12] = [
    ("cherry", &[(10, "short_grass"), (12, "pink_petals")]),
    ("sunflower", &[(14, "short_grass"), (5, "sunflower"), (1, "dandelion|poppy")]),
    (
        "flower meadow",
        &[
            (10, "short_grass"),
            (1, "tall_grass"),
            (9, "allium|azure_bluet|cornflower|oxeye_daisy|red_tulip|white_tulip|pink_tulip|poppy"),
        ],
    ),
    ("taiga grove", &[(8, "fern"), (6, "short_grass"), (2, "large_fern"), (1, "sweet_berry_bush")]),
    ("jungle", &[(20, "short_grass"), (10, "fern"), (3, "large_fern"), (1, "melon")]),
    ("swamp", &[(16, "short_grass"), (3, "blue_orchid"), (1, "firefly_bush"), (1, "dead_bush")]),
    ("savanna", &[(16, "short_grass"), (5, "tall_grass")]),
    ("desert badlands", &[(4, "short_grass"), (3, "short_dry_grass"), (2, "dead_bush")]),
    ("pale", &[(10, "short_grass"), (4, "pale_moss_carpet"), (1, "closed_eyeblossom")]),
    ("dappled", &[(10, "short_grass"), (6, "leaf_litter"), (3, "red_shrub")]),
    ("birch", &[(16, "short_grass"), (4, "wildflowers"), (1, "bush"), (1, "lilac|peony")]),
    (
        "forest",
        &[
            (24, "short_grass"),
            (4, "leaf_litter"),
            (2, "bush"),
            (3, "poppy|dandelion|lily_of_the_valley"),
            (1, "lilac|peony|rose_bush"),
        ],
    ),
];

const GRASSLAND: Plants = &[
    (32, "short_grass"),
    (3, "tall_grass"),
    (1, "bush"),
    (6, "poppy|dandelion|oxeye_daisy|cornflower|azure_bluet"),
];
const UNDER_WATER: Plants = &[(3, "seagrass"), (1, "tall_seagrass")];
const SHORE: Plants = &[(1, "sugar_cane")];

/// Plans one plant on a spot. It replaces only air, or still water.
pub(super) fn plant(draft: &mut PlanBuilder<'_>, spot: &Spot) -> Result<Attempt> {
    let (mut dice, foot) = (Dice::new(spot.seed, spot.ground), spot.ground + up(1));
    let is_wet = draft.block(foot)? == Some(block("water"));
    let Some(plants) = plants_for(draft, spot, is_wet, &mut dice)? else {
        return Ok(Attempt::NoSoil);
    };
    let choices = plants.iter().filter_map(|&(weight, names)| {
        let names = Vec::from_iter(names.split('|'));
        let bed = BlockPos::new(foot.x.div_euclid(BED), 0, foot.z.div_euclid(BED));
        let name = names[spot.seed.derive(3).at(bed) as usize % names.len()];
        Some((f64::from(weight), in_version(block(name), spot.version)?))
    });
    let choices = Vec::from_iter(choices);
    let Some(plant) = dice.weighted(choices.into_iter()) else { return Ok(Attempt::TooOld) };

    let blocks = blocks_of(plant, &mut dice);
    let is_cactus = plant == block("cactus");
    for pos in (0..blocks.len() as i32).map(|y| foot + up(y)) {
        let is_free = |it: BlockState| if is_wet { it == block("water") } else { it.is_air() };
        // The game breaks a cactus that has a solid block beside it.
        let is_crowded = is_cactus && any_beside(draft, pos, |it| !it.is_air())?;
        if is_crowded || !draft.block(pos)?.is_some_and(is_free) {
            return Ok(Attempt::NoRoom);
        }
    }
    (0..).zip(blocks).try_for_each(|(y, state)| draft.put(foot + up(y), state))?;
    Ok(Attempt::Planted(bare(plant.kind().name())))
}

fn plants_for(
    view: &dyn View,
    spot: &Spot,
    is_wet: bool,
    dice: &mut Dice,
) -> Result<Option<Plants>> {
    type Kinds = FxHashSet<BlockKind>;
    static SOIL: LazyLock<Kinds> = LazyLock::new(|| kinds("#substrate_overworld").collect());
    static BEDS: LazyLock<Kinds> = LazyLock::new(|| kinds("#substrate_overworld #sand").collect());
    static GROUNDS: LazyLock<[(Kinds, Plants); 8]> =
        LazyLock::new(|| BY_GROUND.map(|(names, plants)| (kinds(names).collect(), plants)));

    let ground = spot.soil.kind();
    if is_wet {
        let is_bed = BEDS.contains(&ground) || matches!(bare(ground.name()), "gravel" | "clay");
        return Ok(is_bed.then_some(UNDER_WATER));
    }
    let is_shore = any_beside(view, spot.ground, |it| it == block("water"))?;
    if is_shore && BEDS.contains(&ground) && dice.chance(0.5) {
        return Ok(Some(SHORE));
    }
    let biome = spot.biome.map(|biome| biome.to_string()).unwrap_or_default();
    let is_in = |words: &str| words.split(' ').any(|word| newest_biome(&biome).contains(word));
    if let Some(&(_, plants)) = GROUNDS.iter().find(|(grounds, _)| grounds.contains(&ground)) {
        // Beaches and river banks stay bare.
        return Ok((!is_in("beach river ocean")).then_some(plants));
    }
    let plants = BY_BIOME.iter().find(|(words, _)| is_in(words)).map_or(GRASSLAND, |it| it.1);
    Ok(SOIL.contains(&ground).then_some(plants))
}

/// The blocks of a plant, from the bottom up.
fn blocks_of(plant: BlockState, dice: &mut Dice) -> Vec<BlockState> {
    if let Some(upper) = plant.with("half", "upper") {
        return vec![plant, upper];
    }
    match bare(plant.kind().name()) {
        "cactus" => vec![plant; dice.between(1..=3) as usize],
        "sugar_cane" => vec![plant; dice.between(2..=3) as usize],
        name @ "sweet_berry_bush" => vec![block_with(name, &[("age", dice.one_of(["2", "3"]))])],
        _ => {
            let (facing, amount) = (dice.side().name(), dice.one_of(["1", "2", "3", "4"]));
            let properties =
                [("facing", facing), ("flower_amount", amount), ("segment_amount", amount)];
            vec![
                properties.iter().fold(plant, |it, (key, value)| it.with(key, value).unwrap_or(it)),
            ]
        }
    }
}

fn any_beside(view: &dyn View, pos: BlockPos, test: impl Fn(BlockState) -> bool) -> Result<bool> {
    let mut sides = Direction::HORIZONTAL.into_iter();
    sides.try_fold(false, |found, side| Ok(found || view.block(pos.step(side))?.is_some_and(&test)))
}
