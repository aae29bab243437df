//! Radii, heights and thicknesses, each within its limit.

use chunkwright_command::words::Word;
use chunkwright_geom::{LENGTH_LIMIT, RADIUS_LIMIT, SHELL_LIMIT, ShapeError};

use super::kind::{self, Hint, Kind};
use crate::error::{CommandError, Result};

/// One radius, which may be fractional.
pub(crate) fn radius() -> Kind<f64> {
    Kind::word(Hint::Number, read_radius)
}

/// One radius for all axes, or one for each with commas between.
pub(crate) fn radii<const N: usize>() -> Kind<[f64; N]> {
    Kind::word(Hint::Number, |word| read_radii(&word.split(',')?))
}

/// As [`radii`], for the last argument, where spaces may separate them too.
pub(crate) fn spaced_radii<const N: usize>() -> Kind<[f64; N]> {
    Kind::words(Hint::Number, |words| {
        let parts = words.rest().iter().map(|word| word.split(',')).collect::<Result<Vec<_>>>()?;
        read_radii(&parts.concat())
    })
}

/// A number of layers, whose sign says which way they run.
pub(crate) fn layers() -> Kind<i32> {
    let most = LENGTH_LIMIT as i32;
    Kind::word(Hint::Number, move |word| match kind::read_number(word, &(-most..=most))? {
        0 => Err(ShapeError::ZeroHeight.into()),
        layers => Ok(layers),
    })
}

/// A padding, margin or thickness.
pub(crate) fn thickness() -> Kind<u32> {
    kind::number(0..=SHELL_LIMIT)
}

fn read_radius(word: Word<'_>) -> Result<f64> {
    kind::read_number(word, &(0.0..=f64::from(RADIUS_LIMIT)))
}

fn read_radii<const N: usize>(parts: &[Word<'_>]) -> Result<[f64; N]> {
    let radii = parts.iter().copied().map(read_radius).collect::<Result<Vec<_>>>()?;
    match radii[..] {
        [radius] => Ok([radius; N]),
        _ => radii
            .try_into()
            .map_err(|_| CommandError::new(format!("give 1 radius or {N}, not {}", parts.len()))),
    }
}
