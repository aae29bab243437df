//! What brushes and tools do to a world. This crate knows nothing of commands, players or items in
//! hand.
//!
//! A [`Stroke`] is a radius and the positions that a brush was drawn through. An [`Effect`] is
//! applied once to the union of its shapes at those positions, so neither its strength nor the
//! number of passes depends on how close together they lie.

mod action;
mod blend;
mod effect;
mod error;
mod item;
mod layers;
mod populate;
mod relief;
mod scatter;
mod search;
mod stroke;
pub mod tools;
mod window;

pub use action::Action;
pub use blend::Blend;
pub use effect::{Effect, RADIUS_LIMIT};
pub use error::{Error, Result};
pub use item::Item;
pub use layers::LAYER_LIMIT;
pub use populate::{Population, anchored};
pub use relief::Relief;
pub use scatter::Scatter;
pub use stroke::{CHUNK_LIMIT, Form, Stroke};
