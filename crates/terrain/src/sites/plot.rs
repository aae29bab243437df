//! The chunks under one site.

use std::sync::Arc;

use chunkwright_blocks::{Biome, BlockState};
use chunkwright_chunk::Chunk;
use chunkwright_geom::{Axis, BlockPos, ChunkPos, Height};
use chunkwright_world::{DimensionId, Result, View};
use rustc_hash::FxHashMap;

use crate::BlockClass;
use crate::ground::{bed, class};

/// The top of the nether's bedrock roof.
const ROOF: i32 = 127;

/// Some open chunks of a dimension.
pub(super) struct SiteChunks {
    height: Height,
    has_roof: bool,
    pub chunks: FxHashMap<ChunkPos, Arc<Chunk>>,
}

impl SiteChunks {
    pub(super) fn new(dimension: &DimensionId, height: Height) -> Self {
        Self { height, has_roof: *dimension == DimensionId::nether(), chunks: FxHashMap::default() }
    }

    /// Adds chunks, and stops at the first that `open` does not give. Returns that one's position.
    pub(super) fn extend(
        &mut self,
        chunks: impl IntoIterator<Item = ChunkPos>,
        open: impl Fn(ChunkPos) -> Result<Option<Arc<Chunk>>>,
    ) -> Result<Option<ChunkPos>> {
        for pos in chunks {
            let Some(chunk) = open(pos)? else { return Ok(Some(pos)) };
            self.chunks.insert(pos, chunk);
        }
        Ok(None)
    }

    /// The top ground block of a column, through trees and water, and below the nether's roof.
    pub(super) fn ground(&self, column: BlockPos) -> Result<Option<BlockPos>> {
        let mut from = column.with(Axis::Y, if self.has_roof { ROOF } else { self.height.max_y });
        while self.has_roof && class(self, from)? == Some(BlockClass::Ground) {
            from.y -= 1;
        }
        bed(self, from)
    }

    /// The biome at the surface of a column, and whether that is dry ground. A column without
    /// ground is read at its own height.
    pub(super) fn surface(&self, column: BlockPos) -> Result<(Option<Biome>, bool)> {
        let ground = self.ground(column)?;
        let mut top = ground.unwrap_or(column);
        while class(self, top.offset(0, 1, 0))? == Some(BlockClass::Liquid) {
            top.y += 1;
        }
        let is_ice = self.block(top)?.is_some_and(|it| it.kind().name() == "minecraft:ice");
        let biome = self.chunks.get(&top.chunk()).and_then(|chunk| chunk.biome(top).ok()?);
        Ok((biome, ground == Some(top) && !is_ice))
    }
}

impl View for SiteChunks {
    fn height(&self) -> Height {
        self.height
    }

    fn block(&self, pos: BlockPos) -> Result<Option<BlockState>> {
        let chunk = self.chunks.get(&pos.chunk()).filter(|chunk| chunk.height().contains(pos.y));
        Ok(chunk.and_then(|chunk| chunk.block(pos).ok()))
    }
}
