//! The chunks that pruning keeps whatever they hold.

use std::collections::BTreeMap;

use chunkwright_chunk::Layer;
use chunkwright_edit::{Editor, Result, stored_chunks};
use chunkwright_geom::{ChunkPos, ChunkSet};
use chunkwright_terrain::Terrain;
use chunkwright_world::{DimensionId, Error as WorldError, Key, Progress};

use super::reason::Reason;
use crate::query::{PlayerChunks, forced_chunks};

/// Players first appear up to 10 blocks from the spawn, which may be in the next chunk.
const SPAWN_RADIUS: u32 = 1;
/// The End's main island with its gateways lies within this many chunks of the centre.
const END_ISLAND_RADIUS: u32 = 12;

/// The chunks of one dimension that are kept for what lies outside their own records.
#[derive(Clone, Debug, Default)]
pub struct Protection {
    pub(super) chunks: BTreeMap<Reason, ChunkSet>,
    /// What could not be taken into account.
    pub warnings: Vec<String>,
}

impl Protection {
    /// All that the editor knows of: its edits and zones, forced chunks, the spawn, players, the
    /// End's main island, and the files whose header is partly zeroed. `terrain` is that of the
    /// world's landscape, if we made the world.
    pub fn of(
        editor: &Editor,
        dimension: &DimensionId,
        terrain: Option<Terrain>,
        progress: &Progress,
    ) -> Result<Self> {
        let world = editor.world();
        let PlayerChunks { positions, respawns, warnings } =
            PlayerChunks::of_world(world, dimension)?;
        let mut protection = Self { chunks: BTreeMap::new(), warnings };
        protection.add(Reason::Player, &positions);
        protection.add(Reason::Player, &respawns);
        protection.add(Reason::Edited, &editor.edited_chunks(dimension)?);
        protection.add(Reason::Forced, &forced_chunks(world, dimension)?);
        let existing = stored_chunks(world, dimension, Layer::Terrain)?;
        for region in existing.regions() {
            progress.check()?;
            let Some(first) = existing.in_region(region).next() else { continue };
            match world.store().check_changeable(&Key::terrain(dimension, first)) {
                Err(WorldError::Chunk(problem)) => {
                    protection.add(Reason::Unreadable, &existing.in_region(region).collect());
                    protection.warnings.push(problem.to_string());
                }
                checked => checked?,
            }
        }

        let around = |centre, radius| ChunkSet::from_iter([centre]).grown(radius);
        let spawn_dimension = world.level().map(|level| level.spawn_dimension.clone());
        if spawn_dimension.unwrap_or_else(DimensionId::overworld) == *dimension {
            protection.add(Reason::Spawn, &around(world.spawn().chunk(), SPAWN_RADIUS)?);
        }
        if *dimension == DimensionId::end() {
            protection.add(Reason::EndIsland, &around(ChunkPos::new(0, 0), END_ISLAND_RADIUS)?);
        }
        if terrain == Some(Terrain::Hills) && *dimension == DimensionId::overworld() {
            protection.add(Reason::Landscape, &existing);
        }
        for zone in editor.zones().all().values().filter(|zone| zone.dimension == *dimension) {
            let chunks = zone.shape().stored_chunks(world, dimension, progress)?;
            protection.add(Reason::Zone, &chunks.all);
        }
        Ok(protection)
    }

    /// Protects more chunks.
    pub fn add(&mut self, reason: Reason, chunks: &ChunkSet) {
        self.chunks.entry(reason).or_default().unite(chunks);
    }
}
