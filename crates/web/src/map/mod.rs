//! What the page draws the map from.

mod cache;
pub(crate) mod footprint;
pub(crate) mod places;
pub(crate) mod regions;

pub(crate) use cache::{TileCache, hash_of};
