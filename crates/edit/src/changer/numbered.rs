//! Blocks that a formula chooses by their ids of 1.12.

use super::{Changer, Context};
use crate::{Canvas, Result};
use chunkwright_blocks::{BlockState, legacy};
use chunkwright_chunk::Section;
use chunkwright_geom::SectionMask;
use chunkwright_geom::formula::{Formula, Frame};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The lowest id and data value of each state that had any.
static NUMBERS: LazyLock<FxHashMap<BlockState, [f64; 2]>> = LazyLock::new(|| {
    let all = (0..256).flat_map(|id| (0..16).map(move |data| (id, data)));
    all.rev().filter_map(|(id, data)| Some((legacy(id, data)?, [id.into(), data.into()]))).collect()
});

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
        context: Context,
    ) -> Result<()> {
        self.base.paint(canvas, y, mask, context)?;
        let section = canvas.chunk().pos().section(y);
        let (placed, mut evaluator) = (canvas.painted(y)?, self.formula.evaluator(context.seed));
        let mut chosen = |cell| {
            let [id, data] = NUMBERS.get(&placed.get(cell)).copied().unwrap_or([-1.0, 0.0]);
            let (pos, [x, y, z]) = (section.block(cell), self.frame.point(section.block(cell)));
            evaluator.run(pos, &[x, y, z, id, data]);
            let new = evaluator.inputs().last_chunk().filter(|&&new| new != [id, data])?;
            legacy((new[0] as i32).try_into().ok()?, (new[1] as i32).try_into().ok()?)
        };
        let blocks = Section::from_fn(|cell| {
            mask.get(cell).then(|| chosen(cell)).flatten().unwrap_or(placed.get(cell))
        });
        // The other cells keep the block entities that the base gave them.
        let renumbered = blocks.differences(placed);
        canvas.write(y, &blocks, &renumbered)
    }
}
