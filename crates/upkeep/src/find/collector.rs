//! Gathering matches from all threads. The hits that are kept do not depend on the threads' timing.

use std::collections::BTreeMap;

use chunkwright_edit::Result;
use chunkwright_geom::{
    BlockPos, Bounds, COORDINATE_LIMIT, ChunkPos, MOULD_LIMIT, Mould, SectionMask, SectionPos,
    ShapeError,
};
use chunkwright_world::DimensionId;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::scan::Visit;
use super::{Hit, Matches, Search};

/// The place of a batch's hits in the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// The dimension's index, and the chunk's distance and position.
    Chunk(usize, u64, ChunkPos),
    /// The index of a player's file.
    Player(usize),
}

/// The matches of one search so far.
pub(super) struct Collector<'a, T> {
    search: &'a Search<'a>,
    state: Mutex<State<T>>,
}

struct State<T> {
    /// The best-ranked hits, up to the limit. No list is empty.
    hits: BTreeMap<Rank, Vec<Hit<T>>>,
    kept: usize,
    count: u64,
    bounds: Option<Bounds>,
    positions: Mould,
    sections: usize,
}

/// The matches of one chunk or one player.
pub(super) struct Batch<'a, T> {
    dimension: &'a DimensionId,
    /// How many hits can still be among the first.
    room: usize,
    hits: Vec<Hit<T>>,
    count: u64,
    bounds: Option<Bounds>,
    /// `None` if the positions are not wanted.
    cells: Option<FxHashMap<SectionPos, SectionMask>>,
}

impl<'a, T> Collector<'a, T> {
    pub(super) fn new(search: &'a Search<'a>) -> Self {
        let (hits, positions) = (BTreeMap::new(), Mould::new());
        let state = State { hits, kept: 0, count: 0, bounds: None, positions, sections: 0 };
        Self { search, state: state.into() }
    }

    /// Lets `find` report the matches of a chunk. Those before an error count too.
    pub(super) fn in_chunk(
        &self,
        visit: &Visit<'_>,
        find: impl FnOnce(&mut Batch<'_, T>) -> Result<()>,
    ) -> Result<()> {
        let (dimension, chunk) = (&visit.key.dimension, visit.key.chunk);
        let index = self.search.dimensions().take_while(|&id| id != dimension).count();
        self.collect(Rank::Chunk(index, self.search.distance_to(chunk), chunk), dimension, find)
    }

    /// Lets `find` report the matches in the file of a player who is in `dimension`.
    pub(super) fn in_player(
        &self,
        index: usize,
        dimension: &DimensionId,
        find: impl FnOnce(&mut Batch<'_, T>),
    ) -> Result<()> {
        self.collect(Rank::Player(index), dimension, |batch| {
            find(batch);
            Ok(())
        })
    }

    pub(super) fn finish(self, warnings: Vec<String>) -> Matches<T> {
        let State { hits, count, bounds, positions, .. } = self.state.into_inner();
        Matches { hits: hits.into_values().flatten().collect(), count, bounds, positions, warnings }
    }

    fn collect(
        &self,
        rank: Rank,
        dimension: &DimensionId,
        find: impl FnOnce(&mut Batch<'_, T>) -> Result<()>,
    ) -> Result<()> {
        let (limit, is_first) = (self.search.limit, dimension == self.search.first_dimension());
        let room = if self.state.lock().is_full_before(rank, limit) { 0 } else { limit };
        let cells = (is_first && self.search.keeps_positions).then(FxHashMap::default);
        let mut batch = Batch { dimension, room, hits: Vec::new(), count: 0, bounds: None, cells };
        let result = find(&mut batch);
        if batch.count > 0 {
            batch.bounds = batch.bounds.filter(|_| is_first);
            self.state.lock().add(rank, batch, limit)?;
        }
        result
    }
}

impl<T> State<T> {
    fn is_full_before(&self, rank: Rank, limit: usize) -> bool {
        self.kept == limit && self.hits.last_key_value().is_none_or(|(&last, _)| last < rank)
    }

    fn add(&mut self, rank: Rank, batch: Batch<'_, T>, limit: usize) -> Result<()> {
        self.count += batch.count;
        self.bounds = self.bounds.into_iter().chain(batch.bounds).reduce(Bounds::union);
        if !batch.hits.is_empty() {
            self.kept += batch.hits.len();
            self.hits.insert(rank, batch.hits);
        }
        while self.kept > limit
            && let Some(mut last) = self.hits.last_entry()
        {
            let (hits, excess) = (last.get().len(), self.kept - limit);
            if hits > excess {
                last.get_mut().truncate(hits - excess);
            } else {
                last.remove();
            }
            self.kept -= hits.min(excess);
        }
        for (section, cells) in batch.cells.into_iter().flatten() {
            self.positions.insert_mask(section, &cells);
            self.sections += 1;
        }
        if self.sections > MOULD_LIMIT { Err(ShapeError::MouldTooLarge.into()) } else { Ok(()) }
    }
}

impl<T> Batch<'_, T> {
    /// Reports one match. `describe` is called only if it may become a hit.
    pub(super) fn add(&mut self, position: BlockPos, describe: impl FnOnce() -> T) {
        self.count += 1;
        if self.hits.len() < self.room {
            self.hits.push(Hit { dimension: self.dimension.clone(), position, what: describe() });
        }
        // No selection reaches an entity that has flown past the limit for coordinates.
        if position.to_array().iter().all(|it| it.unsigned_abs() <= COORDINATE_LIMIT as u32) {
            self.enclose(Some(Bounds::new(position, position)));
            if let Some(cells) = &mut self.cells {
                cells.entry(position.section()).or_default().set(position.cell());
            }
        }
    }

    /// Reports a match in each of these cells of a section.
    pub(super) fn add_cells(
        &mut self,
        section: SectionPos,
        matching: &SectionMask,
        describe: impl Fn(BlockPos) -> Result<T>,
    ) -> Result<()> {
        for cell in matching.cells().take(self.room - self.hits.len()) {
            let (dimension, position) = (self.dimension.clone(), section.block(cell));
            self.hits.push(Hit { dimension, position, what: describe(position)? });
        }
        self.count += u64::from(matching.count());
        self.enclose(matching.bounds(section));
        if let Some(cells) = &mut self.cells {
            *cells.entry(section).or_default() |= matching;
        }
        Ok(())
    }

    fn enclose(&mut self, more: Option<Bounds>) {
        self.bounds = self.bounds.into_iter().chain(more).reduce(Bounds::union);
    }
}
