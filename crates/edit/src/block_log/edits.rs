//! Reading the changes of edits by command out of their cassettes.

use super::LogFilter;
use super::change::{Change, is_replacement};
use crate::cassette::{Cassette, Frames, load};
use crate::difference::Difference;
use crate::{Canvas, Editor, Entry, Result};
use chunkwright_chunk::{Chunk, ChunkMask, Layer};
use chunkwright_geom::BlockPos;
use chunkwright_world::{Key, World};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// An entry of some builder's history.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub(super) builder: String,
    pub(super) entry: Entry,
    pub(super) is_undone: bool,
    /// Whether it is a rollback or a restore.
    pub(super) is_rollback: bool,
}

/// What one edit or click has changed in one chunk.
pub(super) struct ChunkChanges<'a> {
    key: &'a Key,
    /// The terrain before and after, if its blocks differ.
    pub(super) chunks: Option<[Chunk; 2]>,
    pub(super) blocks: ChunkMask,
    pub(super) entities: Vec<Change>,
}

impl Editor {
    /// The entries of all histories that may have changed the filter's area, the newest first.
    pub(super) fn edits_near(&self, filter: &LogFilter) -> Vec<Edit> {
        let memory = self.journal.memory();
        let mut edits = Vec::new();
        for builder in memory.history.builders() {
            let stacks = memory.history.stacks(builder);
            for (stack, is_undone) in [(&stacks.undo, false), (&stacks.redo, true)] {
                let dated = stack.iter().map(|entry| memory.history.as_last_made(entry));
                edits.extend(dated.filter(|entry| filter.may_reach(entry)).map(|entry| Edit {
                    builder: builder.clone(),
                    is_undone,
                    is_rollback: memory.history.rollbacks.includes(entry.number),
                    entry,
                }));
            }
        }
        edits.sort_by_key(|edit| Reverse(edit.entry.number));
        edits
    }

    /// The frames of an entry's own cassette, which must be pinned.
    pub(crate) fn frames_of(&self, entry: &Entry) -> Result<Frames> {
        let spool = self.journal.memory().spool(&self.journal.cassette_store, entry.original);
        Ok(Cassette::open_unchecked(spool, None)?.frames)
    }
}

impl<'a> ChunkChanges<'a> {
    /// The chunks in which `frames` change blocks or entities.
    pub(super) fn keys(frames: &Frames) -> BTreeSet<Key> {
        let changed = frames.changes.iter().filter(|(key, frame)| frame.is_edit(key.layer));
        changed.map(|(key, _)| key.in_layer(Layer::Terrain)).collect()
    }

    pub(super) fn of(world: &World, frames: &Frames, key: &'a Key) -> Result<Self> {
        let height = world.height(&key.dimension)?;
        let Difference { after, blocks, removed, added, .. } = Difference::of(frames, key, height)?;
        let frame = frames.changes.get(key).filter(|_| !blocks.is_empty());
        let before =
            frame.map(|it| world.open_chunk(key, load(&it.before)?.as_ref())).transpose()?;
        let anchor = |data: &_| Canvas::entity_anchor(data, key.chunk, height);
        let entities = Change::of_entities(&removed, &added, anchor);
        Ok(Self { key, chunks: before.flatten().zip(after).map(Into::into), blocks, entities })
    }

    /// Drops the changes that a filter does not take.
    pub(super) fn filtered(mut self, filter: &LogFilter) -> Result<Self> {
        let (key, dimension) = (self.key, &self.key.dimension);
        self.entities.retain(|change| filter.takes_change(dimension.as_str(), change));
        let inside = self.blocks.sections().map(|(y, cells)| (y, filter.inside(key, y, cells)));
        self.blocks = inside.collect();
        if let Some([before, after]) = self.chunks.as_ref().filter(|_| filter.tests_blocks()) {
            let mut taken = ChunkMask::default();
            for pos in self.positions(&self.blocks) {
                let state = |chunk: &Chunk| chunk.block(pos).map_err(|fault| key.problem(fault));
                let states = [state(before)?, state(after)?];
                let has_new_data = !is_replacement(states)
                    && before.block_entities().get(&pos) != after.block_entities().get(&pos);
                if filter.takes_block(states, has_new_data) {
                    taken.insert(pos);
                }
            }
            self.blocks = taken;
        }
        Ok(self)
    }

    pub(super) fn count(&self) -> u64 {
        u64::from(self.blocks.count()) + self.entities.len() as u64
    }

    /// The changes to the blocks in `cells`, and then those to entities.
    pub(super) fn each(&self, cells: &'a ChunkMask) -> impl Iterator<Item = Result<Change>> {
        let blocks = self.positions(cells).filter_map(|pos| {
            let change = Change::of_block(self.chunks.as_ref()?.each_ref(), pos);
            Some(change.map_err(|fault| self.key.problem(fault).into()))
        });
        blocks.chain(self.entities.iter().cloned().map(Ok))
    }

    fn positions(&self, cells: &ChunkMask) -> impl Iterator<Item = BlockPos> {
        cells.sections().flat_map(|(y, cells)| {
            let section = self.key.chunk.section(y);
            cells.cells().map(move |cell| section.block(cell))
        })
    }
}
