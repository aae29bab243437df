//! Removing the trees that stand in the way of sites.

use std::collections::BTreeMap;

use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, Bounds, ChunkPos};
use chunkwright_world::{Progress, Result, View};

use super::chunk_part::ChunkPart;
use crate::Plan;
use crate::class::PlantPart;
use crate::plan::PlanBuilder;
use crate::seat::{felling, plants};

/// How far from a site the blocks of a tree in its way may lie.
pub(super) const TREE_REACH: i32 = 16;
/// The layers above a site's blocks that must be free of trees.
const HEADROOM: i32 = 2;

/// The parts of trees that lie in a column of the site, between its lowest block and the room
/// above its highest.
pub(super) fn trees_in_the_way(
    site: &BTreeMap<ChunkPos, ChunkPart>,
    view: &dyn View,
    progress: &Progress,
) -> Result<Vec<BlockPos>> {
    let mut found = Vec::new();
    for (&chunk, part) in site {
        progress.check()?;
        let mut columns = [None::<Bounds>; 256];
        for pos in part.positions(chunk) {
            let (column, room) =
                (&mut columns[pos.cell() % 256], Bounds::new(pos, pos.offset(0, HEADROOM, 0)));
            *column = Some(column.map_or(room, |it| it.union(room)));
        }
        for pos in columns.into_iter().flatten().flat_map(Bounds::positions) {
            let part = view.block(pos)?.and_then(PlantPart::of);
            if matches!(part, Some(PlantPart::Trunk | PlantPart::Leaves | PlantPart::Cap)) {
                found.push(pos);
            }
        }
    }
    Ok(found)
}

/// Plans the removal of each whole tree that has a part in `touched`, with its vines and snow.
pub(super) fn fell(view: &dyn View, touched: Vec<BlockPos>, progress: &Progress) -> Result<Plan> {
    let mut draft = PlanBuilder::new(view, progress);
    if !touched.is_empty() {
        felling::fell(&mut draft, touched)?;
        plants::drop_loose(&mut draft)?;
    }
    Ok(draft.plan)
}

/// The chunks that felling these parts of trees may change.
pub(super) fn chunks_around(touched: &[BlockPos]) -> impl Iterator<Item = ChunkPos> {
    let bounds = touched.iter().map(|&pos| Bounds::new(pos, pos)).reduce(Bounds::union);
    bounds.into_iter().flat_map(|bounds| bounds.grown(TREE_REACH).chunks())
}

/// The fellings of several sites as one, in whatever order they come. Where two change the same
/// leaf, its removal wins, and otherwise the greater distance from a log.
pub(super) fn combine(plans: &[Plan]) -> BTreeMap<ChunkPos, ChunkPart> {
    let rank = |state: &BlockState| (state.get("distance").unwrap_or("removed"), *state);
    let mut blocks = BTreeMap::new();
    for (pos, state) in plans.iter().flat_map(Plan::blocks) {
        let chosen = blocks.entry(pos).or_insert(state);
        *chosen = std::cmp::max_by_key(*chosen, state, rank);
    }
    let mut parts = BTreeMap::<ChunkPos, ChunkPart>::new();
    blocks
        .into_iter()
        .for_each(|(pos, state)| parts.entry(pos.chunk()).or_default().put(pos, state));
    parts
}
