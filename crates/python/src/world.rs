//! An open world.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use chunkwright::{NewWorld, Position, Progress, Result};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::session::{Session, Settings, Task};
use crate::waiting::{self, Pending, Reporter};
use crate::worker::Worker;
use crate::{closed, invalid, raised};

/// `None` once it is closed.
#[pyclass(frozen, module = "chunkwright._native")]
pub(crate) struct World(Mutex<Option<Open>>);

struct Open {
    world: Arc<chunkwright::World>,
    /// The thread that opened it. Only a save there reports the lost edits of every thread.
    saver: Worker<Reporter<()>>,
    /// Each holds the world open until it is stopped.
    sessions: Vec<Weak<Worker<Task>>>,
}

#[pymethods]
impl World {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, dry_run: bool) -> PyResult<Self> {
        let open = if dry_run { chunkwright::World::dry_run } else { chunkwright::World::open };
        Self::start(py, move |_| open(path))
    }

    #[staticmethod]
    fn create(
        py: Python<'_>,
        path: PathBuf,
        terrain: &str,
        radius: u16,
        seed: u64,
        version: Option<&str>,
    ) -> PyResult<Self> {
        let new = match terrain {
            "hills" => NewWorld::hills(),
            "flat" => NewWorld::flat(),
            "void" => NewWorld::void(),
            _ => return Err(invalid("the terrain is `hills`, `flat` or `void`")),
        };
        let new = version.map_or(Ok(new), |it| new.version(it)).map_err(raised)?;
        Self::start(py, move |progress| {
            new.radius(radius).seed(seed).create_with_progress(path, progress)
        })
    }

    fn session(
        &self,
        py: Python<'_>,
        builder: String,
        dimension: String,
        seed: Option<u64>,
        any_path: bool,
    ) -> PyResult<Session> {
        let settings = Settings { builder, dimension, seed, any_path };
        let (session, opening) = self.with(|open| {
            open.sessions.retain(|worker| worker.strong_count() > 0);
            let started = Session::start(open.world.clone(), settings);
            started.inspect(|(session, _)| open.sessions.push(Arc::downgrade(&session.0)))
        })??;
        opening.wait(py).map(|()| session)
    }

    fn save(&self, py: Python<'_>) -> PyResult<()> {
        self.with(|open| open.save())??.wait(py)
    }

    /// Ends its sessions, saves it if that is wanted, and gives up its lock.
    fn close(&self, py: Python<'_>, save: bool) -> PyResult<()> {
        let Some(open) = self.0.lock().take() else { return Ok(()) };
        py.detach(|| open.sessions.iter().filter_map(Weak::upgrade).for_each(|it| it.stop()));
        if save { open.save()?.wait(py) } else { Ok(()) }
    }

    fn version(&self) -> PyResult<String> {
        self.with(|open| open.world.version())
    }

    fn dimensions(&self) -> PyResult<Vec<String>> {
        self.with(|open| open.world.dimensions().map(String::from).collect())
    }

    fn spawn(&self) -> PyResult<Position> {
        self.with(|open| open.world.spawn())
    }

    fn take_notices(&self) -> PyResult<Vec<String>> {
        self.with(|open| open.world.take_notices())
    }
}

impl World {
    fn start(
        py: Python<'_>,
        open: impl FnOnce(&Progress) -> Result<chunkwright::World> + Send + 'static,
    ) -> PyResult<Self> {
        let ((reporter, opening), progress) = (waiting::channel(), Progress::default());
        let saver = Worker::<Reporter<()>>::start(move |saves| {
            let mut opened = None;
            reporter
                .run(progress.clone(), || Ok(opened.insert(Arc::new(open(&progress)?)).clone()));
            if let Some(world) = opened {
                saves.into_iter().for_each(|save| save.run(Progress::default(), || world.save()));
            }
        })?;
        Ok(Self(Mutex::new(Some(Open { world: opening.wait(py)?, saver, sessions: Vec::new() }))))
    }

    /// `work` must not call Python, which could let another thread wait here with the interpreter's
    /// lock.
    fn with<T>(&self, work: impl FnOnce(&mut Open) -> T) -> PyResult<T> {
        let result = self.0.lock().as_mut().map(work);
        result.ok_or_else(closed)
    }
}

impl Open {
    fn save(&self) -> PyResult<Pending<()>> {
        let (reporter, saving) = waiting::channel();
        self.saver.send(reporter).map(|()| saving)
    }
}
