//! Selecting chunks by query, and their CSV files.

mod duration;

pub use duration::{NotADuration, parse_duration};
