//! A channel of water or lava that runs downhill.

use std::collections::BTreeMap;

use chunkwright_blocks::BlockState;
use chunkwright_geom::{Axis, BlockPos, Direction, Seed};
use chunkwright_world::{Result, View};

use super::profile::{Crossing, smooth};
use super::route::Route;
use super::works::{BANK_WIDTH, CrossSection, Works};
use crate::BlockClass;
use crate::class::block;
use crate::ground::class;
use crate::plan::PlanBuilder;
use crate::sculpt::earthworks::Noise;
use crate::sculpt::strata::{DIRT, WATER, is_turf};
use crate::sculpt::surface::Surface;

/// How far each bank strays outward, as a share of half the width. It strays half as far inward.
const WANDER: f64 = 0.3;

/// The furthest that a bank can be from the middle.
pub(super) fn widest(section: CrossSection) -> f64 {
    section.half_width * (1.0 + WANDER)
}

/// The lowest and highest layer of liquid in each column of a river, which is given at y = 0.
type Channel = BTreeMap<BlockPos, [i32; 2]>;

/// Digs the bed and slopes the banks of a river.
pub(super) fn dig(
    works: &mut Works<'_>,
    route: &Route,
    fluid: BlockState,
    seed: Seed,
) -> Result<()> {
    let (section, progress) = (works.section, works.draft.progress);
    let wander = Noise::new(seed, 10.0 + 3.0 * section.half_width as f32);
    let (sediment, mut channel) = (Noise::new(seed.derive(1), 9.0), Channel::new());
    let reach = widest(section) + f64::from(BANK_WIDTH);
    route.at_heights(&levels(works.crossings)).for_each_nearest(reach, progress, |top, pass| {
        let Some(surface) = works.land.surface(top)? else {
            if pass.distance <= section.half_width && works.draft.block(top)?.is_none() {
                let layers = section.layers_at(pass.distance);
                works.draft.skip(top.offset(0, 1 - layers, 0), layers);
            }
            return Ok(());
        };
        let stray = WANDER * (0.25 + 0.75 * wander.at(top));
        // A narrower river would have gaps.
        let half_width = (section.half_width * (1.0 + stray)).max(0.75);
        let is_under_water = surface.liquid.is_some_and(|level| level >= top.y);
        if pass.distance > half_width {
            return match is_under_water {
                true => Ok(()),
                false => works.bank(surface, pass, pass.distance - half_width + 0.5),
            };
        }
        let layers = CrossSection { half_width, ..section }.layers_at(pass.distance);
        let bed = top.offset(0, -layers, 0);
        if is_under_water && surface.ground.y <= bed.y {
            return Ok(());
        }
        if is_obstructed(surface, top.y) || !works.regrade(surface, bed.y)? {
            works.obstructed.push(surface.ground);
            return Ok(());
        }
        works.lay(top, layers)?;
        channel.insert(top.with(Axis::Y, 0), [bed.y + 1, top.y]);
        if fluid == *WATER && works.draft.block(bed)?.is_some_and(|it| it == *DIRT || is_turf(it)) {
            let name = if sediment.at(bed) > 0.1 { "sand" } else { "gravel" };
            works.draft.put(bed, block(name))?;
        }
        Ok(())
    })?;
    contain(&mut works.draft, &channel, fluid)
}

/// Whether something that was built stands on the ground, or reaches down to `level`.
fn is_obstructed(surface: Surface, level: i32) -> bool {
    surface.headroom.is_some_and(|room| room == 0 || surface.ground.y + room < level)
}

/// The level of the liquid at each point: a block below the banks, and never rising on the way
/// from the higher end to the lower.
fn levels(crossings: &[Crossing]) -> Vec<f64> {
    let level = |it: &Crossing| it.liquid.map_or(it.lowest - 1.0, |level| level.min(it.lowest));
    let mut points = Vec::from_iter(crossings.iter().map(|it| (level(it), it.liquid)));
    // Of two ends at one height, the one in a lake is the mouth.
    let [first, last] = [crossings.first(), crossings.last()]
        .map(|end| end.map(|it| (it.lowest, it.liquid.is_none())));
    let runs_backward = first < last;
    if runs_backward {
        points.reverse();
    }
    let mut levels = Vec::from_iter(points.iter().map(|it| it.0));
    smooth(&mut levels, 2);
    let mut lowest = f64::MAX;
    for (level, &(_, liquid)) in levels.iter_mut().zip(&points) {
        lowest = lowest.min(*level).min(liquid.unwrap_or(f64::MAX));
        *level = lowest;
    }
    // On a flat shore it stays as high as the lake or sea that it runs into.
    let mouth = points.iter().enumerate().rev().find_map(|(index, it)| Some((index, it.1?)));
    if let Some((index, sea)) = mouth.filter(|&(index, sea)| sea <= levels[index] + 2.0) {
        levels.iter_mut().take(index + 1).for_each(|level| *level = level.max(sea));
    }
    if runs_backward {
        levels.reverse();
    }
    levels
}

/// Closes each gap in the banks, and adds the flowing liquid that the game would add at each step.
fn contain(draft: &mut PlanBuilder<'_>, channel: &Channel, fluid: BlockState) -> Result<()> {
    let is_open = |draft: &PlanBuilder<'_>, pos| {
        class(draft, pos).map(|it| matches!(it, Some(BlockClass::Open | BlockClass::Vegetation)))
    };
    let [spilling, falling] = ["1", "8"].map(|level| fluid.with("level", level).unwrap_or(fluid));
    let bank = block(if fluid == *WATER { "grass_block" } else { "blackstone" });
    for (&column, &[bottom, level]) in channel {
        draft.progress.check()?;
        for next in Direction::HORIZONTAL.map(|side| column.step(side)) {
            let lowest = channel.get(&next).map_or(bottom, |&[_, other]| other + 1);
            for pos in (lowest..=level).map(|y| next.with(Axis::Y, y)) {
                let is_over_liquid =
                    class(draft, pos.step(Direction::Down))? == Some(BlockClass::Liquid);
                let state = match channel.contains_key(&next) || is_over_liquid {
                    true if pos.y == level => spilling,
                    true => falling,
                    false if pos.y < level && fluid == *WATER => *DIRT,
                    false => bank,
                };
                if is_open(draft, pos)? {
                    draft.put(pos, state)?;
                }
            }
        }
    }
    Ok(())
}
