//! Masks that look for a match among the blocks around.

use super::{Mask, MaskContext, Patch};
use crate::Result;
use chunkwright_geom::{Direction, Mould, SectionMask, SectionPos, Seed, Shape};
use std::ops::RangeInclusive;

/// Where a match must lie for a block to pass.
#[derive(Clone, Debug)]
pub enum Neighbourhood {
    /// On a number of these faces of the block that lies in this range.
    Faces(&'static [Direction], RangeInclusive<u8>),
    /// Anywhere in the sphere of this radius, to which half a block is added as for the shapes. The
    /// block itself counts. A radius above [`Self::MAX_RADIUS`] counts as that.
    Sphere(u8),
    /// Anywhere in this many blocks under it.
    Under(u16),
    /// Anywhere in this many blocks over it.
    Over(u16),
}

impl Neighbourhood {
    /// The largest radius of a sphere.
    pub const MAX_RADIUS: u8 = 16;

    /// How many blocks it extends to the sides.
    pub(super) fn reach(&self) -> u32 {
        match self {
            Self::Faces(..) => 1,
            Self::Sphere(radius) => (*radius).into(),
            Self::Under(_) | Self::Over(_) => 0,
        }
    }

    /// Those of the `wanted` blocks around which `mask` passes.
    pub(super) fn evaluate(
        &self,
        mask: &Mask,
        wanted: Patch,
        mask_context: MaskContext<'_>,
        seed: Seed,
    ) -> Result<Patch> {
        let mask_context = mask_context.before_the_edit();
        let passing = |around| mask.evaluate(mask_context.readable(around)?, mask_context, seed);
        let in_column = |wanted: Patch, layers: i32| {
            let reached = passing(wanted.swept(layers))?.swept(-layers);
            wanted.retain(|section, _| Ok(reached.section(section).clone()))
        };
        match *self {
            Self::Faces(sides, ref counts) => {
                let passed = passing(wanted.moved(sides.iter().copied()))?;
                let by_side = Vec::from_iter(sides.iter().map(|it| passed.moved([it.opposite()])));
                wanted.retain(|section, _| {
                    Ok(held_by(by_side.iter().map(|it| it.section(section)), counts))
                })
            }
            Self::Sphere(radius) => {
                let radius = radius.min(Self::MAX_RADIUS).into();
                let passed = passing(wanted.boxed(radius, radius))?.into_mould();
                wanted.retain(|section, _| Ok(within_radius(&passed, section, radius)))
            }
            Self::Under(layers) => in_column(wanted, -i32::from(layers)),
            Self::Over(layers) => in_column(wanted, layers.into()),
        }
    }
}

/// The cells for which the number of these masks that hold them lies in `counts`.
fn held_by<'a>(
    masks: impl Iterator<Item = &'a SectionMask>,
    counts: &RangeInclusive<u8>,
) -> SectionMask {
    let (least, most) = (usize::from(*counts.start()), usize::from(*counts.end()));
    // Entry n has the cells that at least n of the masks so far hold.
    let mut at_least = vec![SectionMask::FULL];
    for mask in masks {
        at_least.push(SectionMask::EMPTY);
        for n in (1..at_least.len()).rev() {
            let raised = &at_least[n - 1] & mask;
            at_least[n] |= &raised;
        }
    }
    let entry = |n| at_least.get(n).unwrap_or(&SectionMask::EMPTY);
    entry(least) - entry(most + 1)
}

/// The cells of a section that have one of the `matches` in the sphere around them.
fn within_radius(matches: &Mould, section: SectionPos, radius: i32) -> SectionMask {
    let area = section.bounds().grown(radius);
    if !matches.may_touch(area) {
        return SectionMask::EMPTY;
    }
    // Table n has each row of the area with its matches spread n blocks east and west, and cut to
    // the section's width. A sphere is one such row for each offset in y and z.
    let (mut rows, side) = (matches.rows(area), 16 + 2 * radius as usize);
    let spread = Vec::from_iter((0..=radius).map(|_| {
        let cut = Vec::from_iter(rows.iter().map(|row| (row >> radius) as u16));
        rows.iter_mut().for_each(|row| *row |= *row << 1 | *row >> 1);
        cut
    }));
    let mut layers = [[0u16; 16]; 16];
    for (dy, dz) in (-radius..=radius).flat_map(|dy| (-radius..=radius).map(move |dz| (dy, dz))) {
        // A whole number is below (radius + 0.5)² if it is at most radius² + radius.
        let Some(dx) = (radius * radius + radius - dy * dy - dz * dz).checked_isqrt() else {
            continue;
        };
        let first = (dy + radius) as usize * side + (dz + radius) as usize;
        for (y, layer) in layers.iter_mut().enumerate() {
            let source = &spread[dx as usize][first + y * side..][..16];
            layer.iter_mut().zip(source).for_each(|(row, source)| *row |= source);
        }
    }
    let rows = layers.as_flattened().as_chunks::<4>().0;
    SectionMask::from_words(std::array::from_fn(|word| {
        rows[word].iter().rev().fold(0, |bits, &row| bits << 16 | u64::from(row))
    }))
}
