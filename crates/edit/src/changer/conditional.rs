//! The changer that chooses by a mask.

use super::{Changer, Context};
use crate::mask::MaskContext;
use crate::{Canvas, Mask, Result};
use chunkwright_chunk::ChunkMask;

/// One changer where a mask passes, and another elsewhere. The mask sees what the edit's earlier
/// passes have made, so it can paint land that they have shaped.
#[derive(Clone, Debug)]
pub struct Conditional {
    /// The test.
    pub mask: Mask,
    /// For the blocks that pass.
    pub then: Changer,
    /// For the others. Without one, they stay.
    pub otherwise: Option<Changer>,
}

impl Conditional {
    pub(super) fn paint(
        &self,
        canvas: &mut Canvas<'_>,
        positions: &ChunkMask,
        context: Context<'_>,
    ) -> Result<()> {
        let (world, chunk) = (context.so_far.unwrap_or(canvas.before_the_edit()), canvas.chunk());
        let mask_context = MaskContext::of(world).at(canvas.key, chunk, false);
        let passed =
            mask_context.passing(&self.mask, chunk.pos(), positions, context.seed.derive(2))?;
        self.then.paint_chunk(canvas, &passed, context.derive(0))?;
        let Some(otherwise) = &self.otherwise else { return Ok(()) };
        let failed = positions.sections().map(|(y, cells)| (y, cells - passed.section(y)));
        otherwise.paint_chunk(canvas, &failed.collect(), context.derive(1))
    }
}
