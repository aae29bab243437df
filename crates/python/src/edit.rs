//! The steps of an edit. They are collected first, since an edit may have to start again.

use chunkwright::{Edit, Nbt, Position, Result};
use numpy::{PyReadonlyArray2, PyReadonlyArray3};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::{grid, nbt};

/// Stands for a column without a height.
pub(crate) const NO_GROUND: i32 = i32::MIN;

type Step = Box<dyn Fn(&mut Edit<'_, '_>) -> Result<()> + Send>;

#[pyclass(frozen, module = "chunkwright._native")]
pub(crate) struct Steps(Mutex<Vec<Step>>);

#[pymethods]
impl Steps {
    #[new]
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn blocks(
        &self,
        corner: Position,
        indices: PyReadonlyArray3<'_, u16>,
        palette: Vec<String>,
    ) -> PyResult<()> {
        let blocks = grid::of_blocks(&indices, &palette)?;
        self.push(move |edit| edit.write_blocks(corner, &blocks))
    }

    fn biomes(
        &self,
        corner: Position,
        indices: PyReadonlyArray3<'_, u16>,
        palette: Vec<String>,
    ) -> PyResult<()> {
        let biomes = grid::of_array(&indices, palette)?;
        self.push(move |edit| edit.write_biomes(corner, &biomes))
    }

    fn heights(
        &self,
        corners: [Position; 2],
        heights: PyReadonlyArray2<'_, i32>,
        water: Option<i32>,
    ) -> PyResult<()> {
        let heights =
            Vec::from_iter(heights.as_slice()?.iter().map(|&y| (y != NO_GROUND).then_some(y)));
        self.push(move |edit| edit.write_heights(corners, &heights, water))
    }

    fn block_entities(&self, all: Vec<(Position, Bound<'_, PyAny>)>) -> PyResult<()> {
        let all = all.iter().map(|(pos, data)| Ok((*pos, nbt::from_python(data)?)));
        let all: Vec<_> = all.collect::<PyResult<_>>()?;
        self.push(move |edit| edit.set_block_entities(all.iter().map(|(pos, data)| (*pos, data))))
    }

    fn add_entities(&self, all: Vec<Bound<'_, PyAny>>) -> PyResult<()> {
        let all = entities(&all)?;
        self.push(move |edit| edit.add_entities(&all))
    }

    fn remove_entities(&self, all: Vec<Bound<'_, PyAny>>) -> PyResult<()> {
        let all = entities(&all)?;
        self.push(move |edit| edit.remove_entities(&all))
    }
}

impl Steps {
    pub(crate) fn take(&self) -> Vec<Step> {
        std::mem::take(&mut self.0.lock())
    }

    pub(crate) fn push(
        &self,
        step: impl Fn(&mut Edit<'_, '_>) -> Result<()> + Send + 'static,
    ) -> PyResult<()> {
        self.0.lock().push(Box::new(step));
        Ok(())
    }
}

fn entities(all: &[Bound<'_, PyAny>]) -> PyResult<Vec<Nbt>> {
    all.iter().map(nbt::from_python).collect()
}
