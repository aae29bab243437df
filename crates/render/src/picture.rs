//! A finished picture, and its file.

use crate::{Error, MAX_SIDE, Result, View};
use chunkwright_geom::Bounds;
use glam::Vec3;
use png::{ColorType, Compression, Encoder};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fmt, fs, io};

/// Red, green, blue and alpha.
pub(crate) type Pixel = [u8; 4];

/// A picture, and where it lies in the world.
#[derive(Debug)]
pub struct Picture {
    pub(crate) width: usize,
    pub(crate) pixels: Vec<Pixel>,
    /// The scale as a fraction: pixels, then blocks.
    pub(crate) scale: [usize; 2],
    /// How many chunks were left out as damaged or not supported.
    pub(crate) unusable: usize,
    /// Where it is taken from.
    pub view: View,
    /// The point of the world at its top left corner: x and z for a map, and otherwise x, y and z.
    pub corner: Vec<f64>,
    /// The box of the blocks that it can show.
    pub bounds: Bounds,
    /// The blocks between its grid lines of x or z, if it has any.
    pub grid_spacing: Option<u32>,
}

/// A path that ends in `.png`, so that a typo cannot overwrite a file of the world. A name without
/// any ending gets that one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PngPath(PathBuf);

impl PngPath {
    /// Adds `.png` to a name without an ending, and refuses any other ending.
    pub fn new(path: &Path) -> Result<Self> {
        match path.extension() {
            Some(ending) if ending.eq_ignore_ascii_case("png") => Ok(Self(path.to_owned())),
            None if path.file_name().is_some() => Ok(Self(path.with_extension("png"))),
            _ => Err(Error::NotPng(path.display().to_string())),
        }
    }
}

impl Picture {
    /// Writes it, in place of any file that is there.
    pub fn save(&self, path: &PngPath) -> Result<()> {
        let write = || fs::write(&path.0, self.png()?);
        write().map_err(|source| Error::Write { path: path.0.clone(), source })
    }

    /// The bytes of its PNG file.
    pub fn png(&self) -> io::Result<Vec<u8>> {
        encode_png(self.width, &self.pixels)
    }

    /// What the user should know of chunks that are missing from it.
    pub fn warning(&self) -> Option<String> {
        let text = "chunks left out as damaged or not supported (`chunkwright check` lists them)";
        (self.unusable > 0).then(|| format!("{text}: {}", self.unusable))
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.pixels.len() / self.width]
    }

    /// The pixels along a block's edge.
    pub fn scale(&self) -> f64 {
        self.scale[0] as f64 / self.scale[1] as f64
    }

    /// Blends a colour over the part of a rectangle that lies in the picture.
    pub(crate) fn fill(&mut self, start: [i32; 2], size: [i32; 2], colour: Pixel) {
        let limit = self.size();
        let [columns, rows] = [0, 1].map(|axis| {
            let clamped = |at: i32| (at.max(0) as usize).min(limit[axis]);
            clamped(start[axis])..clamped(start[axis] + size[axis])
        });
        for row in rows {
            let pixels = &mut self.pixels[row * self.width..][columns.clone()];
            pixels.iter_mut().for_each(|pixel| *pixel = blend(colour, *pixel));
        }
    }
}

/// Rows of `width` pixels as a PNG file. A pixel is red, green, blue and alpha.
pub fn encode_png(width: usize, pixels: &[Pixel]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(ColorType::Rgba);
    encoder.set_compression(Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

/// Says its size and scale, and where it lies.
impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([width, height], [pixels, blocks]) = (self.size(), self.scale);
        write!(f, "{width}x{height} pixels at a scale of {pixels}")?;
        if blocks > 1 {
            write!(f, "/{blocks}")?;
        }
        if let View::Iso(angle) = self.view {
            write!(f, ", from the {angle}")?;
        }
        let axes: &[char] = if self.view == View::Top { &['x', 'z'] } else { &['x', 'y', 'z'] };
        let corner = axes.iter().zip(&self.corner).map(|(axis, value)| format!("{axis} {value}"));
        write!(f, ". Its top left corner is at {}", Vec::from_iter(corner).join(", "))?;
        self.grid_spacing.map_or(Ok(()), |it| write!(f, ", and the grid's spacing is {it}"))
    }
}

impl FromStr for PngPath {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(&chunkwright_fs::expand_home(text))
    }
}

impl fmt::Display for PngPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}

/// The pixels for each cell, where the longer side has `side` pixels at a scale of 1. Unless a
/// scale is `wanted`, that side grows towards `preferred_side`.
pub(crate) fn fit(side: usize, wanted: Option<u16>, step: usize, preferred_side: usize) -> usize {
    const MAX_DEFAULT_SCALE: usize = 32;
    let default = (preferred_side / side).min(MAX_DEFAULT_SCALE);
    wanted.map_or(default, |scale| usize::from(scale) * step).min(MAX_SIDE / side).max(1)
}

/// `above`, which is not fully transparent, laid over `below`.
fn blend(above: Pixel, below: Pixel) -> Pixel {
    let upper = f32::from(above[3]) / 255.0;
    let lower = f32::from(below[3]) / 255.0 * (1.0 - upper);
    let mix =
        |i: usize| (f32::from(above[i]) * upper + f32::from(below[i]) * lower) / (upper + lower);
    [mix(0), mix(1), mix(2), (upper + lower) * 255.0].map(|it| it.round() as u8)
}

/// A colour as linear light, which can be added. Squaring approximates the sRGB curve.
pub(crate) fn linear(colour: u32) -> Vec3 {
    let [_, red, green, blue] = colour.to_be_bytes().map(|it| f32::from(it) / 255.0);
    Vec3::new(red * red, green * green, blue * blue)
}

/// The pixel for linear light that is premultiplied by its `coverage`.
pub(crate) fn pixel(light: Vec3, coverage: f32) -> Pixel {
    if coverage <= 0.0 {
        return Pixel::default();
    }
    let [red, green, blue] = (light / coverage).to_array().map(f32::sqrt);
    [red, green, blue, coverage].map(|it| (it * 255.0 + 0.5) as u8)
}
