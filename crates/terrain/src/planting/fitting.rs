//! Fitting a tree into the blocks that are there.

use std::sync::LazyLock;

use chunkwright_blocks::{BlockKind, BlockState};
use chunkwright_geom::{BlockPos, Bounds, Direction};
use chunkwright_world::{Result, View};
use rustc_hash::FxHashSet;

use super::dice::Dice;
use super::sketch::{Sketch, up};
use super::species::{Species, in_version};
use super::spots::{Attempt, Spot};
use super::{TreeMix, leaves};
use crate::BlockClass;
use crate::class::{PlantPart, block, kinds};
use crate::plan::PlanBuilder;
use crate::seat::is_held;

/// How far a trunk or a root continues down a slope, apart from any water.
const MAX_DROP: i32 = 3;
/// The share of a crown that may be cut off by a slope or a wall.
const MAX_CUT_SHARE: f64 = 0.3;

type Blocks = Vec<(BlockPos, BlockState)>;

/// Whether a tree keeps its distance from other trees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    Kept,
    Ignored,
}

/// Plans one tree of the mix on a spot, whole or not at all.
pub(super) fn plant(
    draft: &mut PlanBuilder<'_>,
    spot: &Spot,
    trees: &TreeMix,
    spacing: Spacing,
) -> Result<Attempt> {
    let mut dice = Dice::new(spot.seed, spot.ground);
    let Some(species) = trees.draw(spot.version, &mut dice) else { return Ok(Attempt::TooOld) };
    let mut origin = spot.ground + up(1);
    while draft.block(origin)?.is_some_and(is_water) {
        origin.y += 1;
    }
    if !species.grows_on(spot.soil) || origin.y - spot.ground.y - 1 > species.water_depth {
        return Ok(Attempt::NoSoil);
    }
    if spacing == Spacing::Kept && has_trunk_near(draft, origin, species.spacing)? {
        return Ok(Attempt::NoRoom);
    }
    let sketch = species.sketch(dice);
    let Some(wood) = fit_wood(draft, &sketch, origin, species)? else { return Ok(Attempt::NoRoom) };
    let Some(crown) = fit_crown(draft, &sketch, origin)? else { return Ok(Attempt::NoRoom) };

    let (grass, bed) = (block("grass_block").kind(), block(species.bed));
    for &(pos, state) in &wood {
        replace(draft, pos, state)?;
    }
    for below in wood.iter().map(|&(pos, _)| pos + up(-1)) {
        if draft.block(below)?.is_some_and(|it| it.kind() == grass) {
            draft.put(below, bed)?;
        }
    }
    let crown = leaves::supported(&wood, crown);
    for &(pos, state) in &crown {
        replace(draft, pos, state)?;
    }
    leaves::update_distances(draft, wood.iter().chain(&crown).map(|&(pos, _)| pos))?;
    add_extras(draft, &sketch, origin, spot)?;
    add_podzol(draft, &sketch, origin)?;
    Ok(Attempt::Planted(species.name()))
}

