//! Shapes that are defined by a formula, from which the ends of each row can be calculated.

use std::fmt::Debug;

use crate::{BlockPos, Bounds, SectionMask, SectionPos, Shape};

/// The bound for `<= 1` in the formulas of round shapes. It has a tolerance, so that rounding
/// errors do not exclude blocks that lie exactly on the surface.
pub(crate) const SURFACE: f64 = 1.0 + 1e-10;

/// Whether a box is inside a solid, outside it, or partly inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    Outside,
    Unsure,
    Inside,
}

/// The geometry that a [`Shape`] is implemented from.
pub(crate) trait Solid: Debug + Send + Sync {
    /// A box around it.
    fn extent(&self) -> Bounds;

    /// Whether a block is inside.
    fn holds(&self, pos: BlockPos) -> bool;

    /// Classifies a box that lies within its extent.
    fn overlap(&self, area: Bounds) -> Overlap;

    /// Gives the first and last x of disjoint runs, which together are its blocks in the row from
    /// `start` east to `last_x`. That row lies within its extent.
    fn spans(&self, start: BlockPos, last_x: i32, span: &mut impl FnMut(i32, i32));
}

impl<S: Solid> Shape for S {
    fn bounds(&self) -> Option<Bounds> {
        Some(self.extent())
    }

    fn contains(&self, pos: BlockPos) -> bool {
        self.holds(pos)
    }

    fn mask(&self, section: SectionPos) -> SectionMask {
        match classify(self, section.bounds()) {
            Overlap::Outside => SectionMask::EMPTY,
            Overlap::Inside => SectionMask::FULL,
            Overlap::Unsure => SectionMask::from_rows(&self.rows(section.bounds())),
        }
    }

    fn may_touch(&self, area: Bounds) -> bool {
        classify(self, area) != Overlap::Outside
    }

    fn covers(&self, area: Bounds) -> bool {
        classify(self, area) == Overlap::Inside
    }

    fn count_within(&self, area: Bounds) -> u128 {
        match classify(self, area) {
            Overlap::Outside => 0,
            Overlap::Inside => area.volume(),
            Overlap::Unsure => {
                let mut count = 0;
                each_span(self, area, |start, last_x| {
                    count += u64::from(last_x.abs_diff(start.x)) + 1;
                });
                count.into()
            }
        }
    }

    fn rows(&self, area: Bounds) -> Vec<u64> {
        let [_, height, depth] = area.size().map(|length| length as usize);
        let mut rows = vec![0; height * depth];
        each_span(self, area, |start, last_x| {
            let index = (start.y - area.min.y) as usize * depth + (start.z - area.min.z) as usize;
            rows[index] |= u64::MAX >> (63 - (last_x - start.x)) << (start.x - area.min.x);
        });
        rows
    }
}

fn classify(solid: &impl Solid, area: Bounds) -> Overlap {
    let Some(part) = solid.extent().intersection(area) else { return Overlap::Outside };
    match solid.overlap(part) {
        Overlap::Inside if part != area => Overlap::Unsure,
        overlap => overlap,
    }
}

#[inline]
fn each_span(solid: &impl Solid, area: Bounds, mut span: impl FnMut(BlockPos, i32)) {
    let Some(Bounds { min, max }) = solid.extent().intersection(area) else { return };
    for y in min.y..=max.y {
        for z in min.z..=max.z {
            solid.spans(BlockPos::new(min.x, y, z), max.x, &mut |first, last| {
                span(BlockPos::new(first, y, z), last);
            });
        }
    }
}

/// Reports the overlap of `first..=last` with the run from `centre - reach` to `centre + reach`.
#[inline]
pub(crate) fn span_around(
    centre: i32,
    reach: i32,
    [first, last]: [i32; 2],
    span: &mut impl FnMut(i32, i32),
) {
    let (first, last) =
        (first.max(centre.saturating_sub(reach)), last.min(centre.saturating_add(reach)));
    if first <= last {
        span(first, last);
    }
}

/// The block of `area` nearest to `centre` on every axis, and the one farthest from it.
fn nearest_and_farthest(area: Bounds, centre: BlockPos) -> [BlockPos; 2] {
    let (min, max, centre) = (area.min.to_array(), area.max.to_array(), centre.to_array());
    let farthest = |i: usize| {
        if min[i].abs_diff(centre[i]) > max[i].abs_diff(centre[i]) { min[i] } else { max[i] }
    };
    [[0, 1, 2].map(|i| centre[i].max(min[i]).min(max[i])).into(), [0, 1, 2].map(farthest).into()]
}

/// Classifies a box for a solid in which a point that is outside stays outside as any coordinate
/// moves away from `centre`.
pub(crate) fn overlap_around(solid: &impl Solid, centre: BlockPos, area: Bounds) -> Overlap {
    match nearest_and_farthest(area, centre).map(|pos| solid.holds(pos)) {
        [false, _] => Overlap::Outside,
        [true, false] => Overlap::Unsure,
        [true, true] => Overlap::Inside,
    }
}
