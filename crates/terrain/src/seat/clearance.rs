//! Clearing the space for a building.

use chunkwright_blocks::BlockState;
use chunkwright_geom::{Axis, BlockPos, Bounds, Seed};
use chunkwright_world::{Progress, Result, View};

use super::preloaded::Preloaded;
use super::{Footprint, Materials, felling, plants};
use crate::class::PlantPart;
use crate::ground::class;
use crate::plan::PlanBuilder;
use crate::{BlockClass, Plan};

/// The most that the dome rises above the room.
const MAX_DOME_HEIGHT: u16 = 12;

/// Plans the room for a building: `footprint` and the `height - 1` layers above it become air, and
/// so does its rim from one level up. Above that the cut fades like a dome.
///
/// Ground that is laid bare gets the surface and dust of `materials`. A tree that the cut touches
/// goes whole. Logs without natural leaves are a building, and are cut only inside the room.
pub fn clearance(
    view: &dyn View,
    footprint: &Footprint,
    height: u32,
    materials: &Materials,
    seed: Seed,
    progress: &Progress,
) -> Result<Plan> {
    let view = &Preloaded::around(footprint, view)?;
    let mut draft = PlanBuilder::new(view, progress);
    let touched = cut(&mut draft, footprint, height, seed)?;
    felling::fell(&mut draft, touched)?;
    plants::drop_loose(&mut draft)?;
    resurface(&mut draft, footprint, materials)?;
    Ok(draft.plan)
}

/// Clears the room and its dome, and lists the logs in the dome, which are left for `fell` to
/// remove.
pub(super) fn cut(
    draft: &mut PlanBuilder<'_>,
    footprint: &Footprint,
    height: u32,
    seed: Seed,
) -> Result<Vec<BlockPos>> {
    let (layers, [x, z]) = (draft.height(), footprint.size());
    let ceiling = footprint.centre().y.saturating_add_unsigned(height);
    let rise = f64::from((x.min(z) / 2).clamp(2, MAX_DOME_HEIGHT));
    let mut logs = Vec::new();
    footprint.for_each_chunk(draft.progress, |chunk, area| {
        let exists = draft.before.has_chunk(chunk)?;
        for floor in floors(footprint, area) {
            let arch = rise * (1.0 - footprint.radius_squared(floor)).max(0.0);
            let chance = f64::from(seed.derive(2).at(floor)) / f64::from(u32::MAX);
            let top = ceiling.saturating_add((arch + 1.5 * chance * arch.min(1.0)) as i32);
            let (low, end) = (floor.y.max(layers.min_y), top.min(layers.max_y + 1));
            if !exists {
                draft.skip(floor.with(Axis::Y, low), end - low);
                continue;
            }
            for pos in (low..end).map(|y| floor.with(Axis::Y, y)) {
                match draft.block(pos)? {
                    Some(old) if old.is_air() => {}
                    Some(old)
                        if pos.y >= ceiling && PlantPart::of(old) == Some(PlantPart::Trunk) =>
                    {
                        logs.push(pos);
                    }
                    _ => draft.put(pos, BlockState::AIR)?,
                }
            }
        }
        Ok(())
    })?;
    Ok(logs)
}

/// Covers the ground that the cut has laid bare, and the trunks that it has cut at ground level.
pub(super) fn resurface(
    draft: &mut PlanBuilder<'_>,
    footprint: &Footprint,
    materials: &Materials,
) -> Result<()> {
    let before = draft.before;
    let is_ground = |pos| class(before, pos).map(|it| it == Some(BlockClass::Ground));
    let is_trunk =
        |pos| before.block(pos).map(|it| it.and_then(PlantPart::of) == Some(PlantPart::Trunk));
    footprint.for_each_chunk(draft.progress, |chunk, area| {
        if !before.has_chunk(chunk)? {
            return Ok(());
        }
        for floor in floors(footprint, area) {
            let below = floor.offset(0, -1, 0);
            let is_bared =
                draft.plan.get(floor).is_some() && (is_ground(floor)? || is_trunk(floor)?);
            let is_stump = is_trunk(below)? && is_ground(below.offset(0, -1, 0))?;
            // A skirt may have cut the ground away further down.
            let has_stayed = is_ground(below)? && class(draft, below)? == Some(BlockClass::Ground);
            if is_bared && (has_stayed || is_stump && draft.plan.get(below).is_some()) {
                materials.cover(draft, below)?;
            }
        }
        Ok(())
    })
}

/// The lowest position that is cut in each column of `area`.
fn floors(footprint: &Footprint, area: Bounds) -> impl Iterator<Item = BlockPos> {
    area.positions().filter_map(|cell| match footprint.contains(cell) {
        true => Some(cell),
        false => footprint.is_rim(cell).then(|| cell.offset(0, 1, 0)),
    })
}
