//! Light from straight above: shadows under roofs and trees, and darkness in deep water.
//!
//! The stored light is not used. An edit clears it, and a cave must stay bright enough to work in.

use super::block::Block;
use super::column::{Column, Neighbourhood};

/// The brightness in the open, and under a roof.
pub(super) const SUNLIT: u8 = 255;
const SHADED: u8 = 200;

/// The brightness of the rock that the ceiling cuts through, against which caves stand out.
const CUT: u8 = 150;

/// How much brightness each block of water takes, and down to what depth.
const LOSS_IN_WATER: i32 = 9;
const GREATEST_DEPTH: i32 = 15;

/// What covers each x and z of a chunk and its border of one block, by z and then x.
pub(super) struct Daylight([[Cover; 18]; 18]);

#[derive(Clone, Copy)]
struct Cover {
    /// The y of the highest block that casts a shadow.
    roof: i32,
    /// The y of the highest water above that.
    water: i32,
    /// The y just above the ceiling, if an opaque cube was cut away there.
    cut: Option<i32>,
}

impl Daylight {
    pub(super) fn find(around: &Neighbourhood<'_>) -> Self {
        let cover = |x: usize, z: usize| {
            // From the north-west corner of the nine chunks.
            let (x, z) = (x + 15, z + 15);
            let column = around.columns[z / 16][x / 16];
            column.map_or(Cover::NONE, |it| Cover::of(it, z % 16 * 16 + x % 16))
        };
        Self(std::array::from_fn(|z| std::array::from_fn(|x| cover(x, z))))
    }

    /// The brightness in a cell that holds this block. Its x and z are from -1 to 16.
    pub(super) fn at(&self, [x, y, z]: [i32; 3], block: &Block) -> u8 {
        let Cover { roof, water, cut } = self.0[(z + 1) as usize][(x + 1) as usize];
        if cut == Some(y) {
            return CUT;
        }
        let depth = if block.holds_water() { water.saturating_sub(y) } else { 0 };
        let loss = depth.clamp(0, GREATEST_DEPTH) * LOSS_IN_WATER;
        (if y < roof { SHADED } else { SUNLIT }).min(SUNLIT - loss as u8)
    }
}

impl Cover {
    const NONE: Self = Self { roof: i32::MIN, water: i32::MIN, cut: None };

    /// `place` is the cell of the lowest layer of a section.
    fn of(column: &Column, place: usize) -> Self {
        let cut = column.cut.as_ref().filter(|(y, it)| it.get((y & 15) as usize * 256 + place));
        let mut cover = Self { cut: cut.map(|&(y, _)| y), ..Self::NONE };
        for (section_y, section) in column.sections.iter().rev() {
            for layer in (0..16).rev() {
                let block = &section.palette[usize::from(section.cells()[layer * 256 + place])];
                let y = section_y * 16 + layer as i32;
                if block.holds_water() {
                    cover.water = cover.water.max(y);
                }
                if block.casts_shadow() {
                    return Self { roof: y, ..cover };
                }
            }
        }
        cover
    }
}
