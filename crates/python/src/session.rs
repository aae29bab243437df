//! A session. It borrows its world, so it lives on a thread that owns a share of that.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use chunkwright::{Position, Progress, Reply, Result};
use numpy::{IntoPyArray, PyArray1};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::edit::{NO_GROUND, Steps};
use crate::grid::{ArrayAndPalette, to_python};
use crate::nbt;
use crate::waiting::{self, Pending};
use crate::world::closed;

type Task = Box<dyn FnOnce(&mut chunkwright::Session<'_>) + Send>;

#[pyclass(frozen, module = "chunkwright._native")]
pub(crate) struct Session(pub(crate) Arc<Worker>);

/// A session's thread, until it is stopped.
pub(crate) struct Worker(Mutex<Option<(Sender<Task>, JoinHandle<()>)>>);

pub(crate) struct Settings {
    pub(crate) builder: String,
    pub(crate) dimension: String,
    pub(crate) seed: Option<u64>,
    pub(crate) any_path: bool,
}

#[pymethods]
impl Session {
    /// Gives the reply as JSON.
    fn run(&self, py: Python<'_>, line: String) -> PyResult<String> {
        self.call(py, move |session| session.run(&line).map(json))
    }

    /// Gives the reply as JSON.
    fn edit(&self, py: Python<'_>, label: String, steps: &Steps) -> PyResult<String> {
        let steps = steps.take();
        self.call(py, move |session| {
            session.edit(&label, |edit| steps.iter().try_for_each(|step| step(edit))).map(json)
        })
    }

    fn blocks<'py>(
        &self,
        py: Python<'py>,
        one: Position,
        other: Position,
    ) -> PyResult<ArrayAndPalette<'py>> {
        to_python(py, self.call(py, move |session| session.blocks(one, other))?)
    }

    fn biomes<'py>(
        &self,
        py: Python<'py>,
        one: Position,
        other: Position,
    ) -> PyResult<ArrayAndPalette<'py>> {
        to_python(py, self.call(py, move |session| session.biomes(one, other))?)
    }

    fn heights<'py>(
        &self,
        py: Python<'py>,
        one: Position,
        other: Position,
    ) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let heights = self.call(py, move |session| session.heights(one, other))?;
        Ok(Vec::from_iter(heights.into_iter().map(|y| y.unwrap_or(NO_GROUND))).into_pyarray(py))
    }

    fn entities<'py>(
        &self,
        py: Python<'py>,
        one: Position,
        other: Position,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let entities = self.call(py, move |session| session.entities(one, other))?;
        entities.iter().map(|data| nbt::to_python(py, data)).collect()
    }

    fn block_entities<'py>(
        &self,
        py: Python<'py>,
        one: Position,
        other: Position,
    ) -> PyResult<Vec<(Position, Bound<'py, PyAny>)>> {
        let found = self.call(py, move |session| session.block_entities(one, other))?;
        found.iter().map(|(pos, data)| Ok((*pos, nbt::to_python(py, data)?))).collect()
    }
}

impl Session {
    /// Does `work` on the session's thread, after any earlier work.
    pub(crate) fn call<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut chunkwright::Session<'_>) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (reporter, pending) = waiting::channel();
        let task: Task = Box::new(|session| reporter.run(session.progress(), || work(session)));
        let sent = self.0.0.lock().as_ref().map(|(tasks, _)| drop(tasks.send(task)));
        sent.ok_or_else(closed)?;
        pending.wait(py)
    }
}

impl Worker {
    /// Also gives the outcome of starting its session.
    pub(crate) fn start(
        world: Arc<chunkwright::World>,
        settings: Settings,
    ) -> io::Result<(Arc<Self>, Pending<()>)> {
        let ((sender, tasks), (reporter, started)) = (mpsc::channel::<Task>(), waiting::channel());
        let thread = thread::Builder::new().name("session".into()).spawn(move || {
            let mut opened = None;
            reporter.run(Progress::default(), || settings.open(&world).map(|it| opened = Some(it)));
            if let Some(session) = &mut opened {
                tasks.into_iter().for_each(|task| task(session));
            }
        })?;
        Ok((Arc::new(Self(Mutex::new(Some((sender, thread))))), started))
    }

    /// Lets it finish the work that it has, and waits for that.
    pub(crate) fn stop(&self) {
        let Some((tasks, thread)) = self.0.lock().take() else { return };
        drop(tasks);
        // A panic has been reported to the call that met it.
        let _ = thread.join();
    }
}

/// The thread must let go of the world before that can be opened again.
impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Settings {
    fn open<'w>(&self, world: &'w chunkwright::World) -> Result<chunkwright::Session<'w>> {
        let session = world.session_in(&self.builder, &self.dimension)?;
        let session = self.seed.into_iter().fold(session, chunkwright::Session::with_seed);
        Ok(if self.any_path { session.reaching_any_path() } else { session })
    }
}

fn json(Reply { mut data, message, warnings, .. }: Reply) -> String {
    data.extend([("message".into(), message.into()), ("warnings".into(), warnings.into())]);
    serde_json::Value::from(data).to_string()
}
