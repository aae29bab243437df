//! Finding the surface in one column.

use chunkwright_geom::{Axis, BlockPos};
use chunkwright_world::{Result, View};

use crate::BlockClass;

/// Finds the surface block in the column of `from`: upward from inside the material, and otherwise
/// downward. Vegetation and decoration count as air.
///
/// Gives `None` at the world's edge, in an ungenerated chunk, and if the surface is not of the kind
/// that `mode` asks for.
pub fn ground(view: &dyn View, from: BlockPos, mode: Mode) -> Result<Option<BlockPos>> {
    let wet = |pos| Ok(class(view, pos)? == Some(BlockClass::Liquid));
    let keep = |found: Option<BlockPos>, dy, wanted| -> Result<_> {
        let Some(pos) = found else { return Ok(None) };
        wet(pos.offset(0, dy, 0)).map(|wet| (wet == wanted).then_some(pos))
    };
    match mode {
        Mode::Solid => keep(bed(view, from)?, 1, false),
        Mode::UnderWater => keep(bed(view, from)?, 1, true),
        Mode::UnderAir => top(view, from, &[BlockClass::Ground, BlockClass::Liquid]),
        Mode::Liquid => {
            let start = match class(view, from)? {
                Some(BlockClass::Liquid) => Some(from),
                Some(BlockClass::Ground) => bed(view, from)?.map(|pos| pos.offset(0, 1, 0)),
                _ => ground(view, from, Mode::UnderAir)?,
            };
            keep(start, 0, true)?.map_or(Ok(None), |start| top(view, start, &[BlockClass::Liquid]))
        }
    }
}

/// Which surface to look for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The top of the ground, unless it is under liquid.
    #[default]
    Solid,
    /// The top of the ground or of a liquid.
    UnderAir,
    /// The top of a liquid, unless the surface is dry ground.
    Liquid,
    /// The ground beneath a liquid, unless it is dry.
    UnderWater,
}

/// The top of the ground, wet or dry.
pub(crate) fn bed(view: &dyn View, from: BlockPos) -> Result<Option<BlockPos>> {
    top(view, from, &[BlockClass::Ground])
}

pub(crate) fn class(view: &dyn View, pos: BlockPos) -> Result<Option<BlockClass>> {
    Ok(view.block(pos)?.map(BlockClass::of))
}

fn top(view: &dyn View, from: BlockPos, material: &[BlockClass]) -> Result<Option<BlockPos>> {
    let height = view.height();
    let at = |y| from.with(Axis::Y, y);
    let inside = |y| class(view, at(y)).map(|it| it.map(|it| material.contains(&it)));
    if inside(from.y)? == Some(true) {
        for y in from.y..height.max_y {
            match inside(y + 1)? {
                Some(true) => {}
                Some(false) => return Ok(Some(at(y))),
                None => break,
            }
        }
    } else {
        // A chunk of an older version may end below the top of its dimension.
        for y in (height.min_y..=from.y.min(height.max_y)).rev() {
            if inside(y)? == Some(true) {
                return Ok(Some(at(y)));
            }
        }
    }
    Ok(None)
}
