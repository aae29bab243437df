//! The boxes that models are made of in both looks, and how they become quads.

use crate::atlas::{Atlas, Opacity};
use crate::{Model, Quad, Tint, face_shade};
use chunkwright_geom::Direction;
use glam::{Affine3A, Mat3, Vec2, Vec3};

/// A box with textured faces, measured in sixteenths of a block.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    pub(crate) from: Vec3,
    pub(crate) to: Vec3,
    /// Moves the box after its faces have been textured.
    pub(crate) transform: Affine3A,
    /// By [`Direction`].
    pub(crate) faces: [Option<Face>; 6],
    /// The direction whose shade all faces take, in place of their own.
    pub(crate) shade_as: Option<Direction>,
    /// The least brightness of its faces, from 0 to 1.
    pub(crate) emission: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Face {
    pub(crate) sprite: u16,
    /// Left, top, right and bottom in sixteenths. Without it they follow from the box's position.
    pub(crate) uv: Option<[f32; 4]>,
    /// Clockwise quarter turns of the sprite.
    pub(crate) turns: usize,
    pub(crate) cull: Option<Direction>,
    pub(crate) is_tinted: bool,
    /// Whether it is blended even if its sprite is a cut-out.
    pub(crate) is_translucent: bool,
}

/// How a state turns its elements about the middle of the block.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Orientation {
    pub(crate) rotation: Mat3,
    /// Whether the sprites stay aligned with the world.
    pub(crate) locks_uv: bool,
}

/// Turns by degrees about x, then y, then z, in the sense of blockstate files: a quarter turn
/// about x takes up to north, about y north to east, and about z up to east.
pub(crate) fn rotation(degrees: Vec3) -> Mat3 {
    let radians = -degrees.map(f32::to_radians);
    Mat3::from_rotation_z(radians.z)
        * Mat3::from_rotation_y(radians.y)
        * Mat3::from_rotation_x(radians.x)
}

/// Applies `matrix` with `origin` as its fixed point.
pub(crate) fn about(origin: Vec3, matrix: Mat3) -> Affine3A {
    Affine3A::from_mat3_translation(matrix, origin - matrix * origin)
}

pub(crate) fn direction_named(name: &str) -> Option<Direction> {
    Direction::ALL.into_iter().find(|direction| direction.name() == name)
}

pub(crate) fn normal(side: Direction) -> Vec3 {
    [Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z, Vec3::NEG_X, Vec3::X][side as usize]
}

/// Collects the quads of one state.
pub(crate) struct ModelBuilder<'a> {
    atlas: &'a Atlas,
    /// The tint of the faces that ask for one.
    tint: Tint,
    pub(crate) quads: Vec<Quad>,
}

impl<'a> ModelBuilder<'a> {
    pub(crate) fn new(atlas: &'a Atlas, tint: Tint) -> Self {
        Self { atlas, tint, quads: Vec::new() }
    }

    pub(crate) fn add(&mut self, element: &Element, orientation: Orientation) {
        for (side, face) in Direction::ALL.into_iter().zip(element.faces) {
            let quad = face.and_then(|face| self.quad(element, side, face, orientation));
            self.quads.extend(quad);
        }
    }

    pub(crate) fn finish(self, has_ambient_occlusion: bool) -> Model {
        let hides = Direction::ALL.map(|side| self.hides(side));
        Model { quads: self.quads, hides, has_ambient_occlusion }
    }

