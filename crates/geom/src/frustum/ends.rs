//! The two ellipses of a frustum, without their positions.

use glam::{DQuat, DVec2, DVec3};

/// A vector shorter than this is a rounding error, and has no direction.
pub(super) const TINY: f64 = 1e-9;

/// The radii of base and top, along two orthonormal axes that they share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ends {
    pub(super) axes: [DVec3; 2],
    pub(super) base: [f64; 2],
    /// `None` if the top has the same radii as the base.
    pub(super) top: Option<[f64; 2]>,
}

impl Ends {
    pub(super) fn top(&self) -> [f64; 2] {
        self.top.unwrap_or(self.base)
    }

    /// Replaces the base's radii. The top's radii, if set, are scaled in proportion.
    pub(super) fn with_base(self, axes: [DVec3; 2], base: [f64; 2]) -> Self {
        let scale = |i: usize| if self.base[i] > TINY { base[i] / self.base[i] } else { 1.0 };
        Self { axes, base, top: self.top.map(|top| [0, 1].map(|i| top[i] * scale(i))) }
    }

    /// Turned the shortest way into the plane with this unit normal.
    pub(super) fn turned(self, normal: DVec3) -> Self {
        let own = self.axes[0].cross(self.axes[1]);
        let turn = DQuat::from_rotation_arc(own, normal * own.dot(normal).signum());
        Self { axes: self.axes.map(|axis| turn * axis), ..self }
    }

    /// Projected onto the plane with this unit normal.
    ///
    /// The projections of an ellipse's axes are not the axes of its projection, so the axes are
    /// recalculated. If base and top differ in proportion, their projections may not share axes;
    /// the top then gets its projection's width along the base's axes.
    pub(super) fn projected(self, normal: DVec3) -> Self {
        let shadow = |radii: [f64; 2]| {
            [0, 1].map(|i| self.axes[i].reject_from_normalized(normal) * radii[i])
        };
        let [a, b] = shadow(if self.base == [0.0; 2] { self.top() } else { self.base });
        let skew = 2.0 * a.dot(b);
        let angle =
            if skew.abs() < TINY { 0.0 } else { libm::atan(skew / (a.dot(a) - b.dot(b))) / 2.0 };
        let DVec2 { x: cos, y: sin } = DVec2::from_angle(angle);
        let (first, second) = (a * cos + b * sin, b * cos - a * sin);
        let axes = if first.length().max(second.length()) < TINY {
            self.turned(normal).axes
        } else if first.length() >= second.length() {
            [first.normalize(), normal.cross(first.normalize())]
        } else {
            [normal.cross(second.normalize()), second.normalize()]
        };
        let widths =
            |radii| axes.map(|axis| DVec2::from(shadow(radii).map(|arm| arm.dot(axis))).length());
        Self { axes, base: widths(self.base), top: self.top.map(widths) }
    }
}
