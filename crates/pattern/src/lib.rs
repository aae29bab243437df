//! Chooses blocks by noise, by gradient, by colour and by material. Knows nothing of worlds.
//!
//! [`Noise`] and [`Gradient`] give each cell of a section a draw, as
//! [`Seed::section`](chunkwright_geom::Seed::section) does, so one weighted list can pick by any of
//! the three. All results are the same on every platform.

mod colour;
mod family;
mod gradient;
mod mosaic;
mod noise;
mod palette;

pub use colour::Colour;
pub use family::{Family, Swap};
pub use gradient::{Gradient, GradientAxis};
pub use mosaic::Mosaic;
pub use noise::{Noise, NoiseKind};
pub use palette::{Palette, Shade};

/// A number from the whole range of `u32` for each cell of a section.
pub type Draws = [u32; chunkwright_geom::SECTION_VOLUME];
