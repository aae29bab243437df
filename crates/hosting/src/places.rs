//! Builders' homes and everybody's warps, in `chunkwright/places.json`.

use chunkwright_builder::{CommandError, Name, Stored};
use chunkwright_world::World;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Places {
    /// By the key of their builder.
    pub(crate) homes: BTreeMap<Name, NamedPlaces>,
    pub(crate) warps: NamedPlaces,
}

pub(crate) type NamedPlaces = BTreeMap<Name, SavedPlace>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedPlace {
    pub(crate) dimension: String,
    /// Where the feet are.
    pub(crate) position: [f64; 3],
    pub(crate) yaw: f64,
    pub(crate) pitch: f64,
}

impl Stored for Places {
    const FILE: &str = "places.json";
}

/// Reads the homes and warps, and gives an error if they cannot be used. Writes nothing.
pub fn check_files(world: &World) -> Option<CommandError> {
    Places::read(world).err()
}
