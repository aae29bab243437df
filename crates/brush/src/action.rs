//! What `/brush apply` and `/brush paint` do to the blocks that they reach.

use chunkwright_edit::{Changer, Mask, Result, Selection, Transaction};
use chunkwright_geom::Mould;
use chunkwright_terrain::planting::{Area, TreeMix, forest};

use crate::Item;
use crate::search::{floors, highest};
use crate::stroke::fraction;

/// What is done to a block.
#[derive(Clone, Debug)]
pub enum Action {
    /// It is put through a changer.
    Set(Changer),
    /// A tree grows on it, if there is soil and room.
    Forest(TreeMix),
    /// An item is used on it.
    Item(Item),
}

impl Action {
    /// Acts on every block of an area.
    pub(crate) fn apply(&self, edit: &mut Transaction<'_>, area: &Selection) -> Result<()> {
        match self {
            Self::Set(changer) => edit.change(area, &Mask::Any, changer),
            Self::Forest(trees) => {
                let planted = forest(
                    edit,
                    Area { selection: area, mask: &Mask::Any, density: 100.0 },
                    trees,
                )?;
                if planted.count() + planted.no_room == 0 && planted.no_soil > 0 {
                    edit.warn(
                        "no tree was planted, as these trees do not grow on this ground".into(),
                    );
                }
                Ok(())
            }
            Self::Item(item) => item.use_on(edit, area),
        }
    }

    /// Acts on the top of the ground in `density` percent of an area's columns.
    pub(crate) fn paint(
        &self,
        edit: &mut Transaction<'_>,
        area: &Selection,
        density: f64,
    ) -> Result<()> {
        let (tops, seed) = (highest(&floors(edit, area)?), edit.draw_seed());
        let drawn = tops.into_iter().filter(|&pos| fraction(seed.at(pos)) * 100.0 < density);
        self.apply(edit, &Selection::new(Mould::from_iter(drawn)))
    }
}
