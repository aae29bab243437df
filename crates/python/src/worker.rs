//! A thread that holds something, and does work with it on request.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;
use pyo3::PyResult;

use crate::closed;

/// `None` once it is stopped.
pub(crate) struct Worker<Task>(Mutex<Option<(Sender<Task>, JoinHandle<()>)>>);

impl<Task: Send + 'static> Worker<Task> {
    pub(crate) fn start(work: impl FnOnce(Receiver<Task>) + Send + 'static) -> io::Result<Self> {
        let (sender, tasks) = mpsc::channel();
        let thread = thread::Builder::new().spawn(|| work(tasks))?;
        Ok(Self(Mutex::new(Some((sender, thread)))))
    }
}

impl<Task> Worker<Task> {
    pub(crate) fn send(&self, task: Task) -> PyResult<()> {
        // If the thread has panicked, dropping the task tells whoever waits for it.
        let sent = self.0.lock().as_ref().map(|(tasks, _)| drop(tasks.send(task)));
        sent.ok_or_else(closed)
    }

    /// Lets it finish the tasks that it has, and waits for that.
    pub(crate) fn stop(&self) {
        let Some((tasks, thread)) = self.0.lock().take() else { return };
        drop(tasks);
        // A panic has been reported to the call that met it.
        let _ = thread.join();
    }
}

/// The thread must let go of its world before that can be opened again.
impl<Task> Drop for Worker<Task> {
    fn drop(&mut self) {
        self.stop();
    }
}