    /// A face without area has no quad.
    fn quad(
        &self,
        element: &Element,
        side: Direction,
        face: Face,
        orientation: Orientation,
    ) -> Option<Quad> {
        let (right, down) = sprite_axes(side);
        let corners = [-right - down, down - right, right + down, right - down].map(|corner| {
            Vec3::select((corner + normal(side)).cmpgt(Vec3::ZERO), element.to, element.from)
        });
        let mut uv = match face.uv {
            Some([left, top, right, bottom]) => {
                [[left, top], [left, bottom], [right, bottom], [right, top]]
                    .map(|uv| Vec2::from(uv) / 16.0)
            }
            None => corners.map(|corner| project(side, corner / 16.0 - 0.5)),
        };
        uv.rotate_left(face.turns % 4);

        let turned = |side| nearest_direction(orientation.rotation * normal(side));
        if orientation.locks_uv {
            let on_side = |uv: Vec2| right * (uv.x - 0.5) + down * (uv.y - 0.5);
            uv = uv.map(|uv| project(turned(side), orientation.rotation * on_side(uv)));
        }
        let corners = corners.map(|corner| {
            let centred = element.transform.transform_point3(corner) / 16.0 - 0.5;
            (orientation.rotation * centred + 0.5).map(snap)
        });
        let front = (corners[1] - corners[0]).cross(corners[2] - corners[1]).try_normalize()?;
        let facing = nearest_direction(front);
        Some(Quad {
            corners: corners.map(Vec3::into),
            uv: within_sprite(uv),
            sprite: face.sprite,
            facing,
            cull: face.cull.map(turned),
            tint: if face.is_tinted { self.tint } else { Tint::None },
            shade: face_shade(element.shade_as.unwrap_or(facing)).max(element.emission),
            is_translucent: face.is_translucent
                || self.atlas.opacity(face.sprite) == Opacity::Translucent,
        })
    }

    /// Whether opaque quads together cover all 16 by 16 pixels of a side.
    fn hides(&self, side: Direction) -> bool {
        let mut rows = [0_u16; 16];
        for quad in self.quads.iter().filter(|quad| side_of_block(quad) == Some(side)) {
            let corners = quad.corners.map(|corner| project(side, Vec3::from(corner) - 0.5) * 16.0);
            let is_aligned = corners[0].cmpeq(corners[1]).any();
            if !is_aligned || self.atlas.opacity(quad.sprite) != Opacity::Opaque {
                continue;
            }
            let (min, max) = (corners[0].min(corners[2]), corners[0].max(corners[2]));
            let covered = |min: f32, max: f32| min.ceil() as usize..(max as usize).min(16);
            let columns = covered(min.x, max.x).fold(0, |bits, column| bits | 1 << column);
            covered(min.y, max.y).for_each(|row| rows[row] |= columns);
        }
        rows == [u16::MAX; 16]
    }
}

/// The side of the block in whose plane the quad lies, looking outwards.
pub(crate) fn side_of_block(quad: &Quad) -> Option<Direction> {
    let is_in_plane =
        |&corner: &[f32; 3]| (Vec3::from(corner) - 0.5).dot(normal(quad.facing)) == 0.5;
    quad.corners.iter().all(is_in_plane).then_some(quad.facing)
}

/// The ways that u and v run on a side of the block.
fn sprite_axes(side: Direction) -> (Vec3, Vec3) {
    match side {
        Direction::Down => (Vec3::X, Vec3::NEG_Z),
        Direction::Up => (Vec3::X, Vec3::Z),
        Direction::North => (Vec3::NEG_X, Vec3::NEG_Y),
        Direction::South => (Vec3::X, Vec3::NEG_Y),
        Direction::West => (Vec3::Z, Vec3::NEG_Y),
        Direction::East => (Vec3::NEG_Z, Vec3::NEG_Y),
    }
}

/// The uv on a side for a point that is given from the middle of the block.
fn project(side: Direction, point: Vec3) -> Vec2 {
    let (right, down) = sprite_axes(side);
    Vec2::new(point.dot(right), point.dot(down)) + 0.5
}

fn nearest_direction(vector: Vec3) -> Direction {
    let closer = |best, next| match vector.dot(normal(next)) > vector.dot(normal(best)) + 1e-4 {
        true => next,
        false => best,
    };
    Direction::ALL.into_iter().fold(Direction::Down, closer)
}

/// Removes the rounding errors of a rotation, so that whole faces lie exactly on the block's sides.
fn snap(value: f32) -> f32 {
    const STEPS: f32 = 16384.0;
    // Adding zero turns a negative zero into a positive one.
    (value * STEPS).round() / STEPS + 0.0
}

/// A box that reaches out of its block asks for uv beyond the sprite. They are moved back onto it.
fn within_sprite(uv: [Vec2; 4]) -> [[f32; 2]; 4] {
    let (min, max) = (uv[0].min(uv[2]), uv[0].max(uv[2]));
    let shift = (-min).max((1.0 - max).min(Vec2::ZERO));
    uv.map(|uv| (uv + shift).max(Vec2::ZERO).min(Vec2::ONE).map(snap).into())
}
