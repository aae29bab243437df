//! An open world with its history.

use crate::cassette::{Cassette, Frames};
use crate::history::{Shelf, Step, Way};
use crate::ledger::Ledger;
use crate::live::{Audience, Strategy};
use crate::outcome::Tally;
use crate::recorder::Recorder;
use crate::replay::{Play, Replay};
use crate::sandbox::{Sandbox, SandboxSize, Sandboxed, Written};
use crate::synchronizer::{ChunkLocks, LoadSynchronizer};
use crate::{
    Entry, Error, HistoryConfig, Insistence, Outcome, Replayed, Result, Stacks, Transaction, Zones,
};
use bytesize::ByteSize;
use chunkwright_geom::Seed;
use chunkwright_world::{Access, DimensionId, Progress, Spill, Spool, World};
use parking_lot::{Mutex, MutexGuard};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::UNIX_EPOCH;

/// Edits a world, for any number of builders on any number of threads.
///
/// A change shows at once to all who read the world through this editor, and is durable after the
/// next [`save`](Self::save). Changes that are never saved leave no trace. On a world that was
/// opened only for reading this is a dry run: all works, and the world's folder stays as it is.
#[derive(Debug)]
pub struct Editor {
    config: HistoryConfig,
    ledger: Arc<Mutex<Ledger>>,
    /// Raised under the ledger's lock, but read without waiting for it.
    failed_saves: AtomicU64,
    shelf: Arc<Shelf>,
    pub(crate) synchronizer: Arc<LoadSynchronizer>,
    pub(crate) audience: Option<Audience>,
    pub(crate) sandboxed: Option<Sandboxed>,
    zones: Zones,
    /// Last, so that its lock outlives the removal of unsaved cassettes.
    world: World,
}

/// Who makes an edit, and where.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// Whose history it goes in.
    pub builder: &'a str,
    /// What the history calls it.
    pub command: &'a str,
    /// The dimension that it changes.
    pub dimension: &'a DimensionId,
    /// Fixes its random choices.
    pub seed: Seed,
    /// Shows how far it is, and cancels it.
    pub progress: &'a Progress,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Listing {
    InHistory,
    Unlisted,
}

impl Editor {
    /// Reads the world's zones and history, and rolls back any change that a crash left unfinished.
    pub fn open(world: World, config: &HistoryConfig) -> Result<Self> {
        let zones = Zones::open(&world)?;
        let (ledger, shelf) = Ledger::open(&world, config)?;
        let (config, ledger, shelf) = (config.clone(), Arc::new(ledger.into()), shelf.into());
        let (failed_saves, synchronizer, audience, sandboxed) = Default::default();
        Ok(Self {
            config,
            ledger,
            failed_saves,
            shelf,
            synchronizer,
            audience,
            sandboxed,
            zones,
            world,
        })
    }

    /// An editor that sees the world through a sandbox, and whose edits go there. They wait for
    /// their chunks as any others do. What is `beside` it counts against the same budget.
    #[must_use]
    pub fn in_sandbox(&self, sandbox: &Sandbox, beside: SandboxSize) -> Self {
        Self {
            config: self.config.clone(),
            ledger: self.ledger.clone(),
            failed_saves: AtomicU64::default(),
            shelf: self.shelf.clone(),
            synchronizer: self.synchronizer.clone(),
            audience: self.audience.clone(),
            sandboxed: Some(Sandboxed { sandbox: sandbox.clone(), beside }),
            zones: self.zones.clone(),
            world: Sandbox::view(&self.world, std::slice::from_ref(sandbox)),
        }
    }

    /// The world, with every change so far.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world's zones. They hold for the edits whose restrictions have a permit of theirs.
    pub fn zones(&self) -> &Zones {
        &self.zones
    }

