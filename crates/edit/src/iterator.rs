//! The blocks of a selection that a world has, chunk by chunk.

use crate::outcome::Tally;
use crate::{Result, Selection, Strategy};
use chunkwright_chunk::Record;
use chunkwright_chunk::{Chunk, ChunkMask, Layer};
use chunkwright_geom::{Axis, Bounds, ChunkPos, Height};
use chunkwright_world::World;
use chunkwright_world::{self as world, DimensionId, Key, Progress};
use rayon::prelude::*;
use std::ops::RangeInclusive;

/// Walks a selection over the chunks that exist, so that its cost follows the world's size and not
/// its own. It yields each chunk's positions as masks, and counts the positions that it skips.
#[derive(Debug)]
pub struct BlockIterator<'a> {
    world: &'a World,
    dimension: &'a DimensionId,
    selection: &'a Selection,
    height: Height,
    chunks: Vec<ChunkPos>,
    /// What each of those takes up on the disk.
    sizes: Vec<u64>,
    /// Those chunks, and the ones that lie outside the builder's zones.
    stored: Vec<ChunkPos>,
    excluded: Excluded,
    /// Only the asynchronous strategy visits on more threads than the caller's.
    pub(crate) strategy: Strategy,
}

/// The selected positions of chunks that lie outside a builder's zones.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Excluded {
    pub(crate) all: u128,
    /// Those that no earlier pass has counted.
    pub(crate) unreported: u128,
}

/// One finished chunk, and what is selected in it.
pub(crate) struct Visit<'a> {
    pub(crate) key: &'a Key,
    pub(crate) record: &'a Record,
    pub(crate) chunk: &'a Chunk,
    pub(crate) selected: &'a ChunkMask,
    pub(crate) tally: &'a mut Tally,
}

impl<'a> BlockIterator<'a> {
    /// Lists the chunks, from the regions' headers alone.
    pub fn new(
        world: &'a World,
        dimension: &'a DimensionId,
        selection: &'a Selection,
    ) -> Result<Self> {
        let height = world.height(dimension)?;
        let (mut chunks, mut sizes) = (Vec::new(), Vec::new());
        let bounds = selection.bounds();
        let touches = |area: Bounds| {
            bounds.is_some_and(|it| it.intersection(area).is_some()) && selection.may_touch(area)
        };
        for region in world.store().regions(dimension, Layer::Terrain)? {
            if touches(region.bounds(height)) {
                for (chunk, size) in world.store().chunks(dimension, Layer::Terrain, region)? {
                    if touches(chunk.bounds(height)) {
                        chunks.push(chunk);
                        sizes.push(size);
                    }
                }
            }
        }
        Ok(Self {
            world,
            dimension,
            selection,
            height,
            stored: chunks.clone(),
            chunks,
            sizes,
            excluded: Excluded::default(),
            strategy: Strategy::Asynchronous,
        })
    }

    /// The stored chunks that the selection may touch, in order.
    pub fn chunks(&self) -> &[ChunkPos] {
        &self.chunks
    }

    /// The selected positions of one chunk, within the dimension's height.
    pub fn positions_in(&self, chunk: ChunkPos) -> ChunkMask {
        let area =
            self.selection.bounds().and_then(|it| it.intersection(chunk.bounds(self.height)));
        let sections = area.into_iter().flat_map(|area| area.min.y >> 4..=area.max.y >> 4);
        sections.map(|y| (y, self.selection.mask(chunk.section(y)))).collect()
    }

    /// What those chunks take up on the disk.
    pub(crate) fn stored_bytes(&self) -> u64 {
        self.sizes.iter().sum()
    }

    /// Drops the chunks that lie outside the zones. The argument has one item for each chunk, in
    /// order.
    pub(crate) fn exclude(&mut self, verdicts: impl Iterator<Item = Option<Excluded>>) {
        let listed = std::mem::take(&mut self.chunks).into_iter();
        for ((chunk, size), verdict) in listed.zip(std::mem::take(&mut self.sizes)).zip(verdicts) {
            if let Some(Excluded { all, unreported }) = verdict {
                self.excluded.all += all;
                self.excluded.unreported += unreported;
            } else {
                self.chunks.push(chunk);
                self.sizes.push(size);
            }
        }
    }

