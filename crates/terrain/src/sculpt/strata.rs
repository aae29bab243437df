//! The layers of a column of land, and moving its surface up or down.

use std::sync::LazyLock;

use chunkwright_blocks::{BlockKind, BlockState};
use rustc_hash::FxHashSet;

use crate::class::{PlantPart, block, kinds};
use crate::{BlockClass, Materials};

/// The layers of subsoil between the surface and the rock.
pub(super) const SUBSOIL_DEPTH: usize = 3;
/// A column that stands more than this above one beside it is bare rock.
pub(super) const STEEPEST_SOIL: i32 = 2;

pub(super) static BEDROCK: LazyLock<BlockState> = LazyLock::new(|| block("bedrock"));
pub(super) static DIRT: LazyLock<BlockState> = LazyLock::new(|| block("dirt"));
pub(super) static WATER: LazyLock<BlockState> = LazyLock::new(|| block("water"));

type Kinds = LazyLock<FxHashSet<BlockKind>>;

static TURF: Kinds = LazyLock::new(|| kinds("grass_block mycelium podzol").collect());
static SEDIMENT: Kinds = LazyLock::new(|| kinds("clay gravel sand").collect());
static SOIL_AND_ROCK: Kinds = LazyLock::new(|| {
    kinds(
        "#badlands_terracotta #base_stone_nether #base_stone_overworld #dirt #nylium blue_ice \
         calcite clay dripstone_block end_stone gravel magma_block moss_block mud packed_ice \
         pale_moss_block powder_snow red_sand red_sandstone sand sandstone smooth_basalt \
         snow_block soul_sand soul_soil",
    )
    .collect()
});

/// Whether this is dirt with something growing on it, which needs open air above.
pub(super) fn is_turf(state: BlockState) -> bool {
    TURF.contains(&state.kind())
}

/// Whether this is what beaches and the beds of seas and rivers are made of.
pub(super) fn is_sediment(state: BlockState) -> bool {
    SEDIMENT.contains(&state.kind())
}

/// Whether the game's generator makes land of this block.
pub(super) fn is_natural(state: BlockState) -> bool {
    SOIL_AND_ROCK.contains(&state.kind()) || is_turf(state) || is_ore(state)
}

fn is_ore(state: BlockState) -> bool {
    state.kind().name().ends_with("_ore")
}

/// Whether this is a plant, or snow, that stands on the ground and is no part of a tree.
pub(super) fn is_small_plant(state: BlockState) -> bool {
    PlantPart::of(state) == Some(PlantPart::Standing)
}

/// Whether this is a small plant that other blocks may take the place of. A pumpkin is not.
pub(super) fn is_soft_plant(state: BlockState) -> bool {
    is_small_plant(state) && !state.is_full_cube()
}

/// The water or lava that a liquid block consists of or stands in.
pub(super) fn fluid_of(state: BlockState) -> Option<BlockState> {
    let fluid = || if state.holds_water() { *WATER } else { state.kind().default_state() };
    (BlockClass::of(state) == BlockClass::Liquid).then(fluid)
}

/// Moves the surface of a column, given from the bottom up, from index `from` to index `to`.
///
/// The surface block and the plants and decoration on it move along, with the column's own subsoil
/// and rock beneath them. Ores and anything built stay if they lie under both heights. Liquid keeps
/// its level, and the surface stays above bedrock. Returns false, and changes nothing, if a block
/// entity is in the way or an index lies outside the column.
pub fn move_surface(column: &mut [BlockState], from: usize, to: usize) -> bool {
    if from.max(to) >= column.len() {
        return false;
    }
    let bedrock = column[..=from].iter().rposition(|it| *it == *BEDROCK);
    let to = bedrock.map_or(to, |floor| to.max(floor + 1));
    // A cave just under a lowered surface is closed, since soil would fall into it.
    let is_land = |&&it: &&BlockState| is_natural(it) || to < from && !it.is_solid();
    let lower = from.min(to);
    let lowest =
        lower - column[..lower].iter().rev().take(SUBSOIL_DEPTH).take_while(is_land).count();
    let highest = to.max(from + 1).min(column.len() - 1);
    let is_blocked = |blocks: &[BlockState]| blocks.iter().any(|it| it.has_block_entity());
    if bedrock == Some(from) || is_blocked(&column[lowest..=highest]) {
        return false;
    }
    if from == to {
        return true;
    }

    let above = column.get(from + 1).copied().unwrap_or_default();
    let (fluid, Materials { surface, platform, stone, .. }) =
        (fluid_of(above), layers_of(&column[..=from]));
    let is_cover = |&it: &BlockState| match fluid {
        Some(_) => fluid_of(it).is_some(),
        None => is_small_plant(it) || is_decoration(it),
    };
    let cover = Vec::from_iter(column[from + 1..].iter().copied().take_while(is_cover));
    let cover_top = from + cover.len();
    let is_dry = fluid.is_none() || to >= cover_top;
    let was_covered = fluid.is_some() || PlantPart::of(above) == Some(PlantPart::Trunk);
    let surface =
        if surface == *DIRT && was_covered && is_dry { block("grass_block") } else { surface };

    for (y, cell) in column.iter_mut().enumerate().take(cover_top.max(to) + 1).skip(lowest) {
        *cell = match to.checked_sub(y) {
            _ if *cell == *BEDROCK || y < lower && is_ore(*cell) => continue,
            None => fluid.unwrap_or_default(),
            Some(0) => surface,
            Some(1..=SUBSOIL_DEPTH) => platform,
            Some(_) => stone,
        };
    }
    let room = column[to + 1..].iter_mut().take_while(|it| it.is_air());
    let room = Vec::from_iter(room.take(cover.len()));
    // Half of a tall plant would break.
    if fluid.is_none() && room.len() == cover.len() {
        room.into_iter().zip(cover).for_each(|(cell, plant)| *cell = plant);
    }
    true
}

/// Whether this is something like a torch or a rail, which does not stop movement.
fn is_decoration(state: BlockState) -> bool {
    BlockClass::of(state) == BlockClass::Open && !state.is_air() && !state.has_block_entity()
}

/// The materials of a column that ends with its surface block.
fn layers_of(column: &[BlockState]) -> Materials {
    let mut downward = column.iter().rev().copied();
    let soil = downward.clone().take(2).find(|&it| is_natural(it));
    let (usual, surface) = (Materials::of_ground(soil), downward.next());
    let subsoil = downward.next().filter(|it| SOIL_AND_ROCK.contains(&it.kind()));
    Materials {
        surface: surface.unwrap_or(usual.surface),
        platform: subsoil.unwrap_or(usual.platform),
        ..usual
    }
}
