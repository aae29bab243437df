//! The surfaces of water and lava, which depend on the levels around them.

use super::Detail;
use super::face::Face;
use super::fluid::{FULL, Fluid, Heights, STILL, reversed};
use super::grid::{Grid, STEPS};
use super::merge::FaceMerger;
use super::vertices::Shading;
use chunkwright_geom::Direction;

impl Fluid {
    /// A bit for each side on which the fluid at this index of the grid has a surface.
    pub(super) fn open_sides(&self, grid: &Grid<'_>, index: usize) -> u8 {
        let is_open = |&side: &Direction| {
            let next = grid.block(index.wrapping_add_signed(STEPS[side as usize]));
            // The top usually lies below the block above, and can be seen through the gap.
            let is_covered = side != Direction::Up && next.hides(side.opposite());
            !is_covered && !grid.block(index).hides(side) && self.joined(&next.fluid).is_none()
        };
        Direction::ALL.into_iter().filter(is_open).fold(0, |bits, side| bits | 1 << side as u8)
    }

    /// Adds the surfaces on these sides.
    pub(super) fn add_faces<'a>(
        &'a self,
        grid: &Grid<'_>,
        at: [i32; 3],
        (sides, shading, detail): (u8, Shading, Detail),
        merger: &mut FaceMerger<'a>,
    ) {
        let heights = self.heights(grid, Grid::index(at));
        for side in Direction::ALL.into_iter().filter(|&side| sides >> side as u8 & 1 == 1) {
            let has_underside = side == Direction::Up && detail == Detail::Near;
            let is_usual = match side {
                Direction::Down => true,
                Direction::Up => heights == STILL,
                _ => heights == FULL,
            };
            if is_usual {
                merger.add(&self.faces[side as usize], shading, at);
                if has_underside {
                    merger.add(&self.underside, shading, at);
                }
                continue;
            }
            let mut quad = self.material.quad(side, heights);
            if side == Direction::Up && !self.is_source {
                self.material.show_flow(&mut quad, heights);
            }
            for quad in [Some(quad), has_underside.then(|| reversed(quad))].iter().flatten() {
                merger.add_single(&Face::new(quad, self.material.flags), shading, at);
            }
        }
    }

    /// The other fluid, if it is of the same kind.
    fn joined<'a>(&self, other: &'a Option<Self>) -> Option<&'a Self> {
        other.as_ref().filter(|other| other.material.is_water == self.material.is_water)
    }

    /// Each corner has a weighted mean of the heights in the four blocks around it, as in the game.
    fn heights(&self, grid: &Grid<'_>, index: usize) -> Heights {
        // A solid block has no height, and does not count.
        let height = |dx: i32, dz: i32| {
            let index = index.wrapping_add_signed(Grid::step([dx, 0, dz]));
            let above = grid.block(index.wrapping_add_signed(STEPS[Direction::Up as usize]));
            match self.joined(&grid.block(index).fluid) {
                Some(_) if self.joined(&above.fluid).is_some() => Some(1.0),
                Some(fluid) => Some(fluid.height),
                None => (!grid.block(index).is_solid).then_some(0.0),
            }
        };
        let corner = |dx, dz| {
            let sides = [height(dx, 0), height(0, dz)];
            let is_connected = sides.iter().any(|&side| side > Some(0.0));
            let around =
                [height(0, 0), sides[0], sides[1], height(dx, dz).filter(|_| is_connected)];
            let around = || around.into_iter().flatten();
            let highest = around().fold(0.0, f32::max);
            if highest == 1.0 || around().all(|it| it == highest) {
                return highest;
            }
            let weight = |height: f32| if height >= 0.8 { 10.0 } else { 1.0 };
            around().map(|it| it * weight(it)).sum::<f32>() / around().map(weight).sum::<f32>()
        };
        [-1, 1].map(|dx| [-1, 1].map(|dz| corner(dx, dz)))
    }
}
