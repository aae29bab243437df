//! Meshes of chunks, clips and selections.

mod changes;
mod clips;
mod fluids;
mod labels;
mod plain_model;
mod real_worlds;
mod scene;
