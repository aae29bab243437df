//! The masks that take arguments: slope, height, neighbours and noise.

use chunkwright_command::kind::read_number;
use chunkwright_command::words::Word;
use chunkwright_edit::{Margin, Mask, Neighbourhood, Slope};
use chunkwright_geom::{BlockPos, Bounds, COORDINATE_LIMIT, Direction};
use chunkwright_pattern::{Noise, NoiseKind};
use chunkwright_terrain::BlockClass;

use super::args::{Late, ready};
use super::calls::Call;
use crate::context::Context;
use crate::error::{CommandError, ErrorKind, Result};

/// The most layers that `#above` and `#below` look through.
const MAX_LAYERS: u16 = 512;

/// `read_mask` reads an argument that is a mask itself.
pub(super) fn read_mask_call(
    call: &Call<'_>,
    read_mask: impl FnOnce(Word<'_>) -> Result<Late<Mask>>,
) -> Result<Late<Mask>> {
    let layers = || {
        Ok::<_, CommandError>(
            call.optional(1, |it| read_number(it, &(1..=MAX_LAYERS)))?.unwrap_or(1),
        )
    };
    let neighbourhood = match call.name() {
        "#angle" => return read_slope(call).map(ready),
        "#y" => return read_layers(call).map(ready),
        "#near" => {
            let radii = 1..=Neighbourhood::MAX_RADIUS;
            Neighbourhood::Sphere(call.required(1, |word| read_number(word, &radii))?)
        }
        "#above" => Neighbourhood::Under(layers()?),
        "#below" => Neighbourhood::Over(layers()?),
        "~" => read_faces(call)?,
        _ => return read_noise_range(call),
    };
    let inner = call.required(0, read_mask)?;
    Ok(Box::new(move |cx| {
        let mask = Mask::Around(inner(cx)?.into(), neighbourhood);
        if mask.reach() > Margin::MAX_REACH {
            let (reach, limit) = (mask.reach(), Margin::MAX_REACH);
            let message = format!("the mask looks {reach} blocks aside, and the limit is {limit}");
            return Err(CommandError::new(message).of_kind(ErrorKind::Limit));
        }
        Ok(mask)
    }))
}

/// The noise that `#simplex`, `#perlin` or `#voronoi` names, at the scale of its first argument.
///
/// It follows the session's seed and not an edit's, so that the patches go on from one command or
/// stroke to the next.
pub(super) fn read_noise(call: &Call<'_>) -> Result<impl Fn(&Context<'_>) -> Noise + use<>> {
    let kind = match call.name() {
        "#perlin" => NoiseKind::Perlin,
        "#voronoi" => NoiseKind::Voronoi,
        _ => NoiseKind::Simplex,
    };
    let scale = call.required(0, |word| read_number(word, &Noise::SCALES))?;
    Ok(move |cx: &Context<'_>| Noise::new(kind, scale, cx.session.seed))
}

fn read_noise_range(call: &Call<'_>) -> Result<Late<Mask>> {
    let (noise, percent) = (read_noise(call)?, |word| read_number(word, &(0.0..=100.0)));
    let (min, max): (f64, f64) = (call.required(1, percent)?, call.required(2, percent)?);
    call.check_order(min, max)?;
    Ok(Box::new(move |cx| Ok(Mask::Noise(noise(cx), min / 100.0..=max / 100.0))))
}

fn read_slope(call: &Call<'_>) -> Result<Mask> {
    /// Lets a slope of exactly 45 degrees pass a limit of `45d`, whose tangent is rounded.
    const TOLERANCE: f64 = 1e-9;
    let (min, max) = (call.required(0, read_angle)?, call.required(1, read_angle)?);
    call.check_order(min, max)?;
    let top_only = call.optional(2, |word| match word.is("-o") {
        true => Ok(()),
        false => Err(word.error(format!("expected `-o`, not `{}`", word.text))),
    })?;
    Ok(Mask::Slope(Slope {
        range: min - TOLERANCE..=max + TOLERANCE,
        is_top_only: top_only.is_some(),
        is_ground: |state| BlockClass::of(state) == BlockClass::Ground,
    }))
}

/// A slope as rise over run, or in degrees with a `d`.
fn read_angle(word: Word<'_>) -> Result<f64> {
    /// No ground is measured as steeper, so a greater number was meant in degrees.
    const STEEPEST: f64 = 16.0;
    let (number, unit) = word.split_at(word.text.trim_end_matches(['d', 'D', '°']).len());
    if !unit.text.is_empty() {
        return Ok(read_number::<f64>(number, &(0.0..=90.0))?.to_radians().tan());
    }
    read_number(word, &(0.0..=STEEPEST)).map_err(|error| {
        error.help("a plain number is rise over run; degrees have a `d`, as in `#angle[40d][90d]`")
    })
}

fn read_layers(call: &Call<'_>) -> Result<Mask> {
    let edge = COORDINATE_LIMIT;
    let height = |word| read_number(word, &(-edge..=edge));
    let (min, max) = (call.required(0, height)?, call.required(1, height)?);
    call.check_order(min, max)?;
    let layers = Bounds::new(BlockPos::new(-edge, min, -edge), BlockPos::new(edge, max, edge));
    Ok(Mask::Within(layers.into()))
}

/// One count is both ends of the range. FastAsyncWorldEdit's users write 8 for "any number".
fn read_faces(call: &Call<'_>) -> Result<Neighbourhood> {
    let min = call.optional(1, |word| read_number(word, &(0..=6)))?;
    let max = call.optional(2, |word| read_number(word, &(0..=8)))?;
    let (min, max) = (min.unwrap_or(1), max.or(min).unwrap_or(6));
    call.check_order(min, max)?;
    Ok(Neighbourhood::Faces(&Direction::ALL, min..=max))
}
