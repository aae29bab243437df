//! A model's quads in the form that the mesher needs.

use crate::{Quad, Tint};
use chunkwright_geom::{Axis, Direction};

/// The length of a block. Corners are whole numbers, so that equal faces compare equal and edges
/// meet exactly.
pub(super) const BLOCK: i32 = 4096;

/// The length of a sprite in texture coordinates.
pub(super) const SPRITE: i32 = 1024;

/// The least depth of the block behind a merged face. The page finds the block by a step into it.
const LEAST_DEPTH: i32 = BLOCK / 16;

/// One or more quads with the same corners. They are merged together, so that an overlay keeps the
/// corners, and thus the depth, of the quad beneath it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Face {
    pub corners: [[i32; 3]; 4],
    pub facing: Direction,
    pub cull: Option<Direction>,
    /// Whether it lies in the plane of the side that it faces.
    pub is_flush: bool,
    /// Whether it can be stretched over a row of blocks, along each of the [`plane_axes`].
    pub repeats: [bool; 2],
    /// For each corner, the share in 256ths that each corner of the block's side has in its
    /// brightness. Those are numbered with the first of the [`plane_axes`] in the low bit.
    pub weights: [[u16; 4]; 4],
    /// The one tint of its layers that depends on the biome, or else [`Tint::None`].
    pub biome_tint: Tint,
    pub layers: Vec<FaceLayer>,
    pub flags: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FaceLayer {
    pub uv: [[i32; 2]; 4],
    /// How `uv` changes over one block, along each axis on which the face repeats.
    pub uv_steps: [[i32; 2]; 2],
    pub sprite: u16,
    /// `None` for the colour of the face's biome tint.
    pub colour: Option<[u8; 3]>,
    pub shade: u8,
    pub is_translucent: bool,
}

/// The two axes of the plane that faces this way, as indices of a position.
pub(super) fn plane_axes(facing: Direction) -> [usize; 2] {
    match facing.axis() {
        Axis::X => [2, 1],
        Axis::Y => [0, 2],
        Axis::Z => [0, 1],
    }
}

/// Groups quads into faces, in their order.
pub(super) fn faces(quads: &[Quad], flags: u8) -> Vec<Face> {
    let mut faces = Vec::<Face>::new();
    for face in quads.iter().map(|quad| Face::new(quad, flags)) {
        match faces.iter_mut().rfind(|beneath| beneath.takes_overlay(&face)) {
            Some(beneath) => {
                beneath.biome_tint = face.biome_tint;
                beneath.repeats = [0, 1].map(|axis| beneath.repeats[axis] && face.repeats[axis]);
                beneath.layers.extend(face.layers);
            }
            None => faces.push(face),
        }
    }
    faces
}

impl Face {
    pub(super) fn new(quad: &Quad, flags: u8) -> Self {
        let scaled = |value: f32, unit: i32| (value * unit as f32).round() as i32;
        let corners =
            quad.corners.map(|corner| corner.map(|it| scaled(it.clamp(-64., 64.), BLOCK)));
        let uv = quad.uv.map(|uv| uv.map(|it| scaled(it.clamp(0.0, 1.0), SPRITE)));
        let (facing, axes) = (quad.facing, plane_axes(quad.facing));
        let level = corners[0][facing.axis() as usize];
        let is_flat = corners.iter().all(|corner| corner[facing.axis() as usize] == level);
        let depth = if facing.is_positive() { level } else { BLOCK - level };
        let is_inside = corners.as_flattened().iter().all(|along| (0..=BLOCK).contains(along));
        let may_repeat = is_flat && is_inside && depth >= LEAST_DEPTH;
        let steps = axes.map(|axis| uv_step(&corners, &uv, axis).filter(|_| may_repeat));
        let (colour, biome_tint) = match quad.tint {
            Tint::None => (Some([u8::MAX; 3]), Tint::None),
            Tint::Fixed(colour) => (Some(colour), Tint::None),
            tint => (None, tint),
        };
        let layer = FaceLayer {
            uv,
            uv_steps: steps.map(Option::unwrap_or_default),
            sprite: quad.sprite,
            colour,
            shade: (quad.shade * 255.0).round() as u8,
            is_translucent: quad.is_translucent,
        };
        Self {
            corners,
            facing,
            cull: quad.cull,
            is_flush: is_flat && depth >= BLOCK,
            repeats: steps.map(|step| step.is_some()),
            weights: corners.map(|corner| weights(axes.map(|axis| corner[axis]))),
            biome_tint,
            layers: vec![layer],
            flags,
        }
    }

    fn takes_overlay(&self, overlay: &Self) -> bool {
        (self.corners, self.cull) == (overlay.corners, overlay.cull)
            && self.biome_tint == Tint::None
    }
}

/// How the texture coordinates change across the block, if the quad reaches across all of it along
/// this axis and its texture would continue in the next block.
fn uv_step(corners: &[[i32; 3]; 4], uv: &[[i32; 2]; 4], axis: usize) -> Option<[i32; 2]> {
    let mut steps = (0..4).filter(|&start| corners[start][axis] == 0).map(|start| {
        let mut across = corners[start];
        across[axis] = BLOCK;
        let end = corners.iter().position(|&corner| corner == across)?;
        Some([0, 1].map(|it| uv[end][it] - uv[start][it]))
    });
    let (step, other) = (steps.next()??, steps.next()??);
    (step == other && step.iter().all(|it| it % SPRITE == 0)).then_some(step)
}

/// The bilinear weights of a point on a block's side.
fn weights(point: [i32; 2]) -> [u16; 4] {
    let [s, t] = point.map(|along| (along.clamp(0, BLOCK) * 16 / BLOCK) as u16);
    [(16 - s) * (16 - t), s * (16 - t), (16 - s) * t, s * t]
}

/// The corners of a side of the block, counter-clockwise from the top left as it is seen.
pub(super) fn side_corners(side: Direction) -> [[f32; 3]; 4] {
    let corners: [[u8; 3]; 4] = match side {
        Direction::Down => [[0, 0, 1], [0, 0, 0], [1, 0, 0], [1, 0, 1]],
        Direction::Up => [[0, 1, 0], [0, 1, 1], [1, 1, 1], [1, 1, 0]],
        Direction::North => [[1, 1, 0], [1, 0, 0], [0, 0, 0], [0, 1, 0]],
        Direction::South => [[0, 1, 1], [0, 0, 1], [1, 0, 1], [1, 1, 1]],
        Direction::West => [[0, 1, 0], [0, 0, 0], [0, 0, 1], [0, 1, 1]],
        Direction::East => [[1, 1, 1], [1, 0, 1], [1, 0, 0], [1, 1, 0]],
    };
    corners.map(|corner| corner.map(f32::from))
}

/// A whole side of the block, with the whole of a sprite.
pub(super) fn side_quad(side: Direction, sprite: u16, tint: Tint, is_translucent: bool) -> Quad {
    Quad {
        corners: side_corners(side),
        uv: [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]],
        sprite,
        facing: side,
        cull: Some(side),
        tint,
        shade: crate::face_shade(side),
        is_translucent,
    }
}
