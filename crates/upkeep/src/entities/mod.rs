//! Picking entities by a filter, and summoning them.

mod butcher;
mod filter;
mod groups;
mod summon;

pub use butcher::{Butcher, Protection, Verdict};
pub use filter::{EntityFilter, EntityTest};
pub(crate) use filter::{custom_name, id_of};
pub use groups::EntityGroup;
pub use summon::{CannotSummon, Summon};
