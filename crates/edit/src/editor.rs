//! An open world with its history.

mod atomic;
mod covered;
mod editing;
mod forgetting;
mod handles;
mod saving;
mod superseded;
mod undoing;

pub use atomic::AtomicRun;
pub use saving::Checkpoint;

use crate::history::Step;
use crate::journal::{Epoch, Journal, Memory};
use crate::live::{ChangeListeners, SyncThreshold};
use crate::own_files::StagedFiles;
use crate::sandbox::Sandboxed;
use crate::synchronizer::LoadSynchronizer;
use crate::{Error, FileChange, HistoryConfig, Result, Stacks, Zones, isolated};
use chunkwright_geom::{ChunkSet, Seed};
use chunkwright_world::{Access, DimensionId, Progress, WorkTitle, World};
use parking_lot::MutexGuard;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Edits a world, for any number of builders on any number of threads.
///
/// A change shows at once to all who read the world through this editor, and is durable after the
/// next [`save`](Self::save). Changes that are never saved leave no trace. On a world that was
/// opened only for reading this is a dry run: all works, and the world's folder stays as it is.
///
/// # Threads
///
/// An edit, undo or redo blocks until its builder's earlier jobs are done and its chunks are free. A
/// save blocks until the disk is done. So a game tick or an async task must not call those. An
/// edit's closure must not wait for another job that needs its chunks or its builder's turn, and a
/// [listener](Self::add_listener) must not call the editor at all.
///
/// Any thread may call it, rayon's workers too. Its own parallel work is [`isolated`]; the passes
/// that a caller runs in [`edit`](Self::edit) must be as well.
#[derive(Debug)]
pub struct Editor {
    config: HistoryConfig,
    pub(crate) journal: Arc<Journal>,
    pub(crate) synchronizer: Arc<LoadSynchronizer>,
    /// Orders the last step of edits that are close enough to clear the light of the same chunks.
    light_locks: Arc<LoadSynchronizer>,
    pub(crate) listeners: ChangeListeners,
    pub(crate) sync_threshold: SyncThreshold,
    pub(crate) sandboxed: Option<Sandboxed>,
    saves_before_large_edits: bool,
    /// Set if it [refuses deletions](Self::refuse_deletions), and true once it has refused one.
    refused_deletion: Option<AtomicBool>,
    zones: Zones,
    /// Last, so that its lock outlives the removal of unsaved cassettes.
    world: World,
}

/// Who makes an edit, and where.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// Whose history it goes in.
    pub builder: &'a str,
    /// The command text that the history shows.
    pub command: &'a str,
    /// The dimension that it changes.
    pub dimension: &'a DimensionId,
    /// The seed of its random choices.
    pub seed: Seed,
    /// Reports its progress, and lets it be cancelled.
    pub progress: &'a Progress,
}

impl Editor {
    /// Reads the world's zones and history, and rolls back any change that a crash left unfinished.
    pub fn open(world: World, config: &HistoryConfig) -> Result<Self> {
        let zones = Zones::open(&world)?;
        let (journal, config) = (Journal::open(&world, config)?.into(), config.clone());
        let (synchronizer, light_locks, listeners, sync_threshold, sandboxed) = Default::default();
        Ok(Self {
            config,
            journal,
            synchronizer,
            light_locks,
            listeners,
            sync_threshold,
            sandboxed,
            saves_before_large_edits: false,
            refused_deletion: None,
            zones,
            world,
        })
    }

    /// The world, with every change so far.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The folder that holds the history.
    pub fn history_folder(&self) -> PathBuf {
        self.config.folder(&self.world)
    }

    /// The world's zones. They apply to the edits whose restrictions have a
    /// [`Permit`](crate::Permit).
    pub fn zones(&self) -> &Zones {
        &self.zones
    }

    /// Notices of automatic actions since the last call: rollbacks, and the pruning of old
    /// cassettes.
    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.journal.memory().notices)
    }

    /// A builder's history.
    pub fn history(&self, builder: &str) -> Stacks {
        self.journal.memory().history.stacks(builder).clone()
    }

    /// The chunks of a dimension whose blocks, biomes or entities were ever changed by us, by command
    /// or by hand, and those that were imported. Neither undo nor clearing the history takes one out.
    pub fn edited_chunks(&self, dimension: &DimensionId) -> Result<ChunkSet> {
        isolated(|| self.journal.edited_chunks(&self.world, dimension))
    }

    /// The builders that the history knows of.
    pub fn builders(&self) -> Vec<String> {
        self.journal.memory().history.builders().cloned().collect()
    }

    /// Forgets a builder's history, and says how many edits it held.
    pub fn clear_history(&self, builder: &str) -> Result<usize> {
        self.check_real()?;
        self.journal.memory().check_not_atomic()?;
        self.synchronizer.run(Some(builder), &Progress::default(), |_| {
            let count = self.journal.memory().history.stacks(builder).entries().count();
            if count > 0 {
                self.journal.begin()?;
                self.journal.memory().enter(builder, Step::Replaced(Stacks::default()));
            }
            Ok(count)
        })
    }

    /// Changes files of ours outside any edit, in order. That is durable at once, unless an unsaved
    /// edit has [attached](crate::Transaction::attach) a file in the same folder. Then these are
    /// saved or rolled back with that edit. In a dry run or a sandbox nothing changes.
    pub fn change_files(&self, changes: &[FileChange]) -> Result<()> {
        let staged = self.stage(changes)?;
        if staged.is_empty() { Ok(()) } else { self.journal.entered.change_files(staged) }
    }

    /// Writes the new contents of files beside them, unless the world is only read.
    fn stage(&self, changes: &[FileChange]) -> Result<StagedFiles> {
        let changes = if self.world.access() == Access::Write { changes } else { &[] };
        StagedFiles::write(self.world.store().disk(), changes)
    }

    /// Names a job to those who wait for it. Among plots, a job that anybody waits for stops keeping
    /// to its builder's pace, since neighbours may share a chunk.
    fn introduce(&self, builder: &str, command: &str, progress: &Progress) {
        let title = WorkTitle { builder: builder.to_owned(), command: command.to_owned() };
        progress.introduce(title, self.zones.plots().is_some());
    }

    pub(crate) fn check_real(&self) -> Result<()> {
        self.sandboxed.as_ref().map_or(Ok(()), |_| Err(Error::Sandboxed))
    }

    /// The last moment at which a job can be cancelled, or be refused because it read chunks that
    /// were since rolled back. Enters the job's `files`, after which entering its chunks cannot
    /// fail.
    fn admit(
        &self,
        epoch: Epoch,
        progress: &Progress,
        files: &[FileChange],
    ) -> Result<MutexGuard<'_, Memory>> {
        let staged = self.stage(files)?;
        progress.check()?;
        self.journal.entered.admit(epoch, staged)
    }
}
