//! `//hollow`.

use super::flood::{FLOOD_LIMIT, FloodCells, flood};
use crate::{Changer, Error, Margin, Mask, Result, Selection, Transaction};
use chunkwright_geom::{
    Axis, Bounds, Direction, Mould, SHELL_LIMIT, Seed, Shape, ShapeError, Shell,
};
use std::sync::Arc;

/// Replaces the inside of the selected objects, and leaves their shells.
///
/// The outside is every block that is not solid and is connected to the selection's border. The
/// shell is what lies within `thickness` steps of it, and at least one.
pub fn hollow(
    edit: &mut Transaction<'_>,
    selection: &Selection,
    thickness: u32,
    changer: &Changer,
) -> Result<()> {
    let Some(Bounds { min, max }) = selection.bounds() else { return Ok(()) };
    if max.x.abs_diff(min.x).max(max.z.abs_diff(min.z)) > 2 * FLOOD_LIMIT {
        return Err(Error::FloodTooWide);
    }
    if thickness > SHELL_LIMIT {
        return Err(ShapeError::TooThick(thickness).into());
    }
    // What cannot be read counts as outside below, so it is reported here. This also locks the
    // chunks of the border, which reaches one block beyond the selection.
    edit.paint_within(selection, Margin::Neighbours, |_| Ok(()))?;
    let height = edit.height()?;
    let area = Bounds::new(min.with(Axis::Y, height.min_y), max.with(Axis::Y, height.max_y));
    let check = || edit.progress().check().map_err(Error::from);
    let mut inside = Mould::new();
    inside.try_unite(&**selection, area, check)?;

    let before = edit.before()?;
    let border = Shell::new(Arc::new(inside.clone()), 1, 1)?;
    let mut outside = flood(&border, &Direction::ALL, edit.progress(), |section| {
        let solid = Mask::Solid.cells(&before, section, Seed::default())?;
        let open = (inside.mask(section) | &border.mask(section)) & &!solid;
        Ok(FloodCells { open, spreads: true })
    })?;
    for _ in 0..thickness.max(1) {
        let margin = Shell::new(Arc::new(outside.clone()), 0, 1)?;
        let Some(bounds) = margin.bounds() else { break };
        outside.try_unite(&margin, bounds, check)?;
    }
    inside.subtract(&outside);
    edit.change(&Selection::new(inside), &Mask::Any, changer)
}
