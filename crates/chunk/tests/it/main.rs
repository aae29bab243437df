//! Tests of the chunk crate through its public interface. Those that read real worlds are in `world`.

#![allow(clippy::unwrap_used, reason = "a helper that fails is a test that fails")]

mod limits;
mod sections;
