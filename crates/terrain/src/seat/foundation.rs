//! The plate that a building stands on.

use chunkwright_geom::{BlockPos, Seed};
use chunkwright_world::{Progress, Result, View};

use super::preloaded::Preloaded;
use super::{Footprint, Materials, felling, plants};
use crate::ground::class;
use crate::plan::PlanBuilder;
use crate::sculpt::skirt::Skirt;
use crate::{BlockClass, Plan};

/// How far the middle of a plate goes down in search of ground.
const MAX_DEPTH: u32 = 64;
/// The layers that a fading plate gains with each cell further from its edge.
const TAPER: f64 = 3.0;

/// Plans a baseplate just beneath `footprint`, with a step around it one level lower.
///
/// It is solid for `depth` layers, and below that fades toward its middle, which goes on until it
/// meets ground, for up to 64 layers. Below the top layer, ground that is there already stays.
/// If the footprint has a skirt, the ground around is raised to the plate.
pub fn foundation(
    view: &dyn View,
    footprint: &Footprint,
    depth: u32,
    materials: &Materials,
    seed: Seed,
    progress: &Progress,
) -> Result<Plan> {
    let view = &Preloaded::around(footprint, view)?;
    let mut draft = PlanBuilder::new(view, progress);
    let skirt = Skirt { width: footprint.skirt(), cuts: false, seed };
    let trees = skirt.lay(&mut draft, footprint.plate())?;
    Baseplate { footprint, depth, min_length: 0, materials, seed }.lay(&mut draft)?;
    if skirt.width > 0 {
        felling::fell(&mut draft, trees)?;
    }
    plants::drop_loose(&mut draft)?;
    Ok(draft.plan)
}

pub(super) struct Baseplate<'a> {
    pub footprint: &'a Footprint,
    pub depth: u32,
    /// Every column goes down at least this far, unless it meets ground.
    pub min_length: u32,
    pub materials: &'a Materials,
    pub seed: Seed,
}

impl Baseplate<'_> {
    pub(super) fn lay(&self, draft: &mut PlanBuilder<'_>) -> Result<()> {
        let depth = self.depth.clamp(2, draft.height().blocks().max(2));
        self.footprint.for_each_chunk(draft.progress, |chunk, area| {
            let exists = draft.before.has_chunk(chunk)?;
            for cell in area.positions() {
                if self.footprint.is_rim(cell) {
                    self.lay_step(draft, cell)?;
                } else if self.footprint.contains(cell) && exists {
                    self.lay_column(draft, cell, depth)?;
                } else if self.footprint.contains(cell) {
                    draft.skip(cell.offset(0, -depth.cast_signed(), 0), depth.cast_signed());
                }
            }
            Ok(())
        })
    }

    fn lay_column(&self, draft: &mut PlanBuilder<'_>, cell: BlockPos, depth: u32) -> Result<()> {
        let [x, z] = self.footprint.size();
        let middle = (f64::from(x.min(z)) / 8.0).max(0.5);
        self.materials.cover(draft, cell.offset(0, -1, 0))?;
        let length = if self.footprint.off_centre(cell).iter().all(|&it| it <= middle) {
            MAX_DEPTH
        } else {
            let taper = (self.footprint.inset(cell) * TAPER) as u32;
            (depth.max(self.min_length) + taper + self.seed.at(cell) % 4).min(MAX_DEPTH)
        };
        self.fill_down(draft, cell, 2, depth, length.max(depth))
    }

    fn lay_step(&self, draft: &mut PlanBuilder<'_>, cell: BlockPos) -> Result<()> {
        let step = cell.offset(0, -2, 0);
        if class(draft, step)? == Some(BlockClass::Ground) {
            return Ok(());
        }
        draft.put(step, self.materials.surface)?;
        // Sand would fall without a block beneath it.
        self.fill_down(draft, cell, 3, 0, self.min_length.max(3) + self.seed.at(cell) % 2)
    }

    /// Fills the layers from `first` to `last` beneath `cell`. It stops at ground, except in the
    /// first `solid` layers.
    fn fill_down(
        &self,
        draft: &mut PlanBuilder<'_>,
        cell: BlockPos,
        first: u32,
        solid: u32,
        last: u32,
    ) -> Result<()> {
        let Materials { platform, stone, .. } = *self.materials;
        let soil = 3 + self.seed.derive(1).at(cell) % 3;
        for layer in first..=last {
            let pos = cell.offset(0, -layer.cast_signed(), 0);
            match class(draft, pos)? {
                Some(BlockClass::Ground) if layer >= solid => break,
                Some(BlockClass::Ground) => {}
                None if layer > solid => {}
                _ => draft.put(pos, if layer <= soil { platform } else { stone })?,
            }
        }
        Ok(())
    }
}
