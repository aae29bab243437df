//! Why a shape cannot be made, and the limits behind that.

use thiserror::Error;

/// The largest radius. It keeps the counting of a shape's blocks to about a second.
pub const RADIUS_LIMIT: u32 = 2048;

/// The greatest distance between the ends of a frustum or line. Any dimension's height fits.
pub const LENGTH_LIMIT: u32 = 2 * RADIUS_LIMIT;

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

pub(crate) fn check_length(from: crate::BlockPos, to: crate::BlockPos) -> Result<(), ShapeError> {
    if to.seen_from(from).length() > f64::from(LENGTH_LIMIT) {
        return Err(ShapeError::TooLong);
    }
    Ok(())
}
