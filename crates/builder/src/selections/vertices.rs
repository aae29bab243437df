//! The selections that are given vertex by vertex: polygons and convex hulls.

use chunkwright_geom::{BlockPos, Bounds, Height, ShapeError};

use super::Draft;

/// An upright prism. It is unfinished while it has fewer than three vertices.
#[derive(Clone, Debug)]
pub(crate) struct PolygonDraft {
    /// The x and z of each, in order. There is at least one.
    pub vertices: Vec<[i32; 2]>,
    pub height: Height,
}

impl PolygonDraft {
    /// Its vertices at one height.
    pub(super) fn ring(&self, y: i32) -> impl Iterator<Item = BlockPos> + Clone {
        self.vertices.iter().map(move |&[x, z]| BlockPos::new(x, y, z))
    }
}

impl Draft {
    /// The polygon with these vertices, without any that repeats the one before.
    pub(crate) fn polygon(mut vertices: Vec<[i32; 2]>, height: Height) -> Result<Self, ShapeError> {
        vertices.dedup();
        Self::Polygon(PolygonDraft { vertices, height }).within_limits()
    }

    /// The convex hull of these vertices, without any that repeats the one before.
    pub(crate) fn convex(mut vertices: Vec<BlockPos>) -> Result<Self, ShapeError> {
        vertices.dedup();
        Self::Convex(vertices).within_limits()
    }

    /// The vertices of a convex hull, or of a polygon's floor. Other shapes have none.
    pub(crate) fn vertices(&self) -> Vec<BlockPos> {
        match self {
            Self::Polygon(polygon) => polygon.ring(polygon.height.min_y).collect(),
            Self::Convex(vertices) => vertices.clone(),
            _ => Vec::new(),
        }
    }

    /// The box around a polygon or a convex hull, which need not be finished.
    pub(crate) fn vertex_bounds(&self) -> Option<Bounds> {
        let column = |pos: BlockPos| match self {
            Self::Polygon(polygon) => Bounds::new(pos, BlockPos { y: polygon.height.max_y, ..pos }),
            _ => Bounds::new(pos, pos),
        };
        self.vertices().into_iter().map(column).reduce(Bounds::union)
    }

    /// Refuses vertices past a limit. Too few are no error, since more may follow.
    fn within_limits(self) -> Result<Self, ShapeError> {
        match self.finish() {
            Ok(_) | Err(ShapeError::Unfinished(_)) => Ok(self),
            Err(error) => Err(error),
        }
    }
}

/// The polygon of `old` with one more vertex, and high enough to hold that. Any other shape is
/// replaced.
pub(super) fn add_to_polygon(old: Option<&Draft>, pos: BlockPos) -> Result<Draft, ShapeError> {
    let (vertex, layer) = ([pos.x, pos.z], Height::new(pos.y, pos.y));
    match old {
        Some(Draft::Polygon(old)) => {
            Draft::polygon([&old.vertices[..], &[vertex]].concat(), old.height.union(layer))
        }
        _ => Draft::polygon(vec![vertex], layer),
    }
}

/// The convex hull of `old` with one more vertex. Any other shape is replaced.
pub(super) fn add_to_convex(old: Option<&Draft>, pos: BlockPos) -> Result<Draft, ShapeError> {
    match old {
        Some(Draft::Convex(old)) => Draft::convex([&old[..], &[pos]].concat()),
        _ => Draft::convex(vec![pos]),
    }
}
