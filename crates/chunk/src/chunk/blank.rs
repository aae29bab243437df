//! New chunks.

use super::Chunk;
use super::layout::{BIOME_CUBES, CONTAINERS, UNWRAPPED};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_convert::write_state;
use chunkwright_geom::{ChunkPos, Height};
use chunkwright_nbt::{Compound, List, Value, compound};

/// The number of the plains, for versions that store biomes as numbers.
const PLAINS: i32 = 1;

impl Chunk {
    /// A finished, unlit chunk of air in plains, for a supported version.
    pub fn blank(pos: ChunkPos, version: DataVersion, height: Height) -> Self {
        let nbt = if version < UNWRAPPED {
            wrapped(pos, version, height)
        } else {
            flat(pos, version, height)
        };
        let chunk = Self::from_nbt(nbt.to_bytes(), pos, Some(height));
        chunk.ok().flatten().expect("a supported version gives a finished chunk")
    }
}

fn flat(pos: ChunkPos, version: DataVersion, height: Height) -> Compound {
    compound! {
        "DataVersion" => version.0,
        "xPos" => pos.x,
        "yPos" => height.min_y >> 4,
        "zPos" => pos.z,
        "Status" => "minecraft:full",
        "LastUpdate" => 0i64,
        "InhabitedTime" => 0i64,
        "sections" => sections(version, height),
        "block_entities" => List::new(),
        "block_ticks" => List::new(),
        "fluid_ticks" => List::new(),
        "structures" => compound! { "starts" => Compound::new(), "References" => Compound::new() },
    }
}

/// The layout of up to 1.17, which leaves out sections of air.
fn wrapped(pos: ChunkPos, version: DataVersion, height: Height) -> Compound {
    let mut level = compound! {
        "xPos" => pos.x,
        "zPos" => pos.z,
        "Status" => "full",
        "LastUpdate" => 0i64,
        "InhabitedTime" => 0i64,
        "Sections" => if version < CONTAINERS { List::new() } else { sections(version, height) },
        "Entities" => List::new(),
        "TileEntities" => List::new(),
        "Structures" => compound! { "Starts" => Compound::new(), "References" => Compound::new() },
    };
    if version < CONTAINERS {
        let cells = if version < BIOME_CUBES { 256 } else { 4 * height.blocks() as usize };
        level.insert("Biomes", Value::IntArray(vec![PLAINS; cells]));
    }
    compound! { "DataVersion" => version.0, "Level" => level }
}

fn sections(version: DataVersion, height: Height) -> List {
    let air = List::from_iter(write_state(BlockState::AIR, version));
    let section = |y: i32| {
        Value::from(compound! {
            "Y" => y as i8,
            "block_states" => compound! { "palette" => air.clone() },
            "biomes" => compound! { "palette" => List::from_iter([Value::from("minecraft:plains")]) },
        })
    };
    height.sections().map(section).collect()
}
