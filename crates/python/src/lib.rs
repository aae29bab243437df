//! `chunkwright._native`, on which the package's Python code builds its API.

mod edit;
mod grid;
mod nbt;
mod session;
mod waiting;
mod worker;
mod world;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::edit::Steps;
    #[pymodule_export]
    use crate::grid::{load_schematic, save_schematic};
    #[pymodule_export]
    use crate::session::Session;
    #[pymodule_export]
    use crate::world::World;
}

/// The package's `Error` for one of the library.
fn raised(error: chunkwright::Error) -> PyErr {
    Python::attach(|py| {
        let class = py.import("chunkwright.error").and_then(|module| module.getattr("Error"));
        let made = class.and_then(|it| it.call1((error.message(), error.kind(), error.help())));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

fn invalid(message: &str) -> PyErr {
    raised(chunkwright::Error::new(message))
}

fn closed() -> PyErr {
    invalid("the world is closed")
}
