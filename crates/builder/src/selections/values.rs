//! A selection as the values of a reply.

use chunkwright_geom::{End, Shape};

use super::{Cuboid, Draft};
use crate::name::Name;
use crate::reply::Reply;

impl Draft {
    /// A reply with this message, and with the selection's name, shape, parameters and bounds.
    pub(crate) fn reply(&self, name: &Name, message: String) -> Reply {
        let bounds = self.finish().ok().and_then(|selection| selection.bounds());
        let reply = Reply { bounds, ..Reply::new(message) }
            .with("selection", name)
            .with("shape", self.kind());
        match self {
            Self::Cuboid(Cuboid { pos1, pos2 }) => reply.with("pos1", pos1).with("pos2", pos2),
            Self::Frustum(frustum) => reply
                .with("base_center", frustum.centre(End::Base).ok())
                .with("base_radii", frustum.radii(End::Base))
                .with("top_center", frustum.centre(End::Top).ok())
                .with("top_radii", frustum.radii(End::Top)),
            Self::Ellipsoid(ellipsoid) => {
                reply.with("center", ellipsoid.centre()).with("radii", ellipsoid.radii())
            }
            Self::Polygon(polygon) => reply
                .with("vertices", &polygon.vertices)
                .with("vertex_count", polygon.vertices.len())
                .with("min_y", polygon.height.min_y)
                .with("max_y", polygon.height.max_y),
            Self::Convex(vertices) => {
                reply.with("vertices", vertices).with("vertex_count", vertices.len())
            }
            Self::Mould(mould) => Reply { count: Some(mould.count()), ..reply },
            Self::Chunks(columns) => Reply { chunks: Some(columns.chunks().len()), ..reply },
        }
    }
}
