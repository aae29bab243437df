//! One chunk during a pass.

use super::ZoneBounds;
use crate::cassette::{Effect, Frame};
use crate::entity_buffer::EntityBuffer;
use crate::join::OpenJoins;
use crate::mask::MaskContext;
use crate::outcome::{Lacking, Tally};
use crate::recorder::Recorder;
use crate::{Block, Mask, Result};
use chunkwright_blocks::{Biome, DataVersion};
use chunkwright_chunk::{Chunk, ChunkMask, ChunkWriter, Record, Section};
use chunkwright_chunk::{Ticks, position_of};
use chunkwright_convert::{Converter, reset_foreign_times};
use chunkwright_geom::{BlockPos, Bounds, SectionMask, Seed};
use chunkwright_nbt::Compound;
use chunkwright_world::{ChunkCache, DimensionId, Key, Spool};
use std::sync::Arc;

/// One chunk during a pass.
#[derive(Debug)]
pub struct Canvas<'a> {
    pub(crate) key: &'a Key,
    pub(super) selected: &'a ChunkMask,
    pub(super) writable: &'a ChunkMask,
    pub(super) zone_bounds: Option<&'a ZoneBounds>,
    pub(super) mask_context: MaskContext<'a>,
    pub(super) writer: ChunkWriter<'a>,
    pub(crate) tally: &'a mut Tally,
    /// The blocks that were placed with their connections left open.
    pub(crate) to_join: ChunkMask,
    pub(crate) recorder: &'a Recorder<'a>,
    pub(crate) seed: Seed,
    /// Its entities, once they have been asked for.
    pub(crate) entity_buffer: Option<EntityBuffer>,
    /// The positions at which entities were added or removed.
    pub(crate) moves: Vec<BlockPos>,
}

/// What a pass did to one chunk.
#[derive(Default)]
pub(super) struct Painted {
    pub(super) frames: Vec<(Key, Frame)>,
    pub(super) bounds: Option<Bounds>,
    pub(super) to_join: Option<OpenJoins>,
}

