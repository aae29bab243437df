//! Tests of the looks and the meshes.

mod looks;
mod meshing;
