//! Tests of the looks and the meshes.

mod looks;
mod built_in;
mod meshing;
