//! What Chunkwright's tests check it against: real worlds, a reader built on fastanvil and
//! fastnbt, and a stand-in for the game. Every function panics where a test should fail.
//!
//! - [`copy_world`] gives a writable copy of a world of the corpus, or says that it skipped.
//! - [`snapshot`] and [`files`] record a folder's chunks or bytes, to be compared later.
//! - [`Dimension`] reads blocks, and changes them as a player in the game would.
//! - [`client`] runs a script that drives mineflayer or `minecraft-protocol`.
//! - [`Database`] is a throwaway PostgreSQL or MariaDB server.
//! - [`mesh`] reads the quads of the 3D view.
//! - [`wire`] is a client on a bare socket, for every version.

mod chunk;
mod database;
mod dimension;
mod folder;
pub mod mesh;
mod outside;
mod region;
mod section;
mod snapshot;
mod tree;
pub mod wire;

pub use chunk::upgrade_to_26_3;
pub use database::Database;
pub use dimension::Dimension;
pub use fastnbt::{self, Value, nbt};
pub use folder::{copy_folder, files};
pub use outside::{
    SUPPORTED_WORLDS, TOO_OLD_WORLDS, client, copy_world, corpus, program, skip, world,
};
pub use region::Layer;
pub use snapshot::{ChunkKey, Snapshot, snapshot};
pub use tempfile::TempDir;
pub use tree::{Tree, differences};
