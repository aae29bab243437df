//! Positions, shapes, section masks and seeded draws. Knows nothing of blocks or files.
//!
//! An edit works on whole sections, and never on single blocks. A [`Shape`] says which parts of the
//! world it may touch, and gives a [`SectionMask`] for each section of 16x16x16 blocks there. Each
//! shape is defined by its point test, and its masks equal that test bit for bit.
//!
//! - Selections: [`Bounds`] is the cuboid, and [`EllipsoidDraft`] and [`FrustumDraft`] take the wands
//!   of the round shapes. A [`Mould`] is any set of blocks, and a [`Shell`] the border of any shape.
//!   A [`Polygon`] and a [`ConvexHull`] are given by their vertices.
//!   A [`ChunkSet`] is any set of chunks, and [`ChunkColumns`] are its blocks.
//! - [`figure`] has the shapes of WorldEdit's generation commands, and [`formula`] its expressions.
//! - A [`Spline`] is a smooth curve through blocks.
//! - A [`Turn`] or [`Transform`] turns a clip.
//!
//! All results are the same on every platform: trigonometry goes through `libm`, and [`Seed`] hashes.

mod bounds;
mod chunk_columns;
mod chunk_set;
mod direction;
mod ellipsoid;
mod error;
pub mod figure;
pub mod formula;
mod frustum;
mod hull;
mod mask;
mod mould;
mod polygon;
mod position;
mod seed;
mod shape;
mod shell;
mod solid;
mod spline;
mod transform;
mod turn;

pub use bounds::{Bounds, Height};
pub use chunk_columns::ChunkColumns;
pub use chunk_set::ChunkSet;
pub use direction::{Axis, Direction};
pub use ellipsoid::{Ellipsoid, EllipsoidDraft, EllipsoidWand};
pub use error::{
    LENGTH_LIMIT, MOULD_LIMIT, PATH_LIMIT, POLYGON_LIMIT, RADIUS_LIMIT, REGION_LIMIT, SHELL_LIMIT,
    ShapeError, VERTEX_LIMIT, check_radius,
};
pub use frustum::{End, Frustum, FrustumDraft, FrustumParameters, FrustumWand, SemiAxis};
pub use hull::ConvexHull;
pub use mask::SectionMask;
pub use mould::Mould;
pub use polygon::Polygon;
pub use position::{BlockPos, COORDINATE_LIMIT, ChunkPos, RegionPos, SECTION_VOLUME, SectionPos};
pub use seed::Seed;
pub use shape::{Shape, positions, sections};
pub use shell::Shell;
pub use spline::Spline;
pub use transform::{Transform, view_vector};
pub use turn::Turn;
