//! Tests of the looks and the meshes.

mod built_in;
