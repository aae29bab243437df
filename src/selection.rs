//! Where an edit acts.

use chunkwright_edit as edit;
use chunkwright_geom::{BlockPos, Bounds, Mould, positions};

use crate::{Position, Result, checked};

/// A set of positions. For ellipsoids and frustums, run their commands and take
/// [`Session::selection`](crate::Session::selection).
#[derive(Clone, Debug)]
pub struct Selection(pub(crate) edit::Selection);

impl Selection {
    /// The box with these opposite corners, both of which are inside.
    pub fn cuboid(one: Position, other: Position) -> Result<Self> {
        Ok(Self(Bounds::new(checked(one)?, checked(other)?).into()))
    }

    /// Just these positions.
    pub fn mould(positions: impl IntoIterator<Item = Position>) -> Result<Self> {
        let mould: Mould = positions.into_iter().map(checked).collect::<Result<_>>()?;
        Ok(Self(edit::Selection::new(mould)))
    }

    /// Whether it holds a position.
    pub fn contains(&self, position: Position) -> bool {
        checked(position).is_ok_and(|pos| self.0.contains(pos))
    }

    /// How many positions it holds.
    pub fn count(&self) -> u128 {
        self.0.count()
    }

    /// Each of its positions once, in no stated order.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        positions(&*self.0).map(BlockPos::to_array)
    }
}
