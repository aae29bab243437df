//! The tests of clips and schematics.
#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod corpus;
mod exchange;
mod file;
mod hostile;
mod orientation;
mod placing;
mod positions;
mod scene;
mod support;
mod writing;
