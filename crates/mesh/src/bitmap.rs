//! Pictures in memory.

/// Red, green, blue and straight alpha.
pub(crate) type Pixel = [u8; 4];

/// A picture in sRGB with straight alpha.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bitmap {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) pixels: Vec<Pixel>,
}

impl Bitmap {
    pub(crate) fn from_fn(
        width: usize,
        height: usize,
        mut pixel: impl FnMut(usize, usize) -> Pixel,
    ) -> Self {
        let pixels = (0..width * height).map(|index| pixel(index % width, index / width));
        Self { width, height, pixels: pixels.collect() }
    }

    /// Its pixels, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// It as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        (encoder.write_header())
            .and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()))
            .expect("an image has pixels, and writing to memory cannot fail");
        file
    }

    pub(crate) fn get(&self, x: usize, y: usize) -> Pixel {
        self.pixels[y * self.width + x]
    }

    /// The pixel at a position from 0 to 1. Positions outside get the nearest edge.
    pub(crate) fn sample(&self, u: f32, v: f32) -> Pixel {
        let index = |share: f32, size: usize| ((share * size as f32) as usize).min(size - 1);
        self.get(index(u, self.width), index(v, self.height))
    }

    /// Stretches it to a square. Enlarging repeats pixels, and shrinking averages them.
    pub(crate) fn resized(&self, side: usize) -> Self {
        let span = |index: usize, size: usize| {
            let start = index * size / side;
            start..((index + 1) * size / side).max(start + 1)
        };
        Self::from_fn(side, side, |x, y| {
            let row = |y| span(x, self.width).map(move |x| self.get(x, y));
            average(span(y, self.height).flat_map(row))
        })
    }
}

/// The mean of some pixels, with their colours weighted by alpha.
pub(crate) fn average(pixels: impl Iterator<Item = Pixel>) -> Pixel {
    let (mut sums, mut alpha, mut count) = ([0_u64; 3], 0, 0);
    for pixel in pixels {
        let weight = u64::from(pixel[3]);
        sums.iter_mut().zip(pixel).for_each(|(sum, value)| *sum += u64::from(value) * weight);
        alpha += weight;
        count += 1;
    }
    let [red, green, blue] = sums.map(|sum| (sum / alpha.max(1)) as u8);
    [red, green, blue, (alpha / count.max(1)) as u8]
}

/// The channels of `0xRRGGBB`.
pub(crate) const fn rgb(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}
