//! The changers that take arguments: noise, gradients, colours and conditions.

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_command::kind::read_number;
use chunkwright_command::words::Word;
use chunkwright_edit::{Amendment, Arrangement, Changer, Conditional, Mask, RandomList};
use chunkwright_geom::{Axis, Direction};
use chunkwright_pattern::{Colour, Gradient, GradientAxis, Palette, Shade};

use super::calls::Call;
use super::mask_calls::read_noise;
use super::masks::{read_mask, unquoted};
use super::states::read_state;
use crate::context::Context;
use crate::error::Result;

/// The ways that a gradient can run.
pub(super) const AXES: [&str; 10] =
    ["up", "down", "north", "south", "east", "west", "x", "y", "z", "radial"];

/// The blocks of a blend unless a number is given, and the most that it may have.
const BLEND_LENGTH: usize = 5;
const MAX_BLEND_LENGTH: usize = 32;

/// `read_changer` reads an argument that is a changer itself. Without a context this only checks
/// the syntax.
pub(super) fn read_changer_call(
    call: &Call<'_>,
    version: DataVersion,
    cx: Option<&Context<'_>>,
    read_changer: impl Fn(Word<'_>) -> Result<Changer>,
) -> Result<Changer> {
    Ok(match call.name() {
        "#gradient" => {
            let list = call.required(0, &read_changer)?;
            let axis = call.optional(1, read_axis)?.unwrap_or(GradientAxis::Towards(Direction::Up));
            let blur = call.optional(2, |word| read_number(word, &(0.0..=10_000.0)))?;
            list.arranged(Arrangement::Gradient(Gradient { axis, blur }))
        }
        "#mask" => {
            let mask = call.required(0, |word| read_mask(unquoted(word), version, 0))?;
            let (then, otherwise) =
                (call.required(1, &read_changer)?, call.optional(2, &read_changer)?);
            let mask = cx.map_or(Ok(Mask::Any), mask)?;
            Changer::Conditional(Conditional { mask, then, otherwise }.into())
        }
        "#color" => Palette::of(version.release()).nearest(read_colour(call)?).0.into(),
        "#blend" => {
            let blocks = read_blend(call, version, cx)?.into_iter().map(Changer::from);
            RandomList::new(blocks.collect()).map_or(BlockState::AIR.into(), Changer::Random)
        }
        _ => {
            let (noise, list) = (read_noise(call)?, call.required(1, &read_changer)?);
            list.arranged(cx.map(noise).map_or(Arrangement::Scattered, Arrangement::Noise))
        }
    })
}

/// The changer, if `word` is `#darken` or `#lighten`. Without a context it changes nothing.
pub(super) fn read_shade(
    word: Word<'_>,
    version: DataVersion,
    cx: Option<&Context<'_>>,
) -> Option<Changer> {
    let shades = [("#darken", Shade::Darker), ("#lighten", Shade::Lighter)];
    let (_, shade) = shades.into_iter().find(|(name, _)| word.is(name))?;
    let pairs = cx.into_iter().flat_map(|_| Palette::of(version.release()).shades(shade));
    Some(Changer::Amended(Amendment::Kinds(pairs.collect())))
}

/// The blocks of `#blend[from][to][count]`. Without a context, only the two ends.
pub(super) fn read_blend(
    call: &Call<'_>,
    version: DataVersion,
    cx: Option<&Context<'_>>,
) -> Result<Vec<BlockState>> {
    let palette = Palette::of(version.release());
    let end = |word: Word<'_>| {
        if let Some(colour) = read_hex(word) {
            return Ok(palette.nearest(colour));
        }
        let state = read_state(word, version)?.state();
        let colour = Colour::of(state.kind())
            .ok_or_else(|| word.error(format!("the colour of `{}` is not known", word.text)))?;
        Ok(if state.is_full_cube() { (state, colour) } else { palette.nearest(colour) })
    };
    let ends = [call.required(0, end)?, call.required(1, end)?];
    let count = call.optional(2, |word| read_number(word, &(2..=MAX_BLEND_LENGTH)))?;
    Ok(match cx {
        Some(_) => palette.blend(ends, count.unwrap_or(BLEND_LENGTH)),
        None => ends.map(|(block, _)| block).to_vec(),
    })
}

/// Three numbers, or one argument in hexadecimal.
fn read_colour(call: &Call<'_>) -> Result<Colour> {
    if let (Some(colour), None) = (call.required(0, |it| Ok(read_hex(it)))?, call.optional(1, Ok)?)
    {
        return Ok(colour);
    }
    let channel = |index| call.required(index, |word| read_number(word, &(0..=255u8)));
    Ok(Colour::from_hex(u32::from_be_bytes([0, channel(0)?, channel(1)?, channel(2)?])))
}

/// The colour, if `word` is `rrggbb` or `#rrggbb`.
fn read_hex(word: Word<'_>) -> Option<Colour> {
    let digits = word.strip_prefix("#").unwrap_or(word).text;
    let is_hex = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).map(Colour::from_hex)
}

fn read_axis(word: Word<'_>) -> Result<GradientAxis> {
    let axes = Axis::ALL.into_iter().map(|axis| (axis.name(), axis.positive()));
    let mut all = axes.chain(Direction::ALL.map(|direction| (direction.name(), direction)));
    match all.find(|(name, _)| word.is(name)) {
        Some((_, direction)) => Ok(GradientAxis::Towards(direction)),
        None if word.is("radial") => Ok(GradientAxis::Radial),
        None => Err(word
            .error(format!("`{}` is not an axis of a gradient", word.text))
            .help(format!("the axes are {}", AXES.join(", ")))),
    }
}
