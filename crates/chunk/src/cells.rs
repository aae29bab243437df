//! The inner loops over a section's palette indices, each in a form that compiles to vector
//! instructions on every target. Each takes well under a microsecond.

use chunkwright_geom::{SECTION_VOLUME, SectionMask};

/// A palette index for each cell of a section.
pub type Cells = [u16; SECTION_VOLUME];

/// The cells that pass a test.
#[inline(always)]
pub(crate) fn mask_where(test: impl Fn(usize) -> bool) -> SectionMask {
    /// Multiplying by this gathers the lowest bit of each of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; SECTION_VOLUME];
    for (cell, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(test(cell));
    }
    let mut mask = SectionMask::EMPTY;
    for (word, flags) in mask.words_mut().iter_mut().zip(flags.as_chunks::<64>().0) {
        for (byte, flags) in flags.as_chunks().0.iter().enumerate() {
            *word |= u64::from_le_bytes(*flags).wrapping_mul(GATHER) >> 56 << (byte * 8);
        }
    }
    mask
}

/// Takes the cells in `mask` from `source`.
pub(crate) fn blend(cells: &mut Cells, mask: &SectionMask, source: &Cells) {
    /// Each byte of a mask, with every bit widened to a cell.
    static WIDENED: [[u16; 8]; 256] = {
        let (mut table, mut bit) = ([[0; 8]; 256], 0);
        while bit < 256 * 8 {
            table[bit / 8][bit % 8] = ((bit / 8) >> (bit % 8) & 1) as u16 * u16::MAX;
            bit += 1;
        }
        table
    };
    let bytes = mask.words().map(u64::to_le_bytes);
    let groups = cells.as_chunks_mut::<8>().0.iter_mut().zip(source.as_chunks::<8>().0);
    for ((cells, source), &byte) in groups.zip(bytes.as_flattened()) {
        let taken = &WIDENED[usize::from(byte)];
        for i in 0..8 {
            cells[i] ^= (cells[i] ^ source[i]) & taken[i];
        }
    }
}

/// Whether any cell holds each index below `palette`.
pub(crate) fn used(cells: &Cells, palette: usize) -> Vec<bool> {
    // A search is vectorised and usually ends early, so a few dozen searches are faster than one
    // pass that marks each index.
    if palette <= 48 {
        return (0..palette as u16).map(|index| cells.contains(&index)).collect();
    }
    let mut used = vec![false; palette];
    cells.iter().for_each(|&index| used[usize::from(index)] = true);
    used
}

/// Turns one index into another.
pub(crate) fn replace(cells: &mut Cells, from: u16, to: u16) {
    for index in cells {
        *index = if *index == from { to } else { *index };
    }
}

/// Indices below 16, two to a byte. An even cell has the low half.
#[inline]
pub fn to_nibbles(cells: &Cells) -> [u8; SECTION_VOLUME / 2] {
    let mut bytes = [0; SECTION_VOLUME / 2];
    for (byte, [low, high]) in bytes.iter_mut().zip(cells.as_chunks().0) {
        *byte = (low | high << 4) as u8;
    }
    bytes
}

/// The reverse of [`to_nibbles`].
#[inline]
pub fn from_nibbles(bytes: &[u8], cells: &mut Cells) {
    for (pair, byte) in cells.as_chunks_mut().0.iter_mut().zip(bytes) {
        *pair = [u16::from(byte & 15), u16::from(byte >> 4)];
    }
}
