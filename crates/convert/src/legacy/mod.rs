//! 1.12 and before, when a block was two numbers and the game derived its other properties at run
//! time.
//!
//! To read such a build: [`chunkwright_blocks::legacy`] for each block, then [`absorb`] for those
//! with a block entity, then [`settle`] for all. The steps here go forward only, and take the
//! forms of every earlier version, since files of that age do not say which they are.

mod block;
mod entity;
mod item;

pub(crate) use block::is_absorbed;
pub use block::{absorb, settle};

use crate::step::{Step, Subject};

/// The snapshot of 1.13 that gave names to all blocks and items.
pub(crate) const FLATTENING: i32 = 1451;

pub(crate) const STEPS: &[Step] = &[
    Step::code(FLATTENING, Subject::Entity, entity::flatten),
    Step::code(FLATTENING, Subject::BlockEntity, block::flatten),
    // Last, as an item is named after the mob or banner that it holds.
    Step::code(FLATTENING, Subject::Item, item::flatten),
];
