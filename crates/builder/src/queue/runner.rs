//! Running one job on a worker thread.

use std::sync::Arc;

use chunkwright_edit::{Editor, SpawnError, spawn_isolated};
use chunkwright_world::Progress;
use parking_lot::{Condvar, Mutex};

use super::job::JobId;
use super::{CommandJob, CommandOutcome, FinishedJob, SessionSnapshot};
use crate::error::{CommandError, Result};
use crate::{Privileges, Registry, Reply, Session};

/// Runs the jobs of any number of [`SessionQueue`](super::SessionQueue)s on one editor.
///
/// Each running job has a thread pool to itself, so a large, paced or blocked edit takes no thread
/// from another. Later jobs reuse the pools. Any thread may use the runner.
#[derive(Debug)]
pub struct CommandRunner {
    editor: Arc<Editor>,
    threads_per_job: usize,
    active: Arc<ActiveJobs>,
}

#[derive(Debug, Default)]
struct ActiveJobs {
    count: Mutex<usize>,
    ended: Condvar,
}

/// Counts a job as active until it is dropped.
struct ActiveJob(Arc<ActiveJobs>);

impl CommandRunner {
    /// A runner that leaves one core free for the front.
    pub fn new(editor: Arc<Editor>) -> Self {
        let all = Self::on_all_cores(editor);
        Self { threads_per_job: (all.threads_per_job - 1).max(1), ..all }
    }

    /// A runner for a front that has no tick to keep.
    pub fn on_all_cores(editor: Arc<Editor>) -> Self {
        let threads_per_job = std::thread::available_parallelism().map_or(1, usize::from);
        Self { editor, threads_per_job, active: Arc::default() }
    }

    /// Blocks until every started job has been handed to its `on_finished`, so that none can still
    /// change the world. To make that quick, cancel or drop the queues first.
    pub fn wait_until_idle(&self) {
        self.active.ended.wait_while(&mut self.active.count.lock(), |count| *count > 0);
    }

    pub(super) fn start<T: Send + 'static>(
        &self,
        CommandJob { reply_to, invocation, place, body }: CommandJob<T>,
        privileges: Privileges,
        progress: Progress,
        prepare: impl FnOnce(&Editor) -> Result<Session> + Send + 'static,
        on_finished: impl FnOnce(FinishedJob<T>) + Send + 'static,
    ) -> JobId {
        let (id, editor, active) = (JobId::next(), self.editor.clone(), self.active.add());
        let work = move || -> Result<_> {
            let mut session = prepare(&editor)?;
            session.prepare_for_command(privileges, place.clone(), body);
            if let Some(&registry) = session.extensions.get::<Registry>() {
                session.restore_bindings(registry, &editor);
            }
            let reply = invocation.map_or(Ok(Reply::default()), |invocation| {
                editor.durably(|| session.run(invocation, &editor, &progress), |it| it.needs_save)
            });
            let moved = (*session.place() != place).then(|| [place, session.place().clone()]);
            Ok((SessionSnapshot::of(&session), session, reply, moved))
        };
        spawn_isolated(self.threads_per_job, work, move |result| {
            let (session, snapshot, outcome) = match result.map_err(error_of).flatten() {
                Ok((snapshot, session, reply, moved)) => {
                    (Some(session), snapshot, CommandOutcome { reply_to, reply, moved })
                }
                Err(error) => {
                    (None, SessionSnapshot::default(), CommandOutcome::of(reply_to, Err(error)))
                }
            };
            on_finished(FinishedJob { id, session, snapshot, outcome });
            drop(active);
        });
        id
    }
}

fn error_of(error: SpawnError) -> CommandError {
    match error {
        SpawnError::NotStarted(cause) => cause.into(),
        SpawnError::Panicked => CommandError::new("the command crashed; see the log"),
    }
}

impl ActiveJobs {
    fn add(self: &Arc<Self>) -> ActiveJob {
        *self.count.lock() += 1;
        ActiveJob(self.clone())
    }
}

impl Drop for ActiveJob {
    fn drop(&mut self) {
        *self.0.count.lock() -= 1;
        self.0.ended.notify_all();
    }
}
