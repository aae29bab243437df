//! Taking back the changes that a filter picks, or making them again.
//!
//! Each chunk's changes are played one by one: for a rollback from the newest to the oldest. A change
//! is played only where its result is still there. A block that a change outside the filter has put
//! there since stays, even if it is the same block.

use super::change::{Change, Played, Target, essential, is_replacement};
use super::edits::{ChunkChanges, Edit};
use super::{LogFilter, LogRecord};
use crate::cassette::Frames;
use crate::history::Rollback;
use crate::transaction::Reporting;
use crate::{Canvas, Editor, Entry, Result, Selection, Transaction, Way};
use chunkwright_chunk::{Chunk, ChunkMask};
use chunkwright_geom::{ChunkPos, Mould};
use chunkwright_world::{DimensionId, Key};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;

/// A click's change or an edit, in one chunk.
struct Step<'a> {
    /// Sorts the steps by time: the latest entry so far, and for a click its record's id.
    order: (u64, u64),
    source: Source<'a>,
    /// Whether it is by the filter's builders and of its time.
    is_taken: bool,
}

enum Source<'a> {
    Hand(Change),
    /// An edit, and whether its entities are left alone.
    Edit(&'a Frames, bool),
}

/// The state of one chunk while its steps are played.
struct ChunkRollback<'a, 'c> {
    canvas: &'a mut Canvas<'c>,
    way: Way,
    /// The positions that hold later work.
    spared: ChunkMask,
    /// The positions at which the step that was last played found something else.
    conflicts: ChunkMask,
}

