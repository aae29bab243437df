//! The surfaces of water and lava, which depend on the levels around them.

use super::Detail;
use super::block::BlockTable;
use super::face::{Face, side_quad};
use super::grid::{Grid, STEPS};
use super::merge::FaceMerger;
use super::vertices::{FLUID, Shading};
use crate::{Quad, Tint};
use chunkwright_blocks::{BlockState, bare};
use chunkwright_geom::Direction;
use std::sync::Arc;

/// The height of a source block that has no fluid above it.
const SOURCE_HEIGHT: f32 = 8.0 / 9.0;

/// How far a side lies inside its block, so that it does not flicker against a waterlogged model.
const INSET: f32 = 1.0 / 512.0;

/// The water or lava in a block.
#[derive(Debug)]
pub(super) struct Fluid {
    material: Material,
    height: f32,
    is_source: bool,
    /// For each direction, the face of a full block, except that the top is that of a still pool.
    faces: [Arc<Face>; 6],
    /// The top of a still pool, seen from below.
    underside: Arc<Face>,
}

#[derive(Clone, Copy, Debug)]
struct Material {
    is_water: bool,
    still_sprite: u16,
    flowing_sprite: u16,
    flags: u8,
}

/// The height at each corner of a block, by x and then z.
type Heights = [[f32; 2]; 2];

const FULL: Heights = [[1.0; 2]; 2];
const STILL: Heights = [[SOURCE_HEIGHT; 2]; 2];

impl Fluid {
    pub(super) fn of(state: BlockState, flags: u8, table: &BlockTable<'_>) -> Option<Self> {
        let (name, sprites) = (bare(state.kind().name()), table.look.sprites());
        let is_water = name != "lava";
        if is_water && !state.holds_water() {
            return None;
        }
        let level = state.get("level").filter(|_| matches!(name, "water" | "lava"));
        let level: u8 = level.and_then(|it| it.parse().ok()).unwrap_or(0);
        let [still_sprite, flowing_sprite] = match is_water {
            true => [sprites.water_still, sprites.water_flow],
            false => [sprites.lava_still, sprites.lava_flow],
        };
        let material = Material { is_water, still_sprite, flowing_sprite, flags: flags | FLUID };
        let intern = |quad| table.intern(Face::new(&quad, material.flags));
        let face = |side| material.quad(side, if side == Direction::Up { STILL } else { FULL });
        Some(Self {
            material,
            // From level 8 on it is falling.
            height: if level < 8 { f32::from(8 - level) / 9.0 } else { SOURCE_HEIGHT },
            is_source: level == 0,
            faces: Direction::ALL.map(|side| intern(face(side))),
            underside: intern(reversed(face(Direction::Up))),
        })
    }

    pub(super) fn tint(&self) -> Tint {
        self.material.tint()
    }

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

impl Material {
    fn tint(self) -> Tint {
        if self.is_water { Tint::Water } else { Tint::None }
    }

    fn quad(self, side: Direction, heights: Heights) -> Quad {
        let is_level = matches!(side, Direction::Up | Direction::Down);
        let sprite = if is_level { self.still_sprite } else { self.flowing_sprite };
        let mut quad = Quad { cull: None, ..side_quad(side, sprite, self.tint(), self.is_water) };
        for (corner, uv) in quad.corners.iter_mut().zip(&mut quad.uv) {
            corner[1] *= heights[corner[0] as usize][corner[2] as usize];
            if !is_level {
                uv[1] = 1.0 - corner[1];
            }
            if side != Direction::Up {
                corner[side.axis() as usize] += if side.is_positive() { -INSET } else { INSET };
            }
        }
        quad
    }

    /// Gives a sloping top the flowing sprite, turned downhill.
    fn show_flow(self, top: &mut Quad, [west, east]: Heights) {
        let x = west[0] + west[1] - east[0] - east[1];
        let z = west[0] + east[0] - west[1] - east[1];
        let slope = (x * x + z * z).sqrt();
        if slope > 1e-3 {
            top.sprite = self.flowing_sprite;
            top.uv = top.corners.map(|corner| {
                let [dx, dz] = [corner[0], corner[2]].map(|along| (along - 0.5) / 2.0 / slope);
                [0.5 + dx * z - dz * x, 0.5 + dx * x + dz * z]
            });
        }
    }
}

/// The same quad seen from behind.
fn reversed(mut quad: Quad) -> Quad {
    quad.corners.reverse();
    quad.uv.reverse();
    Quad { facing: quad.facing.opposite(), ..quad }
}
