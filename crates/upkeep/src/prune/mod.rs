//! Deciding which chunks nobody would miss. Deleting them is left to the caller.

mod generator;
mod plan;
mod protection;
mod reason;

pub use generator::as_generated;
pub use plan::{PruneOptions, PrunePlan, plan};
pub use protection::Protection;
pub use reason::Reason;
