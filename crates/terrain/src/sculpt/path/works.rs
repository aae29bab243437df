//! What roads and rivers share: their cross-section, their banks and the room above them.

use chunkwright_blocks::BlockState;
use chunkwright_geom::{Axis, BlockPos, Bounds};
use chunkwright_world::{Result, View};

use super::profile::Crossing;
use super::route::Pass;
use crate::BlockClass;
use crate::plan::PlanBuilder;
use crate::sculpt::earthworks::{Earthworks, Slope};
use crate::sculpt::strata::BEDROCK;
use crate::sculpt::surface::Surface;
use crate::sculpt::surveyor::Surveyor;

/// The furthest that the land is sloped on each side of a path.
pub(super) const BANK_WIDTH: u16 = 14;
/// The layers above a path that are kept free of plants and trees.
const HEADROOM: i32 = 4;

/// A path's shape across: flat on top, and rounded beneath.
#[derive(Clone, Copy)]
pub(super) struct CrossSection {
    pub half_width: f64,
    pub depth: u16,
}

impl CrossSection {
    /// Its number of layers at a distance from its middle.
    pub(super) fn layers_at(self, distance: f64) -> i32 {
        let offset = distance / self.half_width;
        (f64::from(self.depth) * (1.0 - offset * offset)).round().max(1.0) as i32
    }
}

/// The changes to the land for one path, while they are planned.
pub(super) struct Works<'a> {
    pub section: CrossSection,
    pub land: &'a Surveyor<'a>,
    /// The land at each point of the route.
    pub crossings: &'a [Crossing],
    pub draft: PlanBuilder<'a>,
    pub slope: Slope,
    pub earthworks: Earthworks,
    /// The blocks of the path itself.
    pub columns: Vec<Bounds>,
    /// The ground of each column of the path that something keeps it from.
    pub obstructed: Vec<BlockPos>,
}

impl Works<'_> {
    /// Slopes a column that lies `distance` beyond the edge of the path toward the path's height.
    /// A greater difference in height gets a wider bank. There is none where the path goes under
    /// something, since it would cut that thing's supports away.
    pub(super) fn bank(&mut self, surface: Surface, pass: Pass, distance: f64) -> Result<()> {
        let is_covered = self.crossings[pass.index..].iter().take(2).any(|it| it.is_covered);
        let rise = pass.height - f64::from(surface.ground.y);
        let width = (1.5 * rise.abs() + 1.5).min(f64::from(BANK_WIDTH - 1));
        let change = rise * self.slope.share(surface.ground, (distance - 1.0) / width);
        if !is_covered && !surface.is_built_on() {
            self.regrade(surface, surface.ground.y + change.round() as i32)?;
        }
        Ok(())
    }

    pub(super) fn regrade(&mut self, surface: Surface, to: i32) -> Result<bool> {
        self.earthworks.regrade(&mut self.draft, surface.ground, to)
    }

    /// Makes `layers` blocks from `top` down part of the path, and removes the wild plants in and
    /// above them. The path ends above bedrock or a block entity.
    pub(super) fn lay(&mut self, top: BlockPos, layers: i32) -> Result<()> {
        let mut bottom = top.y + 1;
        for pos in (1 - layers..=HEADROOM).rev().map(|dy| top.offset(0, dy, 0)) {
            match self.draft.block(pos)? {
                Some(state) if state == *BEDROCK => break,
                Some(state) if pos.y <= top.y && state.has_block_entity() => break,
                Some(state)
                    if BlockClass::of(state) == BlockClass::Vegetation
                        && !self.land.is_built(pos)? =>
                {
                    self.draft.put(pos, BlockState::AIR)?;
                }
                _ => {}
            }
            bottom = pos.y;
        }
        self.columns.extend((bottom <= top.y).then(|| Bounds::new(top.with(Axis::Y, bottom), top)));
        Ok(())
    }
}
