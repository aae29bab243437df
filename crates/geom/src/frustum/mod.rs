//! The conical frustum: cylinders, cones and frustums, round or elliptic, upright or oblique.

mod draft;
mod ends;
mod wand;

use glam::{DVec2, DVec3};

pub use self::draft::{End, FrustumDraft, FrustumParameters, SemiAxis};
pub use self::wand::FrustumWand;
use crate::solid::{Overlap, SURFACE, Solid};
use crate::{BlockPos, Bounds};

/// Two parallel ellipses and all that lies between them, half a block larger on every side.
/// A [`FrustumDraft`] makes one.
///
/// It need not be convex: the half block beyond each end is upright, and the two radii may taper
/// differently. So a row can cross it more than once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    base: BlockPos,
    /// The directions of the two radii.
    axes: [DVec3; 2],
    /// The base's normal, on the side of the top.
    normal: DVec3,
    /// How far the top lies above the base's plane, and the inverse of that, or 0.
    height: f64,
    per_height: f64,
    /// How far the top's centre lies to the side, along the two axes.
    lean: DVec2,
    /// The base's radii with their half block, and how much longer the top's are.
    radii: DVec2,
    taper: DVec2,
    /// A bound on the rounding error in [`CrossSectionPoint::across`]. Blocks nearer to the surface
    /// than this are tested one by one.
    slack: f64,
    /// A box around it, relative to `base`.
    reach: Bounds,
}

/// How far each end reaches past its plane. A block at exactly half a block is outside.
const CAP: f64 = 0.5 - 1e-9;

/// Runs up to this length are tested block by block.
const SHORT_RUN: i32 = 3;

/// Where a block lies in the cross-section at its level.
#[derive(Clone, Copy)]
struct CrossSectionPoint {
    /// Its offset from the centre in units of the radii: the ellipse is the unit circle.
    across: DVec2,
    radii: DVec2,
}

impl Frustum {
    /// `axes` are orthonormal. `radii` are those of base and top, positive, half blocks included.
    pub(crate) fn new(base: BlockPos, top: BlockPos, axes: [DVec3; 2], radii: [DVec2; 2]) -> Self {
        let principal_axis = top.seen_from(base);
        let normal = axes[0].cross(axes[1]);
        let normal = if normal.dot(principal_axis) < 0.0 { -normal } else { normal };
        let height = normal.dot(principal_axis);
        let (height, per_height) =
            if height < 1e-9 { (0.0, 0.0) } else { (height, height.recip()) };

        let half_box = |radii: DVec2| {
            let [a, b] = [axes[0] * radii.x, axes[1] * radii.y];
            (a * a + b * b).map(f64::sqrt) + normal.abs() * CAP + 1e-6
        };
        let [at_base, at_top] = radii.map(half_box);
        let min = BlockPos::containing((-at_base).min(principal_axis - at_top).ceil().to_array());
        let max = BlockPos::containing(at_base.max(principal_axis + at_top).to_array());

        let size = principal_axis.length() + radii[0].max(radii[1]).max_element();
        let thinnest = radii[0].min(radii[1]).min_element();
        Self {
            base,
            axes,
            normal,
            height,
            per_height,
            lean: DVec2::new(axes[0].dot(principal_axis), axes[1].dot(principal_axis)),
            radii: radii[0],
            taper: radii[1] - radii[0],
            slack: 1e-6 + 1e-14 * size * (1.0 + size * per_height) / thinnest,
            reach: Bounds { min, max },
        }
    }

    /// The same shape, moved.
    pub fn shifted(self, by: BlockPos) -> Self {
        Self { base: self.base + by, ..self }
    }

    /// The row through a block. Its x counts from the base's centre.
    #[inline]
    fn row(&self, pos: BlockPos) -> Row<'_> {
        let offset = pos.seen_from(self.base).with_x(0.0);
        let side = DVec2::new(self.axes[0].dot(offset), self.axes[1].dot(offset));
        Row { frustum: self, level: self.normal.dot(offset), side }
    }

    /// How far a level lies on the way from base to top, from 0 to 1.
    #[inline]
    fn progress(&self, level: f64) -> f64 {
        (level * self.per_height).clamp(0.0, 1.0)
    }
}

impl Solid for Frustum {
    fn extent(&self) -> Bounds {
        self.reach.shifted(self.base)
    }

    fn holds(&self, pos: BlockPos) -> bool {
        self.row(pos).holds(pos.x.saturating_sub(self.base.x))
    }

    /// Interval arithmetic on the point test.
    fn overlap(&self, area: Bounds) -> Overlap {
        let (min, max) = (area.min.seen_from(self.base), area.max.seen_from(self.base));
        let (middle, half) = ((min + max) / 2.0, (max - min) / 2.0);
        let (level, spread) = (self.normal.dot(middle), self.normal.abs().dot(half) + 1e-7);
        let (lowest, highest) = (level - spread, level + spread);
        if highest < -CAP || lowest > self.height + CAP {
            return Overlap::Outside;
        }

        let (from, to) = (self.progress(lowest), self.progress(highest));
        let side =
            DVec2::from(self.axes.map(|axis| axis.dot(middle))) - self.lean * ((from + to) / 2.0);
        let spread = DVec2::from(self.axes.map(|axis| axis.abs().dot(half)))
            + self.lean.abs() * ((to - from) / 2.0);
        let [a, b] = [from, to].map(|progress| self.radii + self.taper * progress);
        let nearest = (side.abs() - spread).max(DVec2::ZERO) / a.max(b);
        let farthest = (side.abs() + spread) / a.min(b);
        if nearest.length() > 1.0 + self.slack {
            Overlap::Outside
        } else if farthest.length() < 1.0 - self.slack
            && lowest > -CAP
            && highest < self.height + CAP
        {
            Overlap::Inside
        } else {
            Overlap::Unsure
        }
    }

