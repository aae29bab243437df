//! Sponge's `.schem`, which WorldEdit writes.

mod read;
mod write;

pub(super) use read::{in_box, read};
pub(super) use write::write;

/// The keys under which version 2 has the offset of its corner from the origin.
const WE_OFFSET: [&str; 3] = ["WEOffsetX", "WEOffsetY", "WEOffsetZ"];
