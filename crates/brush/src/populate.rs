//! Scattering clips over the ground.

use chunkwright_clip::Placement;
use chunkwright_edit::{Margin, Mask, Paste, Selection, Transaction};
use chunkwright_geom::{Axis, BlockPos, Bounds, Direction, Mould, Shape, positions};

use crate::search::{find, floors, highest};
use crate::{Form, Result, Stroke};

/// The columns of a chunk, which is the unit of area for the density.
const CHUNK_AREA: f64 = 256.0;

/// The settings of a brush that scatters clips.
#[derive(Clone, Debug)]
pub struct Population {
    /// What to choose from, each placed to stand in the block at 0,0,0.
    pub clips: Vec<Placement>,
    /// The ground that they may stand on.
    pub ground: Mask,
    /// How many to place on 100 chunks of such ground.
    pub density: f64,
}

impl Population {
    /// Seen from above, no two of the copies overlap. Their air is not pasted.
    pub(crate) fn apply(&self, edit: &mut Transaction<'_>, stroke: Stroke<'_>) -> Result<()> {
        let (area, seed) = (stroke.volume(Form::Cylinder)?, edit.draw_seed());
        let tops = Selection::new(Mould::from_iter(highest(&floors(edit, &area)?)));
        let world = edit.before()?;
        let suitable = find(edit, &tops, Margin::of(&self.ground), |_, section, _| {
            self.ground.cells(&world, section, seed.derive(0))
        })?;
        let mut spots = Vec::from_iter(positions(&suitable));
        spots.sort_by_cached_key(|&pos| seed.at(pos));
        let wanted = (spots.len() as f64 / CHUNK_AREA * self.density / 100.0).ceil() as usize;

        let (mut copies, mut taken) = (Vec::new(), Mould::new());
        for spot in spots {
            stroke.progress.check()?;
            if copies.len() == wanted {
                break;
            }
            let choice = (seed.derive(1).at(spot) as usize).checked_rem(self.clips.len());
            let Some(clip) = choice.map(|index| &self.clips[index]) else { break };
            let copy = clip.shifted(spot.step(Direction::Up));
            let Some(Bounds { min, max }) = copy.bounds() else { continue };
            let footprint = Bounds::new(min.with(Axis::Y, 0), max.with(Axis::Y, 0));
            if taken.count_within(footprint) == 0 {
                taken.unite(&footprint)?;
                copies.push(copy);
            }
        }
        Ok(edit.paste_all(&copies, Paste { skip_air: true, ..Paste::default() })?)
    }
}

/// Moves a placement so that the middle of its lowest layer is at 0,0,0. Of two middle blocks, that
/// is the one with the lower coordinate.
pub fn anchored(placement: &Placement) -> Placement {
    let middle = |Bounds { min, max }| min.offset((max.x - min.x) / 2, 0, (max.z - min.z) / 2);
    placement.shifted(BlockPos::default() - placement.bounds().map(middle).unwrap_or_default())
}
