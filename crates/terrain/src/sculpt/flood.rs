//! Letting water into land that is lowered beside it.

use chunkwright_geom::Direction;
use chunkwright_world::{Progress, Result, View};

use super::strata::{DIRT, WATER, is_small_plant, is_turf};
use crate::plan::{Plan, PlanBuilder};

/// Adds to a plan the water that would flow into what it digs out.
pub fn flood(plan: Plan, before: &dyn View, progress: &Progress) -> Result<Plan> {
    let mut draft = PlanBuilder { before, plan, progress };
    let is_dug = |draft: &PlanBuilder<'_>, pos| {
        draft.plan.get(pos).is_some_and(|it| it.is_air() || is_small_plant(it))
    };
    let mut wet = Vec::new();
    draft.for_each_planned(|pos| {
        for side in Direction::HORIZONTAL.into_iter().filter(|_| is_dug(&draft, pos)) {
            wet.extend((draft.block(pos.step(side))? == Some(*WATER)).then_some(pos));
        }
        Ok(())
    })?;
    while let Some(pos) = wet.pop() {
        draft.progress.check()?;
        if !is_dug(&draft, pos) {
            continue;
        }
        draft.put(pos, *WATER)?;
        let (below, above) = (pos.step(Direction::Down), pos.step(Direction::Up));
        if draft.block(below)?.is_some_and(is_turf) {
            draft.put(below, *DIRT)?;
        }
        if draft.block(above)?.is_some_and(is_small_plant) {
            draft.put(above, Default::default())?;
        }
        wet.extend(Direction::HORIZONTAL.map(|side| pos.step(side)).into_iter().chain([below]));
    }
    Ok(draft.plan)
}
