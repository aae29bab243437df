//! The game's superflat and void presets, reproduced exactly so that they match the chunks that the
//! game adds later.

use chunkwright_blocks::BlockState;
use chunkwright_chunk::{ChunkWriter, Fault, Section};
use chunkwright_geom::{BlockPos, Bounds, COORDINATE_LIMIT, SectionPos, Shape};

use crate::class::block;

pub(crate) const SUPERFLAT_SPAWN: BlockPos = BlockPos::new(0, -60, 0);
pub(crate) const PLATFORM_SPAWN: BlockPos = BlockPos::new(8, -60, 8);

/// Land that is a few boxes of one block each. Later ones overwrite earlier ones.
pub(crate) struct FlatLand(Vec<(Bounds, BlockState)>);

impl FlatLand {
    pub(crate) fn superflat() -> Self {
        let edge = COORDINATE_LIMIT;
        let layer = |y| Bounds::new(BlockPos::new(-edge, y, -edge), BlockPos::new(edge, y, edge));
        let blocks = ["bedrock", "dirt", "dirt", "grass_block"].map(block);
        Self((-64..).map(layer).zip(blocks).collect())
    }

    pub(crate) fn platform() -> Self {
        let centre = PLATFORM_SPAWN.offset(0, -1, 0);
        let square = |r: i32| Bounds::new(centre.offset(-r, 0, -r), centre.offset(r, 0, r));
        Self(vec![(square(16), block("stone")), (square(0), block("cobblestone"))])
    }

    pub(crate) fn generate(&self, writer: &mut ChunkWriter<'_>) -> Result<(), Fault> {
        let chunk = writer.chunk().pos();
        for &(bounds, state) in &self.0 {
            for y in bounds.min.section().y..=bounds.max.section().y {
                let mask = bounds.mask(SectionPos::new(chunk.x, y, chunk.z));
                writer.write(y, &Section::uniform(state), &mask)?;
            }
        }
        Ok(())
    }
}
