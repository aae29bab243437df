//! Brushes that move the ground up and down, column by column.

use std::sync::Arc;

use chunkwright_blocks::BlockState;
use chunkwright_edit::{Margin, Transaction};
use chunkwright_geom::{Axis, BlockPos, Bounds, Seed, Transform};
use chunkwright_image::Image;
use chunkwright_terrain::{BlockClass, Mode, Plan, flood, ground, move_surface};
use chunkwright_world::{View, WorldView};
use rustc_hash::FxHashMap;

use crate::stroke::fraction;
use crate::{Result, Stroke};

/// The ground is looked for this far above and below a position, besides the brush's radius.
const SEARCH: i32 = 32;
/// How many blocks under the lower surface and over the higher one take part in moving a column.
const SPARE_LAYERS: i32 = 8;
/// The part of its radius within which the flattening brush has its full strength.
const PLATEAU: f64 = 0.5;

/// How a brush changes the height of the ground.
#[derive(Clone, Debug)]
pub enum Relief {
    /// Adds a hill that is `scale` times as high as the radius, or digs a hollow if that is negative.
    Hill {
        /// The height, as a multiple of the radius.
        scale: f64,
        /// A picture whose brightness is the hill's profile, and how it is turned.
        picture: Option<(Arc<Image>, Transform)>,
    },
    /// Moves the ground towards the height of the first position.
    Flatten {
        /// The part of the way, from 0 to 1.
        strength: f64,
    },
    /// Adds the brightness of a picture, or takes it away if `height` is negative.
    Stamp {
        /// It covers the square around a position, with its top to the north.
        picture: Arc<Image>,
        /// The blocks that white adds.
        height: f64,
        /// Whether the ground stops at the height of the first position.
        stops_level: bool,
        /// Whether heights are rounded up or down at random, and not to the nearest.
        is_rough: bool,
    },
}

/// How a stroke bears on one column.
#[derive(Clone, Copy)]
struct Influence {
    /// From 0 to 1.
    weight: f64,
    /// The height of the stroke where it has that weight.
    y: i32,
}

/// The strongest influence on each column, by its block at y = 0.
type Influences = FxHashMap<BlockPos, Influence>;

impl Relief {
    pub(crate) fn apply(&self, edit: &mut Transaction<'_>, stroke: Stroke<'_>) -> Result<()> {
        let mut columns = Vec::from_iter(self.influences(stroke)?);
        columns.sort_unstable_by_key(|(column, _)| (column.chunk(), column.cell()));
        let chunks = columns.chunk_by(|a, b| a.0.chunk() == b.0.chunk()).map(|it| it[0].0.chunk());
        edit.hold_within(chunks, Margin::Neighbours)?;
        let (world, seed, mut plan) = (edit.before()?, edit.draw_seed(), Plan::default());
        let view = world.view();
        let Some(&first) = stroke.positions.first() else { return Ok(()) };
        let (level, reach) = (level_at(&view, first)?, SEARCH + stroke.reach());
        let mut lacks_ground = !columns.is_empty();
        for (column, influence) in columns {
            stroke.progress.check()?;
            let Some(top) = ground_near(&view, column.with(Axis::Y, influence.y), reach)? else {
                continue;
            };
            lacks_ground = false;
            let height = self.new_height(top, influence.weight, (stroke.radius, level), seed);
            if height != top.y {
                move_column(&view, top, height, &mut plan)?;
            }
        }
        if lacks_ground {
            edit.warn(format!(
                "there is no ground within {reach} blocks above or below the stroke"
            ));
        }
        Ok(flood(plan, &view, stroke.progress)?.write(edit)?)
    }

    fn influences(&self, stroke: Stroke<'_>) -> Result<Influences> {
        let (mut all, mut previous) = (Influences::default(), None);
        for &at in stroke.positions {
            stroke.progress.check()?;
            let from = previous
                .replace(at)
                .filter(|&from| self.joins(from, at, stroke.radius))
                .unwrap_or(at);
            let Bounds { min, max } = Bounds::new(from, at).grown(stroke.reach());
            for column in Bounds::new(min.with(Axis::Y, 0), max.with(Axis::Y, 0)).positions() {
                let (offset, y) = from_segment(column, from, at);
                let weight = self.weight(offset.map(|length| length / (stroke.radius + 0.5)));
                if weight > all.get(&column).map_or(0.0, |it| it.weight) {
                    all.insert(column, Influence { weight, y });
                }
            }
        }
        Ok(all)
    }

    /// Whether the brush is drawn along the line between two positions, so that it leaves an even
    /// ridge. A picture is only stamped.
    fn joins(&self, from: BlockPos, to: BlockPos, radius: f64) -> bool {
        let [x, z] = [to.x - from.x, to.z - from.z].map(f64::from);
        matches!(self, Self::Hill { picture: None, .. } | Self::Flatten { .. })
            && x * x + z * z <= radius * radius
    }

