//! Measuring the height of the ground, and blurring it.

use super::columns::{COLUMNS, ceilings, highest, in_column};
use crate::transaction::Reporting;
use crate::{Canvas, Margin, Mask, Result, Selection, Transaction};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Shape};
use chunkwright_world::Progress;
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::array;

/// A Gaussian of one block's deviation, in millionths. Integer arithmetic gives the same result on
/// every platform.
const WEIGHTS: [i64; 2 * REACH + 1] =
    [4, 335, 11_109, 135_335, 606_531, 1_000_000, 606_531, 135_335, 11_109, 335, 4];
const REACH: usize = 5;

type Heights = Box<[i32; COLUMNS]>;
/// Stands for a column without a height. An `Option` would take twice the memory.
const NONE: i32 = i32::MIN;

/// A height for each of some columns, in any unit down to 1/256 of a block.
#[derive(Default)]
pub(super) struct Relief(FxHashMap<ChunkPos, Heights>);

impl Relief {
    /// Gives each selected column the height that `measure` makes of its highest block of `ground`
    /// within `bounds`, which must lie inside the world.
    pub(super) fn measure(
        edit: &mut Transaction<'_>,
        (selection, bounds): (&Selection, Bounds),
        ground: &Mask,
        measure: impl Fn(&Canvas<'_>, Option<BlockPos>) -> Result<Option<i32>> + Sync,
    ) -> Result<Self> {
        let (before, seed, relief) = (edit.before()?, edit.draw_seed(), Mutex::<Self>::default());
        edit.pass_within(selection, Margin::of(ground), Reporting::Silent, |canvas| {
            let chunk = canvas.chunk().pos();
            let tops = highest(bounds.min.y >> 4..=bounds.max.y >> 4, |y| {
                Ok(ground.cells(&before, chunk.section(y), seed)? & &bounds.mask(chunk.section(y)))
            })?;
            let (selected, mut heights) = (ceilings(canvas)?, Box::new([NONE; COLUMNS]));
            for column in (0..COLUMNS).filter(|&column| selected[column].is_some()) {
                heights[column] =
                    measure(canvas, tops[column].map(|y| in_column(chunk, column, y)))?
                        .unwrap_or(NONE);
            }
            relief.lock().0.insert(chunk, heights);
            Ok(())
        })?;
        Ok(relief.into_inner())
    }

    /// These heights after that many blurs and at least one, each of which rounds to whole units.
    pub(super) fn blurred(&self, iterations: u32, progress: &Progress) -> Result<Self> {
        let blur = |relief: &Self| {
            let chunks = relief
                .0
                .par_iter()
                .map(|(&chunk, _)| progress.check().map(|()| (chunk, relief.blurred_chunk(chunk))));
            Ok(Self(chunks.collect::<chunkwright_world::Result<_>>()?))
        };
        (1..iterations).try_fold(blur(self)?, |relief, _| blur(&relief))
    }

    /// Each column of a chunk that has a height, with that height here and in `other`.
    pub(super) fn beside<'a>(
        &'a self,
        other: &'a Self,
        chunk: ChunkPos,
    ) -> impl Iterator<Item = (usize, [i32; 2])> + 'a {
        let both = self.0.get(&chunk).zip(other.0.get(&chunk));
        (0..COLUMNS).filter_map(move |column| {
            Some((column, [known(both?.0[column])?, known(both?.1[column])?]))
        })
    }

    /// One chunk's heights, blurred along x and then along z. A column without a height is taken
    /// to be as high as the one that is being blurred.
    fn blurred_chunk(&self, chunk: ChunkPos) -> Heights {
        const SIDE: usize = 16 + 2 * REACH;
        let corner = chunk.section(0).origin().offset(-(REACH as i32), 0, -(REACH as i32));
        let window: [[Option<i64>; SIDE]; SIDE] = array::from_fn(|z| {
            array::from_fn(|x| {
                let pos = corner.offset(x as i32, 0, z as i32);
                known(self.0.get(&pos.chunk())?[pos.cell()]).map(i64::from)
            })
        });
        let rows = window.map(|row| array::from_fn::<_, 16, _>(|x| weighed(|i| row[x + i])));
        let total = WEIGHTS.iter().sum::<i64>().pow(2);
        Box::new(array::from_fn(|column| {
            let sum = weighed(|i| rows[column / 16 + i][column % 16]);
            sum.map_or(NONE, |sum| (sum + total / 2).div_euclid(total) as i32)
        }))
    }
}

fn known(height: i32) -> Option<i32> {
    (height != NONE).then_some(height)
}

fn weighed(value: impl Fn(usize) -> Option<i64>) -> Option<i64> {
    let middle = value(REACH)?;
    Some(WEIGHTS.iter().enumerate().map(|(i, weight)| weight * value(i).unwrap_or(middle)).sum())
}
