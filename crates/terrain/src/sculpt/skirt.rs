//! Sloping the ground to meet the plate that a building stands on.

use std::collections::BTreeSet;

use chunkwright_geom::{Axis, BlockPos, Direction, Seed};
use chunkwright_world::Result;

use super::earthworks::{Earthworks, Slope};
use super::rim::Rim;
use super::surface::Surface;
use crate::plan::PlanBuilder;
use crate::seat::logs::BuiltLogs;

/// Ground further than this from the plate's height belongs to another cave or island.
const MAX_RISE: i32 = 64;

/// A slope around a plate.
pub(crate) struct Skirt {
    /// How far it reaches from the plate. With 0 there is none.
    pub width: u16,
    /// Whether ground above the plate is cut back too.
    pub cuts: bool,
    pub seed: Seed,
}

impl Skirt {
    /// Plans it around `plate`, the top blocks of a plate, which all have one height. Columns that
    /// are built on stay. Returns the trunks that have lost their ground.
    pub(crate) fn lay(
        &self,
        draft: &mut PlanBuilder<'_>,
        plate: impl Iterator<Item = BlockPos>,
    ) -> Result<Vec<BlockPos>> {
        let (mut earthworks, slope) = (Earthworks::default(), Slope::new(self.seed, self.width));
        let plate = BTreeSet::from_iter(plate.take_while(|_| self.width > 0));
        let Some(level) = plate.first().map(|pos| pos.y) else { return Ok(Vec::new()) };
        let is_outermost = |pos: &&BlockPos| {
            Direction::HORIZONTAL.into_iter().any(|side| !plate.contains(&pos.step(side)))
        };
        let rim = Rim::new(self.width, plate.iter().filter(is_outermost).map(|&pos| (pos, 0.0)));
        let logs = BuiltLogs::new(draft.progress);
        rim.for_each_near(draft.progress, |near| {
            let start = near.column.with(Axis::Y, level);
            if plate.contains(&start) || !draft.before.has_chunk(start.chunk())? {
                return Ok(());
            }
            let Some(surface) = Surface::find(draft.before, &logs, start)? else { return Ok(()) };
            let rise = level - surface.ground.y;
            if !surface.is_built_on() && rise.abs() <= MAX_RISE && (rise > 0 || self.cuts) {
                let change = f64::from(rise) * slope.share(start, near.progress);
                let to = surface.ground.y + change.round() as i32;
                earthworks.regrade(draft, surface.ground, to)?;
            }
            Ok(())
        })?;
        earthworks.finish(draft)
    }
}
