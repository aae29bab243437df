//! Keeping each pass of an edit inside its builder's zones.

use super::{Reporting, Transaction};
use crate::cassette::Frames;
use crate::iterator::Excluded;
use crate::outcome::Tally;
use crate::recorder::Recorder;
use crate::zones::{Area, Edge};
use crate::{BlockIterator, Canvas, Error, Restrictions, Result, Selection, isolated};
use chunkwright_blocks::Biome;
use chunkwright_chunk::{Chunk, ChunkMask};
use chunkwright_geom::{Bounds, ChunkPos, SectionMask};
use chunkwright_world::{Key, Spill, Spool};
use rayon::prelude::*;

/// The zones for a pass whose selection may reach outside them.
#[derive(Debug)]
pub(super) struct ZoneBounds {
    area: Area,
    /// The box around its selection.
    reach: Bounds,
    /// The selections of the edit's earlier passes, whose positions have been counted.
    earlier: Vec<Selection>,
}

impl Transaction<'_> {
    /// Removes from a pass the chunks that lie wholly outside the zones, so that they are neither
    /// locked nor read. Returns the bounds to enforce in the others, if any.
    pub(super) fn confine(
        &mut self,
        blocks: &mut BlockIterator<'_>,
        selection: &Selection,
        reporting: Reporting,
    ) -> Result<Option<ZoneBounds>> {
        let (dimension, height) = (self.job.dimension, self.height()?);
        let Some((permit, bounds)) = self.restrictions.zones.as_ref().zip(selection.bounds())
        else {
            return Ok(None);
        };
        if let Edge::Rehearse { room } = permit.edge {
            let size = self.recorder.spool.size() + 2 * blocks.stored_bytes();
            return if size > room { Err(Error::LeftoverTooLarge(room)) } else { Ok(None) };
        }
        let columns = [bounds.min, bounds.max].map(|corner| corner.chunk().bounds(height));
        let Some(area) = permit.area(dimension, columns[0].union(columns[1])) else {
            return Ok(None);
        };
        let earlier = self.confined.iter().filter(|(it, _)| it == dimension);
        let earlier = earlier.map(|(_, selection)| selection.clone()).collect();
        let zone_bounds = ZoneBounds { area, reach: bounds, earlier };

        let judge = |&chunk: &ChunkPos| -> Result<_> {
            self.job.progress.check()?;
            if zone_bounds.hold_all_of(chunk.bounds(height)) {
                return Ok((false, None));
            }
            let selected = blocks.positions_in(chunk);
            let outside = zone_bounds.area.outside(chunk, &selected);
            let excluded = || Excluded {
                all: outside.count().into(),
                unreported: zone_bounds.count(chunk, &outside).into(),
            };
            Ok((!outside.is_empty(), (outside == selected).then(excluded)))
        };
        let verdicts: Vec<_> = blocks.chunks().par_iter().map(judge).collect::<Result<_>>()?;
        if verdicts.iter().any(|&(crosses, _)| crosses) {
            if permit.edge == Edge::Refuse {
                self.was_refused = true;
                return Err(Error::OutsideZones);
            }
            if reporting == Reporting::Counted {
                self.confined.push((dimension.clone(), selection.clone()));
            }
            blocks.exclude(verdicts.into_iter().map(|(_, excluded)| excluded));
        }
        Ok(Some(zone_bounds))
    }

    /// Whether any pass has selected a position outside the zones.
    pub(crate) fn has_met_edge(&self) -> bool {
        self.was_refused || self.tally.skipped.zone > 0
    }

    /// Runs `work` in a separate transaction with the same seeds as this one, and returns its
    /// frames or its error. The outer error also ends this edit.
    pub(crate) fn rehearse<E: From<Error>>(
        &self,
        restrictions: Restrictions,
        work: impl FnOnce(&mut Transaction<'_>) -> Result<(), E>,
    ) -> Result<Result<Frames, E>> {
        let base = Frames::default();
        let recorder = Recorder::new(self.world(), &base, Spool::new(Spill::Temporary));
        let mut rehearsal = Transaction::new(self.job, self.setup, recorder);
        rehearsal.restrict(restrictions);
        let result = work(&mut rehearsal);
        self.setup.locks.check()?;
        self.job.progress.check()?;
        let Transaction { recorder: Recorder { mut frames, .. }, restrictions, .. } = rehearsal;
        Ok(result.and_then(|()| {
            isolated(|| frames.recount(self.world(), self.job.progress))?;
            restrictions.check(frames.blocks())?;
            Ok(frames)
        }))
    }

    /// Whether the builder's zones may hold any of a chunk, or a rehearsal goes beyond them.
    pub(super) fn reaches(&self, chunk: ChunkPos) -> Result<bool> {
        let edge = self.restrictions.zones.as_ref().map(|permit| permit.edge);
        Ok(matches!(edge, Some(Edge::Rehearse { .. })) || !self.own([chunk])?.is_empty())
    }

    /// The keys of those chunks of which the builder's zones may hold any part.
    pub(super) fn own(&self, chunks: impl IntoIterator<Item = ChunkPos>) -> Result<Vec<Key>> {
        let (dimension, height) = (self.job.dimension, self.height()?);
        let mut chunks = Vec::from_iter(chunks);
        if let Some(permit) = &self.restrictions.zones
            && let Some(room) = chunks.iter().map(|it| it.bounds(height)).reduce(Bounds::union)
            && let Some(area) = permit.area(dimension, room)
        {
            chunks.retain(|chunk| area.may_touch(chunk.bounds(height)));
        }
        Ok(chunks.into_iter().map(|chunk| Key::terrain(dimension, chunk)).collect())
    }
}

