//! Palette indices packed into longs, as chunks store them.

use crate::{Cells, from_nibbles, to_nibbles};
use chunkwright_geom::{SECTION_VOLUME, SectionMask};

/// How indices lie in a row of big-endian longs. Either way they fill a long from its low end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    /// Up to 1.15: an index may start in one long and end in the next.
    Spanning,
    /// From 1.16: bits that are too few for another index stay unused.
    Padded,
}

/// The bits that an index into a palette of blocks takes.
pub(crate) fn block_bits(palette: usize) -> usize {
    (palette.next_power_of_two().ilog2() as usize).max(4)
}

/// Calls a function with `bits` as a constant where that is common, so that its loops unroll.
macro_rules! unrolled {
    ($function:ident($bits:expr, $($argument:expr),*)) => {
        match $bits {
            5 => $function(5, $($argument),*),
            6 => $function(6, $($argument),*),
            bits => $function(bits, $($argument),*),
        }
    };
}

/// Packs values of `bits` bits each into longs, none across two, as chunks and packets hold them.
pub fn pack_longs(bits: usize, values: &[u16]) -> Vec<u64> {
    unrolled!(pack_padded(bits, values))
}

impl Packing {
    /// The longs that a section's blocks take.
    pub(crate) fn longs(self, bits: usize) -> usize {
        match self {
            Self::Spanning => SECTION_VOLUME * bits / 64,
            Self::Padded => SECTION_VOLUME.div_ceil(64 / bits),
        }
    }

    /// `data` has the length that [`longs`](Self::longs) gives.
    pub(crate) fn unpack(self, bits: usize, data: &[u8], cells: &mut Cells) {
        let longs = data.as_chunks().0;
        match self {
            _ if bits == 4 => unpack_nibbles(longs, cells),
            Self::Spanning if 64 % bits != 0 => unpack_spanning(bits, longs, cells),
            _ => unrolled!(unpack_padded(bits, longs, cells)),
        }
    }

    /// Adds the cells that have one index to `found`, by comparing a whole long at a time. It gives
    /// up and returns false where unpacking is faster: if they are many, or indices span longs.
    pub(crate) fn find_rare(
        self,
        bits: usize,
        data: &[u8],
        index: usize,
        found: &mut SectionMask,
    ) -> bool {
        const MOST: u32 = 256;
        if self == Self::Spanning && 64 % bits != 0 {
            return false;
        }
        let (per_long, mut count) = (64 / bits, 0);
        let lowest = (0..per_long).fold(0_u64, |all, field| all | 1 << (field * bits));
        let (highest, wanted) = (lowest << (bits - 1), lowest * index as u64);
        let lower = highest - lowest;
        for (long, bytes) in data.as_chunks().0.iter().enumerate() {
            let difference = u64::from_be_bytes(*bytes) ^ wanted;
            // The sum carries into a field's highest bit unless all its lower bits are zero.
            let mut equal = !(((difference & lower) + lower) | difference) & highest;
            while equal != 0 {
                let cell = long * per_long + equal.trailing_zeros() as usize / bits;
                count += 1;
                if count > MOST {
                    return false;
                } else if cell < SECTION_VOLUME {
                    found.set(cell);
                }
                equal &= equal - 1;
            }
        }
        true
    }

    pub(crate) fn pack(self, bits: usize, cells: &[u16]) -> Vec<u64> {
        match self {
            _ if bits == 4
                && let Ok(cells) = cells.try_into() =>
            {
                pack_nibbles(cells)
            }
            Self::Spanning if 64 % bits != 0 => pack_spanning(bits, cells),
            _ => pack_longs(bits, cells),
        }
    }
}

#[inline(always)]
pub(crate) fn unpack_padded(bits: usize, longs: &[[u8; 8]], cells: &mut [u16]) {
    let spread = |long: &[u8; 8], cells: &mut [u16]| {
        let long = u64::from_be_bytes(*long);
        for (i, cell) in cells.iter_mut().enumerate() {
            *cell = (long >> (i * bits) & ((1 << bits) - 1)) as u16;
        }
    };
    let mut groups = cells.chunks_exact_mut(64 / bits);
    longs.iter().zip(&mut groups).for_each(|(long, cells)| spread(long, cells));
    if let Some(last) = longs.last() {
        spread(last, groups.into_remainder());
    }
}

