//! Adding records to the block log, and going through those that it has.

use super::database::Reader;
use super::{Action, LogFilter, LogRecord, Subject};
use crate::{Editor, Error, Result, isolated};
use chunkwright_geom::BlockPos;
use chunkwright_world::{Access, DimensionId, Progress};
use std::ops::Range;

/// How many ids are fetched at a time where no area narrows the search.
const PAGE: u32 = 4096;

/// The records of a filter's time and area, or else of its time and builders, the newest first.
/// The filter's other conditions are not applied.
pub(super) struct Records<'a> {
    filter: &'a LogFilter,
    progress: &'a Progress,
    /// Those that the database lacks, the newest last.
    recent: Vec<LogRecord>,
    reader: Option<Reader<'a>>,
    /// The next ones of the database, the newest last.
    ids: Vec<u64>,
    /// The time whose ids are still to be fetched.
    unfetched: Range<u64>,
}

impl Editor {
    /// Notes a command that was given at a place. It is durable after the next save.
    pub fn log_command(
        &self,
        builder: &str,
        place: (&DimensionId, BlockPos),
        line: &str,
    ) -> Result<()> {
        self.log(builder, LogRecord::of_text(Subject::Command, place, line))
    }

    /// Notes a change of rights, as [`log_command`](Self::log_command) does a command.
    pub fn log_rights(
        &self,
        builder: &str,
        place: (&DimensionId, BlockPos),
        text: &str,
    ) -> Result<()> {
        self.log(builder, LogRecord::of_text(Subject::Rights, place, text))
    }

    /// Removes the records from before a time in milliseconds since 1970 for good, and says how many
    /// there were. The histories stay as they are. A dry run only counts them.
    pub fn purge_log(&self, before: u64, progress: &Progress) -> Result<u64> {
        self.check_real()?;
        if self.world().access() == Access::Read {
            let filter = LogFilter { time: 0..before, ..LogFilter::default() };
            return self.records(&filter, progress)?.map(|it| it.map(|_| 1)).sum();
        }
        self.save()?;
        isolated(|| self.journal.purge_log(before))
    }

    /// A time in milliseconds since 1970 before which lies all that the log has so far.
    pub fn end_of_log(&self) -> u64 {
        self.journal.memory().next_record() + 1
    }

    /// The number of a builder's latest rollback or restore that has not been undone.
    pub fn last_rollback(&self, builder: &str) -> Option<u64> {
        let history = &self.journal.memory().history;
        let mut numbers = history.stacks(builder).undo.iter().map(|entry| entry.number);
        numbers.rfind(|&number| history.rollbacks.includes(number))
    }

    /// The time of a builder's last `count` clicks that have not been taken back, and how many
    /// there are. `names` are the builder's key and UUID.
    pub fn last_clicks(
        &self,
        names: &[String],
        count: usize,
        progress: &Progress,
    ) -> Result<(Range<u64>, usize)> {
        let taken_back = self.journal.memory().history.clicks_taken_back(&names[0]);
        let filter = LogFilter { builders: names.to_vec(), ..LogFilter::default() };
        let (mut time, mut found) = (0..0, 0);
        for record in self.records(&filter, progress)? {
            let record = record?;
            let LogRecord { id, part, .. } = record;
            if record.text().is_some()
                || !filter.takes_builder(&record.builder)
                || taken_back.iter().any(|time| time.contains(&id))
            {
                continue;
            }
            time = id..time.end.max(id + 1);
            found += usize::from(part == 0);
            if found == count {
                break;
            }
        }
        Ok((time, found))
    }

    pub(super) fn records<'a>(
        &'a self,
        filter: &'a LogFilter,
        progress: &'a Progress,
    ) -> Result<Records<'a>> {
        // In this order none is missed: a record leaves the history only once the database has it.
        let time = filter.time.start..filter.time.end.max(filter.time.start);
        let mut recent = Vec::from_iter(
            self.journal.memory().history.records.range(time.clone()).map(|it| it.1.clone()),
        );
        let reader = self.journal.block_log.read()?;
        recent.retain(|record| reader.as_ref().is_none_or(|it| record.id > it.last_id));
        Ok(Records { filter, progress, recent, reader, ids: Vec::new(), unfetched: time })
    }

    fn log(&self, builder: &str, record: LogRecord) -> Result<()> {
        self.journal.begin()?;
        let mut memory = self.journal.memory();
        memory.check_not_atomic()?;
        memory.enter_records(builder, vec![record]);
        Ok(())
    }
}

impl Records<'_> {
    fn next_stored(&mut self) -> Result<Option<LogRecord>> {
        let Some(reader) = &mut self.reader else { return Ok(None) };
        self.progress.check().map_err(Error::from)?;
        if self.ids.is_empty() && !self.unfetched.is_empty() {
            (self.ids, self.unfetched.end) = fetch(reader, self.filter, &self.unfetched)?;
        }
        self.ids.pop().map(|id| reader.record(id)).transpose()
    }
}

impl Iterator for Records<'_> {
    type Item = Result<LogRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        self.recent.pop().map(Ok).or_else(|| self.next_stored().transpose())
    }
}

/// The newest ids of `time` in ascending order, and the time before which more may lie.
fn fetch(reader: &Reader<'_>, filter: &LogFilter, time: &Range<u64>) -> Result<(Vec<u64>, u64)> {
    if let Some((dimension, area)) = filter.area.as_ref().filter(|it| !it.1.spans_the_world()) {
        let Some(bounds) = area.bounds() else { return Ok((Vec::new(), 0)) };
        let mut ids =
            reader.ids_in((dimension.as_str(), bounds), time, |pos| area.contains(pos))?;
        ids.sort_unstable();
        return Ok((ids, 0));
    }
    let builders = filter.builders.iter().map(|it| Some(&**it));
    let mut ids = Vec::new();
    for builder in builders.chain(filter.builders.is_empty().then_some(None)) {
        ids.extend(reader.newest_ids(builder, time, PAGE)?);
    }
    ids.sort_unstable();
    ids.dedup();
    let ids = ids.split_off(ids.len().saturating_sub(PAGE as usize));
    let rest = if ids.len() == PAGE as usize { ids[0] } else { 0 };
    Ok((ids, rest))
}

impl LogRecord {
    pub(super) fn text_action(&self) -> Action {
        if self.subject == Subject::Rights { Action::Rights } else { Action::Command }
    }
}
