//! Tools that shape the land itself.
//!
//! Those that may cover a whole world ([`erode`], [`fall`], [`load_heightmap`]) work on one chunk at
//! a time. Those that follow a line ([`blend_edge`], [`Path`], skirts) first work out a
//! [`Plan`](crate::Plan), so that the trees in their way can be removed whole.

mod blend;
mod blob;
mod chunk_columns;
mod earthworks;
mod erode;
mod fall;
mod flood;
mod heightmap;
mod heights;
mod morph;
mod path;
mod relief;
mod rim;
pub(crate) mod skirt;
mod strata;
mod surface;
mod surveyor;

pub use blend::blend_edge;
pub use blob::{BLOB_LIMIT, blob};
pub use erode::erode;
pub use fall::fall;
pub use flood::flood;
pub use heightmap::{load_heightmap, set_heights};
pub use heights::{HeightmapError, Heights, visit_ground};
pub use morph::{Morph, MorphStep};
pub use path::{DEPTH_LIMIT, PATH_LIMIT, Path, PathError};
pub use strata::move_surface;

/// The greatest width of a path, a skirt or a blended edge.
pub const WIDTH_LIMIT: u16 = 64;
