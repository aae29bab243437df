//! Editing in a sandbox, clearing it, and committing it.

use super::piece::Piece;
use super::undo::Revision;
use super::{Sandbox, SandboxSize, State};
use crate::cassette::{Effect, Frame, Frames};
use crate::recorder::Recorder;
use crate::spooled_cells::pack;
use crate::synchronizer::Margin;
use crate::{Change, Editor, Error, Outcome, Result, Selection, Strategy, Transaction};
use bytesize::ByteSize;
use chunkwright_chunk::{ChunkMask, Layer};
use chunkwright_geom::{Height, Mould, SectionMask, Shape};
use chunkwright_world::{Key, Progress, Spill, Spool};
use parking_lot::Mutex;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// A sandbox gets a new spool once the old one holds this much more than twice its records.
const SLACK: u64 = 4 << 20;

/// The sandbox that receives the edits of an [`Editor`].
#[derive(Debug)]
pub(crate) struct Sandboxed {
    pub(crate) sandbox: Sandbox,
    /// The size of the other sandboxes that share its budget.
    pub(crate) beside: SandboxSize,
}

/// The positions that an edit has written, including those whose block stayed the same.
#[derive(Debug, Default)]
pub(crate) struct Written(Mutex<BTreeMap<Key, Mould>>);

impl Recorder<'_> {
    /// Notes cells of section `y` that are being set, if this edit is a sandbox's.
    pub(crate) fn note_written(&self, key: &Key, y: i32, cells: &SectionMask) {
        if let Some(Written(written)) = self.written.as_ref().filter(|_| !cells.is_empty()) {
            written.lock().entry(key.clone()).or_default().insert_mask(key.chunk.section(y), cells);
        }
    }
}

impl Sandboxed {
    /// Keeps a finished edit of `editor`, unless it passes the budget. The edit still has its chunks
    /// locked, so the world's records are the ones that it saw.
    pub(crate) fn keep(
        &self,
        editor: &Editor,
        edit: Transaction<'_>,
        max_size: ByteSize,
    ) -> Result<Outcome> {
        let (job, strategy, budget) = (edit.job(), edit.strategy, edit.restrictions.budget);
        let relit = edit.relit.clone();
        let (mut recorder, tally, _) = edit.finish()?;
        recorder.finish(job.progress, |_| false)?;
        let written = recorder.written.take().unwrap_or_default().0.into_inner();
        let written_in = |key: &Key, height: Height| -> ChunkMask {
            let Some(cells) = written.get(key) else { return ChunkMask::default() };
            height.sections().map(|y| (y, cells.mask(key.chunk.section(y)))).collect()
        };
        let changed = recorder.frames.changes.iter().filter(|(key, frame)| match key.layer {
            Layer::Terrain => frame.effect.is_real(),
            layer => layer != Layer::Poi,
        });
        let keys: BTreeSet<_> = changed.map(|(key, _)| key).chain(written.keys()).collect();
        let piece = |&key: &&Key| {
            job.progress.check()?;
            let height = recorder.world.height(&key.dimension)?;
            Ok((key.clone(), self.piece(&recorder, key, written_in(key, height), height)?))
        };
        let pieces = keys.par_iter().map(piece).collect::<Result<_>>()?;
        self.add(job.builder, pieces, relit, budget, max_size)?;

        editor.announce(Some(job.builder), &recorder.frames, strategy);
        // A block that was set to what the world has there may hide one of a lower sandbox.
        let cells = |key: &Key| {
            let height = recorder.world.height(&key.dimension).ok()?;
            (strategy == Strategy::Synchronous).then(|| written_in(key, height))
        };
        let records = written.keys().map(|key| (key.clone(), cells(key))).collect();
        let (builder, sandbox) = (Some(job.builder.to_owned()), Some(self.sandbox.clone()));
        editor.notify_listeners(Change { builder, records, strategy, sandbox });
        Ok(tally.outcome(&recorder.frames))
    }

    /// What the sandbox is to hold at `key` after the recorded edit.
    fn piece(
        &self,
        recorder: &Recorder<'_>,
        key: &Key,
        written: ChunkMask,
        height: Height,
    ) -> Result<Piece> {
        let before = recorder.put(recorder.world.store().read_real(key)?.as_ref())?;
        let after = recorder.put(recorder.read(key)?.as_ref())?;
        let frame = Frame { before, after, effect: Effect::default() };
        let mut piece = Piece { frame, cells: None, base: None, height };
        if key.layer == Layer::Terrain {
            let changed = piece.difference(key)?.blocks;
            let mut cells = &changed | &written;
            if let Some(earlier) = self.sandbox.0.piece(key) {
                cells = &cells | &earlier.cells()?;
                piece.base = recorder.put(earlier.rebased(key, &piece.frame.before)?.as_ref())?;
            }
            piece.frame.effect.blocks = changed.count();
            piece.cells = recorder.put(Some(&pack(&cells)))?;
        }
        Ok(piece)
    }

