//! One bit for each block of a section.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Sub, SubAssign};

use crate::{Bounds, SectionPos};

/// A set of the cells of one section. Cell `i` is bit `i % 64` of word `i / 64`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SectionMask([u64; 64]);

impl SectionMask {
    /// No cell.
    pub const EMPTY: Self = Self([0; 64]);

    /// Every cell.
    pub const FULL: Self = Self([u64::MAX; 64]);

    /// The mask with these bits.
    #[inline]
    pub const fn from_words(words: [u64; 64]) -> Self {
        Self(words)
    }

    /// The cells that pass a test, which is called for each in order.
    #[inline]
    pub fn from_fn(mut test: impl FnMut(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64).fold(0, |bits, bit| bits | u64::from(test(word * 64 + bit)) << bit)
        }))
    }

    /// Its bits.
    #[inline]
    pub const fn words(&self) -> &[u64; 64] {
        &self.0
    }

    /// Its bits, to change.
    #[inline]
    pub const fn words_mut(&mut self) -> &mut [u64; 64] {
        &mut self.0
    }

    /// Whether it holds the cell.
    #[inline]
    pub const fn get(&self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    /// Adds a cell.
    #[inline]
    pub const fn set(&mut self, cell: usize) {
        self.0[cell / 64] |= 1 << (cell % 64);
    }

    /// Removes a cell.
    #[inline]
    pub const fn clear(&mut self, cell: usize) {
        self.0[cell / 64] &= !(1 << (cell % 64));
    }

    /// The number of its cells.
    #[inline]
    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Whether it holds no cell.
    #[inline]
    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    /// Whether it holds every cell.
    #[inline]
    pub fn is_full(&self) -> bool {
        *self == Self::FULL
    }

    /// Its cells, in order.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = usize> + use<> {
        let (words, mut index, mut word) = (self.0, 0, self.0[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                word = *words.get(index + 1)?;
                index += 1;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(index * 64 + bit)
        })
    }

    /// The smallest box around its blocks, if it is the mask of that section.
    pub fn bounds(&self, section: SectionPos) -> Option<Bounds> {
        let first = self.0.iter().position(|&word| word != 0)?;
        let last = self.0.iter().rposition(|&word| word != 0)?;
        let mut layer = Self::EMPTY;
        for index in first..=last {
            layer.0[index % 4] |= self.0[index];
        }
        let (mut xs, mut zs) = (0, 0u16);
        for z in 0..16 {
            xs |= layer.row(z);
            zs |= u16::from(layer.row(z) != 0) << z;
        }
        let corner =
            |x: u32, word: usize, z: u32| section.block(word / 4 * 256 + (z * 16 + x) as usize);
        Some(Bounds {
            min: corner(xs.trailing_zeros(), first, zs.trailing_zeros()),
            max: corner(xs.ilog2(), last, zs.ilog2()),
        })
    }

    /// The mask from the rows that [`Shape::rows`](crate::Shape::rows) gives for a section.
    pub(crate) fn from_rows(rows: &[u64]) -> Self {
        let mut mask = Self::EMPTY;
        for (word, [a, b, c, d]) in mask.0.iter_mut().zip(rows.as_chunks().0) {
            *word = a | b << 16 | c << 32 | d << 48;
        }
        mask
    }

    /// The 16 cells along x of row `y * 16 + z`.
    #[inline]
    pub(crate) const fn row(&self, row: usize) -> u16 {
        (self.0[row / 4] >> (row % 4 * 16)) as u16
    }

    #[inline]
    pub(crate) const fn add_row(&mut self, row: usize, bits: u16) {
        self.0[row / 4] |= (bits as u64) << (row % 4 * 16);
    }

    /// A row with the bits from `first` to `last` set; both lie in `0..16`.
    #[inline]
    pub(crate) const fn row_between(first: i32, last: i32) -> u16 {
        u16::MAX << first & u16::MAX >> (15 - last)
    }
}

impl Default for SectionMask {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl fmt::Debug for SectionMask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SectionMask({} cells)", self.count())
    }
}

macro_rules! set_operation {
    ($binary:ident::$method:ident, $assign:ident::$assign_method:ident, $combine:expr) => {
        impl $assign<&SectionMask> for SectionMask {
            #[inline]
            fn $assign_method(&mut self, other: &SectionMask) {
                for (word, other) in self.0.iter_mut().zip(&other.0) {
                    *word = $combine(*word, *other);
                }
            }
        }

        impl $binary<&SectionMask> for SectionMask {
            type Output = SectionMask;

            #[inline]
            fn $method(mut self, other: &SectionMask) -> SectionMask {
                self.$assign_method(other);
                self
            }
        }

        impl $binary<&SectionMask> for &SectionMask {
            type Output = SectionMask;

            #[inline]
            fn $method(self, other: &SectionMask) -> SectionMask {
                self.clone().$method(other)
            }
        }
    };
}

set_operation!(BitAnd::bitand, BitAndAssign::bitand_assign, u64::bitand);
set_operation!(BitOr::bitor, BitOrAssign::bitor_assign, u64::bitor);
set_operation!(Sub::sub, SubAssign::sub_assign, |a: u64, b: u64| a.bitand(!b));

impl Not for &SectionMask {
    type Output = SectionMask;

    #[inline]
    fn not(self) -> SectionMask {
        SectionMask(self.0.map(u64::not))
    }
}

impl Not for SectionMask {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        !&self
    }
}
