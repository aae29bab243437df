//! Tests of the looks and the meshes.

#![allow(clippy::unwrap_used, reason = "a helper that fails is a test that fails")]

mod looks;
mod meshing;