    /// What has happened unasked since the last call: a rollback, or old cassettes going.
    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.ledger.lock().notices)
    }

    /// Makes one edit from the passes that `work` runs: all of them or, after an error, none.
    ///
    /// `work` runs again from the start if it had to give way to another builder.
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

    /// Takes back a builder's latest `count` edits, or as many as there are.
    pub fn undo(
        &self,
        builder: &str,
        count: usize,
        insistence: Insistence,
        progress: &Progress,
    ) -> Result<Replayed> {
        self.replay(builder, Play { way: Way::Undo, count, insistence, zones: None }, progress)
    }

    /// Brings back the `count` edits that a builder undid last, or as many as there are.
    pub fn redo(
        &self,
        builder: &str,
        count: usize,
        insistence: Insistence,
        progress: &Progress,
    ) -> Result<Replayed> {
        self.replay(builder, Play { way: Way::Redo, count, insistence, zones: None }, progress)
    }

    /// An undo or a redo that may be held to zones.
    pub fn replay(&self, builder: &str, play: Play<'_>, progress: &Progress) -> Result<Replayed> {
        self.synchronizer
            .run(Some(builder), progress, |locks| self.play(builder, play, locks, progress))
    }

    /// A builder's history.
    pub fn history(&self, builder: &str) -> Stacks {
        self.ledger.lock().history.stacks(builder).clone()
    }

    /// Forgets a builder's history, and says how many edits it held.
    pub fn clear_history(&self, builder: &str) -> Result<usize> {
        self.check_real()?;
        self.synchronizer.run(Some(builder), &Progress::default(), |_| {
            let mut ledger = self.ledger.lock();
            let Stacks { undo, redo } = ledger.history.stacks(builder);
            let count = undo.len() + redo.len();
            if count > 0 {
                ledger.begin(&self.world)?;
                ledger.enter(builder, Step::Replaced(Stacks::default()));
            }
            Ok(count)
        })
    }

    /// Makes all changes so far durable. If that fails, all since the last save are rolled back.
    pub fn save(&self) -> Result<()> {
        self.check_real()?;
        let taken_back = |frames: &Frames| self.announce(None, frames, Strategy::Asynchronous);
        let mut ledger = self.ledger.lock();
        let saved = ledger.save(&self.world, &self.shelf, taken_back);
        self.failed_saves.fetch_add(saved.is_err().into(), SeqCst);
        saved
    }

    /// Runs `work`, and saves if `needs_save` says so of its result. An `Ok` means that the changes
    /// are on disk, even where other threads save too: a failure of theirs fails this as well.
    pub fn durably<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
        needs_save: impl FnOnce(&T) -> bool,
    ) -> Result<T, E> {
        let failures = self.failed_saves.load(SeqCst);
        let value = work()?;
        if needs_save(&value) {
            self.save()?;
            if self.failed_saves.load(SeqCst) != failures {
                return Err(Error::Unconfirmed.into());
            }
        }
        Ok(value)
    }

    /// Whether enough changes have piled up that a run of commands should stop to save.
    pub fn wants_save(&self) -> bool {
        self.ledger.lock().is_due()
    }

    /// Refuses work that would add more to the history and to the world than their disks can take.
    pub(crate) fn check_room(&self, history: u64, world: u64) -> Result<()> {
        let (folder, root) = (self.shelf.folder(), self.world.folder().root());
        let needs = match self.world.access() {
            Access::Read => vec![(folder, history)],
            Access::Write if self.config.dir.is_some() => vec![(folder, history), (root, world)],
            Access::Write => vec![(root, history + world)],
        };
        needs.into_iter().try_for_each(|(path, needed)| {
            match self.world.store().disk().room(path)? {
                free if free < needed => Err(Error::NoRoom { path: path.to_owned(), needed, free }),
                _ => Ok(()),
            }
        })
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
            Ok(self.enter_edit(job, listing, epoch, file, transaction)?)
        })
    }

    fn enter_edit(
        &self,
        job: &Job<'_>,
        listing: Listing,
        epoch: u64,
        file: u64,
        transaction: Transaction<'_>,
    ) -> Result<Outcome> {
        let strategy = transaction.strategy;
        let max_size = transaction.restrictions.history_size.map_or(self.config.max_size, ByteSize);
        if let Some(sandboxed) = &self.sandboxed {
            return sandboxed.keep(self, transaction, max_size);
        }
        let (Recorder { spool, frames, .. }, tally, bounds) = transaction.finish()?;
        let outcome = tally.outcome(&frames);
        if frames.changes.is_empty() {
            return Ok(outcome);
        }
        let cassette = Cassette::seal(spool, frames, false)?;
        let mut ledger = self.ledger_for(epoch, job.progress)?;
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

    /// Plays several entries, each on top of the one before, and enters all of them or none.
    fn play(
        &self,
        builder: &str,
        Play { way, count, insistence, zones }: Play<'_>,
        locks: &ChunkLocks<'_>,
        progress: &Progress,
    ) -> Result<Replayed> {
        self.check_real()?;
        let mut ledger = self.ledger.lock();
        let spool = |address| ledger.spool(&self.shelf, address);
        let entries: Vec<_> = (ledger.history.stacks(builder).next(way).take(count))
            .map(|entry| (entry.original, spool(entry.original), entry.latest.map(spool)))
            .collect();
        if entries.is_empty() {
            return Ok(Replayed::default());
        }
        let epoch = ledger.begin(&self.world)?;
        drop(ledger);

        let (mut net, mut tally, mut played) = (Frames::default(), Tally::default(), Vec::new());
        let mut stranded = Vec::new();
        for (address, original, latest) in entries {
            let original = Cassette::open(original, None)?;
            let latest = latest.map(|it| Cassette::open(it, Some(&original.spool))).transpose()?;
            let replay = Replay::new(way, &original, latest.as_ref(), insistence);
            locks.take(replay.chunks().into_iter())?;
            self.check_room(0, replay.size())?;
            let (file, spool) = self.shelf.blank();
            let mut recorder = Recorder::new(&self.world, &net, spool);
            let left_alone = replay.record(&mut recorder, Some(locks), progress)?;
            left_alone.check()?;
            zones.iter().try_for_each(|permit| permit.admit(&recorder.frames, &self.world))?;
            tally.add(left_alone);
            stranded.extend(replay.stranded.finish(self.world.version())?);
            let insisted = insistence != Insistence::Spare;
            let cassette = Cassette::seal(recorder.spool, recorder.frames, insisted)?;
            net.append(&cassette.frames);
            played.push((file, cassette, address));
        }
        net.recount(&self.world)?;

        let mut ledger = self.ledger_for(epoch, progress)?;
        for &(file, ref cassette, original) in &played {
            let cassette = ledger.enter_cassette(&self.world, &self.shelf, file, cassette);
            ledger.enter(builder, Step::Played { way, cassette, original });
        }
        self.announce(Some(builder), &net, self.strategy_of(&net));
        Ok(Replayed { edits: played.len(), outcome: tally.outcome(&net), stranded })
    }

    fn check_real(&self) -> Result<()> {
        self.sandboxed.as_ref().map_or(Ok(()), |_| Err(Error::Sandboxed))
    }

    /// The last moment at which a job can be cancelled, or found to rest on rolled-back chunks.
    fn ledger_for(&self, epoch: u64, progress: &Progress) -> Result<MutexGuard<'_, Ledger>> {
        progress.check()?;
        Some(self.ledger.lock()).filter(|ledger| ledger.epoch == epoch).ok_or(Error::Overtaken)
    }
}
