//! The water or lava in one block, and its quads.

use super::face::{Face, side_quad};
use super::vertices::FLUID;
use crate::{FixedSprites, Quad, Tint};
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
    pub material: Material,
    pub height: f32,
    pub is_source: bool,
    /// For each direction, the face of a full block, except that the top is that of a still pool.
    pub faces: [Arc<Face>; 6],
    /// The top of a still pool, seen from below.
    pub underside: Arc<Face>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Material {
    pub is_water: bool,
    still_sprite: u16,
    flowing_sprite: u16,
    pub flags: u8,
}

/// The height at each corner of a block, by x and then z.
pub(super) type Heights = [[f32; 2]; 2];

pub(super) const FULL: Heights = [[1.0; 2]; 2];
pub(super) const STILL: Heights = [[SOURCE_HEIGHT; 2]; 2];

impl Fluid {
    /// `intern` gives the one shared copy of a face.
    pub(super) fn of(
        state: BlockState,
        flags: u8,
        sprites: FixedSprites,
        intern: impl Fn(Face) -> Arc<Face>,
    ) -> Option<Self> {
        let name = bare(state.kind().name());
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
        let intern = |quad| intern(Face::new(&quad, material.flags));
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
}

impl Material {
    fn tint(self) -> Tint {
        if self.is_water { Tint::Water } else { Tint::None }
    }

    pub(super) fn quad(self, side: Direction, heights: Heights) -> Quad {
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
    pub(super) fn show_flow(self, top: &mut Quad, [west, east]: Heights) {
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
pub(super) fn reversed(mut quad: Quad) -> Quad {
    quad.corners.reverse();
    quad.uv.reverse();
    Quad { facing: quad.facing.opposite(), ..quad }
}