/// Whether a trunk stands nearer than `spacing`, at about the same height.
fn has_trunk_near(view: &dyn View, origin: BlockPos, spacing: i32) -> Result<bool> {
    static STEMS: LazyLock<FxHashSet<BlockKind>> =
        LazyLock::new(|| kinds("#logs mushroom_stem mangrove_roots chorus_plant").collect());
    let reach = spacing - 1;
    let square = Bounds::new(BlockPos::new(-reach, 0, -reach), BlockPos::new(reach, 0, reach));
    for column in square.positions().filter(|it| it.x * it.x + it.z * it.z < spacing * spacing) {
        for y in [0, 3] {
            if view.block(origin + column + up(y))?.is_some_and(|it| STEMS.contains(&it.kind())) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The wood at its place in the world and continued to the ground, if all of it has room.
fn fit_wood(
    view: &dyn View,
    sketch: &Sketch,
    origin: BlockPos,
    species: &Species,
) -> Result<Option<Blocks>> {
    let mut wood = Blocks::new();
    for &(offset, state) in &sketch.wood {
        let drop = if offset.y == 0 { MAX_DROP + species.water_depth } else { 0 };
        for down in 0..=drop {
            let pos = origin + offset + up(-down);
            let Some(old) = view.block(pos)? else { return Ok(None) };
            let is_ground = BlockClass::of(old) == BlockClass::Ground;
            // On a slope, the lowest wood on the upper side lies inside the ground.
            if is_ground && (down > 0 || offset.y <= 1 && species.grows_on(old)) {
                break;
            }
            let is_wet = is_water(old) && species.water_depth > 0;
            let is_leaf = is_natural_leaf(old) && leaves::is_log(state);
            if !(gives_way(old) || is_wet || is_leaf) || drop > 0 && down == drop {
                return Ok(None);
            }
            wood.push((pos, state.with("waterlogged", "true").filter(|_| is_wet).unwrap_or(state)));
        }
    }
    Ok(Some(wood))
}

/// The foliage that has room, at its place in the world, if that is enough of it.
fn fit_crown(view: &dyn View, sketch: &Sketch, origin: BlockPos) -> Result<Option<Blocks>> {
    let (mut crown, mut cut) = (Blocks::new(), 0);
    for &(offset, state) in &sketch.foliage {
        match view.block(origin + offset)? {
            None => return Ok(None),
            Some(old) if gives_way(old) => crown.push((origin + offset, state)),
            // Where two crowns meet, the leaves that are there stay and are shared.
            Some(old) if leaves::is_leaf(old) && leaves::is_leaf(state) => {
                crown.push((origin + offset, old));
            }
            Some(_) => cut += 1,
        }
    }
    Ok((f64::from(cut) <= MAX_CUT_SHARE * sketch.foliage.len() as f64).then_some(crown))
}

fn add_extras(
    draft: &mut PlanBuilder<'_>,
    sketch: &Sketch,
    origin: BlockPos,
    spot: &Spot,
) -> Result<()> {
    for &(offset, state) in &sketch.extras {
        let pos = origin + offset;
        let Some(state) = in_version(state, spot.version) else { continue };
        let stands = PlantPart::of(state) == Some(PlantPart::Standing)
            && state.get("hanging") != Some("true");
        let is_supported = match stands {
            true => draft.block(pos + up(-1))?.is_some_and(BlockState::is_solid),
            false => is_held(draft, pos, state)?,
        };
        if is_supported && draft.block(pos)?.is_some_and(BlockState::is_air) {
            draft.put(pos, state)?;
        }
    }
    Ok(())
}

fn add_podzol(draft: &mut PlanBuilder<'_>, sketch: &Sketch, origin: BlockPos) -> Result<()> {
    for &column in &sketch.podzol {
        for pos in (-3..=1).map(|y| origin + column + up(y)) {
            if let Some(grass) =
                draft.block(pos)?.filter(|it| it.kind() == block("grass_block").kind())
            {
                let snowy = grass.get("snowy").and_then(|it| block("podzol").with("snowy", it));
                draft.put(pos, snowy.unwrap_or(block("podzol")))?;
            }
        }
    }
    Ok(())
}

/// Plans a block of a tree, and removes the rest of a tall plant or a vine that it cuts.
fn replace(draft: &mut PlanBuilder<'_>, pos: BlockPos, state: BlockState) -> Result<()> {
    let old = draft.block(pos)?;
    draft.put(pos, state)?;
    let Some(old) = old.filter(|&old| !old.is_air() && !leaves::is_leaf(old)) else {
        return Ok(());
    };
    for side in [Direction::Up, Direction::Down] {
        let mut next = pos.step(side);
        while let Some(part) = draft.block(next)?.filter(|it| it.kind() == old.kind())
            && !is_held(draft, next, part)?
        {
            draft.put(next, if part.holds_water() { block("water") } else { BlockState::AIR })?;
            next = next.step(side);
        }
    }
    let below = pos + up(-1);
    match draft.block(below)?.and_then(|ground| ground.with("snowy", "false")) {
        Some(bare) => draft.put(below, bare),
        None => Ok(()),
    }
}

/// Whether a tree may grow in place of this block: air, a snow layer, or a small plant on land.
fn gives_way(state: BlockState) -> bool {
    static SMALL_PLANTS: LazyLock<FxHashSet<BlockKind>> = LazyLock::new(|| {
        kinds("#replaceable_by_trees snow moss_carpet pink_petals wildflowers red_shrub").collect()
    });
    state.is_air()
        || SMALL_PLANTS.contains(&state.kind()) && !state.holds_water() && !leaves::is_leaf(state)
}

fn is_water(state: BlockState) -> bool {
    matches!(
        state.kind().name(),
        "minecraft:water" | "minecraft:seagrass" | "minecraft:tall_seagrass"
    )
}

fn is_natural_leaf(state: BlockState) -> bool {
    leaves::is_leaf(state) && state.get("persistent") == Some("false")
}
