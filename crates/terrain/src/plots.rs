//! The roads and borders between plots.

use chunkwright_blocks::BlockState;
use chunkwright_chunk::{ChunkWriter, Fault, Section};
use chunkwright_edit::{PlotGrid, Result, Transaction};
use chunkwright_geom::{Axis, Bounds, ChunkPos, SectionMask};

use crate::class::block;

/// The y of the ground of plots and roads.
pub const PLOT_GROUND: i32 = -61;
const SECTION: i32 = PLOT_GROUND >> 4;

/// Lays the roads and borders of a grid within `area`, wherever the land is still bare.
pub fn lay_roads(edit: &mut Transaction<'_>, area: Bounds, grid: PlotGrid) -> Result<()> {
    let layers =
        Bounds::new(area.min.with(Axis::Y, PLOT_GROUND), area.max.with(Axis::Y, PLOT_GROUND + 1));
    edit.paint(&layers.into(), |canvas| {
        for (bare, new, cells) in parts(grid, canvas.chunk().pos()) {
            let is_bare = canvas.section(SECTION)?.matching(|state| state.kind() == bare.kind());
            canvas.write(SECTION, &Section::uniform(new), &(&cells & &is_bare))?;
        }
        Ok(())
    })
}

/// Adds the roads and borders to a chunk of bare flat land.
pub(crate) fn generate(grid: PlotGrid, writer: &mut ChunkWriter<'_>) -> Result<(), Fault> {
    let mut parts = parts(grid, writer.chunk().pos()).into_iter();
    parts.try_for_each(|(_, new, cells)| writer.write(SECTION, &Section::uniform(new), &cells))
}

/// The road and the borders in a chunk: what bare land has there, what they are made of, and where.
fn parts(grid: PlotGrid, chunk: ChunkPos) -> [(BlockState, BlockState, SectionMask); 2] {
    let layer = |y: i32, test: &dyn Fn(i32, i32) -> bool| {
        SectionMask::from_fn(|cell| {
            let pos = chunk.section(SECTION).block(cell);
            pos.y == y && test(pos.x, pos.z)
        })
    };
    let road = layer(PLOT_GROUND, &|x, z| grid.plot_at(x, z).is_none());
    let border = layer(PLOT_GROUND + 1, &|x, z| grid.is_border(x, z));
    [
        (block("grass_block"), block("polished_andesite"), road),
        (BlockState::AIR, block("smooth_stone_slab"), border),
    ]
}