impl Transaction<'_> {
    /// Takes back the changes that `filter` picks, or with [`Way::Redo`] makes them again. Earlier
    /// rollbacks are never picked. While this edit stands, nobody can redo the edits that it has taken
    /// back.
    pub fn roll_back(&mut self, editor: &Editor, filter: &LogFilter, way: Way) -> Result<()> {
        let _pin = editor.journal.memory().pin_cassettes();
        let mut edits = editor.edits_near(filter);
        edits.retain(|edit| !edit.is_rollback);
        let is_taken = |builder, entry| filter.takes_entry(builder, entry);
        let mut taken = Vec::from_iter(edits.iter().filter(|it| is_taken(&it.builder, &it.entry)));
        self.rollback = Some(Rollback::of_edits(way, taken.iter().map(|it| it.entry.number)));
        taken.retain(|edit| !edit.is_undone);
        taken.iter().for_each(|edit| self.warn_of_parts_left(edit, filter));
        let records = self.records_taken(editor, filter, |_| true)?;
        let oldest = taken
            .last()
            .map(|it| it.entry.number)
            .into_iter()
            .chain(records.iter().map(|it| it.0.order.0))
            .min();
        let mut frames = Vec::new();
        for edit in edits
            .iter()
            .filter(|it| !it.is_undone && Some(it.entry.number) >= oldest && oldest.is_some())
        {
            let is_taken = is_taken(&edit.builder, &edit.entry);
            if is_taken || way == Way::Undo {
                let mut own = editor.frames_of(&edit.entry)?;
                editor.leave_out_undone(edit.entry.number, &mut own, |_| false, self.progress())?;
                frames.push((&edit.entry, is_taken, own));
            }
        }
        let mut steps = BTreeMap::<Key, Vec<Step<'_>>>::new();
        records.into_iter().for_each(|(step, key)| steps.entry(key).or_default().push(step));
        for (entry, is_taken, frames) in &frames {
            for key in editor.keys_in_area(frames, filter)? {
                let (order, source) =
                    ((entry.number, 0), Source::Edit(frames, filter.splits_a_move(entry)));
                steps.entry(key).or_default().push(Step { order, source, is_taken: *is_taken });
            }
        }
        self.play_steps(editor, steps, filter, way)
    }

    /// Takes back the clicks that the builder with these names has made within `time`.
    pub fn take_back_clicks(
        &mut self,
        editor: &Editor,
        names: &[String],
        time: Range<u64>,
    ) -> Result<()> {
        let (builders, taken_back) =
            (names.to_vec(), editor.journal.memory().history.clicks_taken_back(&names[0]));
        let filter = LogFilter { builders, time: time.clone(), ..LogFilter::default() };
        let mut steps = BTreeMap::<Key, Vec<Step<'_>>>::new();
        for (step, key) in self.records_taken(editor, &filter, |record| record.text().is_none())? {
            if !taken_back.iter().any(|time| time.contains(&step.order.1)) {
                steps.entry(key).or_default().push(step);
            }
        }
        self.rollback = Some(Rollback::of_clicks(time));
        self.play_steps(editor, steps, &filter, Way::Undo)
    }

    fn warn_of_parts_left(&mut self, Edit { builder, entry, .. }: &Edit, filter: &LogFilter) {
        let Entry { number, command, .. } = entry;
        let parts = [
            (entry.biomes > 0, "biomes"),
            (entry.changed == 0 && entry.chunks > 0, "whole chunks"),
            (filter.splits_a_move(entry), "entities that may have moved past the area's edge"),
        ];
        if let Some((_, part)) = parts.into_iter().find(|(is_left, _)| *is_left) {
            self.warn(format!(
                "{part} are left as they are; `//undo --entry {number} {builder}` takes back all of `{command}`"
            ));
        }
    }

    fn records_taken(
        &self,
        editor: &Editor,
        filter: &LogFilter,
        test: impl Fn(&LogRecord) -> bool,
    ) -> Result<Vec<(Step<'static>, Key)>> {
        let mut steps = Vec::new();
        for record in editor.records(filter, self.progress())? {
            let record = record?;
            steps.extend(
                Step::of_record(&record, filter).filter(|it| it.0.is_taken && test(&record)),
            );
        }
        Ok(steps)
    }

    fn play_steps(
        &mut self,
        editor: &Editor,
        mut steps: BTreeMap<Key, Vec<Step<'_>>>,
        filter: &LogFilter,
        way: Way,
    ) -> Result<()> {
        steps.retain(|key, steps| {
            steps.iter().any(|step| step.is_taken) && self.world().dimension(&key.dimension).is_ok()
        });
        let mut dimensions = BTreeMap::<DimensionId, BTreeMap<ChunkPos, _>>::new();
        for (key, steps) in steps {
            dimensions.entry(key.dimension).or_default().insert(key.chunk, steps);
        }
        dimensions.into_iter().try_for_each(|(dimension, steps)| {
            self.in_dimension(&dimension, |edit| edit.play_in_dimension(editor, steps, filter, way))
        })
    }

    fn play_in_dimension(
        &mut self,
        editor: &Editor,
        mut steps: BTreeMap<ChunkPos, Vec<Step<'_>>>,
        filter: &LogFilter,
        way: Way,
    ) -> Result<()> {
        self.hold(steps.keys().copied())?;
        let (dimension, progress) = (self.job().dimension, self.progress());
        progress.expect(steps.len());
        let cells_of = |(&chunk, steps): (&ChunkPos, &Vec<Step<'_>>)| {
            progress.step()?;
            let (key, mut cells) = (Key::terrain(dimension, chunk), ChunkMask::default());
            for step in steps.iter().filter(|step| step.is_taken) {
                match &step.source {
                    Source::Hand(change) => cells.insert(change.position),
                    Source::Edit(frames, _) => {
                        let changes =
                            ChunkChanges::of(editor.world(), frames, &key)?.filtered(filter)?;
                        cells = &cells | &changes.blocks;
                        changes.entities.iter().for_each(|change| cells.insert(change.position));
                    }
                }
            }
            Ok((chunk, cells))
        };
        let mut mould = Mould::new();
        for (chunk, cells) in steps.par_iter().map(cells_of).collect::<Result<Vec<_>>>()? {
            cells.sections().for_each(|(y, cells)| mould.insert_mask(chunk.section(y), cells));
        }
        let selection = Selection::new(mould);
        if way == Way::Undo {
            let area = Some((dimension.clone(), selection.clone()));
            let later =
                LogFilter { time: filter.time.start..u64::MAX, area, ..LogFilter::default() };
            for record in editor.records(&later, progress)? {
                if let Some((step, key)) =
                    Step::of_record(&record?, filter).filter(|it| !it.0.is_taken)
                    && let Some(steps) =
                        steps.get_mut(&key.chunk).filter(|_| key.dimension == *dimension)
                {
                    steps.push(step);
                }
            }
        }
        for steps in steps.values_mut() {
            steps.sort_by_key(|step| step.order);
            if way == Way::Undo {
                steps.reverse();
            }
        }
        self.pass(&selection, Reporting::Counted, |canvas| {
            let (key, (spared, conflicts)) = (canvas.key, Default::default());
            let mut chunk = ChunkRollback { canvas, way, spared, conflicts };
            for step in &steps[&key.chunk] {
                match &step.source {
                    Source::Hand(change) if step.is_taken => chunk.play(change.clone())?,
                    Source::Hand(change) => chunk.spare(change)?,
                    Source::Edit(frames, keeps_entities) => {
                        let mut changes = ChunkChanges::of(editor.world(), frames, key)?;
                        changes.entities.retain(|_| !keeps_entities);
                        let mut others = changes.blocks.clone();
                        if step.is_taken {
                            changes = changes.filtered(filter)?;
                            chunk.play_edit(&changes)?;
                            others = &others - &changes.blocks;
                        }
                        if way == Way::Undo {
                            chunk.spare_edit(&changes, &others)?;
                        }
                    }
                }
            }
            let conflicts = (&chunk.conflicts & chunk.canvas.writable()).count();
            chunk.canvas.tally.skipped.conflict += u128::from(conflicts);
            Ok(())
        })
    }
}

