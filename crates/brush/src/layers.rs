//! Painting the ground by its depth under the surface.

use chunkwright_edit::{Changer, Margin, Mask, Result, Selection, Transaction};
use chunkwright_geom::{Mould, SectionMask};
use parking_lot::Mutex;

use crate::search::{is_ground, is_paintable};
use crate::window::Window;

/// How many layers a brush may paint. A block's depth is measured within the chunks around it.
pub const LAYER_LIMIT: usize = 16;

/// Paints the exposed ground in an area with the first changer, what lies one step behind that with
/// the second, and so on.
pub(crate) fn paint(
    edit: &mut Transaction<'_>,
    area: &Selection,
    changers: &[Changer],
) -> Result<()> {
    for (layer, changer) in find(edit, area, changers.len())?.into_iter().zip(changers) {
        edit.change(&Selection::new(layer), &Mask::Any, changer)?;
    }
    Ok(())
}

/// The ground in an area at each depth from 1 to `count`. A block's depth is the number of steps
/// across faces to the nearest block that is not ground.
pub(crate) fn find(
    edit: &mut Transaction<'_>,
    area: &Selection,
    count: usize,
) -> Result<Vec<Mould>> {
    let (world, layers) = (edit.before()?, Mutex::new(vec![Mould::new(); count]));
    edit.paint_within(area, Margin::Neighbours, |canvas| {
        let view = world.view();
        for (y, cells) in canvas.selected().sections() {
            let section = canvas.chunk().pos().section(y);
            let ground = canvas.section(y)?.matching(is_paintable) & cells;
            let Some(bounds) = ground.bounds(section) else { continue };
            let mut depths = Window::read(&view, bounds.grown(count as i32), |_, block| {
                if block.is_none_or(is_ground) { u8::MAX } else { 0 }
            })?;
            measure_depths(&mut depths);
            let mut found = vec![SectionMask::EMPTY; count];
            for cell in ground.cells() {
                let index = usize::from(*depths.at(section.block(cell))).wrapping_sub(1);
                found.get_mut(index).into_iter().for_each(|layer| layer.set(cell));
            }
            let mut layers = layers.lock();
            layers.iter_mut().zip(&found).for_each(|(all, new)| all.insert_mask(section, new));
        }
        Ok(())
    })?;
    Ok(layers.into_inner())
}

/// Gives each cell its distance from the nearest that is 0, by a sweep in each direction.
///
/// A step may wrap around from one side of the box to the other. The box has a margin of the
/// greatest depth that is wanted, so that never gives a wanted depth to a block inside the margin.
fn measure_depths(Window { cells, strides, .. }: &mut Window<u8>) {
    for _direction in 0..2 {
        for index in 0..cells.len() {
            let earlier = strides.iter().filter_map(|&stride| index.checked_sub(stride));
            cells[index] =
                earlier.fold(cells[index], |least, it| least.min(cells[it].saturating_add(1)));
        }
        cells.reverse();
    }
}
