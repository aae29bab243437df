//! One pass: claiming its chunks, and painting each on a canvas.

use super::canvas::Painted;
use super::{Canvas, Transaction, ZoneBounds};
use crate::iterator::Visit;
use crate::mask::MaskContext;
use crate::synchronizer::Margin;
use crate::{BlockIterator, Result, Selection};
use chunkwright_chunk::{ChunkMask, ChunkWriter};
use chunkwright_geom::Bounds;
use chunkwright_world::{ChunkCache, Spill, Spool};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Whether the positions that a pass leaves alone count as skipped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reporting {
    Counted,
    /// The builder did not select them, or another pass has counted them.
    Silent,
}

impl<'a> Transaction<'a> {
    /// As [`paint_within`](Self::paint_within), for a selection that an earlier pass has covered.
    /// The positions that it skips are not counted again.
    pub fn repaint_within(
        &mut self,
        selection: &Selection,
        margin: Margin,
        paint: impl Fn(&mut Canvas<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        self.pass_within(selection, margin, Reporting::Silent, paint)
    }

    /// A pass that reads only the chunks that it paints.
    pub(crate) fn pass(
        &mut self,
        selection: &Selection,
        reporting: Reporting,
        paint: impl Fn(&mut Canvas<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        self.pass_within(selection, Margin::None, reporting, paint)
    }

    /// A pass that reads no further than `margin` from the chunks that it paints.
    pub(crate) fn pass_within(
        &mut self,
        selection: &Selection,
        margin: Margin,
        reporting: Reporting,
        paint: impl Fn(&mut Canvas<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let (blocks, zone_bounds) = self.claim(selection, margin, reporting)?;
        let (before, changed) = (self.before()?, AtomicU64::new(0));
        let joins = Spool::new(Spill::Temporary);
        let (painted, tally) = blocks.visit(
            self.job.progress,
            |key| self.recorder.read(key),
            |visit| {
                let painted =
                    self.paint_chunk(visit, &before, zone_bounds.as_ref(), &joins, &paint)?;
                let count = painted.frames.iter().map(|it| u64::from(it.1.effect.blocks)).sum();
                self.restrictions.check(changed.fetch_add(count, Ordering::Relaxed) + count)?;
                self.job.progress.spend(count)?;
                Ok(painted)
            },
        )?;
        self.tally.add(match reporting {
            Reporting::Counted => tally,
            Reporting::Silent => tally.without_skipped(),
        });
        let mut placed = Vec::new();
        for Painted { frames, bounds, to_join } in painted {
            self.bounds = self.bounds.into_iter().chain(bounds).reduce(Bounds::union);
            self.recorder.push(frames);
            placed.extend(to_join);
        }
        self.join_placed(placed)
    }

    /// Locks the chunks that a pass may write, and those that it or the global mask reads.
    pub(super) fn claim<'s>(
        &mut self,
        selection: &'s Selection,
        margin: Margin,
        reporting: Reporting,
    ) -> Result<(BlockIterator<'s>, Option<ZoneBounds>)>
    where
        'a: 's,
    {
        let mut blocks = BlockIterator::new(self.world(), self.job.dimension, selection)?;
        blocks.strategy = self.setup.sync_threshold.for_selection(selection);
        self.strategy = self.strategy.max(blocks.strategy);
        let zone_bounds = self.confine(&mut blocks, selection, reporting)?;
        let margin = self.restrictions.mask.iter().map(Margin::of).fold(margin, Margin::max);
        self.hold_within(blocks.chunks().iter().copied(), margin)?;
        Ok((blocks, zone_bounds))
    }

    fn paint_chunk(
        &self,
        Visit { key, record, chunk, selected, tally }: Visit<'_>,
        before: &ChunkCache<'_>,
        zone_bounds: Option<&ZoneBounds>,
        joins: &Arc<Spool>,
        paint: impl Fn(&mut Canvas<'_>) -> Result<()>,
    ) -> Result<Painted> {
        let recorder = &self.recorder;
        let mask_context =
            MaskContext::of(before).at(key, chunk, recorder.frames.changes.contains_key(key));
        let inside = zone_bounds.and_then(|it| it.inside(chunk, selected, tally));
        let inside = inside.as_ref().unwrap_or(selected);
        let allowed =
            |mask| mask_context.before_the_edit().passing(mask, key.chunk, inside, self.job.seed);
        let allowed = self.restrictions.mask.as_ref().map(allowed).transpose()?;
        let (writable, writer) = (allowed.as_ref().unwrap_or(inside), ChunkWriter::new(chunk));
        let mut canvas = Canvas {
            key,
            selected,
            writable,
            zone_bounds,
            mask_context,
            writer,
            tally,
            to_join: ChunkMask::default(),
            recorder,
            seed: self.setup.entity_seed,
            entity_buffer: None,
            moves: Vec::new(),
        };
        paint(&mut canvas)?;
        canvas.finish(record, joins)
    }
}