    /// The brush's strength at a point to the east and south of its centre, where its rim is at 1.
    fn weight(&self, [x, z]: [f64; 2]) -> f64 {
        let brightness = |picture: &Image, [x, z]: [f64; 2]| match x.abs().max(z.abs()) <= 1.0 {
            true => picture.sample((x + 1.0) / 2.0, (z + 1.0) / 2.0),
            false => 0.0,
        };
        let squared = (x * x + z * z).min(1.0);
        match self {
            Self::Hill { picture: None, .. } => (1.0 - squared) * (1.0 - squared),
            Self::Hill { picture: Some((picture, turn)), .. } => {
                let [x, _, z] = turn.inverse().vector([x, 0.0, z]);
                brightness(picture, [x, z])
            }
            Self::Flatten { .. } => {
                let inward = ((1.0 - squared.sqrt()) / (1.0 - PLATEAU)).min(1.0);
                inward * inward * (3.0 - 2.0 * inward)
            }
            Self::Stamp { picture, .. } => brightness(picture, [x, z]),
        }
    }

    /// `level` is the height at which the stroke starts.
    fn new_height(
        &self,
        top: BlockPos,
        weight: f64,
        (radius, level): (f64, i32),
        seed: Seed,
    ) -> i32 {
        match *self {
            Self::Hill { scale, .. } => {
                // A whole height gives the hill a round top, and not a single block on its tip.
                let peak = (radius * scale).abs().round().max(1.0);
                top.y
                    + if scale == 0.0 { 0 } else { (peak.copysign(scale) * weight).round() as i32 }
            }
            Self::Flatten { strength } => {
                top.y + (f64::from(level - top.y) * weight * strength).round() as i32
            }
            Self::Stamp { height, stops_level, is_rough, .. } => {
                let rounding = if is_rough { fraction(seed.at(top)) } else { 0.5 };
                let new =
                    top.y + (height.abs() * weight + rounding).floor().copysign(height) as i32;
                if stops_level { new.clamp(top.y.min(level), top.y.max(level)) } else { new }
            }
        }
    }
}

/// How far east and south a column lies from the nearest point of a line, and the line's height
/// there.
fn from_segment(column: BlockPos, from: BlockPos, to: BlockPos) -> ([f64; 2], i32) {
    let [[x, _, z], [dx, dy, dz]] =
        [column - from, to - from].map(|it| it.to_array().map(f64::from));
    let length_squared = dx * dx + dz * dz;
    let part = if length_squared == 0.0 {
        1.0
    } else {
        ((x * dx + z * dz) / length_squared).clamp(0.0, 1.0)
    };
    ([x - part * dx, z - part * dz], from.y + (part * dy).round() as i32)
}

/// The top of the ground, wet or dry, if it is within `reach` of a block in its column.
fn ground_near(view: &WorldView<'_>, from: BlockPos, reach: i32) -> Result<Option<BlockPos>> {
    let top = match ground(view, from, Mode::Solid)? {
        None => ground(view, from, Mode::UnderWater)?,
        dry => dry,
    };
    Ok(top.filter(|top| (top.y - from.y).abs() <= reach))
}

/// Plans the blocks that bring a column's ground from `top` to a new height. A tree's trunk
/// follows the ground down.
fn move_column(view: &WorldView<'_>, top: BlockPos, height: i32, plan: &mut Plan) -> Result<()> {
    let Some(limits) = view.with_chunk(top.chunk(), |chunk| chunk.height())? else { return Ok(()) };
    let height = height.clamp(limits.min_y, limits.max_y);
    let bottom = (top.y.min(height) - SPARE_LAYERS).max(limits.min_y);
    let ceiling = (top.y.max(height) + SPARE_LAYERS).min(limits.max_y);
    let places = || (bottom..=ceiling).map(|y| top.with(Axis::Y, y));
    let old = places().map(|pos| view.block(pos)).collect::<Result<Option<Vec<_>>, _>>()?;
    let Some(old) = old else { return Ok(()) };
    let (mut new, [from, to]) = (old.clone(), [top.y, height].map(|y| (y - bottom) as usize));
    if !move_surface(&mut new, from, to) {
        return Ok(());
    }
    if let Some(&trunk) = old.get(from + 1).filter(|&&block| is_trunk(block)) {
        let gap = new[..=from].iter_mut().rev().take_while(|block| !block.is_solid());
        gap.for_each(|block| *block = trunk);
    }
    let changes = places().zip(old.iter().zip(new)).filter(|(_, (old, new))| *old != new);
    changes.for_each(|(pos, (_, block))| plan.set(pos, block));
    Ok(())
}

fn is_trunk(block: BlockState) -> bool {
    BlockClass::of(block) == BlockClass::Vegetation && block.get("axis") == Some("y")
}

/// The height of a position or, if that is a plant or a tree, of the ground under it.
fn level_at(view: &WorldView<'_>, at: BlockPos) -> Result<i32> {
    let is_plant = view.block(at)?.map(BlockClass::of) == Some(BlockClass::Vegetation);
    let ground = if is_plant { ground_near(view, at, SEARCH)? } else { None };
    Ok(ground.unwrap_or(at).y)
}
