//! Finding changes, by hand and by command alike.

use super::change::{Change, Target};
use super::edits::{ChunkChanges, Edit};
use super::{Action, LogFilter, LogRecord};
use crate::cassette::Frames;
use crate::{Editor, Result};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::Layer;
use chunkwright_geom::{BlockPos, ChunkPos};
use chunkwright_nbt::Compound;
use chunkwright_world::{Key, Progress};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;

/// One thing that a lookup has found.
#[derive(Clone, Debug)]
pub struct Logged {
    /// The key or the UUID of whoever did it.
    pub builder: String,
    /// In milliseconds since 1970.
    pub time: u64,
    /// The id of the dimension.
    pub dimension: String,
    /// The block, or where the builder stood.
    pub position: BlockPos,
    /// What was done. A replaced block counts as placed.
    pub action: Action,
    /// The block, or the entity's type, before and after.
    pub sides: [Option<String>; 2],
    /// The saved data before and after. If the block or entity stayed, only the part that differs.
    pub data: [Compound; 2],
    /// The game version that the data is in.
    pub version: DataVersion,
    /// The command, or the change of rights. `None` for work by hand.
    pub text: Option<String>,
    /// For an edit by command, the number of its entry, and whether that has been undone.
    pub entry: Option<(u64, bool)>,
}

/// How many things each builder did in each chunk: by builder, dimension and chunk.
pub type LoggedCount = BTreeMap<(String, String, ChunkPos), u64>;

impl Editor {
    /// What a filter takes, the newest first. Gives those whose indices lie in `wanted`.
    pub fn look_up(
        &self,
        filter: &LogFilter,
        wanted: Range<u64>,
        progress: &Progress,
    ) -> Result<Vec<Logged>> {
        let _pin = self.journal.memory().pin_cassettes();
        let mut edits = self.edits_taken(filter).into_iter().peekable();
        let mut page = Page { to_skip: wanted.start, room: wanted.count(), found: Vec::new() };
        let mut records = self.records(filter, progress)?;
        while !page.is_full() {
            let record = records.next().transpose()?;
            let last_older = record.as_ref().map_or(0, |record| record.after_entry);
            while let Some(edit) =
                edits.next_if(|it| it.entry.number > last_older && !page.is_full())
            {
                self.look_in_edit(&edit, filter, &mut page, progress)?;
            }
            let Some(record) = record else { break };
            let change = record.change();
            if filter.takes_record(&record, change.as_ref()) && !page.is_full() && !page.skips(1) {
                page.found.push(Logged::of_record(record, change));
            }
        }
        Ok(page.found)
    }

    /// Counts all that a filter takes.
    pub fn count_logged(&self, filter: &LogFilter, progress: &Progress) -> Result<LoggedCount> {
        let (_pin, mut counts) = (self.journal.memory().pin_cassettes(), LoggedCount::new());
        for record in self.records(filter, progress)? {
            let record = record?;
            if filter.takes_record(&record, record.change().as_ref()) {
                *counts
                    .entry((record.builder, record.dimension, record.position.chunk()))
                    .or_default() += 1;
            }
        }
        for Edit { builder, entry, .. } in self.edits_taken(filter) {
            let frames = self.frames_of(&entry)?;
            let keys = self.keys_in_area(&frames, filter)?;
            progress.expect(keys.len());
            let count = |key: Key| {
                progress.step()?;
                let count = match self.plain_count(&frames, &key, filter)? {
                    Some(count) => count,
                    None => {
                        ChunkChanges::of(self.world(), &frames, &key)?.filtered(filter)?.count()
                    }
                };
                Ok((key, count))
            };
            for (key, count) in keys.into_par_iter().map(count).collect::<Result<Vec<_>>>()? {
                *counts
                    .entry((builder.clone(), key.dimension.to_string(), key.chunk))
                    .or_default() += count;
            }
        }
        counts.retain(|_, count| *count > 0);
        Ok(counts)
    }

