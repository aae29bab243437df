//! The terrain tools on built scenes and in real worlds, and the land of new worlds.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail the test by panicking")]

mod cancelling;
mod clearing;
mod foundations;
mod landscapes;
mod planting;
mod real_worlds;
mod scattering;
mod scene;
mod scripts;
mod sculpting;
mod searching;
