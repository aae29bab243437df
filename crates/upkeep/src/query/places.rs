//! The chunks that a world's small files name: forced ones, and those of players.

use std::path::Path;

use chunkwright_blocks::bare;
use chunkwright_fs::Disk;
use chunkwright_geom::{BlockPos, ChunkPos, ChunkSet};
use chunkwright_nbt::{Compound, Value};
use chunkwright_world::folder::{PlayerFile, read_dat};
use chunkwright_world::{DimensionId, Result, World};

/// Where a dimension lists its forced chunks: up to 1.21.11, and from 26.1.
const TICKET_FILES: [&str; 2] = ["data/chunks.dat", "data/minecraft/chunk_tickets.dat"];

/// The chunks that `/forceload` keeps loaded.
pub fn forced_chunks(world: &World, dimension: &DimensionId) -> Result<ChunkSet> {
    let mut forced = ChunkSet::new();
    for folder in world.folder().dimensions().iter().filter(|it| it.id == *dimension) {
        for name in TICKET_FILES {
            let root = read_dat(&folder.path.join(name))?.unwrap_or_default();
            let Some(data) = root.compound("data") else { continue };
            if let Some(Value::LongArray(longs)) = data.get("Forced") {
                forced.extend(longs.iter().copied().map(unpack_chunk));
            }
            let tickets = data.list("tickets").into_iter().flat_map(|list| list.compounds());
            forced.extend(tickets.filter_map(forced_by));
        }
    }
    Ok(forced)
}

/// From 1.21.5 a forced chunk is one of several types of ticket.
fn forced_by(ticket: &Compound) -> Option<ChunkPos> {
    let &[x, z] = ticket.get("chunk_pos")?.as_int_array()? else { return None };
    (bare(&ticket.str("type")?) == "forced").then(|| ChunkPos::new(x, z))
}

/// The game packs a chunk's position into a long, with x in the lower half.
pub(super) fn unpack_chunk(long: i64) -> ChunkPos {
    ChunkPos::new(long as i32, (long >> 32) as i32)
}

/// Where saved players are in one dimension.
#[derive(Clone, Debug, Default)]
pub struct PlayerChunks {
    /// The chunks in which a player was last saved.
    pub positions: ChunkSet,
    /// The chunks that hold a player's respawn point.
    pub respawns: ChunkSet,
    /// One for each file that cannot be read.
    pub warnings: Vec<String>,
}

impl PlayerChunks {
    /// Those of a world's own players.
    pub fn of_world(world: &World, dimension: &DimensionId) -> Result<Self> {
        Ok(Self::of_files(world.folder().players()?, dimension))
    }

    /// Those of the players whose `.dat` files lie in a folder.
    pub fn in_folder(folder: &Path, dimension: &DimensionId) -> Result<Self> {
        let mut paths = Disk::list(folder)?;
        paths.retain(|path| path.extension().is_some_and(|it| it == "dat"));
        let file =
            |path| PlayerFile { uuid: Default::default(), path, is_host: false, cached_name: None };
        Ok(Self::of_files(paths.into_iter().map(file).collect(), dimension))
    }

    fn of_files(files: Vec<PlayerFile>, dimension: &DimensionId) -> Self {
        let mut chunks = Self::default();
        for file in files {
            match file.read() {
                Ok(player) => {
                    let place = player.place.filter(|place| place.dimension == *dimension);
                    let respawn = player.respawn.filter(|(within, _)| within == dimension);
                    let position = place.map(|place| BlockPos::containing(place.position));
                    chunks.positions.extend(position.map(BlockPos::chunk));
                    chunks.respawns.extend(respawn.map(|(_, pos)| pos.chunk()));
                }
                Err(error) => chunks.warnings.push(format!("a player is left out: {error}")),
            }
        }
        chunks
    }
}
