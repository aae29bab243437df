//! How other threads reach the game thread.

use crate::game::Game;
use crate::panics;
use chunkwright_edit::{SpawnError, spawn_isolated};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, Sender};
use tracing::error;

pub(crate) type Task = Box<dyn FnOnce(&mut Game) + Send>;

/// Sends tasks to the game thread. Any thread may use it, and it never blocks.
#[derive(Clone, Debug)]
pub(crate) struct Mailbox {
    tasks: Sender<Task>,
    has_panicked: Arc<AtomicBool>,
}

impl Mailbox {
    pub(crate) fn new() -> (Self, Receiver<Task>) {
        let (tasks, inbox) = mpsc::channel();
        (Self { tasks, has_panicked: Arc::default() }, inbox)
    }

    /// Stops the server, which then saves and fails.
    pub(crate) fn report_panic(&self) {
        self.has_panicked.store(true, SeqCst);
        self.post(Game::stop);
    }

    pub(crate) fn has_panicked(&self) -> bool {
        self.has_panicked.load(SeqCst)
    }

    /// Runs `task` on the game thread as soon as possible, between ticks. A stopped game drops it.
    pub(crate) fn post(&self, task: impl FnOnce(&mut Game) + Send + 'static) {
        let _ = self.tasks.send(Box::new(task));
    }

    /// Runs `work` on a pooled thread, where it may block, and then `then` on the game thread.
    pub(crate) fn offload<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Game, Result<T, SpawnError>) + Send + 'static,
    ) {
        let mailbox = self.clone();
        spawn_isolated(1, work, move |result| mailbox.post(move |game| then(game, result)));
    }

    /// Runs `question` on the game thread, and returns its result. `None` if the game has stopped.
    pub(crate) async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Game) -> T + Send + 'static,
    ) -> Option<T> {
        let (sender, answer) = tokio::sync::oneshot::channel();
        self.post(move |game| drop(sender.send(question(game))));
        answer.await.ok()
    }

    /// Runs `work`, and stops the server if it panics.
    pub(crate) fn guard(&self, work: impl FnOnce()) {
        panics::catch(work).unwrap_or_else(|| self.report_panic());
    }

    /// As [`offload`](Self::offload), but stops the server if `work` panics or gets no thread.
    pub(crate) fn offload_guarded<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Game, T) + Send + 'static,
    ) {
        self.offload(work, |game, result| match result {
            Ok(result) => then(game, result),
            Err(SpawnError::Panicked) => game.mailbox.report_panic(),
            Err(SpawnError::NotStarted(cause)) => {
                error!("{cause}");
                game.mailbox.report_panic();
            }
        });
    }
}
