//! Turns chunks and clips into the quads that the 3D view draws, a section at a time.
//!
//! | Module | Job |
//! |---|---|
//! | `world`, `clip`, `shape` | Read blocks into columns, and mesh those on all threads |
//! | `bounded` | Limits the meshes that are sent whole |
//! | `column`, `grid` | Hold a chunk's blocks, and a section's with a border of one block |
//! | `block`, `face`, `fluid` | Prepare each state's model once |
//! | `outside` | Finds the cells of a far chunk that may be seen from outside |
//! | `daylight` | Finds the shadows, and the depth of water |
//! | `section`, `surface` | Decide which faces are visible, and their colours |
//! | `merge`, `vertices` | Join equal faces, and write them |
//! | `entities`, `signs` | Describe what the page draws by itself |
//!
//! Nothing is kept between calls, and the result does not depend on the number of threads.

mod block;
mod bounded;
mod clip;
mod column;
mod daylight;
mod entities;
mod entity_sizes;
mod face;
mod fluid;
mod grid;
mod merge;
mod outside;
mod section;
mod shape;
mod signs;
mod surface;
mod vertices;
mod world;

pub use bounded::QUAD_LIMIT;
pub use clip::ClipMesh;
pub use entities::EntityBox;
pub use shape::mesh_shape;
pub use signs::SignText;
pub use vertices::SectionMesh;
pub use world::{ChunkMesh, ChunkRequest, WorldMesher};

/// How much of a chunk is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Every face that is not hidden, with entities and signs.
    Near,
    /// No closed caves, small blocks, inner faces of leaves, ambient occlusion or blended tints.
    Far,
}

impl Detail {
    /// The most quads of a chunk before it is simplified. Real terrain has about a tenth as many in
    /// a far chunk, and a thirtieth in a near one.
    pub fn quad_limit(self) -> usize {
        match self {
            Self::Near => 120_000,
            Self::Far => 8_000,
        }
    }
}
