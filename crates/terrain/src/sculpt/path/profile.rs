//! The heights along a path, one for each block of its length.

use chunkwright_world::{Progress, Result};

use super::route::Route;
use crate::sculpt::surveyor::Surveyor;

/// The land across a path at one of its points.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// The lowest and the mean height of its ground, or of the liquid on that.
    pub lowest: f64,
    pub mean: f64,
    /// The level of its highest liquid.
    pub liquid: Option<f64>,
    /// Whether a roof, a bridge or an arch is over all of it.
    pub is_covered: bool,
}

impl Crossing {
    fn dry(height: f64) -> Self {
        Self { lowest: height, mean: height, liquid: None, is_covered: false }
    }
}

/// Samples the land at each point of a route, and `reach` to both sides. Where there is none, or a
/// building stands on it, the land before and after stands in. `None` if there is none at all.
pub(super) fn survey(
    land: &Surveyor<'_>,
    route: &Route,
    reach: f64,
    progress: &Progress,
) -> Result<Option<Vec<Crossing>>> {
    let (count, mut found) = (route.points().len(), Vec::new());
    for index in 0..count {
        progress.check()?;
        let mut surfaces = Vec::new();
        for offset in [-reach, 0.0, reach] {
            let surface = land.surface(route.beside(index, offset))?;
            surfaces.extend(surface.filter(|it| it.headroom != Some(0)));
        }
        let tops = surfaces.iter().map(|it| f64::from(it.liquid.unwrap_or(it.ground.y)));
        if let Some(lowest) = tops.clone().reduce(f64::min) {
            let mean = tops.sum::<f64>() / surfaces.len() as f64;
            let liquid = surfaces.iter().filter_map(|it| it.liquid).max().map(f64::from);
            let is_covered = surfaces.iter().all(|it| it.is_built_on());
            found.push((index, Crossing { lowest, mean, liquid, is_covered }));
        }
    }
    Ok((0..count).map(|index| interpolated(&found, index)).collect())
}

/// The crossing at an index, from those that are known. They are in the order of their indices.
fn interpolated(known: &[(usize, Crossing)], index: usize) -> Option<Crossing> {
    let (earlier, later) = known.split_at(known.partition_point(|it| it.0 < index));
    Some(match (earlier.last(), later.first()) {
        (Some(&(from, start)), Some(&(to, end))) if to > index => {
            let share = (index - from) as f64 / (to - from) as f64;
            Crossing::dry(start.mean + (end.mean - start.mean) * share)
        }
        (last, next) => next.or(last)?.1,
    })
}

/// Three running means over `radius` on each side, which is close to a Gaussian blur. The window
/// shrinks toward the ends, so those keep their heights.
pub(super) fn smooth(heights: &mut [f64], radius: usize) {
    for _ in 0..3 {
        let old = heights.to_vec();
        for (index, height) in heights.iter_mut().enumerate() {
            let reach = radius.min(index).min(old.len() - 1 - index);
            let window = &old[index - reach..=index + reach];
            *height = window.iter().sum::<f64>() / window.len() as f64;
        }
    }
}

/// The lowest heights that are nowhere below `heights`, and nowhere steeper than `slope`.
pub(super) fn envelope(heights: impl Iterator<Item = f64>, slope: f64) -> Vec<f64> {
    let mut heights = Vec::from_iter(heights);
    for _ in 0..2 {
        for index in 1..heights.len() {
            heights[index] = heights[index].max(heights[index - 1] - slope);
        }
        heights.reverse();
    }
    heights
}
