//! An edit that is in progress.

mod canvas;
mod confine;
mod files;
mod pass;
mod relight;
mod whole_chunks;

pub use canvas::Canvas;
pub(crate) use pass::Reporting;
pub use whole_chunks::{Replaced, Replacement, StoredChunk};

use crate::cassette::{Effect, Fingerprint, Frames};
use crate::changer::Context;
use crate::history::Rollback;
use crate::live::{Strategy, SyncThreshold};
use crate::outcome::Tally;
use crate::recorder::Recorder;
use crate::synchronizer::{ChunkLocks, Margin};
use crate::world_chunks::WorldChunks;
use crate::{BlockIterator, Changer, Job, Mask, Restrictions, Result, Selection};
use crate::{Copied, FileChange, Including, Skipped};
use chunkwright_blocks::Biome;
use chunkwright_chunk::{Layer, Record};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Height, Seed};
use chunkwright_nbt::Compound;
use chunkwright_world::{ChunkCache, DimensionId, Key, Progress, World};
use confine::ZoneBounds;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// What a [`Transaction`] needs of its editor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup<'a> {
    pub(crate) locks: &'a ChunkLocks<'a>,
    pub(crate) sync_threshold: SyncThreshold,
    /// For new UUIDs.
    pub(crate) entity_seed: Seed,
}

/// Any number of passes over a world that become one cassette, and so one step of undo. Each pass
/// sees the ones before it. Nobody else sees any of them until all are done.
///
/// # Threads
///
/// A transaction stays on the thread that runs the edit's closure, and its passes run in parallel
/// on that thread's rayon pool. Each pass first locks the chunks that it writes and the [`Margin`]
/// that it declares, and the locks last until the edit ends. Only the first lock may wait. If a
/// later one is taken, the pass fails with [`LockConflict`](crate::Error::LockConflict), and the
/// closure runs again once all are free. So the closure must be safe to repeat.
///
/// [`before`](Self::before) and [`so_far`](Self::so_far) lock nothing. A chunk that is neither
/// [held](Self::hold) nor in a margin can change after it was read.
#[derive(Debug)]
pub struct Transaction<'a> {
    job: Job<'a>,
    setup: Setup<'a>,
    pub(crate) recorder: Recorder<'a>,
    pub(crate) tally: Tally,
    bounds: Option<Bounds>,
    draws: u64,
    /// The chunks that it has relit on purpose.
    pub(crate) relit: BTreeSet<Key>,
    pub(crate) restrictions: Restrictions,
    /// The selections of the passes that have counted positions outside the zones.
    confined: Vec<(DimensionId, Selection)>,
    /// Whether a pass has failed for such positions.
    was_refused: bool,
    /// Asynchronous once any pass has been.
    pub(crate) strategy: Strategy,
    pub(crate) files: Vec<FileChange>,
    /// Set if it takes back other edits or clicks.
    pub(crate) rollback: Option<Rollback>,
}

impl<'a> Transaction<'a> {
    pub(crate) fn new(job: Job<'a>, setup: Setup<'a>, recorder: Recorder<'a>) -> Self {
        let (tally, relit, restrictions, strategy) = Default::default();
        Self {
            job,
            setup,
            recorder,
            tally,
            bounds: None,
            draws: 0,
            relit,
            restrictions,
            confined: Vec::new(),
            was_refused: false,
            strategy,
            files: Vec::new(),
            rollback: None,
        }
    }

    /// Applies these restrictions to all later passes.
    pub fn restrict(&mut self, restrictions: Restrictions) {
        self.restrictions = restrictions;
    }

    /// Puts the selected blocks that pass `mask` through `changer`.
    pub fn change(&mut self, selection: &Selection, mask: &Mask, changer: &Changer) -> Result<()> {
        let Some(bounds) = selection.bounds() else { return Ok(()) };
        let (seed, own_margin) = (self.draw_seed(), changer.margin());
        let so_far = own_margin.map(|_| self.so_far()).transpose()?;
        let context = Context { so_far: so_far.as_ref(), ..Context::new(seed, bounds) };
        let margin = own_margin.into_iter().fold(Margin::of(mask), Margin::max);
        self.pass_within(selection, margin, Reporting::Counted, |canvas| {
            let passed = canvas.passing(mask, context.seed)?;
            changer.paint_chunk(canvas, &passed, context)
        })
    }