#[inline(always)]
pub(crate) fn pack_padded(bits: usize, cells: &[u16]) -> Vec<u64> {
    let gather = |cells: &[u16]| {
        cells.iter().enumerate().fold(0, |long, (i, &cell)| long | u64::from(cell) << (i * bits))
    };
    let groups = cells.chunks_exact(64 / bits);
    let rest = groups.remainder();
    groups.map(gather).chain((!rest.is_empty()).then(|| gather(rest))).collect()
}

/// Most sections use four bits. Handling them as bytes vectorises, which is three times as fast.
fn unpack_nibbles(longs: &[[u8; 8]], cells: &mut Cells) {
    let mut bytes = [[0; 8]; SECTION_VOLUME / 16];
    for (bytes, long) in bytes.iter_mut().zip(longs) {
        *bytes = u64::from_be_bytes(*long).to_le_bytes();
    }
    from_nibbles(bytes.as_flattened(), cells);
}

fn pack_nibbles(cells: &Cells) -> Vec<u64> {
    to_nibbles(cells).as_chunks().0.iter().map(|long| u64::from_le_bytes(*long)).collect()
}

fn unpack_spanning(bits: usize, longs: &[[u8; 8]], cells: &mut Cells) {
    let long = |index: usize| longs.get(index).map_or(0, |long| u64::from_be_bytes(*long));
    for (i, cell) in cells.iter_mut().enumerate() {
        let (index, shift) = (i * bits / 64, i * bits % 64);
        let pair = u128::from(long(index + 1)) << 64 | u128::from(long(index));
        *cell = (pair >> shift & ((1 << bits) - 1)) as u16;
    }
}

fn pack_spanning(bits: usize, cells: &[u16]) -> Vec<u64> {
    let mut longs = vec![0; (cells.len() * bits).div_ceil(64)];
    for (i, &cell) in cells.iter().enumerate() {
        let (index, shift) = (i * bits / 64, i * bits % 64);
        longs[index] |= u64::from(cell) << shift;
        if shift + bits > 64 {
            longs[index + 1] |= u64::from(cell) >> (64 - shift);
        }
    }
    longs
}

#[cfg(test)]
mod tests {
    use super::*;
    use chunkwright_geom::Seed;

    #[test]
    fn each_bit_lies_where_the_format_says() {
        for packing in [Packing::Spanning, Packing::Padded] {
            for bits in 4..=12 {
                let cells: Cells =
                    std::array::from_fn(|i| (Seed(7).derive(i as u64).0 % (1 << bits)) as u16);
                let mut expected = vec![0u64; packing.longs(bits)];
                for (i, bit) in (0..SECTION_VOLUME).flat_map(|i| (0..bits).map(move |b| (i, b))) {
                    let at = match packing {
                        Packing::Spanning => i * bits + bit,
                        Packing::Padded => i / (64 / bits) * 64 + i % (64 / bits) * bits + bit,
                    };
                    expected[at / 64] |= u64::from(cells[i] >> bit & 1) << (at % 64);
                }
                assert_eq!(packing.pack(bits, &cells), expected, "{packing:?}, {bits} bits");

                let bytes: Vec<u8> = expected.iter().flat_map(|long| long.to_be_bytes()).collect();
                let mut unpacked = [0; SECTION_VOLUME];
                packing.unpack(bits, &bytes, &mut unpacked);
                assert_eq!(unpacked, cells, "{packing:?}, {bits} bits");

                // Index 0 is also what the unused bits at the end look like.
                for index in [0, 1, cells[4095], 1 << (bits - 1), (1 << bits) - 1] {
                    let expected = SectionMask::from_fn(|cell| cells[cell] == index);
                    let mut found = SectionMask::EMPTY;
                    if packing.find_rare(bits, &bytes, index.into(), &mut found) {
                        assert_eq!(found, expected, "{packing:?}, {bits} bits");
                    } else {
                        assert!(expected.count() > 200 || packing == Packing::Spanning);
                    }
                }
            }
        }
    }
}
