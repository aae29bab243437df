//! Finding the natural surface of a column, beneath trees, water and buildings.

use std::cell::RefCell;

use chunkwright_blocks::BlockState;
use chunkwright_chunk::Chunk;
use chunkwright_geom::{Axis, BlockPos, ChunkPos};
use chunkwright_world::{ChunkCache, DimensionId, Result, View, WorldView};
use rustc_hash::FxHashMap;

use super::strata::{has_block_entity, is_natural, is_small_plant};
use crate::BlockClass;
use crate::ground::class;

/// A block further than this above the ground does not make a column count as built on.
const BUILDING_HEIGHT: i32 = 24;

/// The top of the land in one column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
    /// The top block of the ground, which may be paving.
    pub ground: BlockPos,
    /// The y of the highest liquid or ice on it.
    pub liquid: Option<i32>,
    /// The number of blocks between the ground and the lowest block that was built above it.
    pub headroom: Option<i32>,
}

impl Surface {
    /// Searches upward from inside the land, and otherwise downward.
    pub(super) fn find(view: &dyn View, from: BlockPos) -> Result<Option<Self>> {
        let Some(ground) = natural_ground(view, from)? else { return Ok(None) };
        let surface = Self::on(view, ground)?;
        let above = ground.offset(0, 1, 0);
        if surface.headroom == Some(0) && view.block(above)?.is_some_and(is_paving) {
            let paved = Self::on(view, above)?;
            return Ok(Some(if paved.is_built_on() { surface } else { paved }));
        }
        Ok(Some(surface))
    }

    fn on(view: &dyn View, ground: BlockPos) -> Result<Self> {
        let at = |y| view.block(ground.with(Axis::Y, y));
        let mut top = ground.y;
        while at(top + 1)?.is_some_and(is_liquid_or_ice) {
            top += 1;
        }
        let mut headroom = None;
        for y in top + 1..=top + BUILDING_HEIGHT {
            if at(y)?.is_some_and(is_built) {
                headroom = Some(y - ground.y - 1);
                break;
            }
        }
        Ok(Self { ground, liquid: (top > ground.y).then_some(top), headroom })
    }

    pub(super) fn is_built_on(self) -> bool {
        self.headroom.is_some()
    }
}

/// Finds surfaces in a dimension, with no height to start from.
pub(super) struct Surveyor<'a> {
    pub view: WorldView<'a>,
    has_roof: bool,
    /// The y above which each chunk holds only air.
    tops: RefCell<FxHashMap<ChunkPos, Option<i32>>>,
}

impl<'a> Surveyor<'a> {
    pub(super) fn new(chunks: &'a ChunkCache<'a>, dimension: &DimensionId) -> Self {
        let has_roof = *dimension == DimensionId::nether();
        Self { view: chunks.view(), has_roof, tops: RefCell::default() }
    }

    /// The surface under the open sky. In the nether, the search starts at the height of `near`.
    pub(super) fn surface(&self, near: BlockPos) -> Result<Option<Surface>> {
        let known = self.tops.borrow().get(&near.chunk()).copied();
        let top = match known {
            Some(top) => top,
            None => self.view.with_chunk(near.chunk(), top_of)?.flatten(),
        };
        self.tops.borrow_mut().insert(near.chunk(), top);
        match top {
            Some(_) if self.has_roof => Surface::find(&self.view, near),
            Some(top) => Surface::find(&self.view, near.with(Axis::Y, top)),
            None => Ok(None),
        }
    }
}

fn top_of(chunk: &Chunk) -> Option<i32> {
    let has_blocks = |&y: &i32| chunk.palette(y).is_ok_and(|all| all.iter().any(|it| !it.is_air()));
    chunk.height().sections().rfind(has_blocks).map(|y| y * 16 + 15)
}

/// Natural blocks count as ground only on top of two solid ones, so a roof of stone does not.
fn natural_ground(view: &dyn View, from: BlockPos) -> Result<Option<BlockPos>> {
    let is_land = |pos| view.block(pos).map(|it| it.is_some_and(is_natural));
    let is_solid = |pos| class(view, pos).map(|it| it.is_none_or(|it| it == BlockClass::Ground));
    let height = view.height();
    let mut start = from.with(Axis::Y, from.y.clamp(height.min_y, height.max_y));
    while is_land(start)? && is_land(start.offset(0, 1, 0))? {
        start.y += 1;
    }
    for pos in (height.min_y..=start.y).rev().map(|y| from.with(Axis::Y, y)) {
        if is_land(pos)? && is_solid(pos.offset(0, -1, 0))? && is_solid(pos.offset(0, -2, 0))? {
            return Ok(Some(pos));
        }
    }
    Ok(None)
}

fn is_liquid_or_ice(state: BlockState) -> bool {
    BlockClass::of(state) == BlockClass::Liquid || state.kind().name() == "minecraft:ice"
}

fn is_paving(state: BlockState) -> bool {
    (state.is_full_cube() || state.kind().name() == "minecraft:dirt_path")
        && BlockClass::of(state) == BlockClass::Ground
        && !has_block_entity(state)
}

/// Whether a block above the ground was put there by someone: anything but air, liquid and wild
/// plants.
fn is_built(state: BlockState) -> bool {
    match BlockClass::of(state) {
        BlockClass::Ground => true,
        BlockClass::Open => !state.is_air(),
        BlockClass::Vegetation => !is_small_plant(state) && state.get("persistent") == Some("true"),
        BlockClass::Liquid => false,
    }
}
