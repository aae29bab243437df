//! Removing the plants that have lost their support.

use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, Direction};
use chunkwright_world::{Result, View};

use crate::class::{PlantPart, block, is_waterlogged};
use crate::plan::PlanBuilder;

/// Removes each plant that stood on, hung from or clung to a block that the draft takes away.
pub(crate) fn drop_loose(draft: &mut PlanBuilder<'_>) -> Result<()> {
    let mut loose = Vec::new();
    draft.for_each_planned(|pos| find_loose(draft, pos, &mut loose))?;
    while let Some(pos) = loose.pop() {
        draft.progress.check()?;
        remove(draft, pos)?;
        find_loose(draft, pos, &mut loose)?;
    }
    Ok(())
}

/// Takes a plant away, and leaves the water that it stood in.
pub(super) fn remove(draft: &mut PlanBuilder<'_>, pos: BlockPos) -> Result<()> {
    if draft.plan.get(pos).is_some() {
        return Ok(());
    }
    let is_wet = draft.block(pos)?.is_some_and(is_waterlogged);
    draft.put(pos, if is_wet { block("water") } else { BlockState::AIR })
}

fn find_loose(draft: &PlanBuilder<'_>, changed: BlockPos, loose: &mut Vec<BlockPos>) -> Result<()> {
    for pos in Direction::ALL.map(|side| changed.step(side)) {
        if let Some(plant) = draft.before.block(pos)?.filter(|&it| PlantPart::needs_support(it))
            && draft.plan.get(pos).is_none()
            && !is_held(draft, pos, plant)?
            && is_held(draft.before, pos, plant)?
        {
            loose.push(pos);
        }
    }
    Ok(())
}

/// Whether a plant at `pos` has what it stands on, hangs from or clings to.
pub(crate) fn is_held(view: &dyn View, pos: BlockPos, plant: BlockState) -> Result<bool> {
    let Some(growth) = PlantPart::of(plant) else { return Ok(true) };
    // A block that cannot be read is assumed to give support.
    let beside = |side, holds: &dyn Fn(BlockState) -> bool| -> Result<bool> {
        Ok(view.block(pos.step(side))?.is_none_or(holds))
    };
    let any_side = |holds: &dyn Fn(Direction, BlockState) -> bool| {
        let mut sides = Direction::ALL.into_iter();
        sides.try_fold(false, |held, side| Ok(held || beside(side, &|it| holds(side, it))?))
    };
    let is_same = |other: BlockState| other.kind() == plant.kind();
    let is_there = |other: BlockState| !other.is_air();
    match (growth, plant.get("half")) {
        (_, Some("upper")) => beside(Direction::Down, &is_same),
        (_, Some("lower")) => {
            Ok(beside(Direction::Up, &is_same)? && beside(Direction::Down, &is_there)?)
        }
        (PlantPart::Hanging, _) => beside(Direction::Up, &is_there),
        (PlantPart::Standing, _) if plant.get("hanging") == Some("true") => {
            beside(Direction::Up, &is_there)
        }
        (PlantPart::Standing, _) => beside(Direction::Down, &is_there),
        (PlantPart::Fruit, _) => {
            any_side(&|_, other| PlantPart::of(other) == Some(PlantPart::Trunk))
        }
        (PlantPart::Vine, _) => any_side(&|side, other| {
            let clings = plant.get(side.name()) == Some("true") && other.is_solid();
            let shares =
                |face: Direction| [plant, other].map(|it| it.get(face.name())) == [Some("true"); 2];
            clings
                || side == Direction::Up && is_same(other) && Direction::ALL.into_iter().any(shares)
        }),
        (PlantPart::Trunk | PlantPart::Leaves | PlantPart::Cap | PlantPart::Aquatic, _) => Ok(true),
    }
}
