//! What the 3D view draws: a model for each block state, and the meshes made from them.
//!
//! A [`Look`] is either built in, or read from the user's own game. This crate only reads, and
//! knows nothing of edits or HTTP.

mod atlas;
mod bitmap;
mod built_in;
mod condition;
mod element;
mod look;
pub mod meshing;
mod model;
mod packs;
mod picture;
mod tint;

pub use atlas::Atlas;
pub use bitmap::Bitmap;
pub use built_in::FixedSprites;
pub use look::Look;
pub use model::{Model, Quad, Tint, face_shade};
pub use packs::{GameSearch, PackError, game_version};
pub use tint::BiomeTints;
