//! Removing whole trees.

use std::collections::BTreeMap;

use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, Bounds, SectionMask, SectionPos};
use chunkwright_world::{Result, View};
use rustc_hash::FxHashSet;

use super::forest::Forest;
use super::logs::{Timber, is_natural_foliage, joined_logs};
use super::plants;
use crate::class::{LEAF_REACH, block};
use crate::plan::PlanBuilder;

type Positions = BTreeMap<SectionPos, SectionMask>;

/// Removes each tree that the draft changes a part of, or that has a part in `touched`.
pub(crate) fn fell(draft: &mut PlanBuilder<'_>, touched: Vec<BlockPos>) -> Result<()> {
    let mut cells =
        Positions::from_iter(draft.plan.sections().map(|(at, cells)| (at, cells.clone())));
    for run in touched.chunk_by(|a, b| a.section() == b.section()) {
        draft.progress.check()?;
        let mask = cells.entry(run[0].section()).or_default();
        run.iter().for_each(|pos| mask.set(pos.cell()));
    }
    drop(touched);
    let mut forest = Forest::new(draft.before, draft.progress);
    forest.add(cells.keys().copied().collect())?;
    let parts = forest.sections().filter_map(|(_, at, trees)| (trees & &cells[&at]).bounds(at));
    forest.extend(Vec::from_iter(parts))?;
    let felled = trees_owning(draft, &forest, &cells)?;

    let mut logs = Positions::new();
    felled.iter().for_each(|log| logs.entry(log.section()).or_default().set(log.cell()));
    forest.extend(boxes(&logs))?;
    let mut trees = parts_of(&forest, &felled)?;
    // The outer leaves may have a nearer log that lies further out still.
    if forest.extend(boxes(&trees))? {
        trees = parts_of(&forest, &felled)?;
    }
    for (section, cells) in trees {
        draft.progress.check()?;
        let left = cells - draft.plan.cells(section);
        left.cells().try_for_each(|cell| plants::remove(draft, section.block(cell)))?;
    }
    felled.iter().try_for_each(|log| regrow_grass(draft, log.offset(0, -1, 0)))?;
    measure_leaves(draft, &forest)
}

fn boxes(sections: &Positions) -> impl Iterator<Item = Bounds> {
    sections.iter().filter_map(|(&at, cells)| cells.bounds(at))
}

/// The felled logs, and the foliage that belongs to them.
fn parts_of(forest: &Forest<'_>, felled: &FxHashSet<BlockPos>) -> Result<Positions> {
    let owners = forest.owners(|log| felled.contains(&log))?;
    let parts = forest.sections().map(|(first, section, mut cells)| {
        let stays = |cell: &usize| !owners.is_felled(forest, first + cell);
        cells.cells().filter(stays).for_each(|cell| cells.clear(cell));
        (section, cells)
    });
    Ok(parts.collect())
}

/// The logs of the trees that the touched blocks belong to.
fn trees_owning(
    &PlanBuilder { before: view, progress, .. }: &PlanBuilder<'_>,
    forest: &Forest<'_>,
    touched: &Positions,
) -> Result<FxHashSet<BlockPos>> {
    let owners = forest.owners(|_| false)?;
    let (mut seen, mut felled) = (FxHashSet::default(), FxHashSet::default());
    for (first, section, trees) in forest.sections() {
        progress.check()?;
        for cell in touched.get(&section).into_iter().flat_map(|cells| (cells & &trees).cells()) {
            if let Some(log) = owners.get(forest, first + cell).filter(|log| !seen.contains(log)) {
                let logs = joined_logs(view, log, &mut seen, progress)?;
                if Timber::of(view, &logs, progress)? == Timber::Tree {
                    felled.extend(logs);
                }
            }
        }
    }
    Ok(felled)
}

/// Gives each leaf that is left its new distance from a log, or removes it if it would decay.
fn measure_leaves(draft: &mut PlanBuilder<'_>, forest: &Forest<'_>) -> Result<()> {
    let before = forest.leaf_distances(|_| SectionMask::EMPTY)?;
    let after = forest.leaf_distances(|section| draft.plan.cells(section).clone())?;
    for (first, section, trees) in forest.sections() {
        draft.progress.check()?;
        let left = (trees - draft.plan.cells(section)).cells();
        for cell in left.filter(|cell| after[first + cell] != before[first + cell]) {
            let (pos, new) = (section.block(cell), after[first + cell]);
            let Some(leaf) = draft.block(pos)? else { continue };
            if new > LEAF_REACH && is_natural_foliage(leaf) {
                plants::remove(draft, pos)?;
            } else {
                draft.put(pos, leaf.with("distance", &new.to_string()).unwrap_or(leaf))?;
            }
        }
    }
    Ok(())
}

/// Lets the grass grow back over the dirt on which a trunk stood.
fn regrow_grass(draft: &mut PlanBuilder<'_>, pos: BlockPos) -> Result<()> {
    draft.progress.check()?;
    let is_open = draft.block(pos.offset(0, 1, 0))? == Some(BlockState::AIR);
    if is_open && draft.block(pos)? == Some(block("dirt")) {
        draft.put(pos, block("grass_block"))?;
    }
    Ok(())
}