impl Step<'static> {
    fn of_record(record: &LogRecord, filter: &LogFilter) -> Option<(Self, Key)> {
        let change = record.change()?;
        let key = Key::terrain(&record.dimension.parse().ok()?, record.position.chunk());
        let is_taken = filter.takes_record(record, Some(&change));
        let order = (record.after_entry, record.id);
        Some((Self { order, source: Source::Hand(change), is_taken }, key))
    }
}

impl ChunkRollback<'_, '_> {
    fn play(&mut self, change: Change) -> Result<()> {
        let (pos, is_block) = (change.position, matches!(change.target, Target::Block(_)));
        if !self.canvas.may_write(pos) {
            return Ok(());
        }
        let change = if self.way == Way::Undo { change.reversed() } else { change };
        let played = match is_block && self.spared.contains(pos) {
            true => Played::Conflict,
            false => change.play(self.canvas)?,
        };
        let mut cell = ChunkMask::default();
        cell.insert(pos);
        // A block that is back as a whole outweighs what went wrong with its later changes.
        match (played, &change.target) {
            (Played::Conflict, _) => self.conflicts.insert(pos),
            (_, Target::Block(states)) if is_replacement(*states) => {
                self.conflicts = &self.conflicts - &cell;
            }
            _ => {}
        }
        Ok(())
    }

    /// Plays the blocks without data a section at a time, and the rest one by one.
    fn play_edit(&mut self, changes: &ChunkChanges<'_>) -> Result<()> {
        let mut with_data = ChunkMask::default();
        if let Some([before, after]) = &changes.chunks {
            let positions = before.block_entities().keys().chain(after.block_entities().keys());
            positions
                .filter(|pos| changes.blocks.contains(**pos))
                .for_each(|&pos| with_data.insert(pos));
            let sides = if self.way == Way::Undo { [after, before] } else { [before, after] };
            self.play_blocks(sides, &(&changes.blocks - &with_data))?;
        }
        changes.each(&with_data).try_for_each(|change| self.play(change?))
    }

    fn play_blocks(&mut self, [from, to]: [&Chunk; 2], cells: &ChunkMask) -> Result<()> {
        let (key, mut wrong) = (self.canvas.key, ChunkMask::default());
        for (y, cells) in cells.sections() {
            let problem = |fault| key.problem(fault);
            let (from, to) = (from.section(y).map_err(problem)?, to.section(y).map_err(problem)?);
            let now = self.canvas.painted(y)?;
            let [plain_now, plain_from, plain_to] = [now, from, to].map(|it| it.map(essential));
            let alike = plain_from.differences(&plain_to) - &plain_now.differences(&plain_from);
            let held = (cells.clone() - &(now.differences(from) - &alike)) - self.spared.section(y);
            wrong.add(y, &((cells & &now.differences(to)) - &held));
            self.canvas.write(y, to, &held)?;
        }
        self.conflicts = &(&self.conflicts - cells) | &wrong;
        Ok(())
    }

    /// Keeps the block that a change has put there, if it is still there.
    fn spare(&mut self, change: &Change) -> Result<()> {
        let pos = change.position;
        if let Target::Block([before, after]) = change.target
            && essential(before) != essential(after)
            && essential(self.canvas.painted(pos.y >> 4)?.get(pos.cell())) == essential(after)
        {
            self.spared.insert(pos);
        }
        Ok(())
    }

    /// The same for these cells of an edit.
    fn spare_edit(&mut self, changes: &ChunkChanges<'_>, cells: &ChunkMask) -> Result<()> {
        let (Some(chunks), key) = (&changes.chunks, self.canvas.key) else { return Ok(()) };
        for (y, cells) in cells.sections() {
            let plain = |chunk: &Chunk| {
                chunk.section(y).map(|it| it.map(essential)).map_err(|it| key.problem(it))
            };
            let (before, after) = (plain(&chunks[0])?, plain(&chunks[1])?);
            let gone = self.canvas.painted(y)?.map(essential).differences(&after);
            self.spared.add(y, &((cells & &before.differences(&after)) - &gone));
        }
        Ok(())
    }
}