    #[inline]
    fn spans(&self, start: BlockPos, last_x: i32, span: &mut impl FnMut(i32, i32)) {
        let (row, origin) = (self.row(start), self.base.x);
        let (first, last) = (start.x - origin, last_x - origin);
        let span = &mut |first: i32, last: i32| span(first + origin, last + origin);

        // The planes that separate the two caps from the body and from the outside.
        let mut planes = [-CAP, 0.0, self.height, self.height + CAP];
        let zone = |x| planes.iter().filter(|&&plane| row.level(x) > plane).count();
        let zones = (zone(first), zone(last));
        if zones.0 == zones.1 {
            if (1..planes.len()).contains(&zones.0) {
                row.spans(first, last, span);
            }
            return;
        }
        if self.normal.x < 0.0 {
            planes.reverse();
        }
        let cuts = planes.map(|plane| row.first_past(plane, first, last));
        for piece in cuts.windows(2) {
            row.spans(piece[0], piece[1] - 1, span);
        }
    }
}

/// A line of blocks along x, in the frustum's own coordinates.
struct Row<'a> {
    frustum: &'a Frustum,
    /// The height above the base's plane at x = 0.
    level: f64,
    /// The offset along the two axes at x = 0.
    side: DVec2,
}

impl Row<'_> {
    #[inline]
    fn level(&self, x: i32) -> f64 {
        self.level + self.frustum.normal.x * f64::from(x)
    }

    #[inline]
    fn place(&self, x: i32) -> CrossSectionPoint {
        let Frustum { axes, lean, radii, taper, .. } = *self.frustum;
        let progress = self.frustum.progress(self.level(x));
        let radii = radii + taper * progress;
        let side = self.side + DVec2::new(axes[0].x, axes[1].x) * f64::from(x) - lean * progress;
        CrossSectionPoint { across: side / radii, radii }
    }

    #[inline]
    fn holds(&self, x: i32) -> bool {
        let level = self.level(x);
        level > -CAP
            && level <= self.frustum.height + CAP
            && self.place(x).across.length_squared() <= SURFACE
    }

    /// The first x from `first` that has crossed a plane, or `last + 1`.
    #[inline]
    fn first_past(&self, plane: f64, first: i32, last: i32) -> i32 {
        let slope = self.frustum.normal.x;
        let past = |x| (self.level(x) > plane) == (slope > 0.0);
        let mut x = (((plane - self.level) / slope) as i32).clamp(first, last + 1);
        while x > first && past(x - 1) {
            x -= 1;
        }
        while x <= last && !past(x) {
            x += 1;
        }
        x
    }

    /// Reports the blocks of a run that lies wholly in the body or wholly in one cap.
    ///
    /// There offsets and radii are linear in x, so [`CrossSectionPoint::across`] follows a
    /// hyperbola, which is a straight line if both radii taper alike. Where its chord is well
    /// inside or outside the unit circle, so is the row. The undecided rest is a shorter run with a
    /// much straighter arc.
    fn spans(&self, first: i32, last: i32, span: &mut impl FnMut(i32, i32)) {
        if last - first < SHORT_RUN {
            return (first..last + 1).filter(|&x| self.holds(x)).for_each(|x| span(x, x));
        }
        let (a, b) = (self.place(first), self.place(last));
        let chord = b.across - a.across;
        let (p, q) = (a.radii.x * b.radii.y, a.radii.y * b.radii.x);
        let doubt = self.frustum.slack + (chord.y * (p - q) / (p + q)).abs();
        let (inner, outer) = ((1.0 - doubt).max(0.0), 1.0 + doubt);
        if a.across.length_squared().max(b.across.length_squared()) < inner * inner {
            return span(first, last);
        }
        let nearest =
            a.across.min(b.across).max(DVec2::ZERO) + a.across.max(b.across).min(DVec2::ZERO);
        if nearest.length_squared() > outer * outer {
            return;
        }

        // The part of the chord within a circle, as x. The radius changes along the way, so equal
        // steps on the chord are not equal steps in x.
        let per_length = chord.length_squared().max(1e-30).recip();
        let closest = -a.across.dot(chord) * per_length;
        let miss = (a.across + chord * closest).length_squared();
        let within = |radius: f64| {
            let half = ((radius * radius - miss) * per_length).sqrt();
            (closest - half <= 1.0 && closest + half >= 0.0).then(|| {
                let shares =
                    DVec2::new(closest - half, closest + half).clamp(DVec2::ZERO, DVec2::ONE);
                let weighted = shares * a.radii.x;
                let steps =
                    weighted / (weighted + (1.0 - shares) * b.radii.x) * f64::from(last - first);
                let whole = steps.x as i32;
                (first + whole + i32::from(f64::from(whole) < steps.x), first + steps.y as i32)
            })
        };
        let Some((from, to)) = within(outer) else { return };
        let (before, after) = match within(inner).filter(|(from, to)| inner > 0.0 && from <= to) {
            Some((sure_from, sure_to)) => {
                span(sure_from, sure_to);
                (sure_from - 1, sure_to + 1)
            }
            None => ((from + to) >> 1, ((from + to) >> 1) + 1),
        };
        for (first, last) in [(from, before), (after, to)] {
            if first <= last {
                self.spans(first, last, span);
            }
        }
    }
}
