//! Why a shape cannot be made, and the limits behind that.

use thiserror::Error;

use crate::{BlockPos, Bounds};

/// The largest radius. It keeps the counting of a shape's blocks to about a second.
pub const RADIUS_LIMIT: u32 = 2048;

/// The greatest distance between the ends of a frustum or line. Any dimension's height fits.
pub const LENGTH_LIMIT: u32 = 2 * RADIUS_LIMIT;

/// The most vertices of a polygon, a convex hull, a line or a curve.
pub const VERTEX_LIMIT: usize = 1024;

/// The greatest distance between a polygon's vertices, along x or z.
pub const POLYGON_LIMIT: u32 = 1 << 16;

/// The greatest sum of the distances between the consecutive points of a line or a curve.
pub const PATH_LIMIT: u32 = 1 << 16;

/// The largest padding, margin or thickness.
pub const SHELL_LIMIT: u32 = 64;

/// The most sections that one shape may add to a mould.
pub const MOULD_LIMIT: usize = 1 << 21;

/// The most regions that a selection of chunks may touch. That is up to 67 million chunks.
pub const REGION_LIMIT: usize = 1 << 16;

/// Why a shape cannot be made or changed. Whatever was being changed stays as it was.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum ShapeError {
    /// The wand with this name has not been used yet.
    #[error("the selection is unfinished: it needs //{0}")]
    Unfinished(&'static str),
    /// The ends of a frustum coincide, and the step needs the direction between them.
    #[error("baseCenter and topCenter are the same block, so the axis has no direction")]
    ZeroAxis,
    /// The click of the wand with this name gives a length of zero.
    #[error("the position for {0} lies on the axis, so it gives no radius")]
    OnAxis(&'static str),
    /// A radius, ratio or angle is NaN or infinite.
    #[error("{0} is not a finite number")]
    NotFinite(f64),
    /// A radius or ratio is below zero.
    #[error("{0} is negative; it must be 0 or more")]
    Negative(f64),
    /// A shape of no layers was asked for.
    #[error("a height of 0 holds no blocks")]
    ZeroHeight,
    /// A radius is past [`RADIUS_LIMIT`].
    #[error("the radius is past the limit of {RADIUS_LIMIT}")]
    RadiusTooLarge,
    /// A length is past [`LENGTH_LIMIT`].
    #[error("the ends are further apart than the length limit of {LENGTH_LIMIT}")]
    TooLong,
    /// A line or curve was given no points.
    #[error("a line or curve needs at least one point")]
    NoPoints,
    /// A line or curve is past [`PATH_LIMIT`].
    #[error("the way through the points is past the length limit of {PATH_LIMIT}")]
    PathTooLong,
    /// The vertices are past [`VERTEX_LIMIT`].
    #[error("this is past the limit of {VERTEX_LIMIT} points")]
    TooManyVertices,
    /// The vertices are further apart along an axis than this limit.
    #[error("the vertices are further apart than the limit of {0}")]
    TooWide(u32),
    /// A padding, margin or thickness is past [`SHELL_LIMIT`].
    #[error("{0} is past the limit of {SHELL_LIMIT} for a padding, margin or thickness")]
    TooThick(u32),
    /// A shape is past [`MOULD_LIMIT`].
    #[error("the selection is past a mould's limit of {MOULD_LIMIT} sections of 16x16x16 blocks")]
    MouldTooLarge,
    /// A set of chunks is past [`REGION_LIMIT`].
    #[error("the chunks are past the limit of {REGION_LIMIT} regions of 32x32 chunks")]
    TooManyRegions,
}

/// Checks one radius, so that an error can point at the word that gave it.
pub fn check_radius(radius: f64) -> Result<f64, ShapeError> {
    // A radius at the limit may pick up rounding when it is turned or scaled.
    if check_factor(radius)? > f64::from(RADIUS_LIMIT) + 1e-6 {
        return Err(ShapeError::RadiusTooLarge);
    }
    Ok(radius)
}

pub(crate) fn check_radii(radii: &[f64]) -> Result<(), ShapeError> {
    radii.iter().try_for_each(|&radius| check_radius(radius).map(drop))
}

pub(crate) fn check_factor(factor: f64) -> Result<f64, ShapeError> {
    match factor {
        _ if !factor.is_finite() => Err(ShapeError::NotFinite(factor)),
        _ if factor < 0.0 => Err(ShapeError::Negative(factor)),
        _ => Ok(factor),
    }
}

pub(crate) fn check_length(from: BlockPos, to: BlockPos) -> Result<(), ShapeError> {
    if to.seen_from(from).length() > f64::from(LENGTH_LIMIT) {
        return Err(ShapeError::TooLong);
    }
    Ok(())
}

/// Checks the points that a line or a curve runs through.
pub(crate) fn check_path(points: &[BlockPos]) -> Result<(), ShapeError> {
    match points.len() {
        0 => return Err(ShapeError::NoPoints),
        1..=VERTEX_LIMIT => {}
        _ => return Err(ShapeError::TooManyVertices),
    }
    points.windows(2).try_for_each(|leg| check_length(leg[0], leg[1]))?;
    let length: f64 = points.windows(2).map(|leg| leg[1].seen_from(leg[0]).length()).sum();
    if length > f64::from(PATH_LIMIT) { Err(ShapeError::PathTooLong) } else { Ok(()) }
}

/// The error for vertices that enclose nothing yet. It is `pos2` that adds one.
pub(crate) const MORE_VERTICES: ShapeError = ShapeError::Unfinished("pos2");

/// The box around three or more vertices, which may be `limit` apart along each axis.
pub(crate) fn check_vertices(vertices: &[BlockPos], limit: u32) -> Result<Bounds, ShapeError> {
    let bounds = vertices.iter().map(|&pos| Bounds::new(pos, pos)).reduce(Bounds::union);
    match bounds {
        _ if vertices.len() > VERTEX_LIMIT => Err(ShapeError::TooManyVertices),
        Some(bounds) if bounds.size().iter().any(|&side| side - 1 > limit) => {
            Err(ShapeError::TooWide(limit))
        }
        Some(bounds) if vertices.len() >= 3 => Ok(bounds),
        _ => Err(MORE_VERTICES),
    }
}
