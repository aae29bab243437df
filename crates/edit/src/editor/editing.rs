//! Running a transaction, and entering its cassette in the history.

use super::{Editor, Job};
use crate::cassette::{Cassette, Frames};
use crate::history::{Step, check_room};
use crate::recorder::Recorder;
use crate::sandbox::Written;
use crate::{Entry, Error, Outcome, Result, Transaction, isolated};
use bytesize::ByteSize;
use chunkwright_world::{Spill, Spool};
use std::time::UNIX_EPOCH;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Listing {
    InHistory,
    Unlisted,
}

impl Editor {
    /// Makes one edit from the passes that `work` runs: all of them or, after an error, none.
    ///
    /// `work` runs on the calling thread, and runs again from the start if it had to give way to
    /// another builder. Each of its passes must be [`isolated`], or else the whole call.
    pub fn edit<E: From<Error>>(
        &self,
        job: &Job<'_>,
        work: impl FnMut(&mut Transaction<'_>) -> Result<(), E>,
    ) -> Result<Outcome, E> {
        self.transact(job, Listing::InHistory, work)
    }

    /// Makes a change that is in no history, as building by hand is. It is as safe as any other.
    pub fn edit_unlisted<E: From<Error>>(
        &self,
        job: &Job<'_>,
        work: impl FnMut(&mut Transaction<'_>) -> Result<(), E>,
    ) -> Result<Outcome, E> {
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
        self.synchronizer.run(queue, job.progress, |locks| {
            let epoch = self.ledger.lock().begin(&self.world)?;
            let ((file, spool), base) = (self.shelf.blank(), Frames::default());
            let mut recorder = Recorder::new(&self.world, &base, spool);
            if self.sandboxed.is_some() {
                recorder.spool = Spool::new(Spill::Temporary);
                recorder.written = Some(Written::default());
            }
            let mut transaction = Transaction::new(self, *job, locks, recorder);
            work(&mut transaction)?;
            Ok(isolated(|| self.enter_edit(job, listing, epoch, file, transaction))?)
        })
    }

    fn enter_edit(
        &self,
        job: &Job<'_>,
        listing: Listing,
        epoch: u64,
        file: u64,
        mut transaction: Transaction<'_>,
    ) -> Result<Outcome> {
        let strategy = transaction.strategy;
        let max_size = transaction.restrictions.history_size.map_or(self.config.max_size, ByteSize);
        if let Some(sandboxed) = &self.sandboxed {
            return sandboxed.keep(self, transaction, max_size);
        }
        let files = std::mem::take(&mut transaction.files);
        let (Recorder { spool, frames, .. }, tally, bounds) = transaction.finish()?;
        let outcome = tally.outcome(&frames);
        if frames.changes.is_empty() {
            if !files.is_empty() {
                drop(self.ledger_for(epoch, job.progress, &files)?);
            }
            return Ok(outcome);
        }
        let cassette = Cassette::seal(spool, frames, false)?;
        check_room(&self.world, &self.shelf, [&cassette.spool], &cassette.frames)?;
        let mut ledger = self.ledger_for(epoch, job.progress, &files)?;
        let original = ledger.enter_cassette(&self.world, &self.shelf, file, &cassette);
        self.announce(Some(job.builder), &cassette.frames, strategy);
        if listing == Listing::Unlisted {
            ledger.enter(job.builder, Step::Unlisted(original));
            return Ok(outcome);
        }
        let entry = Entry {
            made: UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            command: job.command.to_owned(),
            dimension: job.dimension.to_string(),
            changed: outcome.changed,
            bounds,
            original,
            latest: None,
        };
        ledger.enter(job.builder, Step::Edited(entry));
        if let count @ 1.. =
            ledger.history.stacks(job.builder).excess(max_size, self.config.keep_days)
        {
            ledger.enter(job.builder, Step::Pruned(count));
            ledger.notices.push(format!(
                "the history of {} has passed its limit ({max_size}, by history.max-size or a budget), so its oldest {} gone",
                job.builder,
                if count == 1 { "edit has".to_owned() } else { format!("{count} edits have") },
            ));
        }
        Ok(outcome)
    }
}
