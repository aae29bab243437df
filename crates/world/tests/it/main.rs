//! Tests of the world crate through its public interface.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail the test by panicking")]

mod folder;
mod light;
mod stored_light;
