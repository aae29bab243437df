//! `//blendedge`.

use std::collections::BTreeMap;

use chunkwright_edit::{BlockIterator, Margin, Result, Selection, Transaction};
use chunkwright_geom::{BlockPos, ChunkPos, Direction, Height};
use chunkwright_world::{self as world, Progress, View};

use super::earthworks::{Earthworks, Slope, replace_soil};
use super::flood::flood;
use super::rim::Rim;
use super::strata::{is_sediment, is_turf};
use super::surveyor::Surveyor;
use crate::Materials;
use crate::plan::PlanBuilder;
use crate::seat::{felling, plants};

/// Sand that is raised further than this, or this far out of the water, is no longer a beach.
const BEACH_HEIGHT: i32 = 3;

/// Raises and lowers the land within `width` columns around the selection, so that it meets the
/// land in the selection without a cliff.
///
/// The step at the edge is spread over that width, and the land keeps its own bumps and materials.
/// Only a beach or a sea floor that rises toward grass turns into grass. The selection's columns
/// stay, and so do those that are built on.
pub fn blend_edge(edit: &mut Transaction<'_>, selection: &Selection, width: u16) -> Result<()> {
    let Some(bounds) = selection.bounds() else { return Ok(()) };
    let (job, slope) = (edit.job(), Slope::new(edit.draw_seed(), width));
    let area =
        Area::of(&BlockIterator::new(edit.world(), job.dimension, selection)?, job.progress)?;
    let edge = area.edge(job.progress)?;
    let reach = Rim::new(width, edge.iter().map(|&column| (column, 0.0)));
    edit.hold_within(reach.chunks().into_iter(), Margin::Neighbours)?;

    let chunks = edit.so_far()?;
    let land = Surveyor::new(&chunks, job.dimension, job.progress);
    let surface = |column: BlockPos| land.surface(BlockPos { y: bounds.max.y, ..column });
    let (mut steps, mut turf) = (Vec::new(), 0);
    for column in edge {
        job.progress.check()?;
        let Some(inside) = surface(column)? else { continue };
        let (mut sum, mut count) = (0, 0);
        for next in area.outside_neighbours(column) {
            if let Some(outside) = surface(next)? {
                let step = inside.ground.y - outside.ground.y;
                // A step of one block is an ordinary slope.
                sum += step - step.signum();
                count += 1;
            }
        }
        if count > 0 {
            steps.push((column, f64::from(sum) / f64::from(count)));
            turf += usize::from(land.view.block(inside.ground)?.is_some_and(is_turf));
        }
    }

    let (is_grassy, meadow) = (2 * turf > steps.len(), Materials::of_ground(None));
    let (mut draft, mut earthworks) =
        (PlanBuilder::new(&land.view, job.progress), Earthworks::default());
    Rim::new(width, steps).for_each_near(job.progress, |near| {
        let change = (near.value * slope.share(near.column, near.progress)).round() as i32;
        if change != 0
            && !area.contains(near.column)
            && let Some(old) = surface(near.column)?.filter(|it| !it.is_built_on())
            && earthworks.regrade(&mut draft, old.ground, old.ground.y + change)?
        {
            let top = old.ground.offset(0, change, 0);
            let is_inland = top.y > old.liquid.unwrap_or(old.ground.y) + BEACH_HEIGHT;
            if is_grassy && is_inland && draft.block(top)?.is_some_and(is_sediment) {
                replace_soil(&mut draft, top, &meadow)?;
            }
        }
        Ok(())
    })?;
    let trunks = earthworks.finish(&mut draft)?;
    draft.plan = flood(draft.plan, draft.before, draft.progress)?;
    felling::fell(&mut draft, trunks)?;
    plants::drop_loose(&mut draft)?;
    draft.plan.write(edit)
}

/// The columns of stored chunks in which a selection has a block: a bit for each, by chunk.
struct Area(BTreeMap<ChunkPos, [u64; 4]>);

impl Area {
    fn of(blocks: &BlockIterator<'_>, progress: &Progress) -> world::Result<Self> {
        let columns = |&chunk: &ChunkPos| {
            progress.check()?;
            let mut bits = [0; 4];
            for (_, cells) in blocks.positions_in(chunk).sections() {
                cells.words().iter().enumerate().for_each(|(index, word)| bits[index % 4] |= word);
            }
            Ok((chunk, bits))
        };
        blocks.chunks().iter().map(columns).collect::<world::Result<_>>().map(Self)
    }

    fn contains(&self, column: BlockPos) -> bool {
        let cell = column.cell() % 256;
        self.0.get(&column.chunk()).is_some_and(|bits| bits[cell / 64] >> (cell % 64) & 1 == 1)
    }

    fn outside_neighbours(&self, column: BlockPos) -> impl Iterator<Item = BlockPos> {
        let neighbours = Direction::HORIZONTAL.map(|side| column.step(side));
        neighbours.into_iter().filter(|&next| !self.contains(next))
    }

    /// Its columns that have a neighbour outside it, at y = 0.
    fn edge(&self, progress: &Progress) -> world::Result<Vec<BlockPos>> {
        let is_full = |chunk: &ChunkPos| self.0.get(chunk) == Some(&[u64::MAX; 4]);
        let mut edge = Vec::new();
        for chunk in
            self.0.keys().filter(|it| !(is_full(it) && it.neighbours().iter().all(is_full)))
        {
            progress.check()?;
            let columns = chunk.bounds(Height::new(0, 0)).positions();
            edge.extend(
                columns.filter(|&it| {
                    self.contains(it) && self.outside_neighbours(it).next().is_some()
                }),
            );
        }
        Ok(edge)
    }
}
