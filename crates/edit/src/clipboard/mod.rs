//! Copying into clips, and pasting them.

mod copy;
mod entities;
mod paste;
mod pattern;
mod row;

pub use copy::Copied;
pub(crate) use copy::piece_of;
pub use paste::Paste;
pub(crate) use paste::check_known;
pub use pattern::ClipPattern;
pub(crate) use pattern::fetch_from_clip;
pub use row::Row;

/// What is copied or pasted besides blocks, their block entities and their ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Including {
    /// Entities.
    pub entities: bool,
    /// Biomes.
    pub biomes: bool,
}
