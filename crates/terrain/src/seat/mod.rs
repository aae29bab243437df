//! Fitting a building into a landscape: clearing its space, laying a foundation, and removing the
//! trees that this cuts.

mod clearance;
pub(crate) mod felling;
mod footprint;
mod forest;
mod foundation;
pub(crate) mod logs;
mod materials;
pub(crate) mod plants;
mod preloaded;
mod settle;

pub use clearance::clearance;
pub use footprint::{FOOTPRINT_LIMIT, Footprint, FootprintError};
pub use foundation::foundation;
pub use materials::Materials;
pub(crate) use plants::is_held;
pub use settle::settle;