impl ZoneBounds {
    /// The selected positions of a chunk that lie inside, unless all do. The others are counted.
    pub(super) fn inside(
        &self,
        chunk: &Chunk,
        selected: &ChunkMask,
        tally: &mut Tally,
    ) -> Option<ChunkMask> {
        if self.hold_all_of(chunk.pos().bounds(chunk.height())) {
            return None;
        }
        let outside = self.area.outside(chunk.pos(), selected);
        tally.skipped.zone += u128::from(self.count(chunk.pos(), &outside));
        Some(selected - &outside)
    }

    fn hold_all_of(&self, column: Bounds) -> bool {
        column.intersection(self.reach).is_none_or(|part| self.area.covers(part))
    }

    fn count(&self, chunk: ChunkPos, outside: &ChunkMask) -> u32 {
        let unreported = |(y, cells): (i32, &SectionMask)| {
            let section = chunk.section(y);
            let earlier = self.earlier.iter().filter(|it| it.may_touch(section.bounds()));
            earlier.fold(cells.clone(), |rest, it| rest - &it.mask(section)).count()
        };
        outside.sections().map(unreported).sum()
    }
}

impl Canvas<'_> {
    /// Those of these cells of section `y` that share their biome with no block outside the zones.
    /// The others are counted, unless they have `biome` already.
    pub(super) fn confine_biome(
        &mut self,
        y: i32,
        biome: Biome,
        cells: SectionMask,
    ) -> Result<SectionMask> {
        let Some(ZoneBounds { area, .. }) = self.zone_bounds.filter(|_| !cells.is_empty()) else {
            return Ok(cells);
        };
        let chunk = self.chunk();
        let layers = if chunk.has_biome_columns() { chunk.height().sections() } else { y..=y };
        let all = ChunkMask::from_iter(layers.map(|y| (y, SectionMask::FULL)));
        let outside = area.outside(chunk.pos(), &all);
        let outside = outside.sections().fold(SectionMask::EMPTY, |all, (_, cells)| all | cells);
        let excluded = chunk.sharing_biomes_with(&outside) & &cells;
        if !excluded.is_empty() {
            let areas = chunk.biomes(y).map_err(|fault| self.key.problem(fault))?;
            let others = areas.iter().filter(|(old, _)| Some(*old) != chunk.nearest_biome(biome));
            let count: u32 = others.map(|(_, area)| (area & &excluded).count()).sum();
            self.tally.skipped.zone += u128::from(count);
        }
        Ok(cells - &excluded)
    }
}