    /// The chunks that `frames` change, and that a filter's area may touch.
    pub(super) fn keys_in_area(&self, frames: &Frames, filter: &LogFilter) -> Result<Vec<Key>> {
        let mut keys = Vec::from_iter(ChunkChanges::keys(frames));
        if let Some((dimension, area)) = &filter.area {
            let height = self.world().height(dimension)?;
            keys.retain(|key| {
                key.dimension == *dimension && area.may_touch(key.chunk.bounds(height))
            });
        }
        Ok(keys)
    }

    fn edits_taken(&self, filter: &LogFilter) -> Vec<Edit> {
        let mut edits = self.edits_near(filter);
        edits.retain(|edit| filter.takes_entry(&edit.builder, &edit.entry));
        edits
    }

    fn look_in_edit(
        &self,
        edit: &Edit,
        filter: &LogFilter,
        page: &mut Page,
        progress: &Progress,
    ) -> Result<()> {
        let frames = self.frames_of(&edit.entry)?;
        for key in self.keys_in_area(&frames, filter)? {
            progress.check()?;
            if page.is_full()
                || self.plain_count(&frames, &key, filter)?.is_some_and(|it| page.skips(it))
            {
                continue;
            }
            let changes = ChunkChanges::of(self.world(), &frames, &key)?.filtered(filter)?;
            if page.skips(changes.count()) {
                continue;
            }
            let skipped = std::mem::take(&mut page.to_skip) as usize;
            for change in
                changes.each(&changes.blocks).skip(skipped).take(page.room - page.found.len())
            {
                page.found.push(Logged {
                    text: Some(edit.entry.command.clone()),
                    entry: Some((edit.entry.number, edit.is_undone)),
                    ..Logged::of(
                        edit.builder.clone(),
                        edit.entry.made * 1000,
                        key.dimension.to_string(),
                        change?,
                    )
                });
            }
        }
        Ok(())
    }

    /// How many changes of a chunk a filter takes, if the cassette's table says so.
    fn plain_count(&self, frames: &Frames, key: &Key, filter: &LogFilter) -> Result<Option<u64>> {
        let bounds = key.chunk.bounds(self.world().height(&key.dimension)?);
        let takes_all = !filter.tests_blocks()
            && filter.area.as_ref().is_none_or(|(_, area)| area.covers(bounds))
            && !frames.changes.contains_key(&key.in_layer(Layer::Entities));
        let effect = frames.changes.get(key).map(|frame| frame.effect);
        Ok(effect.filter(|it| takes_all && !it.otherwise).map(|it| it.blocks.into()))
    }
}

/// The part of a lookup that is wanted.
struct Page {
    to_skip: u64,
    room: usize,
    found: Vec<Logged>,
}

impl Page {
    fn is_full(&self) -> bool {
        self.found.len() >= self.room
    }

    /// Passes over `count` things, if all of them come before the page.
    fn skips(&mut self, count: u64) -> bool {
        self.to_skip.checked_sub(count).inspect(|&rest| self.to_skip = rest).is_some()
    }
}

impl Logged {
    fn of(builder: String, time: u64, dimension: String, change: Change) -> Self {
        let (action, sides) = match &change.target {
            Target::Block(states) => (
                Action::of_block(*states, change.has_data())[0],
                states.map(|it| Some(it.to_string())),
            ),
            Target::Entity(_, types) => (Action::Entity, types.clone()),
        };
        let Change { position, version, fields, .. } = change;
        let data = fields.map(|fields| fields.to_data());
        Self {
            builder,
            time,
            dimension,
            position,
            action,
            sides,
            data,
            version,
            text: None,
            entry: None,
        }
    }

    fn of_record(record: LogRecord, change: Option<Change>) -> Self {
        let (action, text) = (record.text_action(), record.text());
        let LogRecord { builder, id: time, dimension, position, .. } = record;
        if let Some(change) = change {
            return Self { text, ..Self::of(builder, time, dimension, change) };
        }
        let ((sides, data, entry), version) = (Default::default(), DataVersion::NEWEST);
        Self { builder, time, dimension, position, action, sides, data, version, text, entry }
    }
}
