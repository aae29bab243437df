//! A session. It borrows its world, so it lives on a thread that owns a share of that.

use std::sync::Arc;

use chunkwright::{Position, Progress, Reply, Result, Selection, World};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::edit::{NO_GROUND, Steps};
use crate::grid::{ArrayAndPalette, to_python};
use crate::nbt;
use crate::waiting::{self, Pending};
use crate::worker::Worker;

pub(crate) type Task = Box<dyn FnOnce(&mut chunkwright::Session<'_>) + Send>;

#[pyclass(frozen, module = "chunkwright._native")]
pub(crate) struct Session(pub(crate) Arc<Worker<Task>>);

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

    /// Adds a step to an edit. The mask and the pattern are read at once, as this session's.
    fn replace(
        &self,
        py: Python<'_>,
        steps: &Steps,
        corners: [Position; 2],
        mask: Option<String>,
        pattern: String,
    ) -> PyResult<()> {
        let (selection, mask, changer) = self.call(py, move |session| {
            let mask = mask.map(|text| session.mask(&text)).transpose()?;
            Ok((Selection::cuboid(corners[0], corners[1])?, mask, session.changer(&pattern)?))
        })?;
        steps.push(move |edit| match &mask {
            Some(mask) => edit.replace(&selection, mask, &changer),
            None => edit.set(&selection, &changer),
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
    fn call<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut chunkwright::Session<'_>) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (reporter, pending) = waiting::channel();
        self.0.send(Box::new(|session| reporter.run(session.progress(), || work(session))))?;
        pending.wait(py)
    }

    /// Also gives the outcome of opening it.
    pub(crate) fn start(
        world: Arc<World>,
        settings: Settings,
    ) -> std::io::Result<(Self, Pending<()>)> {
        let (reporter, opening) = waiting::channel();
        let worker = Worker::<Task>::start(move |tasks| {
            let mut opened = None;
            reporter.run(Progress::default(), || settings.open(&world).map(|it| opened = Some(it)));
            if let Some(session) = &mut opened {
                tasks.into_iter().for_each(|task| task(session));
            }
        })?;
        Ok((Self(Arc::new(worker)), opening))
    }
}

impl Settings {
    fn open<'w>(&self, world: &'w World) -> Result<chunkwright::Session<'w>> {
        let session = world.session_in(&self.builder, &self.dimension)?;
        let session = self.seed.into_iter().fold(session, chunkwright::Session::with_seed);
        Ok(if self.any_path { session.reaching_any_path() } else { session })
    }
}

fn json(Reply { mut data, message, warnings, .. }: Reply) -> String {
    data.extend([("message".into(), message.into()), ("warnings".into(), warnings.into())]);
    serde_json::Value::from(data).to_string()
}
