//! Running a session's commands in order, off the caller's thread.

mod job;
mod runner;

pub use job::{CommandJob, CommandOutcome, FinishedJob, SessionSnapshot};
pub use runner::CommandRunner;

use std::collections::VecDeque;
use std::num::NonZero;

use chunkwright_edit::Editor;
use chunkwright_world::Progress;

use crate::error::Result;
use crate::{Command, Invocation, Place, Privileges, Session};
use job::JobId;

/// One session, and the commands that wait for it. `T` says where a command's reply goes.
///
/// The front that owns the queue drives it:
///
/// 1. [`push`](Self::push) adds a command.
/// 2. [`start_next`](Self::start_next) moves the session to a worker thread with the first command.
/// 3. The worker hands back a [`FinishedJob`], which the front passes to [`finish`](Self::finish).
/// 4. The front acts on the outcome, and calls `start_next` again. So whatever the front does for
///    one command is done before the next starts.
///
/// # Threads
///
/// No method waits for a disk, a lock or a command, so a game tick or an async task may call them.
/// The queue has no lock of its own: keep it on one thread, or in a mutex. Queues do not delay each
/// other, except where their edits need the same chunks.
///
/// Dropping the queue cancels its commands. The running one still hands back its [`FinishedJob`].
#[derive(Debug)]
pub struct SessionQueue<T> {
    /// `None` before the first command, while one runs, and after a reset or a panic.
    session: Option<Session>,
    snapshot: SessionSnapshot,
    running: Option<RunningJob>,
    waiting: VecDeque<CommandJob<T>>,
}

/// The job that has a queue's session.
#[derive(Debug)]
pub struct RunningJob {
    /// `None` for a job that only opens the session.
    pub command: Option<&'static Command>,
    /// How far it is.
    pub progress: Progress,
    id: JobId,
    /// Whether the session was reset after the job started.
    is_session_reset: bool,
}

impl<T> SessionQueue<T> {
    /// Adds a job behind the others. The front sets any limit on how many may wait.
    pub fn push(&mut self, job: CommandJob<T>) {
        self.waiting.push_back(job);
    }

    /// The command of the first waiting job.
    pub fn next_command(&self) -> Option<&'static Command> {
        self.waiting.front()?.invocation.as_ref().map(Invocation::command)
    }

    /// Starts the first waiting job unless one is running, and says whether it did.
    ///
    /// `privileges` gives the job's permissions and its speed limit. `prepare` runs first, on the
    /// worker, so it may read files. It gets the session if there is one, and else opens it.
    ///
    /// `on_finished` is called exactly once for a started job, even if that panics. An edit is on
    /// disk by then. It may run on any thread, this one included, so it must neither block nor lock
    /// the queue: it should send the job to the queue's owner.
    pub fn start_next(
        &mut self,
        runner: &CommandRunner,
        privileges: Privileges,
        prepare: impl FnOnce(Option<Session>, &Editor) -> Result<Session> + Send + 'static,
        on_finished: impl FnOnce(FinishedJob<T>) + Send + 'static,
    ) -> bool
    where
        T: Send + 'static,
    {
        let Some(job) = self.waiting.pop_front_if(|_| self.running.is_none()) else { return false };
        let pace = privileges.budget.blocks_per_tick.and_then(NonZero::new);
        let progress = pace.map_or_else(Progress::default, Progress::paced);
        let (command, session) =
            (job.invocation.as_ref().map(Invocation::command), self.session.take());
        let prepare = move |editor: &Editor| prepare(session, editor);
        let id = runner.start(job, privileges, progress.clone(), prepare, on_finished);
        self.running = Some(RunningJob { command, progress, id, is_session_reset: false });
        true
    }

    /// Takes the session back from a job, and gives what the front has to act on. A job of another
    /// queue changes nothing here, and counts as cancelled.
    pub fn finish(&mut self, job: FinishedJob<T>) -> CommandOutcome<T> {
        let running = self.running.take_if(|running| running.id == job.id);
        let Some(running) = running.filter(|it| !it.is_session_reset) else {
            return job.without_queue();
        };
        (self.session, self.snapshot) = (job.session, job.snapshot);
        if running.progress.check().is_ok() { job.outcome } else { job.outcome.cancelled() }
    }

    /// Asks the running command to stop. It changes nothing, unless its edit is already made.
    pub fn cancel_running(&self) {
        self.running.iter().for_each(|running| running.progress.cancel());
    }

    /// Cancels the running command, and returns the waiting jobs, which will not run.
    pub fn cancel_all(&mut self) -> VecDeque<CommandJob<T>> {
        self.cancel_running();
        std::mem::take(&mut self.waiting)
    }

    /// Drops the session, even one that a command is using. The next job opens a new one.
    pub fn reset_session(&mut self) {
        (self.session, self.snapshot) = Default::default();
        self.running.iter_mut().for_each(|running| running.is_session_reset = true);
    }

    /// Moves the waiting jobs that were given at `from`, after a command has moved the builder.
    pub fn relocate(&mut self, from: &Place, to: &Place) {
        let places = self.waiting.iter_mut().map(|job| &mut job.place);
        places.filter(|place| *place == from).for_each(|place| place.clone_from(to));
    }

    /// The session, unless a job has it or none has opened it.
    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    /// The session's state after the last finished job.
    pub fn snapshot(&self) -> &SessionSnapshot {
        &self.snapshot
    }

    /// The job that has been started and not yet passed to [`finish`](Self::finish).
    pub fn running(&self) -> Option<&RunningJob> {
        self.running.as_ref()
    }

    /// How many jobs have not started.
    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// How many commands run or wait.
    pub fn unfinished(&self) -> usize {
        self.running.iter().filter_map(|it| it.command).count() + self.waiting()
    }
}

impl<T> Default for SessionQueue<T> {
    fn default() -> Self {
        let (session, snapshot, running, waiting) = Default::default();
        Self { session, snapshot, running, waiting }
    }
}

impl<T> Drop for SessionQueue<T> {
    fn drop(&mut self) {
        self.cancel_running();
    }
}
