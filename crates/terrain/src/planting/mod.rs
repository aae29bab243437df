//! Planting trees, pumpkins and small plants on the ground.
//!
//! A tree is first drawn alone, as a sketch, and then fitted into the world. It is planted whole or
//! not at all, and replaces only air, plants and natural leaves.

mod dice;
mod fitting;
mod flora;
mod leaves;
mod mix;
mod shapes;
mod sketch;
mod species;
mod spots;

use chunkwright_edit::{Mask, Result, Selection, Transaction};
use chunkwright_geom::{BlockPos, Mould};

use fitting::Spacing;
pub use mix::{TreeError, TreeMix};
pub use spots::{Area, Planted};

/// Plants trees on the ground of an area. They keep their distance from each other and from the
/// trees that are there, and their crowns may reach outside the area.
pub fn forest(edit: &mut Transaction<'_>, area: Area<'_>, trees: &TreeMix) -> Result<Planted> {
    spots::plant_each(edit, area, |draft, spot| fitting::plant(draft, spot, trees, Spacing::Kept))
}

/// Plants a tree on each of these ground blocks that is soil and has room above it.
pub fn trees_at(
    edit: &mut Transaction<'_>,
    ground: &[BlockPos],
    trees: &TreeMix,
) -> Result<Planted> {
    let selection = &Selection::new(Mould::from_iter(ground.iter().copied()));
    let area = Area { selection, mask: &Mask::Any, density: 100.0 };
    spots::plant_each(edit, area, |draft, spot| {
        fitting::plant(draft, spot, trees, Spacing::Ignored)
    })
}

/// Plants patches of pumpkins on the ground of an area.
pub fn pumpkins(edit: &mut Transaction<'_>, area: Area<'_>) -> Result<Planted> {
    forest(edit, area, &TreeMix::only(&species::PUMPKIN_PATCH))
}

/// Plants grass, flowers and other small plants that suit the ground and the biome.
pub fn flora(edit: &mut Transaction<'_>, area: Area<'_>) -> Result<Planted> {
    spots::plant_each(edit, area, flora::plant)
}