    /// Adds pieces in place of any at their keys: all of them or, after an error, none.
    fn add(
        &self,
        builder: &str,
        mut pieces: BTreeMap<Key, Piece>,
        relit: BTreeSet<Key>,
        budget: Option<u64>,
        max_size: ByteSize,
    ) -> Result<()> {
        let contents = &self.sandbox.0;
        let mut spool = contents.spool.lock();
        let replaced: SandboxSize =
            pieces.keys().filter_map(|key| Some(contents.piece(key)?.size())).sum();
        let grown: SandboxSize =
            pieces.values().map(Piece::size).chain([self.sandbox.size()]).sum();
        let (blocks, bytes) = (grown.blocks - replaced.blocks, grown.bytes - replaced.bytes);
        if let Some(budget) = budget.filter(|&budget| blocks + self.beside.blocks > budget) {
            return Err(Error::SandboxFull(format!("{budget} blocks")));
        }
        if bytes + self.beside.bytes > max_size.as_u64() {
            return Err(Error::SandboxFull(max_size.to_string()));
        }

        let (mut home, changed) = (spool.clone(), Vec::from_iter(pieces.keys().cloned()));
        if spool.size() > 2 * bytes + SLACK {
            let mut all = contents.state.read().pieces.clone();
            all.append(&mut pieces);
            (pieces, home) = (all, Spool::new(Spill::Temporary));
        }
        for piece in pieces.values_mut() {
            *piece = piece.copied_to(&home)?;
        }
        *spool = home;
        let mut state = contents.state.write();
        if !changed.is_empty() || !relit.is_empty() {
            contents
                .stacks
                .lock()
                .push(Revision::of(Some(builder.into()), &state, changed), max_size);
        }
        state.pieces.extend(pieces);
        state.relit.extend(relit);
        (state.size, state.is_unsaved) = (SandboxSize { blocks, bytes }, true);
        Ok(())
    }
}

impl Editor {
    /// Empties a sandbox, once no edit is at work in its chunks. An undo in it brings its contents
    /// back, unless it is emptied because it `was_committed`.
    pub fn clear_sandbox(
        &self,
        sandbox: &Sandbox,
        was_committed: bool,
        progress: &Progress,
    ) -> Result<()> {
        self.synchronizer.run(None, progress, |locks| {
            let keys = Vec::from_iter(sandbox.0.state.read().pieces.keys().cloned());
            locks.take(keys.iter().map(|key| key.in_layer(Layer::Terrain)), Margin::None)?;
            let mut spool = sandbox.0.spool.lock();
            let (mut state, mut stacks) = (sandbox.0.state.write(), sandbox.0.stacks.lock());
            let keys = Vec::from_iter(state.pieces.keys().cloned());
            if was_committed {
                *stacks = Default::default();
            } else if !keys.is_empty() {
                stacks.push(Revision::of(None, &state, keys.clone()), ByteSize(u64::MAX));
            }
            *state = State { draft: state.draft.take(), is_unsaved: true, ..State::default() };
            *spool = Spool::new(Spill::Temporary);
            drop((state, stacks));
            self.show_sandbox(sandbox, keys);
            Ok(())
        })
    }

    /// Tells the listeners that these records of a sandbox have changed as a whole.
    pub(super) fn show_sandbox(&self, sandbox: &Sandbox, keys: Vec<Key>) {
        self.notify_listeners(Change {
            builder: None,
            records: keys.into_iter().map(|key| (key, None)).collect(),
            strategy: Strategy::Asynchronous,
            sandbox: Some(sandbox.clone()),
        });
    }
}

impl Transaction<'_> {
    /// Commits a sandbox to the world, in passes of this edit. The sandbox stays as it is. A
    /// warning counts the later work that it overwrites.
    pub fn apply_sandbox(&mut self, sandbox: &Sandbox) -> Result<()> {
        let (pieces, relit) = {
            let state = sandbox.0.state.read();
            (state.pieces.clone(), Vec::from_iter(state.relit.iter().cloned()))
        };
        let changes = pieces.iter().map(|(key, it)| (key.clone(), it.frame.clone())).collect();
        let own_cells = |key: &Key| pieces.get(key).map_or(Ok(ChunkMask::default()), Piece::cells);
        self.apply(&Frames { changes, ..Frames::default() }, own_cells)?;
        let terrain = pieces.iter().filter(|(key, _)| key.layer == Layer::Terrain);
        self.warn_of_later_work(terrain.map(|(key, piece)| (key, piece.base())).collect())?;
        for keys in relit.chunk_by(|a, b| a.dimension == b.dimension) {
            self.in_dimension(&keys[0].dimension, |edit| {
                // Whole columns, since a zone may hold any part of one.
                let (height, mut chunks) = (edit.height()?, Mould::new());
                keys.iter().try_for_each(|it| chunks.unite(&it.chunk.bounds(height)))?;
                edit.relight(&Selection::new(chunks)).map(drop)
            })?;
        }
        Ok(())
    }
}
