//! A finished picture, and its file.

use crate::{Error, MAX_SIDE, Result};
use glam::Vec3;
use png::{ColorType, Compression, Encoder};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fmt, fs, io};

/// Red, green, blue and alpha.
pub(crate) type Pixel = [u8; 4];

/// A picture. It displays as its size and scale.
#[derive(Debug)]
pub struct Picture {
    pub(crate) width: usize,
    pub(crate) pixels: Vec<Pixel>,
    /// So many pixels stand for so many blocks.
    pub(crate) scale: [usize; 2],
    /// How many chunks were left out as damaged or not supported.
    pub(crate) unusable: usize,
}

/// A path that ends in `.png`, so that a slip cannot overwrite a file of the world. A name without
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
        let write = || fs::write(&path.0, self.encode()?);
        write().map_err(|source| Error::Write { path: path.0.clone(), source })
    }

    /// What the user should know of chunks that are missing from it.
    pub fn warning(&self) -> Option<String> {
        let text = "chunks left out as damaged or not supported (`chunkwright check` lists them)";
        (self.unusable > 0).then(|| format!("{text}: {}", self.unusable))
    }

    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    fn encode(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = Encoder::new(&mut bytes, self.width as u32, self.height() as u32);
        encoder.set_color(ColorType::Rgba);
        encoder.set_compression(Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} pixels at a scale of {}", self.width, self.height(), self.scale[0])?;
        if self.scale[1] > 1 { write!(f, "/{}", self.scale[1]) } else { Ok(()) }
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
/// scale is `wanted`, that side grows towards `comfortable`.
pub(crate) fn fit(side: usize, wanted: Option<u16>, step: usize, comfortable: usize) -> usize {
    const MOST_UNASKED: usize = 32;
    let unasked = (comfortable / side).min(MOST_UNASKED);
    wanted.map_or(unasked, |scale| usize::from(scale) * step).min(MAX_SIDE / side).max(1)
}

/// A colour as light, which adds up. Squaring stands in for the sRGB curve.
pub(crate) fn linear(colour: u32) -> Vec3 {
    let [_, red, green, blue] = colour.to_be_bytes().map(|it| f32::from(it) / 255.0);
    Vec3::new(red * red, green * green, blue * blue)
}

/// The pixel for light that comes from this share of it.
pub(crate) fn pixel(light: Vec3, coverage: f32) -> Pixel {
    if coverage <= 0.0 {
        return Pixel::default();
    }
    let [red, green, blue] = (light / coverage).to_array().map(f32::sqrt);
    [red, green, blue, coverage].map(|it| (it * 255.0 + 0.5) as u8)
}
