//! Finding the surface of a column under the open sky, also beneath an arch or a floating island.

use std::cell::RefCell;

use chunkwright_chunk::Chunk;
use chunkwright_geom::{Axis, BlockPos, ChunkPos, Direction};
use chunkwright_world::{ChunkCache, DimensionId, Progress, Result, WorldView};
use rustc_hash::FxHashMap;

use super::surface::{Surface, is_built, natural_ground};
use crate::BlockClass;
use crate::ground::class;
use crate::seat::logs::BuiltLogs;

/// The greatest thickness and width of an arch or a floating island.
const OVERHANG_THICKNESS: i32 = 48;
const OVERHANG_WIDTH: i32 = 128;
/// A position up to this far above an arch or a floating island is on it.
const OVERHANG_MARGIN: i32 = 8;

/// Finds surfaces in a dimension, with no height to start from.
pub(super) struct Surveyor<'a> {
    pub view: WorldView<'a>,
    logs: BuiltLogs<'a>,
    has_roof: bool,
    /// The y above which each chunk holds only air.
    tops: RefCell<FxHashMap<ChunkPos, Option<i32>>>,
}

impl<'a> Surveyor<'a> {
    pub(super) fn new(
        chunks: &'a ChunkCache<'a>,
        dimension: &DimensionId,
        progress: &'a Progress,
    ) -> Self {
        let (logs, has_roof) = (BuiltLogs::new(progress), *dimension == DimensionId::nether());
        Self { view: chunks.view(), logs, has_roof, tops: RefCell::default() }
    }

    /// The highest surface in the column of `near`. That of an arch or a floating island counts only
    /// if `near` is on it. In the nether, the search starts at `near`.
    pub(super) fn surface(&self, near: BlockPos) -> Result<Option<Surface>> {
        let start = match self.has_roof {
            true => near,
            false => match self.highest_ground(near)? {
                Some(top) => self.ground_beneath(top, near.y)?.unwrap_or(top),
                None => return Ok(None),
            },
        };
        Surface::find(&self.view, &self.logs, start)
    }

    pub(super) fn is_built(&self, pos: BlockPos) -> Result<bool> {
        is_built(&self.view, &self.logs, pos)
    }

    fn highest_ground(&self, column: BlockPos) -> Result<Option<BlockPos>> {
        let known = self.tops.borrow().get(&column.chunk()).copied();
        let top = match known {
            Some(top) => top,
            None => self.view.with_chunk(column.chunk(), top_of)?.flatten(),
        };
        self.tops.borrow_mut().insert(column.chunk(), top);
        top.map_or(Ok(None), |y| natural_ground(&self.view, column.with(Axis::Y, y)))
    }

    /// The ground under the overhang whose top this is, unless `y` is on that. The space under an
    /// overhang leads outside in two opposite directions, and a cave does not.
    fn ground_beneath(&self, top: BlockPos, y: i32) -> Result<Option<BlockPos>> {
        let Some(gap) = self.first_gap(top)? else { return Ok(None) };
        if (gap.y + 1..=top.y + OVERHANG_MARGIN).contains(&y) {
            return Ok(None);
        }
        let Some(ground) = natural_ground(&self.view, gap)? else { return Ok(None) };
        let middle = gap.with(Axis::Y, gap.y.midpoint(ground.y + 1));
        for [one, other] in
            [[Direction::East, Direction::West], [Direction::North, Direction::South]]
        {
            if self.leads_outside(middle, one)? && self.leads_outside(middle, other)? {
                return Ok(Some(ground));
            }
        }
        Ok(None)
    }

    /// The first open block under `top`, if it is near.
    fn first_gap(&self, top: BlockPos) -> Result<Option<BlockPos>> {
        for pos in (1..=OVERHANG_THICKNESS).map(|depth| top.offset(0, -depth, 0)) {
            if class(&self.view, pos)? == Some(BlockClass::Open) {
                return Ok(Some(pos));
            }
        }
        Ok(None)
    }

    /// Whether a level line ends above the land, at its first obstacle or after [`OVERHANG_WIDTH`].
    fn leads_outside(&self, mut pos: BlockPos, side: Direction) -> Result<bool> {
        for _ in 0..OVERHANG_WIDTH {
            if class(&self.view, pos.step(side))?.is_none_or(|it| it == BlockClass::Ground) {
                break;
            }
            pos = pos.step(side);
        }
        Ok(self.highest_ground(pos)?.is_none_or(|ground| ground.y < pos.y))
    }
}

fn top_of(chunk: &Chunk) -> Option<i32> {
    let has_blocks = |&y: &i32| chunk.palette(y).is_ok_and(|all| all.iter().any(|it| !it.is_air()));
    chunk.height().sections().rfind(has_blocks).map(|y| y * 16 + 15)
}
