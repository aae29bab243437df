//! Where a clip's data was written.

use chunkwright_geom::BlockPos;
use serde::{Deserialize, Serialize};

/// What is needed to tell whether a position in a clip's data lies inside the clip.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// The dimension that it was copied from, if that is known.
    pub dimension: Option<String>,
    /// Added to a position in its data, this gives the position in the clip. It is not zero for
    /// formats that place their blocks about 0,0,0 and keep world coordinates in their data.
    /// An entity's own `Pos` and anchor are always in the clip's coordinates.
    pub data_offset: BlockPos,
}
