//! An open world.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use chunkwright::{NewWorld, Position};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::session::{Session, Settings, Worker};
use crate::waiting::interruptible;
use crate::{invalid, raised};

/// `None` once it is closed.
#[pyclass(frozen, module = "chunkwright._native")]
pub(crate) struct World(Mutex<Option<Open>>);

struct Open {
    world: Arc<chunkwright::World>,
    /// Each holds the world open until it is stopped.
    workers: Vec<Weak<Worker>>,
}

#[pymethods]
impl World {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, dry_run: bool) -> PyResult<Self> {
        let open = if dry_run { chunkwright::World::dry_run } else { chunkwright::World::open };
        py.detach(|| open(path)).map(Self::of).map_err(raised)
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
        let new = version
            .map_or(Ok(new), |it| new.version(it))
            .map_err(raised)?
            .radius(radius)
            .seed(seed);
        interruptible(py, move |progress| new.create_with_progress(path, progress)).map(Self::of)
    }

    fn session(
        &self,
        py: Python<'_>,
        builder: String,
        dimension: String,
        seed: Option<u64>,
        any_path: bool,
    ) -> PyResult<Session> {
        let (worker, started) = self.with(|open| {
            let started =
                Worker::start(open.world.clone(), Settings { builder, dimension, seed, any_path })?;
            open.workers.retain(|worker| worker.strong_count() > 0);
            open.workers.push(Arc::downgrade(&started.0));
            std::io::Result::Ok(started)
        })??;
        started.wait(py).map(|()| Session(worker))
    }

    fn save(&self, py: Python<'_>) -> PyResult<()> {
        let world = self.world()?;
        py.detach(|| world.save()).map_err(raised)
    }

    /// Ends its sessions, saves it if that is wanted, and gives up its lock.
    fn close(&self, py: Python<'_>, save: bool) -> PyResult<()> {
        let Some(Open { world, workers }) = self.0.lock().take() else { return Ok(()) };
        let close = move || {
            workers.iter().filter_map(Weak::upgrade).for_each(|worker| worker.stop());
            if save { world.save() } else { Ok(()) }
        };
        py.detach(close).map_err(raised)
    }

    fn version(&self) -> PyResult<String> {
        Ok(self.world()?.version())
    }

    fn dimensions(&self) -> PyResult<Vec<String>> {
        Ok(self.world()?.dimensions().map(String::from).collect())
    }

    fn spawn(&self) -> PyResult<Position> {
        Ok(self.world()?.spawn())
    }

    fn take_notices(&self) -> PyResult<Vec<String>> {
        Ok(self.world()?.take_notices())
    }
}

impl World {
    fn of(world: chunkwright::World) -> Self {
        Self(Mutex::new(Some(Open { world: Arc::new(world), workers: Vec::new() })))
    }

    fn world(&self) -> PyResult<Arc<chunkwright::World>> {
        self.with(|open| open.world.clone())
    }

    /// `work` must not call Python, which could let another thread wait here with the interpreter's
    /// lock.
    fn with<T>(&self, work: impl FnOnce(&mut Open) -> T) -> PyResult<T> {
        let result = self.0.lock().as_mut().map(work);
        result.ok_or_else(closed)
    }
}

pub(crate) fn closed() -> PyErr {
    invalid("the world is closed")
}
