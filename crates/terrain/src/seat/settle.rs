//! A clearance and a foundation in one.

use chunkwright_geom::{Axis, Bounds, Seed};
use chunkwright_world::{Progress, Result, View};

use super::foundation::Baseplate;
use super::preloaded::Preloaded;
use super::{Footprint, Materials, clearance, felling, plants};
use crate::Plan;
use crate::class::PlantPart;
use crate::plan::PlanBuilder;
use crate::sculpt::skirt::Skirt;

/// On any slope that drops by less than this, the whole plate stands on the ground.
const MIN_LENGTH: u32 = 12;

/// Plans a [`clearance`](super::clearance) and a [`foundation`](super::foundation) that suit the
/// ground, for a building that rises `height` layers from `footprint` and has `basement` layers
/// beneath it. Every tree that they or the building's box touch is removed whole. If the
/// footprint has a skirt, the ground around is raised and lowered to meet the plate.
pub fn settle(
    view: &dyn View,
    footprint: &Footprint,
    height: u32,
    basement: u16,
    seed: Seed,
    progress: &Progress,
) -> Result<Plan> {
    let view = &Preloaded::around(footprint, view)?;
    let materials = &Materials::suiting(view, footprint.centre())?;
    let mut draft = PlanBuilder::new(view, progress);
    let skirt = Skirt { width: footprint.skirt(), cuts: true, seed };
    let mut touched = skirt.lay(&mut draft, footprint.plate())?;
    touched.extend(clearance::cut(&mut draft, footprint, height, seed)?);
    let depth = 3 + u32::from(basement);
    Baseplate { footprint, depth, min_length: MIN_LENGTH, materials, seed }.lay(&mut draft)?;
    // The building may overhang the rounded corners.
    let (layers, floor) = (view.height(), footprint.centre().y);
    let low = (floor - i32::from(basement)).max(layers.min_y);
    let end = (floor + height.min(layers.blocks()).cast_signed()).min(layers.max_y + 1);
    footprint.for_each_chunk(progress, |chunk, area| {
        if !view.has_chunk(chunk)? {
            return Ok(());
        }
        let cells = area.intersection(footprint.rectangle(0)).into_iter();
        for cell in cells.flat_map(Bounds::positions) {
            for pos in (low..end).map(|y| cell.with(Axis::Y, y)) {
                touched.extend(draft.block(pos)?.and_then(PlantPart::of).map(|_| pos));
            }
        }
        Ok(())
    })?;
    felling::fell(&mut draft, touched)?;
    plants::drop_loose(&mut draft)?;
    clearance::resurface(&mut draft, footprint, materials)?;
    Ok(draft.plan)
}
