//! Tools that fit a building into a landscape, and the generator of new worlds. This crate knows
//! nothing of commands.
//!
//! Each tool reads a [`View`](chunkwright_world::View), so it works on a world, a clip or an edit in
//! progress. [`ground`] and [`level`] find a position. [`foundation`], [`clearance`] and [`settle`]
//! give a [`Plan`], which one pass of an edit writes.

mod class;
mod clip_columns;
mod flat;
mod ground;
mod hills;
mod landscape;
mod level;
mod new_world;
mod plan;
pub mod planting;
mod plots;
mod sculpt;
mod seat;
pub mod sites;

pub use class::BlockClass;
pub use clip_columns::built_columns;
pub use ground::{Mode, ground};
pub use landscape::{Landscape, LandscapeError, Terrain};
pub use level::{NoLevel, Tolerance, level};
pub use new_world::NewWorld;
pub use plan::Plan;
pub use plots::{PLOT_GROUND, lay_roads};
pub use sculpt::{BLOB_LIMIT, DEPTH_LIMIT, PATH_LIMIT, WIDTH_LIMIT};
pub use sculpt::{HeightmapError, Heights, Morph, MorphStep, Path, PathError};
pub use sculpt::{blend_edge, blob, erode, fall, flood, load_heightmap, move_surface};
pub use sculpt::{set_heights, visit_ground};
pub use seat::{FOOTPRINT_LIMIT, Footprint, FootprintError, Materials};
pub use seat::{clearance, foundation, settle};
