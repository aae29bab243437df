//! All sprites of a look, laid out in one picture.

use crate::bitmap::{Bitmap, average};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The least and the most pixels along a sprite's side.
pub(crate) const MIN_CELL: usize = 16;
pub(crate) const MAX_CELL: usize = 64;

/// The most pixels along the atlas's side. 65,536 of the smallest cells fit.
const MAX_SIDE: usize = 4096;

/// The sprites of a look. Sprite `n` fills the cell at `(n % columns, n / columns)`.
#[derive(Debug, Default)]
pub struct Atlas {
    sprites: Vec<(Arc<Bitmap>, Opacity)>,
    numbers: FxHashMap<Arc<Bitmap>, u16>,
}

/// How a sprite uses alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opacity {
    Opaque,
    /// Each pixel is opaque or clear, but for a few at the edges of its shapes.
    CutOut,
    Translucent,
}

impl Atlas {
    /// The pixels along a sprite's side, a power of two.
    pub fn cell(&self) -> usize {
        // A few large textures, such as those of flowing water, do not enlarge all the others.
        let is_common = |cell: usize| {
            let large = self.sprites.iter().filter(|(image, _)| image.width >= cell);
            large.count() * 20 >= self.sprites.len()
        };
        let mut cell = MAX_CELL.min(MAX_SIDE / self.columns());
        while cell > MIN_CELL && !is_common(cell) {
            cell /= 2;
        }
        cell
    }

    /// The cells in a row, a power of two.
    pub fn columns(&self) -> usize {
        (self.sprites.len().isqrt() + 1).next_power_of_two()
    }

    /// The whole picture. A clear pixel has its sprite's mean colour, so that mipmaps do not darken
    /// the edges of cut-outs.
    pub fn image(&self) -> Bitmap {
        let (cell, columns) = (self.cell(), self.columns());
        let rows = self.sprites.len().div_ceil(columns);
        let mut atlas = Bitmap::from_fn(columns * cell, rows * cell, |_, _| [0; 4]);
        for (number, (sprite, _)) in self.sprites.iter().enumerate() {
            let [red, green, blue, _] = average(sprite.pixels.iter().copied());
            let corner = number / columns * cell * atlas.width + number % columns * cell;
            for (index, &pixel) in sprite.resized(cell).pixels.iter().enumerate() {
                atlas.pixels[corner + index / cell * atlas.width + index % cell] =
                    if pixel[3] == 0 { [red, green, blue, 0] } else { pixel };
            }
        }
        atlas
    }

    /// The picture of one sprite, before it is scaled to its cell.
    pub fn sprite(&self, number: u16) -> &Bitmap {
        &self.sprites[usize::from(number)].0
    }

    pub(crate) fn opacity(&self, number: u16) -> Opacity {
        self.sprites[usize::from(number)].1
    }

    /// Adds a sprite unless an equal one is there, and returns its number. The limit on the
    /// textures of packs keeps the numbers within 16 bits.
    pub(crate) fn add(&mut self, image: Bitmap) -> u16 {
        // Shrinking blurs the edges of a cut-out, so the opacity is judged first.
        let opacity = Opacity::of(&image);
        let is_large = image.width.max(image.height) > MAX_CELL;
        let image = Arc::new(if is_large { image.resized(MAX_CELL) } else { image });
        *self.numbers.entry(image.clone()).or_insert_with(|| {
            self.sprites.push((image, opacity));
            (self.sprites.len() - 1) as u16
        })
    }
}

impl Opacity {
    fn of(image: &Bitmap) -> Self {
        let count = |alphas: std::ops::RangeInclusive<u8>| {
            image.pixels.iter().filter(|pixel| alphas.contains(&pixel[3])).count()
        };
        let (partial, opaque) = (count(8..=247), count(248..=255));
        if opaque == image.pixels.len() {
            Self::Opaque
        } else if partial * 4 > opaque {
            Self::Translucent
        } else {
            Self::CutOut
        }
    }
}
