//! Blocks that a formula chooses by their ids of 1.12.

use super::{Changer, Context};
use crate::formula_runner::FormulaRunner;
use crate::{Canvas, Result};
use chunkwright_chunk::Section;
use chunkwright_geom::formula::{Formula, Frame};
use chunkwright_geom::{SECTION_VOLUME, SectionMask};

/// Places the blocks of `base`, and then lets a formula change the id and data value of each.
#[derive(Clone, Debug)]
pub struct Numbered {
    /// What is placed where the formula changes neither, or leaves numbers that no block had.
    pub base: Changer,
    /// Its inputs are [`Numbered::INPUTS`].
    pub formula: Formula,
    /// The coordinates that it has.
    pub frame: Frame,
}

impl Numbered {
    /// The names of the formula's inputs. A block that had no id has the `type` -1.
    pub const INPUTS: &[&str] = &["x", "y", "z", "type", "data"];

    /// This changer, or just its base if the formula does not use ids.
    pub fn into_changer(self) -> Changer {
        let uses_ids = (3..Self::INPUTS.len()).any(|input| self.formula.uses(input));
        if uses_ids { Changer::Numbered(self.into()) } else { self.base }
    }

    pub(super) fn paint(
        &self,
        canvas: &mut Canvas<'_>,
        y: i32,
        mask: &SectionMask,
        context: Context<'_>,
    ) -> Result<()> {
        self.base.paint(canvas, y, mask, context)?;
        let section = canvas.chunk().pos().section(y);
        let (placed, before) = (canvas.painted(y)?, canvas.before_the_edit());
        let (world, progress) = (before.view(), before.progress());
        let mut runner =
            FormulaRunner::new(&self.formula, self.frame, context.seed, &world, progress);
        let mut states: [_; SECTION_VOLUME] = std::array::from_fn(|cell| placed.get(cell));
        for cell in mask.cells() {
            states[cell] = runner.block(section.block(cell), states[cell])?.unwrap_or(states[cell]);
        }
        let blocks = Section::from_fn(|cell| states[cell]);
        // The other cells keep the block entities that the base gave them.
        let renumbered = blocks.differences(placed);
        canvas.write(y, &blocks, &renumbered)
    }
}
