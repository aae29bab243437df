//! The mesh of the selection.

use super::body::MeshBody;
use crate::world::OpenWorld;
use crate::{Result, api};
use chunkwright_mesh::Look;
use chunkwright_mesh::meshing::mesh_shape;
use chunkwright_world::Progress;

/// A mesh body with the selection's outer faces. It has no sections if the page can draw the
/// selection by itself, or if that is too large. Its blocks are not counted.
pub(crate) fn mesh(open: &OpenWorld, look: &Look, progress: &Progress) -> Result<Vec<u8>> {
    let (session, mut body) = (open.session(), MeshBody::default());
    let selection = session.selection().ok();
    let bounds = selection.as_ref().and_then(|selection| selection.bounds());
    let height = open.snapshot().world().height(&session.place().dimension)?;
    let shape = selection.filter(|it| it.as_cuboid().is_none() && it.as_chunks().is_none());
    let sections = shape.map(|shape| mesh_shape(&*shape, height, look, progress)).transpose()?;
    let header = api::ClipMesh {
        min: bounds.map_or([0; 3], |bounds| bounds.min.to_array()),
        max: bounds.map_or([0; 3], |bounds| bounds.max.to_array()),
        blocks: 0,
        sections: body.add(sections.unwrap_or_default(), &[]),
        entities: Vec::new(),
        signs: Vec::new(),
        is_simplified: false,
    };
    body.finish(&header)
}
