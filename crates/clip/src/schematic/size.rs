//! Refusing a clip that cannot fit in a schematic, before anything is written.

use super::export::Export;
use super::output::{MAX_BYTES, check_size};
use super::{Format, FormatResult, litematic};
use chunkwright_geom::{Shape, sections};

/// A block of a structure file is a compound of `pos` and `state`.
const STRUCTURE_BLOCK_BYTES: u64 = 36;

/// Refuses a clip whose blocks and biomes alone are past the limit. It reads the clip only where
/// the box and the palette leave that open.
pub(super) fn check_blocks(export: &Export<'_>, format: Format) -> FormatResult<()> {
    let bits_of = |index: u16| match format {
        Format::Structure if Some(index) == export.void => 0,
        Format::Structure => 8 * STRUCTURE_BLOCK_BYTES,
        Format::Litematic => litematic::bits(export.palette.len()).into(),
        // A varint has seven bits in each byte.
        _ => 8 * u64::from(index.max(1).ilog2() / 7 + 1),
    };
    let sizes = || (0..export.palette.len()).map(|index| bits_of(index as u16));
    let (least, most) = (sizes().min().unwrap_or(0), sizes().max().unwrap_or(0));
    let (placement, volume) = (export.placement, export.bounds.volume() as u64);
    let biomes = match format {
        _ if !placement.clip().has_biomes() => 0,
        Format::Sponge3 => volume,
        Format::Sponge2 => volume / u64::from(export.bounds.size()[1]),
        _ => 0,
    };
    let mut bits = volume * least;
    check_size(biomes + bits / 8)?;
    if biomes + volume * most / 8 <= MAX_BYTES {
        return Ok(());
    }
    for section in sections(placement, export.bounds) {
        export.progress.check()?;
        for (state, count) in placement.section(section)?.count(&placement.mask(section)) {
            bits += u64::from(count) * (bits_of(export.indices[&state]) - least);
        }
        check_size(biomes + bits / 8)?;
    }
    Ok(())
}
