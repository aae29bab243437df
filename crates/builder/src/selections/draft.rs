//! One selection, of any shape.

use std::fmt;
use std::sync::Arc;

use chunkwright_edit::Selection;
use chunkwright_geom::{
    BlockPos, Bounds, ChunkColumns, ChunkSet, ConvexHull, EllipsoidDraft, End, FrustumDraft,
    Height, Mould, Polygon, Shape, ShapeError,
};

use super::vertices::PolygonDraft;
use crate::counted;
use crate::error::Result;
use crate::place::within_limit;

/// A selection's shape and its parameters, some of which may not be set yet.
#[derive(Clone, Debug)]
pub(crate) enum Draft {
    Cuboid(Cuboid),
    Frustum(FrustumDraft),
    Ellipsoid(EllipsoidDraft),
    Mould(Arc<Mould>),
    Chunks(Arc<ChunkColumns>),
    Polygon(PolygonDraft),
    /// The vertices of a convex hull, in the order in which they were given.
    Convex(Vec<BlockPos>),
}

/// The smallest box that holds both corners.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cuboid {
    pub pos1: Option<BlockPos>,
    pub pos2: Option<BlockPos>,
}

impl Draft {
    /// The cuboid whose pos1 is the lowest corner of `bounds`.
    pub(crate) fn of_bounds(bounds: Bounds) -> Self {
        Self::Cuboid(Cuboid { pos1: Some(bounds.min), pos2: Some(bounds.max) })
    }

    /// Whole chunks of a dimension of that height.
    pub(crate) fn of_chunks(chunks: ChunkSet, height: Height) -> Self {
        Self::Chunks(Arc::new(ChunkColumns::new(chunks, height)))
    }

    /// The same finished shape, moved. Chunks that leave the grid of chunks become a mould.
    pub(crate) fn shifted(&self, by: BlockPos) -> Result<Self> {
        if let Some(Bounds { min, max }) = self.finish()?.bounds() {
            within_limit(min + by).and(within_limit(max + by))?;
        }
        let mut moved = self.clone();
        match &mut moved {
            Self::Cuboid(Cuboid { pos1, pos2 }) => {
                pos1.iter_mut().chain(pos2).for_each(|pos| *pos = *pos + by);
            }
            Self::Frustum(frustum) => frustum.shift(by),
            Self::Ellipsoid(ellipsoid) => ellipsoid.shift(by),
            Self::Polygon(PolygonDraft { vertices, height }) => {
                vertices.iter_mut().for_each(|it| *it = [it[0] + by.x, it[1] + by.z]);
                *height = Height::new(height.min_y + by.y, height.max_y + by.y);
            }
            Self::Convex(vertices) => vertices.iter_mut().for_each(|pos| *pos = *pos + by),
            Self::Mould(mould) => *mould = Arc::new(mould.shifted(by)),
            Self::Chunks(columns) if (by.x | by.z) & 15 == 0 => {
                let Height { min_y, max_y } = columns.height();
                let height = Height::new(min_y.saturating_add(by.y), max_y.saturating_add(by.y));
                moved = Self::of_chunks(columns.chunks().shifted(by.x >> 4, by.z >> 4), height);
            }
            Self::Chunks(columns) => {
                let mut mould = Mould::new();
                mould.unite(&**columns)?;
                moved = Self::Mould(Arc::new(mould.shifted(by)));
            }
        }
        Ok(moved)
    }

    /// The block that the first click sets: pos1, a centre or the first vertex.
    pub(crate) fn anchor(&self) -> Option<BlockPos> {
        match self {
            Self::Cuboid(cuboid) => cuboid.pos1,
            Self::Frustum(frustum) => frustum.centre(End::Base).ok(),
            Self::Ellipsoid(ellipsoid) => ellipsoid.centre(),
            Self::Polygon(_) | Self::Convex(_) => self.vertices().first().copied(),
            Self::Mould(_) | Self::Chunks(_) => None,
        }
    }

    /// The finished shape, or an error that names the wand which must still be used.
    pub(super) fn finish(&self) -> std::result::Result<Selection, ShapeError> {
        Ok(match self {
            Self::Cuboid(Cuboid { pos1, pos2 }) => Selection::new(Bounds::new(
                pos1.ok_or(ShapeError::Unfinished("pos1"))?,
                pos2.ok_or(ShapeError::Unfinished("pos2"))?,
            )),
            Self::Frustum(frustum) => Selection::new(frustum.finish()?),
            Self::Ellipsoid(ellipsoid) => Selection::new(ellipsoid.finish()?),
            Self::Polygon(it) => Selection::new(Polygon::new(&it.vertices, it.height)?),
            Self::Convex(vertices) => Selection::new(ConvexHull::new(vertices)?),
            Self::Mould(mould) => Selection::from(mould.clone() as Arc<dyn Shape>),
            Self::Chunks(columns) => Selection::from(columns.clone() as Arc<dyn Shape>),
        })
    }

    /// The name of its shape in JSON.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Cuboid(_) => "cuboid",
            Self::Frustum(_) => "frustum",
            Self::Ellipsoid(_) => "ellipsoid",
            Self::Mould(_) => "mould",
            Self::Chunks(_) => "chunks",
            Self::Polygon(_) => "polygon",
            Self::Convex(_) => "convex",
        }
    }

    /// The name of its shape in a sentence.
    pub(super) fn noun(&self) -> &'static str {
        match self {
            Self::Chunks(_) => "chunk selection",
            Self::Convex(_) => "convex hull",
            _ => self.kind(),
        }
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, ", self.noun())?;
        match self {
            Self::Cuboid(Cuboid { pos1, pos2 }) => {
                write!(f, "pos1 {}, pos2 {}", shown(*pos1), shown(*pos2))
            }
            Self::Frustum(frustum) => {
                let [base, top] = [End::Base, End::Top].map(|end| {
                    let radii = frustum.radii(end).map(lengths);
                    format!("{}, radii {}", shown(frustum.centre(end).ok()), shown(radii))
                });
                write!(f, "baseCenter {base}, topCenter {top}")
            }
            Self::Ellipsoid(ellipsoid) => {
                let radii = ellipsoid.radii().map(lengths);
                write!(f, "center {}, radii {}", shown(ellipsoid.centre()), shown(radii))
            }
            Self::Polygon(PolygonDraft { vertices, height }) => {
                let Height { min_y, max_y } = height;
                write!(f, "{}, from y {min_y} to {max_y}", vertex_count(vertices.len()))
            }
            Self::Convex(vertices) => {
                write!(f, "{}, last {}", vertex_count(vertices.len()), shown(vertices.last()))
            }
            Self::Mould(mould) => f.write_str(&counted(mould.count(), "block")),
            Self::Chunks(columns) => f.write_str(&counted(columns.chunks().len(), "chunk")),
        }
    }
}

fn shown(value: Option<impl fmt::Display>) -> String {
    value.map_or("not set".into(), |value| value.to_string())
}

fn vertex_count(count: usize) -> String {
    format!("{count} {}", if count == 1 { "vertex" } else { "vertices" })
}

/// A number with at most two decimals.
fn lengths<const N: usize>(radii: [f64; N]) -> String {
    radii.map(|radius| ((radius * 100.0).round() / 100.0).to_string()).join(" x ")
}
