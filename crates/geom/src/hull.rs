//! The convex hull of blocks.

use std::collections::BTreeSet;

use glam::DVec3;

use crate::error::{MORE_VERTICES, check_vertices};
use crate::solid::{Overlap, Solid};
use crate::{BlockPos, Bounds, LENGTH_LIMIT, ShapeError};

/// The blocks inside or on the smallest convex solid that holds some blocks.
///
/// If those lie in one plane, it is the sheet of blocks nearest to that plane, which has no holes.
/// All its numbers are integers far below 2^53, so the arithmetic is exact.
#[derive(Clone, Debug, PartialEq)]
pub struct ConvexHull {
    /// Their points are offsets from the lowest corner of `bounds`.
    planes: Vec<HalfSpace>,
    bounds: Bounds,
}

/// The points `p` with `normal . p <= limit`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct HalfSpace {
    normal: DVec3,
    limit: f64,
}

impl HalfSpace {
    /// The side of a triangle from which its corners run clockwise.
    fn behind([a, b, c]: [DVec3; 3]) -> Self {
        let normal = (b - a).cross(c - a);
        Self { normal, limit: normal.dot(a) }
    }

    /// Positive for a point outside.
    fn excess(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.limit
    }
}

impl ConvexHull {
    /// The hull of three or more blocks that do not all lie on one line.
    pub fn new(vertices: &[BlockPos]) -> Result<Self, ShapeError> {
        let bounds = check_vertices(vertices, LENGTH_LIMIT)?;
        let points = Vec::from_iter(vertices.iter().map(|&pos| pos.seen_from(bounds.min)));
        let find = |test: &dyn Fn(DVec3) -> bool| points.iter().position(|&it| test(it));
        let second = find(&|it| it != points[0]).ok_or(MORE_VERTICES)?;
        let plane = |third| HalfSpace::behind([points[0], points[second], third]);
        let third = find(&|it| plane(it).normal != DVec3::ZERO).ok_or(MORE_VERTICES)?;
        let base = plane(points[third]);
        let planes = match find(&|it| base.excess(it) != 0.0) {
            Some(fourth) => faces(&points, [0, second, third, fourth]),
            None => sheet(&points, [0, second, third]),
        };
        Ok(Self { planes, bounds })
    }
}

/// The faces of the hull of `points`, of which the four at `start` do not lie in one plane.
///
/// Each point in turn replaces the triangles that it lies outside of with a cone to their rim.
fn faces(points: &[DVec3], [a, b, c, d]: [usize; 4]) -> Vec<HalfSpace> {
    let face = |corners: [usize; 3]| (corners, HalfSpace::behind(corners.map(|it| points[it])));
    let (b, c) = if face([a, b, c]).1.excess(points[d]) > 0.0 { (c, b) } else { (b, c) };
    let mut faces = Vec::from([[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(face));
    for (index, &point) in points.iter().enumerate() {
        let visible = faces.extract_if(.., |(_, plane)| plane.excess(point) > 0.0);
        let edges =
            BTreeSet::from_iter(visible.flat_map(|([a, b, c], _)| [(a, b), (b, c), (c, a)]));
        let rim = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from)));
        faces.extend(rim.map(|&(from, to)| face([from, to, index])));
    }
    faces.into_iter().map(|(_, plane)| plane).collect()
}

/// The sides of a sheet over `points`, which lie in the plane of the three at `start`. It is one
/// block thick along the axis that the plane faces most.
fn sheet(points: &[DVec3], [a, b, c]: [usize; 3]) -> Vec<HalfSpace> {
    let HalfSpace { normal, limit } = HalfSpace::behind([a, b, c].map(|it| points[it]));
    let axis = normal.abs().max_position();
    let (step, thickness) = (DVec3::AXES[axis], normal[axis].abs());
    // The edges of the sheet are the faces of a prism that are parallel to the axis.
    let prism = Vec::from_iter(points.iter().copied().chain(points.iter().map(|&it| it + step)));
    let mut planes = faces(&prism, [a, b, c, points.len()]);
    planes.retain(|plane| plane.normal[axis] == 0.0);
    planes.push(HalfSpace { normal, limit: limit + (thickness / 2.0).floor() });
    planes.push(HalfSpace { normal: -normal, limit: ((thickness - 1.0) / 2.0).floor() - limit });
    planes
}

impl Solid for ConvexHull {
    fn extent(&self) -> Bounds {
        self.bounds
    }

    fn holds(&self, pos: BlockPos) -> bool {
        self.bounds.contains(pos)
            && self.planes.iter().all(|plane| plane.excess(pos.seen_from(self.bounds.min)) <= 0.0)
    }

    fn overlap(&self, area: Bounds) -> Overlap {
        let [min, max] = [area.min, area.max].map(|pos| pos.seen_from(self.bounds.min));
        let mut overlap = Overlap::Inside;
        for plane in &self.planes {
            let (at_min, at_max) = (plane.normal * min, plane.normal * max);
            if at_min.min(at_max).element_sum() > plane.limit {
                return Overlap::Outside;
            }
            if at_min.max(at_max).element_sum() > plane.limit {
                overlap = Overlap::Unsure;
            }
        }
        overlap
    }

    fn spans(&self, start: BlockPos, last_x: i32, span: &mut impl FnMut(i32, i32)) {
        let point = start.seen_from(self.bounds.min);
        // Steps east from `start`.
        let (mut first, mut last) = (0.0_f64, f64::from(last_x - start.x));
        for plane in &self.planes {
            let (room, slope) = (-plane.excess(point), plane.normal.x);
            if slope > 0.0 {
                last = last.min((room / slope).floor());
            } else if slope < 0.0 {
                first = first.max((room / slope).ceil());
            } else if room < 0.0 {
                return;
            }
            if first > last {
                return;
            }
        }
        span(start.x + first as i32, start.x + last as i32);
    }
}
