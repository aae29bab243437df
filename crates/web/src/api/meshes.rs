//! The headers of the 3D view's meshes.

use serde::Serialize;

shared_types! {
    /// The header of the answer to `POST /meshes`.
    struct MeshHeader {
        /// Only those whose version differs from the page's.
        pub chunks: Vec<ChunkMesh>,
    }

    struct ChunkMesh {
        pub x: i32,
        pub z: i32,
        /// Changes with anything that its mesh depends on.
        pub version: String,
        /// Whether it is stored but cannot be read.
        pub is_damaged: bool,
        pub sections: Vec<SectionMesh>,
        pub entities: Vec<EntityBox>,
        pub signs: Vec<SignText>,
    }

    struct SectionMesh {
        pub x: i32,
        pub y: i32,
        pub z: i32,
        pub hash: String,
        /// How many of its quads are alpha-tested, and how many after those are blended.
        pub opaque: usize,
        pub translucent: usize,
        /// Whether its vertices are in the body. Otherwise the page has them already.
        pub is_sent: bool,
    }

    struct EntityBox {
        pub id: String,
        pub name: Option<String>,
        pub uuid: Option<String>,
        /// The centre of the bottom of the box.
        pub position: [f64; 3],
        pub size: [f64; 3],
    }

    /// The text on one side of a sign.
    struct SignText {
        /// The centre of the text, just off the board.
        pub position: [f64; 3],
        /// The way that it faces, in degrees: 0 is south and 90 is west.
        pub yaw: f32,
        /// The width and height of the board.
        pub size: [f32; 2],
        pub lines: Vec<String>,
        /// As `0xRRGGBB`.
        pub colour: u32,
    }

    /// The session's clipboard.
    struct ClipState {
        /// Changes with the clip, and with its turns.
        pub version: String,
        /// The box that `//paste` at 0,0,0 would cover.
        pub min: [i32; 3],
        pub max: [i32; 3],
        pub blocks: u64,
        pub entities: u64,
        /// The position from which `//paste -o` pastes.
        pub origin: [i32; 3],
    }

    /// The header of the mesh of a clip, as pasted at 0,0,0, or of the selection.
    struct ClipMesh {
        pub min: [i32; 3],
        pub max: [i32; 3],
        pub blocks: u64,
        pub sections: Vec<SectionMesh>,
        pub entities: Vec<EntityBox>,
        pub signs: Vec<SignText>,
        /// Whether it has less detail. A section's quads may then reach beyond its 16 blocks.
        pub is_simplified: bool,
    }
}
