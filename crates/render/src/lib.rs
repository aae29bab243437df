//! Maps and isometric pictures of a world, in one colour for each block.
//!
//! Both views read each chunk once, into a grid of columns. Where the grid would grow past its
//! limit, a cell stands for 2, 4 or more blocks along each side, so memory has a bound whatever the
//! world's size. This crate only reads, and knows nothing of edits.

mod grid;
mod iso;
mod labels;
mod look;
mod map_grid;
mod picture;
mod reader;
mod tile;
mod tint;
mod top;
mod view;

pub use iso::thumbnail;
pub use picture::{Picture, PngPath, encode_png};
pub use tile::{ChunkState, MapSource, Tile};
pub use view::{Angle, View};

use chunkwright_geom::Shape;
use chunkwright_world::{DimensionId, Progress, World};
use std::path::PathBuf;

/// The most pixels along a side of a picture.
pub const MAX_SIDE: usize = 4096;

/// What to draw.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// The world, with its unsaved changes.
    pub world: &'a World,
    /// One of its dimensions.
    pub dimension: &'a DimensionId,
    /// The blocks to show; all others are as air. `None` is the whole dimension.
    pub area: Option<&'a dyn Shape>,
}

/// How to draw it.
#[derive(Clone, Copy, Debug, Default)]
pub struct DrawOptions {
    /// Where the picture is taken from.
    pub view: View,
    /// The pixels along a block's edge. It is lowered as far as [`MAX_SIDE`] requires. Without
    /// one, small subjects are enlarged.
    pub scale: Option<u16>,
    /// Whether to add grid lines with their coordinates.
    pub grid: bool,
}

/// Why there is no picture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The world cannot be read, or the work was cancelled.
    #[error(transparent)]
    World(#[from] chunkwright_world::Error),
    /// No usable chunk is in the area.
    #[error("there is nothing to draw: no finished chunk of {0} lies in that area")]
    Empty(DimensionId),
    /// A word that names no view.
    #[error("`{0}` is not a view; give top or iso")]
    NoView(String),
    /// A word that names no angle.
    #[error("`{0}` is not an angle; give se, sw, nw or ne, or 0, 90, 180 or 270")]
    NoAngle(String),
    /// An angle was given for a map.
    #[error("a map always has north at the top; `--angle` is for `--view iso`")]
    AngleOfMap,
    /// A name that a picture may not have.
    #[error("`{0}` is not the name of a PNG file; end it with .png")]
    NotPng(String),
    /// The file cannot be written.
    #[error("cannot write {}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        source: std::io::Error,
    },
}

type Result<T, E = Error> = std::result::Result<T, E>;

impl Subject<'_> {
    /// Draws it, on the current rayon pool.
    pub fn draw(&self, options: DrawOptions, progress: &Progress) -> Result<Picture> {
        match options.view {
            View::Top => top::draw(self, options, progress),
            View::Iso(angle) => iso::draw(self, angle, options, progress),
        }
    }
}
