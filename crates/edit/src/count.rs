//! Counting the blocks of a selection. That can be slow: a shell needs a mask for each of up to
//! millions of sections.

use crate::{Result, Selection};
use chunkwright_geom::{Axis, Bounds, ChunkPos, SectionPos, Seed, Shape, sections};
use chunkwright_world::Progress;
use rayon::prelude::*;

/// The limit on the sections that are examined only to count skipped positions: for a shape whose
/// masks are cheap, and for the most costly one.
const SAMPLE: usize = 1 << 13;
const LEAST_SAMPLE: usize = 1 << 9;
/// So many sections are counted on all threads at a time.
const BATCH: usize = 1 << 12;
/// The approximate limit on the slices in which a shape is counted.
const SLICES: u32 = 256;

/// A number of blocks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Count {
    pub(crate) blocks: u128,
    pub(crate) is_estimate: bool,
}

impl Selection {
    /// The exact number of its blocks.
    pub fn measure(&self, progress: &Progress) -> Result<u128> {
        let count = |area| self.tally(area, |_| true, progress);
        Ok(self.bounds().map(count).transpose()?.unwrap_or_default().blocks)
    }

    /// Its blocks in `area`. Those in chunks that do not `matter` may be estimated from a sample.
    pub(crate) fn tally(
        &self,
        area: Bounds,
        matters: impl Fn(ChunkPos) -> bool,
        progress: &Progress,
    ) -> Result<Count> {
        if !self.is_slow_to_count() {
            return Ok(Count { blocks: self.count_in_slices(area, progress)?, is_estimate: false });
        }
        let count_one = |section| -> Result<u128> {
            progress.check()?;
            Ok((self.mask(section) & &area.mask(section)).count().into())
        };
        let count =
            |sections: Vec<_>| sections.into_par_iter().map(count_one).sum::<Result<u128>>();
        let (limit, mut batch) = ((SAMPLE / self.mask_cost()).max(LEAST_SAMPLE), Vec::new());
        let is_drawn = |section: &SectionPos, one_in: u32| {
            Seed::new(0).at(section.origin()).is_multiple_of(one_in)
        };
        let (mut blocks, mut others, mut sample, mut one_in) = (0, 0, Vec::new(), 1);
        for section in sections(&**self, area) {
            progress.check()?;
            if matters(section.chunk()) {
                batch.push(section);
                if batch.len() == BATCH {
                    blocks += count(std::mem::take(&mut batch))?;
                }
                continue;
            }
            others += 1;
            sample.extend(Some(section).filter(|section| is_drawn(section, one_in)));
            if sample.len() > limit {
                one_in *= 2;
                sample.retain(|section| is_drawn(section, one_in));
            }
        }
        let size = sample.len().max(1) as u128;
        blocks += count(batch)? + count(sample)? * others / size;
        Ok(Count { blocks, is_estimate: one_in > 1 })
    }

    /// Its blocks in `area`, counted a slice at a time so that the work can be cancelled. Round
    /// shapes are counted in rows along x, so the cuts run across y or z.
    fn count_in_slices(&self, area: Bounds, progress: &Progress) -> Result<u128> {
        if self.as_cuboid().is_some() {
            return Ok(self.count_within(area));
        }
        let [_, height, depth] = area.size();
        let axis = if height > depth { Axis::Y } else { Axis::Z };
        let thickness = height.max(depth).div_ceil(SLICES).next_multiple_of(16);
        let (first, last) = (area.min.along(axis), area.max.along(axis));
        let count = |start: i32| -> Result<u128> {
            progress.check()?;
            let end = start.saturating_add_unsigned(thickness - 1).min(last);
            let (min, max) = (area.min.with(axis, start.max(first)), area.max.with(axis, end));
            Ok(self.count_within(Bounds { min, max }))
        };
        (first & !15..=last).step_by(thickness as usize).map(count).sum()
    }
}
