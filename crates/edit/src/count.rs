//! Counting the blocks of a shell, which takes a mask for each of up to millions of sections.

use crate::{Result, Selection};
use chunkwright_geom::{Bounds, ChunkPos, SectionPos, Seed, Shape, sections};
use chunkwright_world::Progress;

/// The most sections that are looked at only to say how much was skipped.
const SAMPLE: usize = 1 << 13;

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
            return Ok(Count { blocks: self.count_within(area), is_estimate: false });
        }
        let count = |section| -> Result<u128> {
            progress.check()?;
            Ok((self.mask(section) & &area.mask(section)).count().into())
        };
        let is_drawn = |section: &SectionPos, one_in: u32| {
            Seed::new(0).at(section.origin()).is_multiple_of(one_in)
        };
        let (mut blocks, mut others, mut sample, mut one_in) = (0, 0, Vec::new(), 1);
        for section in sections(&**self, area) {
            if matters(section.chunk()) {
                blocks += count(section)?;
                continue;
            }
            progress.check()?;
            others += 1;
            sample.extend(Some(section).filter(|section| is_drawn(section, one_in)));
            if sample.len() > SAMPLE {
                one_in *= 2;
                sample.retain(|section| is_drawn(section, one_in));
            }
        }
        let size = sample.len().max(1) as u128;
        blocks += sample.into_iter().map(count).sum::<Result<u128>>()? * others / size;
        Ok(Count { blocks, is_estimate: one_in > 1 })
    }
}