    /// Opens each chunk from the record that `read` gives, and visits it, on all threads. A chunk
    /// that proves to be unusable, even during the visit, is counted and gives no value.
    pub(crate) fn visit<T: Send>(
        &self,
        progress: &Progress,
        read: impl Fn(&Key) -> world::Result<Option<Record>> + Sync,
        visit: impl Fn(Visit<'_>) -> Result<T> + Sync,
    ) -> Result<(Vec<T>, Tally)> {
        let one = |mut part: Part<T>, &pos: &ChunkPos| {
            progress.step()?;
            let mut selected = self.positions_in(pos);
            if selected.is_empty() {
                return Ok(part);
            }
            let key = &Key::terrain(self.dimension, pos);
            let mut positions = selected.count();
            let mut work = || -> Result<Option<T>> {
                let Some(record) = &read(key)? else { return Ok(None) };
                let Some(chunk) = &self.world.open_chunk(key, Some(record))? else {
                    return Ok(None);
                };
                selected.keep_sections(chunk.height().sections());
                let selected = &selected;
                let beyond = u128::from(positions - selected.count());
                part.tally.skipped.height += beyond;
                part.accounted += beyond;
                positions = selected.count();
                visit(Visit { key, record, chunk, selected, tally: &mut part.tally }).map(Some)
            };
            match work() {
                Ok(None) => return Ok(part),
                Ok(Some(value)) => {
                    part.tally.usable += 1;
                    part.values.push(value);
                }
                Err(crate::Error::World(world::Error::Chunk(problem))) => {
                    part.tally.unsupported(problem, positions);
                }
                Err(error) => return Err(error),
            }
            part.accounted += u128::from(positions);
            Ok(part)
        };
        progress.expect(self.chunks.len());
        // A thread takes only a few chunks at a time, so that all threads end together.
        let (least, most) = match self.strategy {
            Strategy::Synchronous => (usize::MAX, usize::MAX),
            Strategy::Asynchronous => (1, 8),
        };
        let parts = self.chunks.par_iter().with_min_len(least).with_max_len(most);
        let parts = parts.try_fold(Part::new, one);
        let Part { values, mut tally, accounted } = parts.try_reduce(Part::new, Part::join)?;

        let Height { min_y, max_y } = self.height;
        let mut count = |min_y, max_y| self.count_layers(min_y..=max_y, progress, &mut tally);
        let beyond = count(i32::MIN, min_y - 1)? + count(max_y + 1, i32::MAX)?;
        let missing = count(min_y, max_y)? - accounted - self.excluded.all;
        tally.skipped.height += beyond;
        tally.skipped.ungenerated += missing;
        tally.skipped.zone += self.excluded.unreported;
        Ok((values, tally))
    }

    /// The selected positions in these layers: exact in stored chunks, and possibly estimated
    /// elsewhere. A selection of the whole world means only the chunks that are stored.
    fn count_layers(
        &self,
        layers: RangeInclusive<i32>,
        progress: &Progress,
        tally: &mut Tally,
    ) -> Result<u128> {
        let Some(Bounds { min, max }) = self.selection.bounds() else { return Ok(0) };
        let (low, high) = (min.y.max(*layers.start()), max.y.min(*layers.end()));
        if low > high {
            return Ok(0);
        }
        let area = Bounds::new(min.with(Axis::Y, low), max.with(Axis::Y, high));
        if self.selection.spans_the_world() {
            let columns = self.stored.iter().map(|chunk| chunk.bounds(Height::new(low, high)));
            let count = |column| Ok(self.selection.tally(column, |_| true, progress)?.blocks);
            return columns.map(count).sum();
        }
        let is_stored = |it| self.height.contains(low) && self.stored.binary_search(&it).is_ok();
        let count = self.selection.tally(area, is_stored, progress)?;
        if count.is_estimate {
            tally.warn("the counts of skipped blocks are estimates, as the shape is huge".into());
        }
        Ok(count.blocks)
    }
}

/// The result of a run of chunks.
struct Part<T> {
    values: Vec<T>,
    tally: Tally,
    /// The selected positions that were visited, or counted for a reason other than `ungenerated`.
    accounted: u128,
}

impl<T> Part<T> {
    fn new() -> Self {
        Self { values: Vec::new(), tally: Tally::default(), accounted: 0 }
    }

    fn join(mut self, later: Self) -> Result<Self> {
        self.values.extend(later.values);
        self.tally.add(later.tally);
        self.accounted += later.accounted;
        Ok(self)
    }
}
