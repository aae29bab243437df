//! Grids as NumPy arrays with a palette.

use std::path::PathBuf;

use chunkwright::{Block, Grid};
use numpy::{IntoPyArray, PyArray3, PyArrayMethods, PyReadonlyArray3};
use pyo3::prelude::*;

use crate::raised;
use crate::waiting::interruptible;

pub(crate) type ArrayAndPalette<'py> = (Bound<'py, PyArray3<u16>>, Vec<String>);

/// The array takes over the grid's memory.
pub(crate) fn to_python<T: ToString>(
    py: Python<'_>,
    grid: Grid<T>,
) -> PyResult<ArrayAndPalette<'_>> {
    let (size, (indices, palette)) = (grid.size(), grid.into_parts());
    Ok((indices.into_pyarray(py).reshape(size)?, palette.iter().map(T::to_string).collect()))
}

/// Copies an array in C order, so that later changes to it do not reach the edit.
pub(crate) fn of_array<T>(
    indices: &PyReadonlyArray3<'_, u16>,
    palette: Vec<T>,
) -> PyResult<Grid<T>> {
    Grid::new(indices.as_array().dim().into(), indices.as_slice()?.to_vec(), palette)
        .map_err(raised)
}

pub(crate) fn of_blocks(
    indices: &PyReadonlyArray3<'_, u16>,
    palette: &[String],
) -> PyResult<Grid<Block>> {
    of_array(
        indices,
        palette.iter().map(|text| text.parse()).collect::<Result<_, _>>().map_err(raised)?,
    )
}

#[pyfunction]
pub(crate) fn load_schematic(py: Python<'_>, path: PathBuf) -> PyResult<ArrayAndPalette<'_>> {
    to_python(py, interruptible(py, |progress| Grid::load_schematic(path, progress))?)
}

#[pyfunction]
pub(crate) fn save_schematic(
    py: Python<'_>,
    path: PathBuf,
    indices: PyReadonlyArray3<'_, u16>,
    palette: Vec<String>,
    version: String,
) -> PyResult<()> {
    let blocks = of_blocks(&indices, &palette)?;
    interruptible(py, move |progress| blocks.save_schematic(path, &version, progress))
}
