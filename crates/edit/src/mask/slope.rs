//! The mask for the slope of the ground.

use super::{MaskContext, Patch};
use crate::Result;
use chunkwright_blocks::BlockState;
use chunkwright_geom::{Bounds, Mould, SectionMask, SectionPos, Shape};
use std::ops::RangeInclusive;

/// How far up and down the ground's surface is looked for in the columns around a block.
const SEARCH: i32 = 16;

/// The exposed blocks of the ground at which it has a certain slope.
///
/// The slope is the greatest difference in height between two opposite neighbours of a column,
/// over their distance. A neighbour's height is that of the surface that is met going up from
/// inside the ground, or down from outside it, so floors in caves have slopes too.
#[derive(Clone, Debug)]
pub struct Slope {
    /// The slopes that pass, as rise over run.
    pub range: RangeInclusive<f64>,
    /// Whether only blocks with no ground on top pass, and not those exposed only on a side.
    pub is_top_only: bool,
    /// Which blocks are ground.
    pub is_ground: fn(BlockState) -> bool,
}

impl Slope {
    /// Those of the `wanted` blocks that pass.
    pub(super) fn evaluate(&self, wanted: Patch, mask_context: MaskContext<'_>) -> Result<Patch> {
        let mask_context = mask_context.before_the_edit();
        let wanted = mask_context.states(wanted, self.is_ground)?;
        let known = mask_context.readable(wanted.boxed(1, SEARCH))?;
        let ground = mask_context.states(known.clone(), self.is_ground)?;
        let open = known.without(&ground).into_mould();
        let ground = ground.into_mould();
        wanted.retain(|section, cells| {
            if !open.may_touch(section.bounds().grown(1)) {
                return Ok(SectionMask::EMPTY);
            }
            Ok(self.passing(&Surroundings::of(section, &ground, &open), cells))
        })
    }

    fn passing(&self, around: &Surroundings, cells: &SectionMask) -> SectionMask {
        let mut passed = SectionMask::EMPTY;
        for cell in (around.exposed(self.is_top_only) & cells).cells() {
            let (x, y, z) = (cell as i32 & 15, cell as i32 >> 8, cell as i32 >> 4 & 15);
            let rise = |dx, dz| {
                f64::from(around.height(x + dx, y, z + dz).abs_diff(around.height(
                    x - dx,
                    y,
                    z - dz,
                )))
            };
            let (straight, diagonal) = (rise(1, 0).max(rise(0, 1)), rise(1, 1).max(rise(1, -1)));
            if self.range.contains(&(straight / 2.0).max(diagonal / 8f64.sqrt())) {
                passed.set(cell);
            }
        }
        passed
    }
}

/// The blocks in and around one section, as [rows](Shape::rows). Those in a chunk that cannot be
/// read are neither ground nor open. Coordinates count from the section's origin.
struct Surroundings {
    ground: Vec<u64>,
    open: Vec<u64>,
}

impl Surroundings {
    fn of(section: SectionPos, ground: &Mould, open: &Mould) -> Self {
        let Bounds { min, max } = section.bounds();
        let area = Bounds { min: min.offset(-1, -SEARCH, -1), max: max.offset(1, SEARCH, 1) };
        Self { ground: ground.rows(area), open: open.rows(area) }
    }

    fn row(y: i32, z: i32) -> usize {
        ((y + SEARCH) * 18 + z + 1) as usize
    }

    /// The cells that have an open block on top or, unless `is_top_only`, on a side.
    fn exposed(&self, is_top_only: bool) -> SectionMask {
        let exposed = |row: usize| {
            let (y, z) = (row as i32 / 16, row as i32 % 16);
            let open = |dy, dz| self.open[Self::row(y + dy, z + dz)];
            let sides = open(0, 0) << 1 | open(0, 0) >> 1 | open(0, -1) | open(0, 1);
            (open(1, 0) | if is_top_only { 0 } else { sides }) >> 1 & 0xffff
        };
        SectionMask::from_words(std::array::from_fn(|word| {
            (0..4).fold(0, |bits, n| bits | exposed(word * 4 + n) << (16 * n))
        }))
    }

    /// The height of the surface in a column, from layer `y`. An unreadable column counts as level.
    fn height(&self, x: i32, y: i32, z: i32) -> i32 {
        let holds = |rows: &[u64], dy| rows[Self::row(y + dy, z)] >> (x + 1) & 1 == 1;
        if holds(&self.open, 0) {
            -(1..SEARCH).find(|&down| holds(&self.ground, -down)).unwrap_or(SEARCH)
        } else {
            (0..SEARCH).find(|&up| !holds(&self.ground, up + 1)).unwrap_or(SEARCH)
        }
    }
}
