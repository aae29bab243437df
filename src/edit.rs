//! Edits that a program puts together.

use chunkwright_edit::{self as edit, Transaction, isolated};

use crate::{Block, Error, Position, Result, Selection, View, checked};

/// One step of undo that is being built. Each of its passes sees the ones before it; nobody else
/// sees any until all are done.
#[derive(Debug)]
pub struct Edit<'a, 'w>(pub(crate) &'a mut Transaction<'w>);

impl<'w> Edit<'_, 'w> {
    /// Puts the selected blocks through a changer, as `//set` does.
    pub fn set(&mut self, selection: &Selection, changer: &Changer) -> Result<()> {
        self.replace(selection, &Mask(edit::Mask::Any), changer)
    }

    /// Puts the selected blocks that pass a mask through a changer, as `//replace` does.
    pub fn replace(&mut self, selection: &Selection, mask: &Mask, changer: &Changer) -> Result<()> {
        isolated(|| self.0.change(&selection.0, &mask.0, &changer.0)).map_err(Error::of)
    }

    /// Sets the blocks of a plan.
    pub fn write(&mut self, plan: &Plan) -> Result<()> {
        isolated(|| plan.0.write(self.0)).map_err(Error::of)
    }

    /// Reads the dimension as the passes so far have left it. Cancelling the edit also stops a
    /// [`terrain`](crate::terrain) tool that reads this view.
    pub fn view(&self) -> Result<View<'w>> {
        let chunks = self.0.so_far().map_err(Error::of)?;
        Ok(View::of(chunks).with_progress(self.0.job().progress))
    }
}

/// A test on blocks, from [`Session::mask`](crate::Session::mask).
#[derive(Clone, Debug)]
pub struct Mask(pub(crate) edit::Mask);

/// What blocks become, from [`Session::changer`](crate::Session::changer).
#[derive(Clone, Debug)]
pub struct Changer(pub(crate) edit::Changer);

/// Blocks for particular positions: a program's own, or those of a [`terrain`](crate::terrain) tool.
#[derive(Clone, Debug, Default)]
pub struct Plan(pub(crate) chunkwright_terrain::Plan);

impl Plan {
    /// Plans a block, in place of any that was planned there.
    pub fn set(&mut self, position: Position, block: Block) -> Result<()> {
        self.0.set(checked(position)?, block.0);
        Ok(())
    }

    /// Each position with its new block.
    pub fn blocks(&self) -> impl Iterator<Item = (Position, Block)> {
        self.0.blocks().map(|(pos, state)| (pos.to_array(), Block(state)))
    }
}