impl<'a> Canvas<'a> {
    /// The chunk as it was before this pass.
    pub fn chunk(&self) -> &'a Chunk {
        self.writer.chunk()
    }

    /// The selected positions.
    pub fn selected(&self) -> &'a ChunkMask {
        self.selected
    }

    /// The selected positions that the builder's [`Restrictions`] allow. Writes elsewhere are dropped.
    pub fn writable(&self) -> &'a ChunkMask {
        self.writable
    }

    /// The writable positions that pass `mask`. A changer may draw from the same seed.
    pub fn passing(&self, mask: &Mask, seed: Seed) -> Result<ChunkMask> {
        self.mask_context.passing(mask, self.key.chunk, self.writable, seed)
    }

    /// The dimension as it was before this edit.
    pub(crate) fn before_the_edit(&self) -> &'a ChunkCache<'a> {
        self.mask_context.before()
    }

    /// The blocks of section `y` before this pass.
    pub fn section(&self, y: i32) -> Result<&'a Section> {
        Ok(self.chunk().section(y).map_err(|fault| self.key.problem(fault))?)
    }

    /// The blocks of section `y` with what this pass has written so far.
    pub(crate) fn painted(&self, y: i32) -> Result<&Section> {
        Ok(self.writer.section(y).map_err(|fault| self.key.problem(fault))?)
    }

    /// The block entity at `pos` with what this pass has written so far.
    pub(crate) fn painted_block_entity(&self, pos: BlockPos) -> Option<&Compound> {
        self.writer.block_entity(pos)
    }

    /// Gives the cells in `mask` of section `y` the blocks that they have in `source`.
    pub fn write(&mut self, y: i32, source: &Section, mask: &SectionMask) -> Result<()> {
        let mask = mask & self.writable.section(y);
        self.recorder.note_written(self.key, y, &mask);
        let written = self.writer.write(y, source, &mask);
        Ok(written.map_err(|fault| self.key.problem(fault))?)
    }

    /// Like [`Self::write`], but a block that becomes another keeps what that one can hold of its
    /// data. The rest becomes a warning.
    pub(crate) fn retype(&mut self, y: i32, source: &Section, mask: &SectionMask) -> Result<()> {
        let mask = mask & self.writable.section(y);
        self.recorder.note_written(self.key, y, &mask);
        let written = self.writer.retype(y, source, &mask, &mut self.tally.losses);
        Ok(written.map_err(|fault| self.key.problem(fault))?)
    }

    /// Puts one block in all the cells in `mask` of section `y`.
    pub fn fill(&mut self, y: i32, block: &Block, mask: &SectionMask) -> Result<()> {
        self.write(y, &Section::uniform(block.state), mask)?;
        let Some(data) = &block.data else { return Ok(()) };
        let (section, typed_in) = (self.chunk().pos().section(y), self.recorder.world.version());
        for pos in (mask & self.writable.section(y)).cells().map(|cell| section.block(cell)) {
            if let Some(data) = self.convert_block_entity(pos, data.clone(), typed_in)? {
                self.writer.set_block_entity(pos, data);
            }
        }
        Ok(())
    }

    /// Puts the tags of `data`, which is in the world's version, over those of the block entities
    /// in `mask` of section `y`.
    pub(crate) fn merge_block_data(
        &mut self,
        y: i32,
        data: &Compound,
        mask: &SectionMask,
    ) -> Result<()> {
        let (section, typed_in) = (self.chunk().pos().section(y), self.recorder.world.version());
        for pos in (mask & self.writable.section(y)).cells().map(|cell| section.block(cell)) {
            if let Some(data) = self.convert_block_entity(pos, data.clone(), typed_in)? {
                let kept = self.writer.block_entity(pos).cloned().unwrap_or_default();
                self.writer
                    .set_block_entity(pos, Compound::from_iter(kept.into_iter().chain(data)));
            }
        }
        Ok(())
    }

    /// Gives the block that has been written at `pos` a block entity of the version `from`. What
    /// cannot be converted for this chunk becomes a warning.
    pub fn set_block_entity_from(
        &mut self,
        pos: BlockPos,
        data: Compound,
        from: DataVersion,
    ) -> Result<()> {
        if self.may_write(pos)
            && let Some(data) = self.convert_block_entity(pos, data, from)?
        {
            self.writer.set_block_entity(pos, data);
        }
        Ok(())
    }

    /// A block entity of the version `from`, as the block that has been written at `pos` stores it.
    fn convert_block_entity(
        &mut self,
        pos: BlockPos,
        mut data: Compound,
        from: DataVersion,
    ) -> Result<Option<Compound>> {
        let state = self.painted(pos.y >> 4)?.get(pos.cell());
        // Only a mod knows the id for its block, but the block entity that is there shows it.
        if !state.kind().is_vanilla()
            && !data.contains("id")
            && let Some(id) = self.writer.block_entity(pos).and_then(|old| old.get("id"))
        {
            data.insert("id", id.clone());
        }
        let converter = Converter::new(from, self.chunk().version());
        Ok(converter.block_entity(state, data, &mut self.tally.losses))
    }

    /// Resets the game times that this world cannot have set, in a block entity or an entity that
    /// may come from another. Timers that are reset become a warning.
    pub fn reset_foreign_times(&mut self, data: &mut Compound) {
        reset_foreign_times(data, self.game_time(), &mut self.tally.losses);
    }

    /// The world's game time. A server saves chunks more often than `level.dat`, so this chunk's
    /// time may be the later one.
    pub(crate) fn game_time(&self) -> i64 {
        let of_level = self.recorder.world.folder().level().map(|level| level.game_time);
        of_level.max(self.chunk().tag("LastUpdate").and_then(|time| time.as_int())).unwrap_or(0)
    }

    /// Gives the block that has been written at `pos` a block entity of this chunk's version.
    pub fn set_block_entity(&mut self, pos: BlockPos, data: impl Into<Arc<Compound>>) {
        if self.writable.contains(pos) {
            self.writer.set_block_entity(pos, data);
        }
    }

    /// Empties the block entities at the positions that pass a test, even where the block stays.
    pub fn empty_block_entities(&mut self, test: impl Fn(BlockPos) -> bool) {
        self.writer.empty_block_entities(|pos| self.writable.contains(pos) && test(pos));
    }

    /// Schedules a tick, provided that this pass changes the block at its `x`, `y` and `z`.
    pub fn add_tick(&mut self, which: Ticks, tick: Compound) {
        if position_of(&tick).is_some_and(|pos| self.may_write(pos)) {
            self.writer.add_tick(which, tick);
        }
    }

    /// Sets the biome of the cells in `mask` of section `y`. The game keeps one for each cube of
    /// 4x4x4 blocks, or in 1.14 for each column, so the rest of those changes too. One that reaches
    /// outside the builder's zones stays as it is.
    pub fn set_biome(&mut self, y: i32, biome: Biome, mask: &SectionMask) -> Result<()> {
        let cells = self.confine_biome(y, biome, mask & self.writable.section(y))?;
        let written = self.writer.set_biome(y, biome, &cells);
        Ok(written.map_err(|fault| self.key.problem(fault))?)
    }

    /// Counts `count` occurrences of a problem. The warning is the text, then the total.
    pub(crate) fn note(&mut self, text: String, count: u64) {
        self.tally.note(text, count);
    }

    /// Has these cells of section `y` join their neighbours after the pass.
    pub(crate) fn leave_joins_open(&mut self, y: i32, mask: &SectionMask) {
        self.to_join.add(y, &(mask & self.writable.section(y)));
    }

    pub(crate) fn may_write(&self, pos: BlockPos) -> bool {
        pos.chunk() == self.key.chunk && self.writable.contains(pos)
    }

    /// Whether a new biome at these positions would be stored, but not shown.
    pub(super) fn shows_only_lowest_biomes(&self, positions: &ChunkMask) -> bool {
        let lowest = positions.section(0).cells().next();
        self.key.dimension == DimensionId::overworld()
            && self.chunk().has_numbered_biome_cubes()
            && lowest.is_none_or(|cell| cell >= 4 * 256)
    }

    /// Turns the changes into frames. `record` holds the chunk as it was, and `joins` takes the
    /// positions that are still to be joined.
    pub(super) fn finish(mut self, record: &Record, joins: &Arc<Spool>) -> Result<Painted> {
        let (key, chunk, recorder, selected) =
            (self.key, self.chunk(), self.recorder, self.selected);
        let to_join = OpenJoins::of(&self, joins)?;
        let entity_buffer = self.entity_buffer.take();
        if let Some(entity_buffer) = &entity_buffer {
            self.writer.set_inline_entities(entity_buffer.inline());
        }
        let new = match self.writer.finish() {
            Ok(new) => new,
            Err(cause) => {
                let lacking = Lacking::try_from(cause).map_err(|cause| key.refusal(cause))?;
                self.tally.outdated(chunk.version(), lacking, selected.count());
                return Ok(Painted::default());
            }
        };
        let mut frames = Vec::new();
        if let Some(entity_buffer) = entity_buffer {
            frames.extend(entity_buffer.frame(recorder).transpose()?);
            self.tally.entities.merge(entity_buffer.counter);
        }
        let bounds = (self.moves.iter().map(|&pos| Bounds::new(pos, pos)))
            .chain(new.as_ref().and_then(|new| new.changed.bounds(chunk.pos())))
            .reduce(Bounds::union);
        let Some(new) = new else { return Ok(Painted { frames, bounds, to_join }) };
        let effect = Effect::of_rewritten(&new, key.chunk);
        frames.push(recorder.frame(key, Some(record), Some(&new.record), effect)?);
        frames.extend(recorder.points_frame(key, |points| {
            points.invalidate(&new.changed, |pos| self.writer.loses_point_of_interest(pos));
            Ok(())
        })?);
        Ok(Painted { frames, bounds, to_join })
    }
}
