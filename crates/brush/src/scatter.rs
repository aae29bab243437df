//! Brushes that place blocks here and there.

use chunkwright_edit::{Changer, Margin, Mask, Selection, Transaction};
use chunkwright_geom::{BlockPos, Bounds, Direction, Mould, SECTION_VOLUME, SectionMask, Shape};
use chunkwright_geom::{positions, sections};

use crate::search::{find, is_ground, under};
use crate::stroke::{distance_squared, fraction};
use crate::{Form, Result, Stroke, layers};

/// The settings of a brush that paints single blocks of the surface.
#[derive(Clone, Debug)]
pub struct Scatter {
    /// What the blocks become.
    pub changer: Changer,
    /// How many lie within the radius of each position.
    pub points: u32,
    /// Any two are further apart than this.
    pub distance: u32,
    /// Whether to place them on top of the ground, and not in it.
    pub on_top: bool,
}

impl Scatter {
    pub(crate) fn apply(&self, edit: &mut Transaction<'_>, stroke: Stroke<'_>) -> Result<()> {
        let (area, seed) = (stroke.volume(Form::Sphere)?, edit.draw_seed());
        let surface = match self.on_top {
            false => layers::find(edit, &area, 1)?.remove(0),
            true => find(edit, &area, Margin::None, |canvas, section, _| {
                let is_free = under(canvas, section.y, |above| above.is_air())?;
                Ok(canvas.section(section.y)?.matching(is_ground) & &is_free)
            })?,
        };
        // Overlapping spheres rank their common blocks alike, and count the points that are there
        // already. So the density hardly depends on how close together the positions are.
        let (mut chosen, mut too_near) = (Mould::new(), Mould::new());
        for &at in stroke.positions {
            let sphere = stroke.shape(Form::Sphere, at)?;
            let mut count = within(&chosen, &*sphere).count();
            let mut candidates = Vec::from_iter(within(&surface, &*sphere));
            candidates.sort_by_cached_key(|&pos| seed.at(pos));
            for pos in candidates {
                stroke.progress.check()?;
                if count >= self.points as usize {
                    break;
                }
                if !too_near.contains(pos) {
                    chosen.insert(pos);
                    too_near.unite(&self.surroundings(pos))?;
                    count += 1;
                }
            }
        }
        let lift = if self.on_top { Direction::Up.offset() } else { BlockPos::default() };
        let points = Mould::from_iter(positions(&chosen).map(|pos| pos + lift));
        Ok(edit.change(&Selection::new(points), &Mask::Any, &self.changer)?)
    }

    /// The blocks that are no further from a point than `distance` along any axis.
    fn surroundings(&self, point: BlockPos) -> Bounds {
        Bounds::new(point, point).grown(self.distance as i32)
    }
}

/// The blocks of a mould that lie in a shape.
fn within(mould: &Mould, shape: &dyn Shape) -> impl Iterator<Item = BlockPos> {
    let touched = shape.bounds().into_iter().flat_map(move |bounds| sections(mould, bounds));
    touched.flat_map(move |section| {
        (mould.mask(section) & &shape.mask(section)).cells().map(move |cell| section.block(cell))
    })
}

/// Builds spheres that thin out towards their surface. A block at the distance d from the nearest
/// position is left out with the chance `0.2 * decay * d² / r²`.
pub(crate) fn splatter(
    edit: &mut Transaction<'_>,
    stroke: Stroke<'_>,
    changer: &Changer,
    decay: f64,
) -> Result<()> {
    let (seed, mut kept, mut draws) = (edit.draw_seed(), Mould::new(), [0; SECTION_VOLUME]);
    for &at in stroke.positions {
        let sphere = stroke.shape(Form::Sphere, at)?;
        for section in sphere.bounds().into_iter().flat_map(|bounds| sections(&*sphere, bounds)) {
            stroke.progress.check()?;
            seed.section(section, &mut draws);
            let mut cells = SectionMask::EMPTY;
            let is_kept = |&cell: &usize| {
                let thinning = 0.2 * decay * distance_squared(section.block(cell), at);
                fraction(draws[cell]) * stroke.radius * stroke.radius >= thinning
            };
            sphere.mask(section).cells().filter(is_kept).for_each(|cell| cells.set(cell));
            kept.insert_mask(section, &cells);
        }
    }
    Ok(edit.change(&Selection::new(kept), &Mask::Any, changer)?)
}