    /// Sets the biome of the selected blocks that pass `mask`, as [`Canvas::set_biome`] does.
    pub fn set_biome(&mut self, selection: &Selection, mask: &Mask, biome: Biome) -> Result<()> {
        let seed = self.draw_seed();
        self.pass_within(selection, Margin::of(mask), Reporting::Counted, |canvas| {
            let passed = canvas.passing(mask, seed)?;
            if !passed.is_empty() && canvas.shows_only_lowest_biomes(&passed) {
                canvas.tally.warn(
                    "from 1.15 to 1.17 the game shows the overworld's biome at y = 0 at every \
                     height, so select down to there"
                        .into(),
                );
            }
            passed.sections().try_for_each(|(y, cells)| canvas.set_biome(y, biome, cells))
        })
    }

    /// Hands each finished chunk that the selection reaches to `paint`, on all threads. Only those
    /// chunks are locked, so `paint` must not depend on any other.
    pub fn paint(
        &mut self,
        selection: &Selection,
        paint: impl Fn(&mut Canvas<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        self.pass(selection, Reporting::Counted, paint)
    }

    /// As [`paint`](Self::paint), for a pass that also reads the chunks within `margin`.
    pub fn paint_within(
        &mut self,
        selection: &Selection,
        margin: Margin,
        paint: impl Fn(&mut Canvas<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        self.pass_within(selection, margin, Reporting::Counted, paint)
    }

    /// Adds those of `chunks` that the dimension has no record of, as `make` gives them: the
    /// terrain, and any records of other layers. None of those replaces one that is there.
    pub fn add_chunks(
        &mut self,
        chunks: &[ChunkPos],
        make: impl Fn(ChunkPos) -> Result<Vec<(Key, Record)>> + Sync,
    ) -> Result<()> {
        let keys = Vec::from_iter(chunks.iter().map(|&it| Key::terrain(self.job.dimension, it)));
        self.setup.locks.take(keys.iter().cloned(), Margin::None)?;
        self.strategy = Strategy::Asynchronous;
        let is_absent = |key: &Key| {
            Fingerprint::of_read(self.recorder.read(key)).map(|it| it == Fingerprint::Absent)
        };
        let add = |key: &Key| {
            self.job.progress.check()?;
            let mut frames = Vec::new();
            for (key, record) in if is_absent(key)? { make(key.chunk)? } else { Vec::new() } {
                let effect = Effect { otherwise: key.layer == Layer::Terrain, ..Effect::default() };
                if is_absent(&key)? {
                    frames.push(self.recorder.frame(&key, None, Some(&record), effect)?);
                }
            }
            Ok(frames)
        };
        let frames: Vec<_> = keys.par_iter().map(add).collect::<Result<_>>()?;
        self.recorder.push(frames.into_iter().flatten());
        Ok(())
    }

    /// Copies as [`Editor::copy`](crate::Editor::copy) does, from the world as it was before this edit. The chunks are
    /// [held](Self::hold).
    pub fn copy(
        &mut self,
        selection: &Selection,
        mask: &Mask,
        origin: BlockPos,
        including: Including,
    ) -> Result<Copied> {
        let blocks = BlockIterator::new(self.world(), self.job.dimension, selection)?;
        self.hold_within(blocks.chunks().iter().copied(), Margin::of(mask))?;
        let job = Job { seed: self.draw_seed(), ..self.job };
        let copied = Copied::from_world(self.world(), &job, selection, mask, origin, including)?;
        self.tally.skipped += copied.skipped;
        copied.warnings.iter().for_each(|warning| self.warn(warning.clone()));
        Ok(copied)
    }

    /// Runs passes in another dimension, or in the same.
    pub fn in_dimension(
        &mut self,
        dimension: &DimensionId,
        passes: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (home, bounds) = (self.job.dimension, self.bounds);
        self.job.dimension = &self.world().dimension(dimension)?.id;
        let result = passes(self);
        self.job.dimension = home;
        if dimension != home {
            self.bounds = bounds;
        }
        result
    }

    /// Locks these chunks until this edit ends, except those wholly outside the builder's zones.
    /// Call it before reading blocks that a later pass depends on.
    pub fn hold(&self, chunks: impl Iterator<Item = ChunkPos>) -> Result<()> {
        self.hold_within(chunks, Margin::None)
    }

    /// As [`hold`](Self::hold), and also keeps other edits from changing the blocks within `margin`.
    /// Chunks wholly outside the builder's zones are read as they come, so that an edit in one plot
    /// does not hold up the next.
    pub fn hold_within(
        &self,
        chunks: impl Iterator<Item = ChunkPos>,
        margin: Margin,
    ) -> Result<()> {
        let written = WorldChunks::from_iter(self.own(chunks)?);
        let mut read = margin.around(&written);
        if self.restrictions.zones.is_some() {
            read = self.own(read.in_dimension(self.job.dimension).iter())?.into_iter().collect();
        }
        self.setup.locks.take_and_share(written, read)
    }

    /// Adds facts to the [`Notes`](chunkwright_world::Notes) on a chunk, unless it lies outside the
    /// builder's zones. Undo takes them away.
    pub fn annotate(&mut self, chunk: ChunkPos, facts: Compound) -> Result<()> {
        if !self.reaches(chunk)? {
            return Ok(());
        }
        self.hold([chunk].into_iter())?;
        let key = Key::terrain(self.job.dimension, chunk);
        self.recorder.change_notes(&key, |notes| notes.add(facts))
    }

    /// Makes these changes to files part of this edit, in order: they are made, saved and rolled
    /// back with it, also if it changes no block. Undo does not take them back. In a dry run or a
    /// sandbox they are not made.
    pub fn attach(&mut self, files: impl IntoIterator<Item = FileChange>) {
        self.files.extend(files);
    }

    /// The changes to files that are attached so far.
    pub fn attached(&self) -> &[FileChange] {
        &self.files
    }

    /// The job that this edit belongs to.
    pub fn job(&self) -> Job<'a> {
        self.job
    }

    /// The world that is being edited.
    pub fn world(&self) -> &'a World {
        self.recorder.world
    }

