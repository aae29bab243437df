//! Running a transaction, and entering its cassette in the history.

use super::{Editor, Job};
use crate::block_log::LogRecord;
use crate::cassette::{Cassette, Frames};
use crate::history::{Retention, Step, check_room};
use crate::journal::Epoch;
use crate::recorder::Recorder;
use crate::sandbox::Written;
use crate::synchronizer::Margin;
use crate::transaction::Setup;
use crate::zones::Edge;
use crate::{Entry, Error, Outcome, Restrictions, Result, Transaction, isolated};
use bytesize::ByteSize;
use chunkwright_world::{Spill, Spool};
use std::time::UNIX_EPOCH;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Listing {
    InHistory,
    Unlisted,
    /// In no history, but in the block log.
    ByHand,
}

impl Editor {
    /// Makes one edit from the passes that `work` runs: all of them or, after an error, none.
    ///
    /// `work` runs on the calling thread, and runs again from the start after a lock conflict with
    /// another builder. Each of its passes must be [`isolated`], or else the whole call.
    pub fn edit<E: From<Error>>(
        &self,
        job: &Job<'_>,
        work: impl FnMut(&mut Transaction<'_>) -> Result<(), E>,
    ) -> Result<Outcome, E> {
        self.transact(job, Listing::InHistory, work)
    }

    /// As [`edit`](Self::edit), under `restrictions`. Gives `None`, and changes nothing, if the edit
    /// would reach outside their zones.
    pub fn edit_restricted<E: From<Error>>(
        &self,
        job: &Job<'_>,
        restrictions: &Restrictions,
        mut work: impl FnMut(&mut Transaction<'_>) -> Result<(), E>,
    ) -> Result<Option<Outcome>, E> {
        let mut crosses = false;
        let outcome = self.edit(job, |edit| {
            edit.restrict(restrictions.with_edge(Edge::Refuse));
            let result = work(edit);
            crosses = edit.has_met_edge();
            if crosses { Err(Error::OutsideZones.into()) } else { result }
        });
        if crosses { Ok(None) } else { outcome.map(Some) }
    }

    /// Makes the change of one click. It is in no history, but each block and entity that it changes
    /// gets a record in the block log.
    pub fn edit_by_hand<E: From<Error>>(
        &self,
        job: &Job<'_>,
        work: impl FnMut(&mut Transaction<'_>) -> Result<(), E>,
    ) -> Result<Outcome, E> {
        self.journal.memory().check_not_atomic()?;
        self.transact(job, Listing::ByHand, work)
    }

    /// Makes a change that is in no history, such as generating chunks. It is as safe as any other.
    pub fn edit_unlisted<E: From<Error>>(
        &self,
        job: &Job<'_>,
        work: impl FnMut(&mut Transaction<'_>) -> Result<(), E>,
    ) -> Result<Outcome, E> {
        self.journal.memory().check_not_atomic()?;
        self.transact(job, Listing::Unlisted, work)
    }

    fn transact<E: From<Error>>(
        &self,
        job: &Job<'_>,
        listing: Listing,
        mut work: impl FnMut(&mut Transaction<'_>) -> Result<(), E>,
    ) -> Result<Outcome, E> {
        // A click does not wait in its builder's queue, only for its chunks.
        let queue = (listing == Listing::InHistory).then_some(job.builder);
        self.introduce(job.builder, job.command, job.progress);
        self.synchronizer.run(queue, job.progress, |locks| {
            let epoch = self.journal.begin()?;
            let ((file, spool), base) = (self.journal.cassette_store.blank(), Frames::default());
            let mut recorder = Recorder::new(&self.world, &base, spool);
            if self.sandboxed.is_some() {
                recorder.spool = Spool::new(Spill::Temporary);
                recorder.written = Some(Written::default());
            }
            // New UUIDs differ between a builder's edits, even in runs with the same seed.
            let entity_seed = job.seed.derive(self.journal.memory().history.last_entry);
            let setup = Setup { locks, sync_threshold: self.sync_threshold, entity_seed };
            let mut transaction = Transaction::new(*job, setup, recorder);
            work(&mut transaction)?;
            Ok(isolated(|| self.enter_edit(job, listing, epoch, file, transaction))?)
        })
    }

    fn enter_edit(
        &self,
        job: &Job<'_>,
        listing: Listing,
        epoch: Epoch,
        file: u64,
        mut transaction: Transaction<'_>,
    ) -> Result<Outcome> {
        let strategy = transaction.strategy;
        let max_size = transaction.restrictions.history_size.map_or(self.config.max_size, ByteSize);
        if let Some(sandboxed) = &self.sandboxed {
            return sandboxed.keep(self, transaction, max_size);
        }
        let (files, rollback) =
            (std::mem::take(&mut transaction.files), transaction.rollback.take());
        let (mut recorder, tally, bounds) = transaction.finish()?;
        let mut outcome = Outcome { bounds, ..tally.outcome(&recorder.frames) };
        if outcome.entities.removed > 0 || recorder.frames.whole.replaces_chunks() {
            self.check_may_delete()?;
        }
        if recorder.frames.is_empty() {
            // Clicks that later work has replaced are done with too, or none before them could be undone.
            let clicks = rollback.filter(|it| it.clicks.is_some());
            if !files.is_empty() || clicks.is_some() {
                let mut memory = self.admit(epoch, job.progress, &files)?;
                clicks.into_iter().for_each(|it| memory.enter(job.builder, Step::RolledBack(it)));
            }
            return Ok(outcome);
        }
        let records = (listing == Listing::ByHand)
            .then(|| LogRecord::of_click(&self.world, &recorder.frames));
        let records = records.transpose()?;
        // This edit clears the light of neighbouring chunks without locking them. An edit there may
        // be clearing the light of our chunks, so from here on such edits run one at a time.
        let changed = recorder.frames.terrain().map(|(key, _)| key.clone());
        let _turn = self.light_locks.lock(changed, Margin::Light, job.progress)?;
        if self.journal.memory().epoch != epoch {
            recorder.rebase()?;
        }
        recorder.finish(job.progress, |_| false)?;
        let cassette = Cassette::seal(recorder.spool, recorder.frames, false)?;
        check_room(&self.world, &self.journal.cassette_store, [&cassette.spool], &cassette.frames)?;
        self.save_before(&cassette.frames)?;
        let mut memory = self.admit(epoch, job.progress, &files)?;
        let original =
            memory.enter_cassette(&self.world, &self.journal.cassette_store, file, &cassette);
        self.announce(Some(job.builder), &cassette.frames, strategy);
        if listing != Listing::InHistory {
            memory.enter(job.builder, Step::Unlisted(original));
            records.into_iter().for_each(|records| memory.enter_records(job.builder, records));
            return Ok(outcome);
        }
        let entry = Entry {
            number: memory.history.last_entry + 1,
            made: UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            command: job.command.to_owned(),
            dimension: job.dimension.to_string(),
            changed: outcome.changed,
            biomes: outcome.biomes,
            entities: outcome.entities,
            chunks: cassette.frames.chunks(),
            bounds,
            original,
            latest: None,
        };
        outcome.entry = Some(entry.number);
        let retention = Retention { max_size, keep_days: self.config.keep_days };
        memory.enter_entry(job.builder, entry, retention);
        if let Some(mut rollback) = rollback {
            rollback.entry = outcome.entry;
            memory.enter(job.builder, Step::RolledBack(rollback));
        }
        Ok(outcome)
    }
}
