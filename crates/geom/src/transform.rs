//! Turning clips by any angle.

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use crate::{Axis, BlockPos, Bounds, ShapeError, Turn};

/// Differences below this are rounding errors.
const TINY: f64 = 1e-9;

/// Any sequence of rotations and flips about the centre of the block at 0,0,0.
///
/// Positions here are offsets from that block, which is a clip's origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// Where east, up and south go.
    images: [[f64; 3]; 3],
}

impl Transform {
    /// Leaves everything where it is.
    pub const IDENTITY: Self = Self { images: DMat3::IDENTITY.to_cols_array_2d() };

    /// A rotation in the sense of [`Turn::rotate`]: 90 degrees about y take north to east.
    pub fn rotate(axis: Axis, degrees: f64) -> Result<Self, ShapeError> {
        if !degrees.is_finite() {
            return Err(ShapeError::NotFinite(degrees));
        }
        Ok(Self::from_matrix(DMat3::from_axis_angle(axis.unit(), -(degrees % 360.0).to_radians())))
    }

    /// Mirrors along an axis.
    pub fn flip(axis: Axis) -> Self {
        Turn::flip(axis).into()
    }

    /// This transform followed by `next`.
    pub fn then(self, next: Self) -> Self {
        Self::from_matrix(next.matrix() * self.matrix())
    }

    /// Whether it keeps lengths and angles. This is false only for a transform that was read from a
    /// damaged file.
    pub fn is_rigid(self) -> bool {
        (self.matrix().transpose() * self.matrix()).abs_diff_eq(DMat3::IDENTITY, 1e-6)
    }

    /// The same as a [`Turn`], if it takes blocks exactly to blocks.
    pub fn as_turn(self) -> Option<Turn> {
        Turn::all().find(|&turn| Self::from(turn).matrix().abs_diff_eq(self.matrix(), TINY))
    }

    /// Whether it leaves each block in its layer, as a rotation about the y axis does.
    pub fn keeps_layers(self) -> bool {
        self.images.map(|image| image[1]) == [0.0, 1.0, 0.0] && self.images[1] == [0.0, 1.0, 0.0]
    }

    /// The closest [`Turn`] that mirrors if this does: how to turn the block states.
    pub fn nearest_turn(self) -> Turn {
        let mirrors = self.matrix().determinant() < 0.0;
        let likeness = |turn: Turn| {
            (Self::from(turn).matrix().transpose() * self.matrix()).diagonal().element_sum()
        };
        // Halfway between two turns the first is chosen, regardless of rounding errors.
        Turn::all()
            .filter(|turn| turn.is_mirror() == mirrors)
            .reduce(|best, turn| if likeness(turn) > likeness(best) + TINY { turn } else { best })
            .unwrap_or_default()
    }

    /// The block that is moved to `target`. Mapping each target back to its source leaves no holes.
    #[inline]
    pub fn source(self, target: BlockPos) -> BlockPos {
        BlockPos::nearest(self.matrix().transpose() * target.vector())
    }

    /// The block that the centre of `source` lands in.
    #[inline]
    pub fn target(self, source: BlockPos) -> BlockPos {
        BlockPos::nearest(self.matrix() * source.vector())
    }

    /// A box around every block whose [`source`](Self::source) lies in `sources`. Exact for a turn.
    pub fn bounds(self, sources: Bounds) -> Bounds {
        let [min, max] = [sources.min, sources.max].map(BlockPos::vector);
        let middle = self.matrix() * (min + max) / 2.0;
        let half = self.matrix().abs() * (max - min + 1.0) / 2.0 + 1e-6;
        let corner = |point: DVec3| BlockPos::containing(point.to_array());
        Bounds::new(corner((middle - half).ceil()), corner(middle + half))
    }

    /// The transform that undoes this one. Its [`bounds`](Self::bounds) of a box grown by 1 hold the
    /// sources of that box.
    pub fn inverse(self) -> Self {
        Self { images: self.matrix().transpose().to_cols_array_2d() }
    }

    /// Where a point goes, measured like an entity's from the lowest corner of the block at 0,0,0.
    pub fn point(self, point: [f64; 3]) -> [f64; 3] {
        (self.matrix() * (DVec3::from(point) - 0.5) + 0.5).into()
    }

    /// Where a velocity or another direction points afterwards.
    pub fn vector(self, vector: [f64; 3]) -> [f64; 3] {
        (self.matrix() * DVec3::from(vector)).into()
    }

    /// An entity's yaw and pitch afterwards, in degrees. The yaw lies in `-180.0..=180.0`.
    pub fn view(self, yaw: f64, pitch: f64) -> (f64, f64) {
        let turned = |yaw, pitch| DVec3::from(self.vector(view_vector(yaw, pitch)));
        let view = turned(yaw, pitch);
        let level = libm::hypot(view.x, view.z);
        // For a view straight up or down, the yaw is taken from the direction of the top of the
        // head.
        let heading = if level > TINY {
            view
        } else if pitch.abs() > 45.0 {
            turned(yaw, 0.0)
        } else {
            turned(yaw, pitch - 90.0) * -view.y
        };
        let degrees = |y: f64, x: f64| (libm::atan2(y, x).to_degrees() * 1e9).round() / 1e9 + 0.0;
        (degrees(-heading.x, heading.z), degrees(-view.y, level))
    }

    #[inline]
    fn matrix(self) -> DMat3 {
        DMat3::from_cols_array_2d(&self.images)
    }

    /// Rounds entries that are almost integers, so that a sequence of rotations that adds up to a
    /// right angle is exact.
    fn from_matrix(matrix: DMat3) -> Self {
        let snap =
            |entry: f64| if (entry - entry.round()).abs() < 1e-12 { entry.round() } else { entry };
        Self { images: matrix.to_cols_array_2d().map(|image| image.map(snap)) }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Turn> for Transform {
    fn from(turn: Turn) -> Self {
        Self {
            images: Axis::ALL
                .map(|axis| turn.direction(axis.positive()).offset().to_array().map(f64::from)),
        }
    }
}

/// The unit vector of a view. The game's yaw runs clockwise from south, and its pitch downward,
/// both in degrees.
pub fn view_vector(yaw: f64, pitch: f64) -> [f64; 3] {
    let [(sin_yaw, cos_yaw), (sin_pitch, cos_pitch)] =
        [yaw, pitch].map(|angle| libm::sincos(angle.to_radians()));
    [-sin_yaw * cos_pitch, -sin_pitch, cos_yaw * cos_pitch]
}
