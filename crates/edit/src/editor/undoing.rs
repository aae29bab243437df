//! Playing the entries of a history, and entering what that changes.

use super::Editor;
use crate::block_log::ReplayRecords;
use crate::cassette::{Cassette, Frames};
use crate::history::{Step, check_room};
use crate::outcome::Tally;
use crate::recorder::Recorder;
use crate::replay::{self, Replay, ReplayOptions};
use crate::synchronizer::ChunkLocks;
use crate::{ConflictPolicy, Error, FileChange, Outcome, Replayed, Rescue, Result, Way, isolated};
use chunkwright_geom::Bounds;
use chunkwright_world::Progress;
use std::time::UNIX_EPOCH;

impl Editor {
    /// Whether a builder has anything to undo or redo.
    pub fn has_history(&self, builder: &str) -> bool {
        self.journal.memory().history.stacks(builder).entries().next().is_some()
    }

    /// Undoes or redoes the edits of a builder that `play` selects. For an entry below the top of
    /// its stack, the builder's own later edits count as conflicts too.
    ///
    /// `keep` is given any overwritten work that the history is about to forget, and gives files
    /// that hold it. They are saved with the undo or redo, which is refused if they cannot be.
    pub fn replay<E: From<Error> + Send>(
        &self,
        builder: &str,
        play: ReplayOptions<'_>,
        progress: &Progress,
        mut keep: impl FnMut(&[Rescue]) -> Result<Vec<FileChange>, E> + Send,
    ) -> Result<Replayed, E> {
        self.introduce(builder, if play.way == Way::Undo { "//undo" } else { "//redo" }, progress);
        let play = |locks: &ChunkLocks<'_>| self.play(builder, play, locks, progress, &mut keep);
        isolated(|| self.synchronizer.run(Some(builder), progress, play))
    }

    /// Plays several entries, each on top of the one before, and enters all of them or none.
    fn play<E: From<Error>>(
        &self,
        builder: &str,
        ReplayOptions { way, entries: filter, policy, zones, requester }: ReplayOptions<'_>,
        locks: &ChunkLocks<'_>,
        progress: &Progress,
        keep: impl FnOnce(&[Rescue]) -> Result<Vec<FileChange>, E>,
    ) -> Result<Replayed, E> {
        self.check_real()?;
        self.journal.memory().check_not_atomic()?;
        if self.journal.memory().history.stacks(builder).select(way, filter)?.is_empty() {
            return Ok(Replayed::default());
        }
        let epoch = self.journal.begin()?;
        let memory = self.journal.memory();
        let spool = |address| memory.spool(&self.journal.cassette_store, address);
        let entries = memory.history.stacks(builder).select(way, filter)?;
        let entries = Vec::from_iter(entries.into_iter().cloned());
        for entry in entries.iter().filter(|_| way == Way::Redo) {
            if memory.history.rolled_back_by(entry.number).is_some_and(|by| by != builder) {
                return Err(Error::RedoOfRolledBack(entry.number).into());
            }
        }
        let cassettes: Vec<_> = (entries.iter())
            .map(|entry| (spool(entry.original), entry.latest.map(spool)))
            .collect();
        let pin = memory.pin_cassettes();
        drop(memory);

        let mut opened = Vec::new();
        for (index, (original, latest)) in cassettes.into_iter().enumerate() {
            progress.check().map_err(Error::from)?;
            let mut original = Cassette::open(original, None)?;
            let latest = latest.map(|it| Cassette::open(it, Some(&original.spool))).transpose()?;
            let is_redone = |number| entries[..index].iter().any(|it| it.number == number);
            let amended = match policy {
                ConflictPolicy::WholeChunks => Default::default(),
                _ => self.leave_out_undone(
                    entries[index].number,
                    &mut original.frames,
                    is_redone,
                    progress,
                )?,
            };
            opened.push((original, latest, amended));
        }
        let replays = opened.iter().map(|(original, latest, amended)| {
            Replay::new(way, original, latest.as_ref(), policy).merging(amended)
        });
        let replays = Vec::from_iter(replays);
        let _turn = replay::lock(&replays, locks, &self.light_locks, progress)?;

        let (mut net, mut tally, mut played) = (Frames::default(), Tally::default(), Vec::new());
        let mut rescued = Vec::new();
        let mut logged = ReplayRecords::new(&self.world, requester.command, progress);
        for ((entry, replay), (original, ..)) in entries.iter().zip(replays).zip(&opened) {
            let (file, spool) = self.journal.cassette_store.blank();
            let mut recorder = Recorder::new(&self.world, &net, spool);
            let left_alone = replay.record(&mut recorder, Some(locks), progress)?;
            left_alone.check().map_err(Error::from)?;
            zones
                .iter()
                .try_for_each(|permit| permit.admit(&recorder.frames, &self.world, progress))?;
            tally.add(left_alone);
            rescued.extend(replay.rescued.finish(self.world.version())?);
            let insisted = policy != ConflictPolicy::Spare;
            if way == Way::Undo
                && requester.only_own_work
                && self.journal.memory().history.rollbacks.plays_changes(entry.number)
            {
                logged.add_all(&recorder.frames)?;
            } else if insisted {
                logged.add_overwritten(&recorder.frames, &original.frames, way)?;
            }
            let cassette = Cassette::seal(recorder.spool, recorder.frames, insisted)?;
            net.append(&cassette.frames);
            played.push((file, cassette, entry));
        }
        net.recount(&self.world, progress)?;
        let spools = played.iter().map(|(_, cassette, _)| &cassette.spool);
        check_room(&self.world, &self.journal.cassette_store, spools, &net)?;

        let files = keep(&rescued)?;
        self.save_before(&net)?;
        let mut memory = self.admit(epoch, progress, &files)?;
        drop(pin);
        for &(file, ref cassette, entry) in &played {
            let cassette =
                memory.enter_cassette(&self.world, &self.journal.cassette_store, file, cassette);
            let (entry, original) = (entry.number, entry.original);
            memory.enter(builder, Step::Played { way, entry, cassette, original });
            if way == Way::Redo {
                let time = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
                memory.enter("", Step::Redone { entry, time });
            }
        }
        if !logged.records.is_empty() {
            memory.enter_records(requester.builder, logged.records);
        }
        self.announce(Some(builder), &net, self.sync_threshold.for_frames(&net));
        let bounds = entries.iter().filter_map(|entry| entry.bounds).reduce(Bounds::union);
        let outcome = Outcome { bounds, ..tally.outcome(&net) };
        Ok(Replayed { entries, outcome })
    }
}
