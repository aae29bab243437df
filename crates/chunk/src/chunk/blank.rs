//! New chunks.

use super::Chunk;
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_convert::write_state;
use chunkwright_geom::{ChunkPos, Height};
use chunkwright_nbt::{Compound, List, Value, compound};

impl Chunk {
    /// A finished, unlit chunk of air in plains, for a version from 1.20 on.
    pub fn blank(pos: ChunkPos, version: DataVersion, height: Height) -> Self {
        let air = List::from_iter(write_state(BlockState::AIR, version));
        let section = |y: i32| {
            Value::from(compound! {
                "Y" => y as i8,
                "block_states" => compound! { "palette" => air.clone() },
                "biomes" => compound! { "palette" => List::from_iter([Value::from("minecraft:plains")]) },
            })
        };
        let nbt = compound! {
            "DataVersion" => version.0,
            "xPos" => pos.x,
            "yPos" => height.min_y >> 4,
            "zPos" => pos.z,
            "Status" => "minecraft:full",
            "LastUpdate" => 0i64,
            "InhabitedTime" => 0i64,
            "sections" => height.sections().map(section).collect::<List>(),
            "block_entities" => List::new(),
            "block_ticks" => List::new(),
            "fluid_ticks" => List::new(),
            "structures" => compound! { "starts" => Compound::new(), "References" => Compound::new() },
        };
        let chunk = Self::from_nbt(nbt.to_bytes(), pos, Some(height));
        chunk.ok().flatten().expect("a supported version gives a finished chunk")
    }
}
