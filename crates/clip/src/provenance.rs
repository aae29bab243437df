//! Where a clip's data was written.

use chunkwright_geom::BlockPos;
use serde::{Deserialize, Serialize};

/// What is needed to make sense of the positions and game times in a clip's data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// Where it was read from.
    pub source: ClipSource,
    /// Added to a position in its data, this gives the position in the clip. It is not zero for
    /// formats that place their blocks about 0,0,0 and keep world coordinates in their data.
    /// An entity's own `Pos` and anchor are always in the clip's coordinates.
    pub data_offset: BlockPos,
}

/// Where a clip was read from. Clip files store the order of the variants.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClipSource {
    /// Another tool's schematic, or a clip or schematic from before this was recorded.
    #[default]
    Unknown,
    /// A schematic that was saved from this dimension of some world.
    Schematic(String),
    /// This dimension of the world that keeps the clip.
    World(String),
}

impl Provenance {
    /// The dimension that it was copied from, if that is known.
    pub fn dimension(&self) -> Option<&str> {
        match &self.source {
            ClipSource::Unknown => None,
            ClipSource::Schematic(dimension) | ClipSource::World(dimension) => Some(dimension),
        }
    }

    /// Whether it may come from another world, whose game times mean nothing here.
    pub fn may_be_foreign(&self) -> bool {
        !matches!(self.source, ClipSource::World(_))
    }
}
