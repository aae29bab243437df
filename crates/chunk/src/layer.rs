//! The kinds of record that a chunk has.

/// One of the sets of region files that a dimension has.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)] // Stored by index: add only at the end.
pub enum Layer {
    /// Blocks, block entities, biomes and light; up to 1.16 entities too.
    Terrain,
    /// Entities, from 1.17.
    Entities,
    /// Points of interest.
    Poi,
    /// Our own notes, which lie below `chunkwright/`.
    Notes,
}

impl Layer {
    /// The layers that the game writes.
    pub const GAME: [Self; 3] = [Self::Terrain, Self::Entities, Self::Poi];

    /// The game's layers, and our notes.
    pub const ALL: [Self; 4] = [Self::Terrain, Self::Entities, Self::Poi, Self::Notes];

    /// The name of its folder.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Terrain => "region",
            Self::Entities => "entities",
            Self::Poi => "poi",
            Self::Notes => "notes",
        }
    }
}
