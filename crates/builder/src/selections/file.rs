//! The file of a saved selection: its parameters, under a [`FileFormat`] header.

use std::path::Path;
use std::sync::Arc;

use chunkwright_edit::{FileFormat, PackedMould};
use chunkwright_geom::{
    BlockPos, COORDINATE_LIMIT, ChunkSet, EllipsoidDraft, FrustumDraft, FrustumParameters, Height,
};
use serde::{Deserialize, Serialize};

use super::{Cuboid, Draft};
use crate::error::Result;

/// Version 2 added polygons and convex hulls.
const FORMAT: FileFormat = FileFormat { magic: *b"CWSELECT", version: 2 };

/// Stored by index: add only at the end.
#[derive(Serialize, Deserialize)]
enum Stored {
    Cuboid { pos1: BlockPos, pos2: BlockPos },
    Frustum(FrustumParameters),
    Ellipsoid { centre: BlockPos, radii: [f64; 3] },
    Mould(PackedMould),
    Chunks { chunks: ChunkSet, min_y: i32, max_y: i32 },
    Polygon { vertices: Vec<[i32; 2]>, min_y: i32, max_y: i32 },
    Convex { vertices: Vec<BlockPos> },
}

impl Draft {
    /// The contents of its file, or `None` if it is unfinished.
    pub(crate) fn encode(&self) -> Option<Vec<u8>> {
        Some(FORMAT.seal(&match self {
            Self::Cuboid(Cuboid { pos1, pos2 }) => {
                Stored::Cuboid { pos1: (*pos1)?, pos2: (*pos2)? }
            }
            Self::Frustum(frustum) => Stored::Frustum(frustum.parameters()?),
            Self::Ellipsoid(ellipsoid) => {
                Stored::Ellipsoid { centre: ellipsoid.centre()?, radii: ellipsoid.radii()? }
            }
            Self::Polygon(_) | Self::Convex(_) if self.finish().is_err() => return None,
            Self::Polygon(polygon) => {
                let Height { min_y, max_y } = polygon.height;
                Stored::Polygon { vertices: polygon.vertices.clone(), min_y, max_y }
            }
            Self::Convex(vertices) => Stored::Convex { vertices: vertices.clone() },
            Self::Mould(mould) => Stored::Mould(PackedMould::new(mould)),
            Self::Chunks(columns) => {
                let Height { min_y, max_y } = columns.height();
                Stored::Chunks { chunks: columns.chunks().clone(), min_y, max_y }
            }
        }))
    }

    /// Reads such a file.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let (stored, rest) = FORMAT.open::<Stored>(path)?;
        let draft = stored.into_draft().filter(|_| rest.size() == 0);
        Ok(draft.ok_or_else(|| rest.damaged("it holds no valid selection"))?)
    }
}

impl Stored {
    /// `None` if no command could have made it. A checksum does not say so of a world that
    /// somebody else has made.
    fn into_draft(self) -> Option<Draft> {
        // A selection may reach a little past the limit, as the chunk at the world's edge does.
        let is_near = |it: i32| it.unsigned_abs() <= 2 * COORDINATE_LIMIT.unsigned_abs();
        let are_near =
            |points: &[BlockPos]| points.iter().flat_map(|it| it.to_array()).all(is_near);
        let is_finished = |draft: &Draft| draft.finish().is_ok();
        match self {
            Self::Cuboid { pos1, pos2 } if are_near(&[pos1, pos2]) => {
                Some(Draft::Cuboid(Cuboid { pos1: Some(pos1), pos2: Some(pos2) }))
            }
            Self::Frustum(frustum) if are_near(&[frustum.base, frustum.top]) => {
                FrustumDraft::from_parameters(frustum).map(Draft::Frustum)
            }
            Self::Ellipsoid { centre, radii } if are_near(&[centre]) => {
                EllipsoidDraft::around(centre, radii).ok().map(Draft::Ellipsoid)
            }
            Self::Mould(packed) => packed.unpack().map(|mould| Draft::Mould(Arc::new(mould))),
            Self::Chunks { chunks, min_y, max_y }
                if min_y <= max_y && is_near(min_y) && is_near(max_y) =>
            {
                chunks.check_size().ok()?;
                Some(Draft::of_chunks(chunks, Height::new(min_y, max_y)))
            }
            Self::Polygon { vertices, min_y, max_y }
                if min_y <= max_y
                    && vertices.iter().flatten().chain(&[min_y, max_y]).all(|&it| is_near(it)) =>
            {
                Draft::polygon(vertices, Height::new(min_y, max_y)).ok().filter(is_finished)
            }
            Self::Convex { vertices } if are_near(&vertices) => {
                Draft::convex(vertices).ok().filter(is_finished)
            }
            _ => None,
        }
    }
}
