//! Waiting for work on another thread, without the interpreter's lock and until Ctrl-C.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use chunkwright::{Progress, Result};
use parking_lot::Mutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::raised;

/// How often a waiting thread looks for signals.
const PATIENCE: Duration = Duration::from_millis(20);

enum Report<T> {
    Started(Progress),
    Ended(Result<T>),
}

/// The side of the thread that works.
pub(crate) struct Reporter<T>(Sender<Report<T>>);

/// The side of the thread that waits.
pub(crate) struct Pending<T>(Mutex<Receiver<Report<T>>>);

pub(crate) fn channel<T>() -> (Reporter<T>, Pending<T>) {
    let (sender, receiver) = mpsc::channel();
    (Reporter(sender), Pending(Mutex::new(receiver)))
}

/// Runs `work` on a thread of its own, and waits for it.
pub(crate) fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let ((reporter, pending), progress) = (channel(), Progress::default());
    thread::Builder::new().spawn(move || reporter.run(progress.clone(), || work(&progress)))?;
    pending.wait(py)
}

impl<T> Reporter<T> {
    /// Does work that `progress` can cancel.
    pub(crate) fn run(self, progress: Progress, work: impl FnOnce() -> Result<T>) {
        // Sending fails only if nobody waits any more.
        let _ = self.0.send(Report::Started(progress));
        let _ = self.0.send(Report::Ended(work()));
    }
}

impl<T: Send> Pending<T> {
    /// After a signal it cancels the work, waits for its end, and raises the signal's exception.
    pub(crate) fn wait(self, py: Python<'_>) -> PyResult<T> {
        let (mut progress, mut signal) = (None, None);
        loop {
            match py.detach(|| self.0.lock().recv_timeout(PATIENCE)) {
                Ok(Report::Started(started)) => progress = Some(started),
                Ok(Report::Ended(result)) => {
                    return signal.map_or_else(|| result.map_err(raised), Err);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("Chunkwright has panicked"));
                }
            }
            signal = signal.or_else(|| py.check_signals().err());
            progress.iter().filter(|_| signal.is_some()).for_each(Progress::cancel);
        }
    }
}
