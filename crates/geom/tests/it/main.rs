//! The geometry against plain block-by-block models.
#![cfg(test)]

mod chunk_sets;
mod ellipsoid;
mod figures;
mod formula;
mod formula_control;
mod frustum;
mod model;
mod mould;
mod positions;
mod seed;
mod shell;
mod transform;
mod vertices;
