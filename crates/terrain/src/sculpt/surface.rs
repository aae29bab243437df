//! Finding the natural surface of a column, beneath trees, water and buildings.

use chunkwright_blocks::BlockState;
use chunkwright_geom::{Axis, BlockPos};
use chunkwright_world::{Result, View};

use super::strata::{is_natural, is_small_plant};
use crate::BlockClass;
use crate::class::PlantPart;
use crate::seat::logs::BuiltLogs;

/// Ice that is deeper than this is a spike or an iceberg. It is no land, and stays as a building does.
const DEEPEST_ICE: i32 = 6;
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
    pub(super) fn find(
        view: &dyn View,
        logs: &BuiltLogs<'_>,
        from: BlockPos,
    ) -> Result<Option<Self>> {
        let Some(ground) = natural_ground(view, from)? else { return Ok(None) };
        let surface = Self::on(view, logs, ground)?;
        let above = ground.offset(0, 1, 0);
        if surface.headroom == Some(0) && view.block(above)?.is_some_and(is_paving) {
            let paved = Self::on(view, logs, above)?;
            return Ok(Some(if paved.is_built_on() { surface } else { paved }));
        }
        Ok(Some(surface))
    }

    fn on(view: &dyn View, logs: &BuiltLogs<'_>, ground: BlockPos) -> Result<Self> {
        let at = |y| view.block(ground.with(Axis::Y, y));
        let mut top = ground.y;
        while at(top + 1)?.is_some_and(is_liquid_or_ice) {
            top += 1;
        }
        let mut headroom = None;
        for y in top + 1..=top + BUILDING_HEIGHT {
            if is_built(view, logs, ground.with(Axis::Y, y))? {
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

/// Natural blocks count as ground only on top of two solid ones, so a roof of stone does not.
pub(super) fn natural_ground(view: &dyn View, from: BlockPos) -> Result<Option<BlockPos>> {
    let is_land = |pos| view.block(pos).map(|it| it.is_some_and(is_natural));
    let is_solid = |pos| {
        let bears = |it| is_natural(it) || BlockClass::of(it) == BlockClass::Ground;
        view.block(pos).map(|it| it.is_none_or(bears))
    };
    let height = view.height();
    let mut pos = from.with(Axis::Y, from.y.clamp(height.min_y, height.max_y));
    while is_land(pos)? && is_land(pos.offset(0, 1, 0))? {
        pos.y += 1;
    }
    while pos.y >= height.min_y {
        if is_land(pos)? && is_solid(pos.offset(0, -1, 0))? && is_solid(pos.offset(0, -2, 0))? {
            match layers_of_ice(view, pos)? {
                ..=DEEPEST_ICE => return Ok(Some(pos)),
                layers => pos.y -= layers,
            }
        } else {
            pos.y -= 1;
        }
    }
    Ok(None)
}

/// How many blocks of packed or blue ice there are from `top` down.
fn layers_of_ice(view: &dyn View, top: BlockPos) -> Result<i32> {
    let is_ice = |it: BlockState| is_natural(it) && it.kind().name().ends_with("_ice");
    let mut layers = 0;
    while view.block(top.offset(0, -layers, 0))?.is_some_and(is_ice) {
        layers += 1;
    }
    Ok(layers)
}

fn is_liquid_or_ice(state: BlockState) -> bool {
    BlockClass::of(state) == BlockClass::Liquid || state.kind().name() == "minecraft:ice"
}

fn is_paving(state: BlockState) -> bool {
    (state.is_full_cube() || state.kind().name() == "minecraft:dirt_path")
        && BlockClass::of(state) == BlockClass::Ground
        && !state.has_block_entity()
}

/// Whether a block above the ground was put there by someone: anything but air, liquid and wild
/// plants.
pub(super) fn is_built(view: &dyn View, logs: &BuiltLogs<'_>, pos: BlockPos) -> Result<bool> {
    let Some(state) = view.block(pos)? else { return Ok(false) };
    Ok(match BlockClass::of(state) {
        BlockClass::Ground => true,
        BlockClass::Open => !state.is_air(),
        _ if PlantPart::of(state) == Some(PlantPart::Trunk) => logs.contains(view, pos)?,
        BlockClass::Vegetation => !is_small_plant(state) && state.get("persistent") == Some("true"),
        BlockClass::Liquid => false,
    })
}
