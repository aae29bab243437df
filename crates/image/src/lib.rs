//! Reads the PNG pictures that users supply, such as heightmaps and pixel art.
//!
//! Every colour type and bit depth is read, interlaced or not. Samples are taken as they are
//! stored: gamma and colour profiles are ignored, since a heightmap's values are not light. This
//! crate knows nothing of Minecraft.

mod decode;

use std::fmt;
use std::ops::Range;

pub use decode::{ImageError, MAX_SIDE};

/// A picture of at least one pixel. x runs to the right and y downward, from the top left corner.
#[derive(Clone)]
pub struct Image {
    width: u32,
    height: u32,
    /// 1 is grey, 2 grey and alpha, 3 colour, and 4 colour and alpha.
    channels: usize,
    /// 1, or 2 for big-endian samples of 16 bits.
    sample_bytes: usize,
    bytes: Vec<u8>,
}

impl Image {
    /// Its width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// The red, green, blue and alpha of a pixel, each from 0 to 65,535. A position outside the
    /// picture gives the nearest pixel.
    pub fn pixel(&self, x: u32, y: u32) -> [u16; 4] {
        let (x, y) = (x.min(self.width - 1) as usize, y.min(self.height - 1) as usize);
        let first = (y * self.width as usize + x) * self.channels;
        // An 8-bit sample is repeated in both bytes, which maps 255 to 65,535.
        let sample = |channel: usize| {
            let at = (first + channel) * self.sample_bytes;
            u16::from_be_bytes([self.bytes[at], self.bytes[at + self.sample_bytes - 1]])
        };
        let alpha =
            if self.channels.is_multiple_of(2) { sample(self.channels - 1) } else { u16::MAX };
        match self.channels {
            1 | 2 => [sample(0), sample(0), sample(0), alpha],
            _ => [sample(0), sample(1), sample(2), alpha],
        }
    }

    /// The brightness of a pixel, from 0 to 1: the mean of red, green and blue. Alpha is ignored.
    pub fn grey(&self, x: u32, y: u32) -> f64 {
        let [red, green, blue, _] = self.pixel(x, y).map(f64::from);
        (red + green + blue) / (3.0 * f64::from(u16::MAX))
    }

    /// The opacity of a pixel, from 0 to 1.
    pub fn alpha(&self, x: u32, y: u32) -> f64 {
        f64::from(self.pixel(x, y)[3]) / f64::from(u16::MAX)
    }

    /// The [brightness](Self::grey) between the pixels, interpolated. `u` and `v` run from 0 at the
    /// centre of the first pixel to 1 at the centre of the last, and are clamped to that range.
    pub fn sample(&self, u: f64, v: f64) -> f64 {
        let split = |along: f64, length: u32| {
            let position = along.clamp(0.0, 1.0) * f64::from(length - 1);
            (position as u32, position.fract())
        };
        let ((x, right), (y, down)) = (split(u, self.width), split(v, self.height));
        let mix = |from: f64, to: f64, share: f64| from + (to - from) * share;
        let row = |y| mix(self.grey(x, y), self.grey(x + 1, y), right);
        mix(row(y), row(y + 1), down)
    }

    /// The red, green, blue and alpha, each from 0 to 1, of one pixel of the picture when it is
    /// scaled to `size`. A reduction averages the pixels, and an enlargement repeats them.
    pub fn scaled_pixel(&self, [x, y]: [u32; 2], size: [u32; 2]) -> [f32; 4] {
        let (columns, rows) = (covered(x, size[0], self.width), covered(y, size[1], self.height));
        let count = (columns.len() * rows.len()) as f64;
        // Colours are weighted by alpha, since a transparent pixel's colour is arbitrary.
        let mut sum = [0.0; 4];
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let [red, green, blue, alpha] = self.pixel(x, y).map(|it| f64::from(it) / 65_535.0);
            let weighted = [red * alpha, green * alpha, blue * alpha, alpha];
            sum.iter_mut().zip(weighted).for_each(|(sum, value)| *sum += value);
        }
        let [red, green, blue, alpha] = sum;
        if alpha == 0.0 {
            return [0.0; 4];
        }
        [red / alpha, green / alpha, blue / alpha, alpha / count].map(|it| it as f32)
    }
}

/// The pixels, of a row of `length`, that make up pixel `index` of that row scaled to `scaled`.
fn covered(index: u32, scaled: u32, length: u32) -> Range<u32> {
    let (index, scaled, length) = (u64::from(index), u64::from(scaled.max(1)), u64::from(length));
    let at = |half_pixels: u64| (half_pixels * length / (2 * scaled)).min(length) as u32;
    if scaled >= length {
        return at(2 * index + 1)..at(2 * index + 1) + 1;
    }
    at(2 * index)..at(2 * index + 2)
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}
