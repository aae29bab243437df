//! Picking entities by a filter, and removing and summoning them.

mod butcher;
mod filter;
mod groups;
mod removal;
mod summon;

pub use butcher::{Butcher, Protection};
pub use filter::{EntityFilter, EntityTest};
pub(crate) use filter::{custom_name, id_of};
pub use groups::EntityGroup;
pub use removal::{Removal, Verdict};
pub use summon::{CannotSummon, Summon};
