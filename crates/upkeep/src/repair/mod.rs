//! Finding damage in a world's files, and repairing it.
//!
//! [`check`] reads every file. A [`Repair`] then replaces the damaged ones whole, so that the
//! history keeps each of their bytes.

mod candidate;
mod check;
mod dat_files;
mod finding;
mod outcome;
mod plan;
mod rebuild;
mod scan;
mod verdict;
mod zeroed;

pub use check::{Report, Totals, check};
pub use finding::{Finding, FindingKind, Severity};
pub use outcome::{Action, Repaired, Step};
pub use plan::Repair;
