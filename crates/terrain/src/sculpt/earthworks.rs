//! Planning new heights for columns of land.

use std::collections::BTreeMap;

use chunkwright_blocks::BlockState;
use chunkwright_geom::{Axis, BlockPos, Direction, Seed};
use chunkwright_world::{Result, View};
use fastnoise_lite::FastNoiseLite;

use super::strata::{
    STEEPEST_SOIL, SUBSOIL_DEPTH, fluid_of, is_natural, is_small_plant, move_surface,
};
use crate::Materials;
use crate::class::PlantPart;
use crate::plan::PlanBuilder;

/// Plants up to this height move whole with the ground.
const PLANT_HEIGHT: i32 = 4;

/// The columns of land that one tool moves.
#[derive(Default)]
pub(super) struct Earthworks {
    /// The new height of each, by its position at y = 0.
    heights: BTreeMap<BlockPos, i32>,
    /// The trunks that stood on them.
    trunks: Vec<BlockPos>,
}

impl Earthworks {
    /// Plans to move the surface at `ground` to the height `to`, as [`move_surface`] does, and
    /// tells whether that can be done.
    pub(super) fn regrade(
        &mut self,
        draft: &mut PlanBuilder<'_>,
        ground: BlockPos,
        to: i32,
    ) -> Result<bool> {
        let height = draft.height();
        let to = to.clamp(height.min_y, height.max_y);
        if to == ground.y {
            return Ok(true);
        }
        let low = (to.min(ground.y) - SUBSOIL_DEPTH as i32).max(height.min_y);
        let mut old = Vec::new();
        for y in low.. {
            match draft.block(ground.with(Axis::Y, y))? {
                Some(state)
                    if y <= to.max(ground.y) + PLANT_HEIGHT || fluid_of(state).is_some() =>
                {
                    old.push(state);
                }
                _ => break,
            }
        }
        let (mut new, from) = (old.clone(), (ground.y - low) as usize);
        if !move_surface(&mut new, from, (to - low) as usize) {
            return Ok(false);
        }
        if old.get(from + 1).is_some_and(|&it| PlantPart::of(it) == Some(PlantPart::Trunk)) {
            self.trunks.push(ground.offset(0, 1, 0));
        }
        for (y, (old, new)) in (low..).zip(old.into_iter().zip(new)) {
            if old != new {
                draft.put(ground.with(Axis::Y, y), new)?;
            }
        }
        self.heights.insert(ground.with(Axis::Y, 0), to);
        Ok(true)
    }

    /// Turns the new slopes into rock where they are too steep for soil. Returns the trunks that
    /// have lost their ground, for felling.
    pub(super) fn finish(self, draft: &mut PlanBuilder<'_>) -> Result<Vec<BlockPos>> {
        for (&column, &y) in &self.heights {
            draft.progress.check()?;
            let beside = Direction::HORIZONTAL.map(|side| self.heights.get(&column.step(side)));
            if beside.into_iter().flatten().any(|other| y - other > STEEPEST_SOIL) {
                let top = column.with(Axis::Y, y);
                let rock = Materials::of_ground(draft.block(top)?).bare();
                replace_soil(draft, top, &rock)?;
            }
        }
        Ok(self.trunks)
    }
}

/// Gives the column that ends at `top` another surface and subsoil, unless it is paved. Its plants
/// go, since they may not grow on that, but snow stays.
pub(super) fn replace_soil(
    draft: &mut PlanBuilder<'_>,
    top: BlockPos,
    materials: &Materials,
) -> Result<()> {
    for depth in 0..=SUBSOIL_DEPTH as i32 {
        let pos = top.offset(0, -depth, 0);
        match draft.block(pos)?.is_some_and(is_natural) {
            true if depth == 0 => draft.put(pos, materials.surface)?,
            true => draft.put(pos, materials.platform)?,
            false if depth == 0 => return Ok(()),
            false => break,
        }
    }
    let is_plant = |it: BlockState| is_small_plant(it) && it.kind().name() != "minecraft:snow";
    let mut above = top.step(Direction::Up);
    while draft.block(above)?.is_some_and(is_plant) {
        draft.put(above, BlockState::AIR)?;
        above.y += 1;
    }
    Ok(())
}

/// Smooth noise over the map, from -1 to 1.
pub(super) struct Noise(FastNoiseLite);

impl Noise {
    pub(super) fn new(seed: Seed, wavelength: f32) -> Self {
        let mut noise = FastNoiseLite::with_seed(seed.0 as i32);
        noise.set_frequency(Some(1.0 / wavelength));
        Self(noise)
    }

    pub(super) fn at(&self, column: BlockPos) -> f64 {
        self.0.get_noise_2d(f64::from(column.x), f64::from(column.z)).into()
    }
}

/// The profile of a made slope. Noise bends its contours, so that they do not run parallel.
pub(super) struct Slope(Noise);

impl Slope {
    pub(super) fn new(seed: Seed, width: u16) -> Self {
        Self(Noise::new(seed, 10.0 + 1.5 * f32::from(width)))
    }

    /// How much of the change in height is left at `progress` across the slope: 1 at 0, and 0 from
    /// 1 on.
    pub(super) fn share(&self, column: BlockPos, progress: f64) -> f64 {
        let t = progress.clamp(0.0, 1.0);
        let t = t + 0.6 * self.0.at(column) * t * (1.0 - t);
        let rounded = t * t * (3.0 - 2.0 * t);
        1.0 - (0.4 * t + 0.6 * rounded)
    }
}
