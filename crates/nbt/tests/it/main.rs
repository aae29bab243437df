//! Tests of the NBT crate through its public interface.

mod hostile;
mod patterns;
mod round_trip;
mod snbt;
mod splicing;
mod trees;
