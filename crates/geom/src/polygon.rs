//! An upright prism over a polygon.

use crate::error::check_vertices;
use crate::solid::Overlap;
use crate::{
    Axis, BlockPos, Bounds, Height, POLYGON_LIMIT, SectionMask, SectionPos, Shape, ShapeError,
};

/// An x and a z.
type Point = [i64; 2];

/// The columns inside a polygon or exactly on its outline, between two heights.
///
/// The outline may be concave and may cross itself. A column is inside if a ray from it crosses the
/// outline an odd number of times. All arithmetic is on integers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polygon {
    /// The ends of each edge, with the northern one first.
    edges: Vec<[Point; 2]>,
    bounds: Bounds,
}

impl Polygon {
    /// The polygon with three or more vertices, each an x and a z.
    pub fn new(vertices: &[[i32; 2]], height: Height) -> Result<Self, ShapeError> {
        let corners = vertices.iter().map(|&[x, z]| BlockPos::new(x, height.min_y, z));
        let base = check_vertices(&Vec::from_iter(corners), POLYGON_LIMIT)?;
        let bounds = Bounds::new(base.min, base.max.with(Axis::Y, height.max_y));
        let following = vertices.iter().cycle().skip(1);
        let edges = vertices.iter().zip(following).map(|(a, b)| {
            (if a[1] <= b[1] { [a, b] } else { [b, a] }).map(|end| end.map(i64::from))
        });
        Ok(Self { edges: edges.collect(), bounds })
    }

    /// The first and last x of the disjoint runs of its columns in one row of `area`.
    fn runs(&self, z: i32, area: Bounds) -> Vec<[i32; 2]> {
        let (z, mut runs, mut crossings) = (i64::from(z), Vec::new(), Vec::new());
        for &[[x1, z1], [x2, z2]] in self.edges.iter().filter(|[a, b]| a[1] <= z && z <= b[1]) {
            if z1 == z2 {
                runs.push([x1.min(x2), x1.max(x2)]);
                continue;
            }
            let (numerator, denominator) = ((z - z1) * (x2 - x1), z2 - z1);
            let x = x1 + numerator.div_euclid(denominator);
            runs.extend((numerator % denominator == 0).then_some([x, x]));
            // Leaving out each edge's southern end counts a vertex on the row the right number of
            // times.
            crossings.extend((z < z2).then_some(x));
        }
        crossings.sort_unstable();
        runs.extend(crossings.chunks_exact(2).map(|pair| [pair[0] + 1, pair[1]]));
        runs.sort_unstable();

        let mut next = i64::from(area.min.x);
        let clipped = |[first, last]: [i64; 2]| {
            let (first, last) = (first.max(next), last.min(area.max.x.into()));
            (first <= last).then(|| {
                next = last + 1;
                [first as i32, last as i32]
            })
        };
        runs.into_iter().filter_map(clipped).collect()
    }

    fn classify(&self, area: Bounds) -> Overlap {
        let Some(part) = self.bounds.intersection(area) else { return Overlap::Outside };
        let [min, max] = [part.min, part.max].map(|pos| [pos.x, pos.z].map(i64::from));
        if self.edges.iter().any(|&edge| meets(edge, min, max)) {
            return Overlap::Unsure;
        }
        match self.contains(part.min) {
            false => Overlap::Outside,
            true if part == area => Overlap::Inside,
            true => Overlap::Unsure,
        }
    }
}

/// Whether an edge has a point in a rectangle.
fn meets([[x1, z1], [x2, z2]]: [Point; 2], min: Point, max: Point) -> bool {
    if x1.max(x2) < min[0] || x1.min(x2) > max[0] || z2 < min[1] || z1 > max[1] {
        return false;
    }
    let side = |[x, z]: Point| ((x2 - x1) * (z - z1) - (z2 - z1) * (x - x1)).signum();
    [min, max, [min[0], max[1]], [max[0], min[1]]].map(side).iter().sum::<i64>().abs() < 4
}

impl Shape for Polygon {
    fn bounds(&self) -> Option<Bounds> {
        Some(self.bounds)
    }

    fn contains(&self, pos: BlockPos) -> bool {
        self.bounds.contains(pos) && !self.runs(pos.z, Bounds::new(pos, pos)).is_empty()
    }

    fn mask(&self, section: SectionPos) -> SectionMask {
        let Some(part) = self.bounds.intersection(section.bounds()) else {
            return SectionMask::EMPTY;
        };
        // A word holds four rows along x, and four words make a layer.
        let mut layer = [0u64; 4];
        for z in part.min.z..=part.max.z {
            let row = (z & 15) as usize;
            for [first, last] in self.runs(z, part) {
                let bits = SectionMask::row_between(first & 15, last & 15);
                layer[row / 4] |= u64::from(bits) << (row % 4 * 16);
            }
        }
        let layers = (part.min.y & 15) as usize..=(part.max.y & 15) as usize;
        let word = |index: usize| if layers.contains(&(index / 4)) { layer[index % 4] } else { 0 };
        SectionMask::from_words(std::array::from_fn(word))
    }

    fn may_touch(&self, area: Bounds) -> bool {
        self.classify(area) != Overlap::Outside
    }

    fn covers(&self, area: Bounds) -> bool {
        self.classify(area) == Overlap::Inside
    }

    fn count_within(&self, area: Bounds) -> u128 {
        let Some(part) = self.bounds.intersection(area) else { return 0 };
        let runs = (part.min.z..=part.max.z).flat_map(|z| self.runs(z, part));
        let columns: u128 = runs.map(|[first, last]| u128::from(last.abs_diff(first)) + 1).sum();
        columns * u128::from(part.size()[1])
    }
}
