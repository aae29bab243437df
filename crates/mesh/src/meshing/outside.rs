//! The cells of a far chunk that may be seen from outside, found by a flood fill on rows of bits.
//!
//! The fill covers the chunk and its neighbours, so a cave is left out only if it has no opening
//! within 16 blocks of the chunk. It starts under the sky, under thin roofs, in missing chunks and
//! above the void.

use super::column::Neighbourhood;

/// A cell with at most this many opaque blocks above it is under a roof, and not underground.
const THICKEST_ROOF: usize = 3;

/// The blocks along each side of a neighbourhood.
const SIDE: usize = 48;

/// The rows of a layer. The last stays empty, so that the fill does not wrap around.
const LAYER: usize = SIDE + 1;

const WHOLE_ROW: u64 = (1 << SIDE) - 1;

/// The bits of a row that lie in the centre chunk or next to it, when shifted by [`MARGIN`].
const GRID_ROW: u64 = (1 << 18) - 1;
const MARGIN: usize = 15;

/// Each list has a word for each row along x, by y and then z. The layers beneath and above the
/// blocks are open and reached.
pub(super) struct Outside {
    /// The y of the first layer.
    bottom: i32,
    /// The cells that hold no opaque cube.
    open: Vec<u64>,
    reached: Vec<u64>,
}

impl Outside {
    pub(super) fn find(around: &Neighbourhood<'_>) -> Self {
        let columns = || around.columns.as_flattened().iter().flatten();
        let sections = || columns().flat_map(|column| column.sections.keys().copied());
        let (lowest, highest) = (sections().min().unwrap_or(0), sections().max().unwrap_or(0));
        let layers = (highest - lowest + 1) as usize * 16 + 2;
        let mut open = [&[WHOLE_ROW; SIDE][..], &[0]].concat().repeat(layers);
        for (place, column) in around.columns.as_flattened().iter().enumerate() {
            for (y, section) in column.iter().flat_map(|column| &column.sections) {
                let first = ((y - lowest) as usize * 16 + 1) * LAYER + place / 3 * 16;
                for (index, word) in section.opaque.words().iter().enumerate() {
                    let rows = &mut open[first + index / 4 * LAYER + index % 4 * 4..][..4];
                    for (z, row) in rows.iter_mut().enumerate() {
                        *row &= !((word >> (z * 16) & 0xffff) << (place % 3 * 16));
                    }
                }
            }
        }
        let mut outside = Self { bottom: lowest * 16 - 1, reached: uncovered(&open), open };
        outside.fill();
        outside
    }

    /// The open cells that were not reached, from x = -1 to 16, in a row of a section's grid.
    pub(super) fn closed_cells(&self, y: i32, z: i32) -> u64 {
        let row = self.row(y, z);
        (self.open[row] & !self.reached[row]) >> MARGIN & GRID_ROW
    }

    /// Whether any cell in or next to a section of the centre chunk was reached.
    pub(super) fn touches(&self, section_y: i32) -> bool {
        let mut rows =
            (-1..17).flat_map(|y| (-1..17).map(move |z| self.row(section_y * 16 + y, z)));
        rows.any(|row| self.reached[row] >> MARGIN & GRID_ROW != 0)
    }

    fn row(&self, y: i32, z: i32) -> usize {
        (y - self.bottom) as usize * LAYER + (z + 16) as usize
    }

    fn fill(&mut self) {
        let mut pending = Vec::from_iter(LAYER..self.open.len() - LAYER);
        while let Some(row) = pending.pop() {
            // The first and last layers, and the empty rows, end here.
            let (open, old) = (self.open[row], self.reached[row]);
            if old == open {
                continue;
            }
            let around = [row - 1, row + 1, row - LAYER, row + LAYER];
            let seeds = open
                & around
                    .iter()
                    .fold(old | old << 1 | old >> 1, |bits, &it| bits | self.reached[it]);
            if seeds != old {
                let leftward = spread(open.reverse_bits(), seeds.reverse_bits()).reverse_bits();
                self.reached[row] = spread(open, seeds) | leftward;
                pending.extend(around);
            }
        }
    }
}

/// The open cells that have at most a roof above them, and the layer beneath all blocks.
fn uncovered(open: &[u64]) -> Vec<u64> {
    let mut reached = open.to_vec();
    // For each row, and each count from 1 up, the cells with at least that many blocks above.
    let mut covers = [[0; THICKEST_ROOF + 1]; LAYER];
    for layer in reached[LAYER..].rchunks_mut(LAYER) {
        for (row, cover) in layer.iter_mut().zip(&mut covers) {
            for count in (1..=THICKEST_ROOF).rev() {
                cover[count] |= cover[count - 1] & !*row;
            }
            cover[0] |= !*row;
            *row &= !cover[THICKEST_ROOF];
        }
    }
    reached
}

/// Extends each seed toward the high bits, to the end of its run of open cells. The carry of an
/// addition runs exactly that far.
fn spread(open: u64, seeds: u64) -> u64 {
    (open.wrapping_add(seeds) ^ open) & open | seeds
}
