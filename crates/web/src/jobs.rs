//! Running long work one job at a time, and telling the page of changes.

use crate::api::JobState;
use chunkwright_world::Progress;
use parking_lot::{FairMutex, FairMutexGuard, Mutex};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use tokio::sync::watch;

/// A number that grows with each change that the page should see. Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Revision(watch::Sender<u64>);

impl Revision {
    /// Wakes the pages, and gives the new number.
    pub(crate) fn advance(&self) -> u64 {
        let mut number = 0;
        self.0.send_modify(|revision| {
            *revision += 1;
            number = *revision;
        });
        number
    }

    pub(crate) fn get(&self) -> u64 {
        *self.0.borrow()
    }

    /// Waits until the number is not `seen`.
    pub(crate) async fn differs_from(&self, seen: u64) {
        // The sender is `self`, so the channel cannot close.
        let _ = self.0.subscribe().wait_for(|&revision| revision != seen).await;
    }
}

/// Lets one job run at a time, in the order in which they were asked for.
#[derive(Debug)]
pub(crate) struct Jobs {
    turn: FairMutex<()>,
    running: Mutex<Option<(String, Progress)>>,
    is_stopping: AtomicBool,
    revision: Revision,
}

/// The running job. The next one starts when this is dropped.
pub(crate) struct Job<'a> {
    jobs: &'a Jobs,
    _turn: FairMutexGuard<'a, ()>,
}

impl Jobs {
    pub(crate) fn new(revision: Revision) -> Self {
        let (turn, running, is_stopping) = Default::default();
        Self { turn, running, is_stopping, revision }
    }

    /// Blocks until the jobs before this one have ended.
    pub(crate) fn start(&self, title: &str) -> Job<'_> {
        let job = Job { jobs: self, _turn: self.turn.lock() };
        *self.running.lock() = Some((title.into(), Progress::default()));
        if self.is_stopping.load(SeqCst) {
            self.cancel();
        }
        self.revision.advance();
        job
    }

    /// Runs `work` unless a job is running. Jobs wait for it.
    pub(crate) fn if_idle(&self, work: impl FnOnce()) {
        if let Some(_turn) = self.turn.try_lock() {
            work();
        }
    }

    /// Asks the running job to stop.
    pub(crate) fn cancel(&self) {
        self.running.lock().iter().for_each(|(_, progress)| progress.cancel());
    }

    /// Cancels the running job and all later ones, and waits for those that have been asked for.
    pub(crate) fn stop(&self) {
        self.is_stopping.store(true, SeqCst);
        self.cancel();
        drop(self.turn.lock());
    }

    pub(crate) fn state(&self) -> Option<JobState> {
        let running = self.running.lock();
        let (title, progress) = running.as_ref()?;
        Some(JobState { title: title.clone(), done: progress.done(), total: progress.total() })
    }
}

impl Job<'_> {
    /// Makes `progress` that of the job's next step. It is cancelled if the job has been.
    pub(crate) fn report(&self, progress: Progress) -> Progress {
        if let Some((_, current)) = &mut *self.jobs.running.lock() {
            if current.check().is_err() {
                progress.cancel();
            }
            current.clone_from(&progress);
        }
        progress
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        *self.jobs.running.lock() = None;
        self.jobs.revision.advance();
    }
}
