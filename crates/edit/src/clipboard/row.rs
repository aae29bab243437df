//! One placement of a clip, or many in a row.

use chunkwright_clip::Placement;
use chunkwright_geom::{self as geom, Axis, BlockPos, Bounds, SectionMask, SectionPos, Shape};

/// Copies of a placement, each a step on from the one before. Later ones lie on top.
#[derive(Clone, Debug)]
pub struct Row {
    pub(super) first: Placement,
    step: BlockPos,
    count: u32,
}

impl Row {
    /// A row of `count` copies, and at least one.
    pub fn new(first: Placement, step: BlockPos, count: u32) -> Self {
        Self { first, step, count: if step == BlockPos::default() { 1 } else { count.max(1) } }
    }

    pub(super) fn copies(&self) -> impl Iterator<Item = Placement> {
        (0..self.count.into()).map(|index| self.copy(index))
    }

    /// The copies whose box meets `area`, found without looking at the others.
    pub(super) fn copies_in(&self, area: Bounds) -> impl Iterator<Item = Placement> {
        let (mut first, mut last) = (0, i64::from(self.count) - 1);
        for axis in Axis::ALL {
            let along = |pos: BlockPos| i64::from(pos.along(axis));
            // The shifts along this axis at which the box meets the area.
            let (low, high) = self.first.bounds().map_or((1, 0), |bounds| {
                (along(area.min) - along(bounds.max), along(area.max) - along(bounds.min))
            });
            let step = along(self.step);
            let (low, high) = if step < 0 { (-high, -low) } else { (low, high) };
            if step != 0 {
                first = first.max(-(-low).div_euclid(step.abs()));
                last = last.min(high.div_euclid(step.abs()));
            } else if low > 0 || high < 0 {
                last = -1;
            }
        }
        (first..=last).map(|index| self.copy(index))
    }

    /// Whether the boxes of the copies overlap.
    fn overlaps(&self) -> bool {
        self.first.bounds().is_some_and(|first| self.copies_in(first).nth(1).is_some())
    }

    fn copy(&self, index: i64) -> Placement {
        self.first.shifted(self.step.to_array().map(|it| it.saturating_mul(index as i32)).into())
    }
}

impl From<Placement> for Row {
    fn from(placement: Placement) -> Self {
        Self::new(placement, BlockPos::default(), 1)
    }
}

impl Shape for Row {
    fn bounds(&self) -> Option<Bounds> {
        Some(self.first.bounds()?.union(self.copy(i64::from(self.count) - 1).bounds()?))
    }

    fn contains(&self, pos: BlockPos) -> bool {
        self.copies_in(Bounds::new(pos, pos)).any(|copy| copy.contains(pos))
    }

    fn mask(&self, section: SectionPos) -> SectionMask {
        let copies = self.copies_in(section.bounds());
        copies.fold(SectionMask::EMPTY, |all, copy| all | &copy.mask(section))
    }

    fn may_touch(&self, area: Bounds) -> bool {
        self.copies_in(area).any(|copy| copy.may_touch(area))
    }

    fn count_within(&self, area: Bounds) -> u128 {
        if self.overlaps() {
            let count = |section| u128::from((self.mask(section) & &area.mask(section)).count());
            return geom::sections(self, area).map(count).sum();
        }
        // Most copies have the same part in the area as the one before, which is counted once.
        let mut previous = None;
        let count = |copy: Placement| {
            let part = copy.bounds()?.intersection(area)?;
            let part = part.shifted(self.first.origin() - copy.origin());
            previous.take_if(|(known, _)| *known != part);
            Some(previous.get_or_insert_with(|| (part, self.first.count_within(part))).1)
        };
        self.copies_in(area).filter_map(count).sum()
    }

    fn is_slow_to_count(&self) -> bool {
        self.overlaps()
    }
}
