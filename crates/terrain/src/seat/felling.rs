//! Removing whole trees.
//!
//! A world does not record which leaf grew on which tree. Here a leaf belongs to the log that is
//! nearest through the foliage, and a log of its own species counts as nearer.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, Direction};
use chunkwright_world::{Progress, Result, View};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::logs::{Timber, around, is_natural_foliage, joined_logs, species};
use super::plants;
use crate::class::{LEAF_REACH, PlantPart, block};
use crate::plan::PlanBuilder;

/// Foliage further than this from a log does not belong to it.
const CROWN_REACH: u32 = 12;
/// Added to the distance from a leaf to a log of another species.
const OTHER_SPECIES_PENALTY: u32 = 4;

type Positions = FxHashSet<BlockPos>;

/// Removes each tree that the draft changes a part of, or that has a part in `touched`.
pub(crate) fn fell(draft: &mut PlanBuilder<'_>, mut touched: Vec<BlockPos>) -> Result<()> {
    let (view, progress) = (draft.before, draft.progress);
    draft.for_each_planned(|pos| {
        touched.extend(view.block(pos)?.and_then(PlantPart::of).map(|_| pos));
        Ok(())
    })?;
    let owners =
        TreeCluster::around(view, &touched, CROWN_REACH, progress)?.owners(&Positions::default())?;
    let (mut seen, mut felled) = (Positions::default(), Positions::default());
    for pos in &touched {
        progress.check()?;
        if let Some(&log) = owners.get(pos).filter(|log| !seen.contains(log)) {
            let logs = joined_logs(view, log, &mut seen, progress)?;
            if Timber::of(view, &logs, progress)? == Timber::Tree {
                felled.extend(logs);
            }
        }
    }

    touched.extend(&felled);
    let cluster = TreeCluster::around(view, &touched, 2 * CROWN_REACH, progress)?;
    let trees = cluster.owners(&felled)?.into_iter().filter(|(_, log)| felled.contains(log));
    for (pos, _) in trees {
        progress.check()?;
        plants::remove(draft, pos)?;
    }
    felled.iter().try_for_each(|log| regrow_grass(draft, log.offset(0, -1, 0)))?;
    cluster.measure_leaves(draft)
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

/// The foliage near some positions, and the logs that touch it.
struct TreeCluster<'a> {
    logs: FxHashMap<BlockPos, BlockState>,
    foliage: FxHashMap<BlockPos, BlockState>,
    progress: &'a Progress,
}

impl<'a> TreeCluster<'a> {
    fn around(
        view: &dyn View,
        starts: &[BlockPos],
        reach: u32,
        progress: &'a Progress,
    ) -> Result<Self> {
        let mut cluster =
            Self { logs: FxHashMap::default(), foliage: FxHashMap::default(), progress };
        let mut seen = Positions::with_capacity_and_hasher(starts.len(), FxBuildHasher);
        for &pos in starts {
            progress.check()?;
            seen.insert(pos);
        }
        let mut queue: VecDeque<_> = starts.iter().map(|&pos| (pos, 0)).collect();
        while let Some((pos, steps)) = queue.pop_front() {
            progress.check()?;
            let Some(state) = view.block(pos)? else { continue };
            let spreads = match PlantPart::of(state) {
                Some(PlantPart::Trunk) => cluster.logs.insert(pos, state).is_none() && steps == 0,
                Some(PlantPart::Leaves | PlantPart::Cap) => {
                    cluster.foliage.insert(pos, state).is_none()
                }
                _ => false,
            };
            if spreads && steps < reach {
                let unseen = around(pos).filter(|&(next, _)| seen.insert(next));
                queue.extend(unseen.map(|(next, _)| (next, steps + 1)));
            }
        }
        Ok(cluster)
    }

    /// The log that each natural block belongs to; a log belongs to itself. In a tie, a log that is
    /// not `felled` wins.
    fn owners(&self, felled: &Positions) -> Result<FxHashMap<BlockPos, BlockPos>> {
        let mut owners = FxHashMap::default();
        let mut claims: BinaryHeap<_> =
            self.logs.keys().map(|log| Reverse((0, felled.contains(log), *log, *log))).collect();
        while let Some(Reverse((distance, is_felled, log, pos))) = claims.pop() {
            self.progress.check()?;
            if owners.contains_key(&pos) {
                continue;
            }
            owners.insert(pos, log);
            let Some(state) = self.foliage.get(&pos).or(self.logs.get(&pos)) else { continue };
            for (next, length) in around(pos).filter(|(next, _)| !owners.contains_key(next)) {
                let Some(&leaf) = self.foliage.get(&next) else { continue };
                let is_strange = species(*state).zip(species(leaf)).is_some_and(|(a, b)| a != b);
                let distance =
                    distance + length + if is_strange { OTHER_SPECIES_PENALTY } else { 0 };
                if distance <= CROWN_REACH && is_natural_foliage(leaf) {
                    claims.push(Reverse((distance, is_felled, log, next)));
                }
            }
        }
        Ok(owners)
    }

    /// Gives each leaf that is left its new distance from a log, or removes it if it would decay.
    fn measure_leaves(&self, draft: &mut PlanBuilder<'_>) -> Result<()> {
        let after = self.distances(|pos| draft.plan.get(pos).is_none())?;
        for (pos, old) in self.distances(|_| true)? {
            self.progress.check()?;
            let (Some(&leaf), None) = (self.foliage.get(&pos), draft.plan.get(pos)) else {
                continue;
            };
            match after.get(&pos).copied().unwrap_or(LEAF_REACH + 1) {
                new if new == old => {}
                new if new > LEAF_REACH && is_natural_foliage(leaf) => plants::remove(draft, pos)?,
                new => draft.put(pos, leaf.with("distance", &new.to_string()).unwrap_or(leaf))?,
            }
        }
        Ok(())
    }

    /// The game's `distance` of each leaf within reach of a log, counting only the blocks that
    /// remain.
    fn distances(&self, stands: impl Fn(BlockPos) -> bool) -> Result<FxHashMap<BlockPos, u8>> {
        let is_leaf = |pos| {
            self.foliage.get(&pos).and_then(|&it| PlantPart::of(it)) == Some(PlantPart::Leaves)
        };
        let mut distances = FxHashMap::default();
        let mut front: Vec<_> = self.logs.keys().copied().filter(|&log| stands(log)).collect();
        for distance in 1..=LEAF_REACH {
            for from in std::mem::take(&mut front) {
                self.progress.check()?;
                for pos in Direction::ALL.map(|side| from.step(side)) {
                    if is_leaf(pos) && stands(pos) && !distances.contains_key(&pos) {
                        distances.insert(pos, distance);
                        front.push(pos);
                    }
                }
            }
        }
        Ok(distances)
    }
}
