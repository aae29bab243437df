//! What the 3D view is drawn from: the meshes of chunks, clips and the selection.

mod body;
pub(crate) mod chunks;
pub(crate) mod clips;
pub(crate) mod selection;
