//! `//smooth`.

use super::columns::{BlockBatch, COLUMNS, block_at, ceilings, highest, in_column};
use crate::transaction::Reporting;
use crate::{Canvas, Margin, Mask, Result, Selection, Transaction};
use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, ChunkPos, Shape};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::array;

/// A Gaussian of one block's deviation, in millionths. Integer arithmetic gives the same result on
/// every platform.
const WEIGHTS: [i64; 2 * REACH + 1] =
    [4, 335, 11_109, 135_335, 606_531, 1_000_000, 606_531, 135_335, 11_109, 335, 4];
const REACH: usize = 5;

/// The height of the ground in each selected column.
type Relief = FxHashMap<ChunkPos, Box<[Option<i16>; COLUMNS]>>;

/// Blurs the height of the `ground` that many times, and stretches or squeezes each column to its
/// new height, so that its top block stays on top. Blocks with a block entity stay where they are.
pub fn smooth(
    edit: &mut Transaction<'_>,
    selection: &Selection,
    iterations: u32,
    ground: &Mask,
) -> Result<()> {
    let (Some(bounds), height) = (selection.bounds(), edit.height()?) else { return Ok(()) };
    let (floor, ceiling) = (bounds.min.y.max(height.min_y), bounds.max.y.min(height.max_y));
    let (before, seed, old) = (edit.before()?, edit.draw_seed(), Mutex::new(Relief::default()));
    edit.pass_within(selection, Margin::of(ground), Reporting::Silent, |canvas| {
        let chunk = canvas.chunk().pos();
        let tops = highest(floor >> 4..=ceiling >> 4, |y| {
            Ok(ground.cells(&before, chunk.section(y), seed)? & &bounds.mask(chunk.section(y)))
        })?;
        let selected = ceilings(canvas)?;
        let heights = array::from_fn(|i| selected[i].map(|_| tops[i].unwrap_or(floor) as i16));
        old.lock().insert(chunk, Box::new(heights));
        Ok(())
    })?;

    let old = old.into_inner();
    let mut new = old.clone();
    for _ in 0..iterations {
        let progress = edit.progress();
        let blur =
            |(&chunk, _): (&ChunkPos, _)| progress.check().map(|()| (chunk, blurred(&new, chunk)));
        new = new.par_iter().map(blur).collect::<chunkwright_world::Result<_>>()?;
    }

    edit.paint(selection, |canvas| {
        let chunk = canvas.chunk().pos();
        let Some((old, new)) = old.get(&chunk).zip(new.get(&chunk)) else { return Ok(()) };
        let mut batch = BlockBatch::default();
        for column in 0..COLUMNS {
            if let Some((old, new)) = old[column].zip(new[column]).filter(|(old, new)| old != new) {
                let foot = in_column(chunk, column, floor);
                let heights = [old, new].map(|y| i32::from(y) - floor);
                stretch(canvas, foot, heights, &mut batch)?;
            }
        }
        batch.paint(canvas)
    })
}

/// One chunk's heights, blurred along x and then along z. A column beyond the selection's edge is
/// taken to be as high as the one that is being blurred.
fn blurred(relief: &Relief, chunk: ChunkPos) -> Box<[Option<i16>; COLUMNS]> {
    const SIDE: usize = 16 + 2 * REACH;
    let corner = chunk.section(0).origin().offset(-(REACH as i32), 0, -(REACH as i32));
    let window: [[Option<i64>; SIDE]; SIDE] = array::from_fn(|z| {
        array::from_fn(|x| {
            let pos = corner.offset(x as i32, 0, z as i32);
            relief.get(&pos.chunk())?[pos.cell()].map(i64::from)
        })
    });
    let rows = window.map(|row| array::from_fn::<_, 16, _>(|x| weighed(|i| row[x + i])));
    let total = WEIGHTS.iter().sum::<i64>().pow(2);
    Box::new(array::from_fn(|column| {
        let sum = weighed(|i| rows[column / 16 + i][column % 16])?;
        Some((sum + total / 2).div_euclid(total) as i16)
    }))
}

fn weighed(value: impl Fn(usize) -> Option<i64>) -> Option<i64> {
    let middle = value(REACH)?;
    Some(WEIGHTS.iter().enumerate().map(|(i, weight)| weight * value(i).unwrap_or(middle)).sum())
}

/// Moves a column's top from `old` to `new` blocks above its foot, and scales what lies under it.
fn stretch(
    canvas: &Canvas<'_>,
    foot: BlockPos,
    [old, new]: [i32; 2],
    batch: &mut BlockBatch,
) -> Result<()> {
    let at = |height| foot.offset(0, height, 0);
    let has_data = |height| canvas.chunk().block_entities().contains_key(&at(height));
    for height in (0..=old.max(new)).filter(|&height| !has_data(height)) {
        let source = if height < new { height * old / new } else { old };
        if height > new {
            batch.set(at(height), BlockState::AIR);
        } else if !has_data(source) {
            batch.set(at(height), block_at(canvas, at(source))?);
        }
    }
    Ok(())
}
