//! Making changes durable.

use super::Editor;
use crate::cassette::Frames;
use crate::journal::is_large;
use crate::live::Strategy;
use crate::{Error, Result, isolated};

/// How often a large edit saves before it is entered, while others keep making changes.
const MAX_SAVES_BEFORE: usize = 3;

/// A point in time from which [`Editor::save_since`] confirms that no change was rolled back.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    failed_saves: u64,
    last_event: u64,
}

impl Editor {
    /// Makes all changes so far durable. If that fails, all since the last save are rolled back.
    /// Other threads go on editing meanwhile; only another save waits for this one.
    /// Where other threads save too, use [`save_since`](Self::save_since).
    pub fn save(&self) -> Result<()> {
        self.check_real()?;
        isolated(|| self.journal.save(&self.world, |it| self.announce_rollback(it)))
    }

    /// Runs `work` while the world's files hold only whole edits. Saves wait for it, so it must be
    /// brief, and must neither save nor edit.
    pub fn between_saves<T>(&self, work: impl FnOnce() -> T) -> T {
        self.journal.between_saves(work)
    }

    /// Takes a checkpoint for [`save_since`](Self::save_since).
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            failed_saves: self.journal.failed_saves(),
            last_event: self.journal.memory().last_event,
        }
    }

    /// Saves. An `Ok` means that all changes since `checkpoint` are on disk: this also fails if a
    /// save on another thread has failed meanwhile, since that may have rolled them back.
    pub fn save_since(&self, checkpoint: Checkpoint) -> Result<()> {
        self.save()?;
        self.check_no_failure_since(checkpoint)
    }

    /// As [`save_since`](Self::save_since), but earlier changes may still be in a large save when it
    /// returns. It waits for that save only if the changes since `checkpoint` may depend on it.
    pub fn save_recent(&self, checkpoint: Checkpoint) -> Result<()> {
        self.check_real()?;
        let since = checkpoint.last_event;
        isolated(|| self.journal.save_recent(since, &self.world, |it| self.announce_rollback(it)))?;
        self.check_no_failure_since(checkpoint)
    }

    /// Runs `work`, and saves its changes as [`save_recent`](Self::save_recent) does if `needs_save`
    /// says so of its result.
    pub fn durably<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
        needs_save: impl FnOnce(&T) -> bool,
    ) -> Result<T, E> {
        let checkpoint = self.checkpoint();
        let value = work()?;
        if needs_save(&value) {
            self.save_recent(checkpoint)?;
        }
        Ok(value)
    }

    /// Whether so many changes are unsaved that a run of commands should stop to save.
    pub fn wants_save(&self) -> bool {
        self.journal.memory().is_due()
    }

    /// Has a large edit save all earlier changes before it is entered. Its own save then holds
    /// nothing else, so that [`save_recent`](Self::save_recent) elsewhere need not wait for it.
    /// This is for a front that saves all changes soon anyway.
    pub fn save_before_large_edits(&mut self) {
        self.saves_before_large_edits = true;
    }

    /// Saves the earlier changes if `frames` must not share their save, or if they are large and
    /// [that is asked for](Self::save_before_large_edits).
    pub(super) fn save_before(&self, frames: &Frames) -> Result<()> {
        // A rollback recognises a restored region file only by its exact bytes.
        if self.journal.memory().builds_on_restored_file(frames) {
            self.save()?;
        }
        if self.saves_before_large_edits && is_large(&frames.results()) {
            let mut saves =
                (0..MAX_SAVES_BEFORE).take_while(|_| self.journal.memory().has_unsaved_events());
            saves.try_for_each(|_| self.save())?;
        }
        Ok(())
    }

    fn announce_rollback(&self, frames: &Frames) {
        self.announce(None, frames, Strategy::Asynchronous);
    }

    fn check_no_failure_since(&self, checkpoint: Checkpoint) -> Result<()> {
        if self.journal.failed_saves() == checkpoint.failed_saves {
            Ok(())
        } else {
            Err(Error::Unconfirmed)
        }
    }
}