    /// The height of the dimension that is being edited.
    pub fn height(&self) -> Result<Height> {
        Ok(self.world().height(self.job.dimension)?)
    }

    /// Reports the edit's progress, and lets it be cancelled.
    pub(crate) fn progress(&self) -> &'a Progress {
        self.job.progress
    }

    /// The dimension as it was before this edit.
    pub fn before(&self) -> Result<ChunkCache<'a>> {
        Ok(ChunkCache::new(self.world(), self.job.dimension)?.for_job(self.job.progress))
    }

    /// The dimension after the passes so far. Later passes do not show in it.
    pub fn so_far(&self) -> Result<ChunkCache<'a>> {
        let Frames { changes, whole, .. } = &self.recorder.frames;
        let replaced = whole.changed_keys().filter_map(|key| Some((whole.get(&key)?.after, key)));
        let all = replaced.chain(changes.iter().map(|(key, it)| (it.after.clone(), key.clone())));
        let here = all.filter(|(_, key)| key.dimension == *self.job.dimension);
        Ok(self.before()?.overlaid(here.map(|(extent, key)| (key, extent))))
    }

    /// A new seed, which depends only on the job's and on how many have been drawn.
    pub fn draw_seed(&mut self) -> Seed {
        self.draws += 1;
        self.job.seed.derive(self.draws)
    }

    /// What the passes so far have left alone, by reason.
    pub fn skipped(&self) -> Skipped {
        self.tally.skipped
    }

    /// Adds a warning to the outcome.
    pub fn warn(&mut self, warning: String) {
        self.tally.warn(warning);
    }

    /// Checks the frames, and says what was left alone and where blocks changed. The light of the
    /// chunks around is still to be [cleared](Recorder::finish).
    pub(crate) fn finish(self) -> Result<(Recorder<'a>, Tally, Option<Bounds>)> {
        let Self { mut recorder, tally, bounds, job, restrictions, relit, setup, .. } = self;
        // The caller's closure may have ignored the error of a pass that lost the locks.
        setup.locks.check()?;
        tally.check()?;
        recorder.frames.recount(recorder.world, job.progress)?;
        restrictions.check(recorder.frames.blocks())?;
        restrictions
            .zones
            .iter()
            .try_for_each(|it| it.confirm(&recorder.frames, recorder.world, job.progress))?;
        // Where the passes cancel out, the chunk keeps its stored bytes.
        let idle = recorder
            .frames
            .terrain()
            .filter(|(key, frame)| !frame.effect.is_real() && !relit.contains(key));
        for key in idle.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
            recorder.frames.changes.remove(&key.in_layer(Layer::Poi));
            recorder.frames.changes.remove(&key);
        }
        Ok((recorder, tally, bounds))
    }
}
