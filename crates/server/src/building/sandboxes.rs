//! Clicks on the blocks of sandboxes, which never reach the world.

use super::context::BuildContext;
use super::{BY_HAND, Refusal};
use chunkwright_blocks::BlockState;
use chunkwright_edit::{Job, Mask, Sandbox, SandboxSize};
use chunkwright_geom::{BlockPos, Bounds, Seed};

impl BuildContext {
    /// The sandbox whose block the player sees at `pos`, unless it is the world's.
    pub(super) fn sandbox_at(&self, pos: BlockPos) -> Result<Option<&Sandbox>, Refusal> {
        for sandbox in self.sandboxes.iter().rev() {
            if sandbox.holds(&self.dimension, pos).map_err(chunkwright_edit::Error::from)? {
                return Ok(Some(sandbox));
            }
        }
        Ok(None)
    }

    /// Refuses an action that would change a block which a sandbox hides from the player.
    pub(super) fn check_visible(
        &self,
        mut cells: impl Iterator<Item = BlockPos>,
    ) -> Result<(), Refusal> {
        let entered = self.entered()?;
        let is_other = |sandbox: &&Sandbox| Some(*sandbox) != entered;
        cells.try_for_each(|pos| {
            self.sandbox_at(pos)?.filter(is_other).map_or(Ok(()), |_| Err(Refusal::Sandboxed))
        })
    }

    /// Puts air in a sandbox's cell.
    pub(super) fn break_in(&self, sandbox: &Sandbox, pos: BlockPos) -> Result<(), Refusal> {
        let (builder, dimension, progress) = (&*self.builder, &self.dimension, &self.progress);
        let job = Job { builder, command: BY_HAND, dimension, seed: Seed(0), progress };
        let (cell, air) = (Bounds::new(pos, pos).into(), BlockState::AIR.into());
        let editor = self.editor.in_sandbox(sandbox, SandboxSize::default());
        editor.edit_unlisted(&job, |edit| {
            edit.hold([pos.chunk()].into_iter())?;
            // It may have been cleared while the click waited for its chunk.
            match sandbox.holds(dimension, pos)? {
                true => edit.change(&cell, &Mask::Any, &air),
                false => Ok(()),
            }
        })?;
        Ok(())
    }
}
