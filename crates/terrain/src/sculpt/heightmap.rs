//! Ground from a grey picture, or from a table of heights.
//!
//! The picture covers the box around a selection, with north at the top. Black is the box's lowest
//! layer, and white its highest.

use chunkwright_blocks::BlockState;
use chunkwright_edit::{BlockIterator, Changer, Margin, Mask, Result, Selection, Transaction};
use chunkwright_geom::{Axis, BlockPos, Bounds, ChunkPos, Direction, Height, Mould};
use chunkwright_image::Image;
use chunkwright_world::{self as world, ChunkCache, DimensionId};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::chunk_columns::ChunkColumns;
use super::relief::{Picture, Relief, Table};
use super::strata::{BEDROCK, STEEPEST_SOIL, SUBSOIL_DEPTH, WATER, is_natural};
use crate::Materials;
use crate::class::{PlantPart, block};
use crate::plan::PlanBuilder;
use crate::seat::{felling, plants};

/// Replaces the selected blocks with ground as high as `image` is bright, with air above it, and
/// water up to the layer `water`. Columns where the picture is transparent stay.
///
/// What lies beneath the soil of both the old and the new ground stays, such as caves and ores. A
/// tree that the border of the selection cuts through goes whole.
pub fn load_heightmap(
    edit: &mut Transaction<'_>,
    selection: &Selection,
    image: &Image,
    surface: Option<&Changer>,
    water: Option<i32>,
) -> Result<()> {
    let Some(bounds) = within_height(selection, edit.height()?) else { return Ok(()) };
    build_ground(edit, (selection, bounds), &Picture { image, bounds }, surface, water)
}

/// As [`load_heightmap`], with the y of the surface in each column of a box, by x and then z.
/// Columns without one stay.
pub fn set_heights(
    edit: &mut Transaction<'_>,
    area: Bounds,
    heights: &[Option<i32>],
    water: Option<i32>,
) -> Result<()> {
    let selection = &area.into();
    let Some(bounds) = within_height(selection, edit.height()?) else { return Ok(()) };
    build_ground(edit, (selection, bounds), &Table { heights, bounds }, None, water)
}

/// `bounds` is the box around the selection, within the dimension's height.
fn build_ground(
    edit: &mut Transaction<'_>,
    (selection, bounds): (&Selection, Bounds),
    relief: &dyn Relief,
    surface: Option<&Changer>,
    water: Option<i32>,
) -> Result<()> {
    fell_at_border(edit, selection, relief)?;

    let (materials, sand) = (materials_of(edit.job().dimension), block("sand"));
    let beach = Materials::of_ground(Some(sand));
    let rock = materials.bare();
    let tops = Mutex::new(Mould::new());
    edit.paint(selection, |canvas| {
        let Some(mut columns) = ChunkColumns::read(canvas)? else { return Ok(()) };
        let mut chunk_tops = Vec::new();
        for (foot, column) in columns.iter_mut().filter(|it| relief.covers(it.0)) {
            let top = foot.with(Axis::Y, relief.height(foot));
            let drop = |side| top.y.saturating_sub(relief.height(top.step(side)));
            let materials = match Direction::HORIZONTAL.map(drop).into_iter().max() {
                Some(drop) if drop > STEEPEST_SOIL => &rock,
                _ if water.is_some_and(|level| top.y <= level) => &beach,
                _ => &materials,
            };
            let selected = (bounds.max.y - foot.y + 1).min(column.len() as i32) as usize;
            build_column(&mut column[..selected], foot.y, top.y, water, materials);
            let is_bedrock = canvas.chunk().block(top).is_ok_and(|it| it == *BEDROCK);
            chunk_tops.extend((canvas.selected().contains(top) && !is_bedrock).then_some(top));
        }
        if surface.is_some() {
            tops.lock().unite(&Mould::from_iter(chunk_tops))?;
        }
        columns.write(canvas)
    })?;
    surface.map_or(Ok(()), |it| edit.change(&Selection::new(tops.into_inner()), &Mask::Any, it))
}

/// Rebuilds a column whose first block is at y = `foot`, with its surface at y = `top`.
fn build_column(
    column: &mut [BlockState],
    foot: i32,
    top: i32,
    water: Option<i32>,
    materials: &Materials,
) {
    let old_top = column.iter().rposition(|&it| is_natural(it));
    let kept = old_top.map_or(0, |index| index.saturating_sub(SUBSOIL_DEPTH));
    for ((index, cell), y) in column.iter_mut().enumerate().zip(foot..) {
        *cell = match usize::try_from(top - y) {
            _ if *cell == *BEDROCK => continue,
            Err(_) if water.is_some_and(|level| y <= level) => *WATER,
            Err(_) => BlockState::AIR,
            Ok(0) => materials.surface,
            Ok(1..=SUBSOIL_DEPTH) => materials.platform,
            Ok(_) if index < kept => continue,
            Ok(_) => materials.stone,
        };
    }
}

fn materials_of(dimension: &DimensionId) -> Materials {
    let own = [(DimensionId::nether(), "netherrack"), (DimensionId::end(), "end_stone")];
    Materials::of_ground(own.iter().find(|it| it.0 == *dimension).map(|it| block(it.1)))
}

/// Removes the trees that have parts both in the columns that are replaced and beside them.
fn fell_at_border(
    edit: &mut Transaction<'_>,
    selection: &Selection,
    relief: &dyn Relief,
) -> Result<()> {
    /// The trees of so many chunks are planned at a time, which bounds the memory.
    const BATCH: usize = 512;
    let progress = edit.job().progress;
    let blocks = BlockIterator::new(edit.world(), edit.job().dimension, selection)?;
    edit.hold_within(blocks.chunks().iter().copied(), Margin::Neighbours)?;
    let is_replaced = |pos| selection.contains(pos) && relief.covers(pos);
    let is_tree = |state| {
        matches!(PlantPart::of(state), Some(PlantPart::Trunk | PlantPart::Leaves | PlantPart::Cap))
    };
    let cut_in = |chunks: &ChunkCache<'_>, pos: ChunkPos| -> world::Result<Vec<BlockPos>> {
        progress.step()?;
        let (Some(chunk), mut cut) = (chunks.chunk(pos)?, Vec::new()) else {
            return Ok(Vec::new());
        };
        for (y, selected) in blocks.positions_in(pos).sections() {
            let parts = chunk.matching(y, is_tree).unwrap_or_default() & selected;
            cut.extend(parts.cells().map(|cell| pos.section(y).block(cell)).filter(|&part| {
                is_replaced(part) && !Direction::ALL.iter().all(|&it| is_replaced(part.step(it)))
            }));
        }
        Ok(cut)
    };
    progress.expect(blocks.chunks().len());
    for batch in blocks.chunks().chunks(BATCH) {
        let chunks = edit.so_far()?;
        let cut =
            batch.par_iter().map(|&pos| cut_in(&chunks, pos)).collect::<world::Result<Vec<_>>>()?;
        let view = chunks.view();
        let mut draft = PlanBuilder::new(&view, progress);
        felling::fell(&mut draft, cut.concat())?;
        plants::drop_loose(&mut draft)?;
        draft.plan.write(edit)?;
    }
    Ok(())
}

/// The box around a selection, cut to the layers of the dimension.
pub(super) fn within_height(selection: &Selection, height: Height) -> Option<Bounds> {
    let bounds = selection.bounds()?;
    let [min, max] =
        [bounds.min.with(Axis::Y, height.min_y), bounds.max.with(Axis::Y, height.max_y)];
    bounds.intersection(Bounds::new(min, max))
}
