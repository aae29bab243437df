//! A path that follows the land at a slope that can be walked.

use chunkwright_world::Result;

use super::profile::{Crossing, envelope, smooth};
use super::route::Route;
use super::works::{BANK_WIDTH, Works};

/// The steepest rise for each block of length.
const MAX_SLOPE: f64 = 0.7;
/// Under a building, the road is laid only where a player has this much room.
const PLAYER_HEIGHT: i32 = 2;

/// Cuts and fills the land for a road. It crosses liquid as a deck, and leaves buildings alone.
pub(super) fn grade(works: &mut Works<'_>, route: &Route) -> Result<()> {
    let (section, progress) = (works.section, works.draft.progress);
    let reach = section.half_width + f64::from(BANK_WIDTH);
    route.at_heights(&heights(works.crossings)).for_each_nearest(reach, progress, |top, pass| {
        let (beyond, layers) =
            (pass.distance - section.half_width, section.layers_at(pass.distance));
        match works.land.surface(top)? {
            Some(surface) if beyond > 0.0 && surface.liquid.is_none() => {
                works.bank(surface, pass, beyond)
            }
            _ if beyond > 0.0 => Ok(()),
            None => works.lay(top, layers),
            Some(surface) => match (surface.liquid, surface.headroom) {
                (Some(level), None) => works.lay(top.offset(0, (level + 1 - top.y).max(0), 0), 1),
                (None, None) if works.regrade(surface, top.y)? => works.lay(top, layers),
                (None, Some(PLAYER_HEIGHT..)) => works.lay(surface.ground, 1),
                _ => {
                    works.obstructed.push(surface.ground);
                    Ok(())
                }
            },
        }
    })
}

fn heights(crossings: &[Crossing]) -> Vec<f64> {
    let mut land = Vec::from_iter(crossings.iter().map(|it| it.mean));
    smooth(&mut land, 3);
    // Halfway between only filling and only cutting, about as much is dug as is heaped up.
    let filled = envelope(land.iter().copied(), MAX_SLOPE);
    let cut = envelope(land.iter().map(|it| -it), MAX_SLOPE);
    let decks = crossings.iter().map(|it| it.liquid.map_or(f64::MIN, |level| level + 1.0));
    let balanced = filled.into_iter().zip(cut).map(|(filled, cut)| (filled - cut) / 2.0);
    balanced.zip(envelope(decks, MAX_SLOPE / 2.0)).map(|(road, deck)| road.max(deck)).collect()
}
