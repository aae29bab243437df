//! The heights along a path, one for each block of its length.

use chunkwright_world::{Progress, Result};

use super::route::Route;
use crate::sculpt::surface::Surveyor;

/// The land across a path at one of its points.
pub(super) struct Crossing {
    /// The lowest and the mean height of its ground, or of the liquid on that.
    pub lowest: f64,
    pub mean: f64,
    /// The level of its highest liquid.
    pub liquid: Option<f64>,
}

/// Samples the land at each point of a route, and `reach` to both sides. Where there is no land,
/// the route's own height stands in.
pub(super) fn survey(
    land: &Surveyor<'_>,
    route: &Route,
    reach: f64,
    progress: &Progress,
) -> Result<Vec<Crossing>> {
    let crossing = |(index, point): (usize, &[f64; 3])| {
        progress.check()?;
        let mut surfaces = Vec::new();
        for offset in [-reach, 0.0, reach] {
            surfaces.extend(land.surface(route.beside(index, offset))?);
        }
        let tops = surfaces.iter().map(|it| f64::from(it.liquid.unwrap_or(it.ground.y)));
        let lowest = tops.clone().reduce(f64::min);
        Ok(Crossing {
            lowest: lowest.unwrap_or(point[1]),
            mean: lowest.map_or(point[1], |_| tops.sum::<f64>() / surfaces.len() as f64),
            liquid: surfaces.iter().filter_map(|it| it.liquid).max().map(f64::from),
        })
    };
    route.points().iter().enumerate().map(crossing).collect()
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
