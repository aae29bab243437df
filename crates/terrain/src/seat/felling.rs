//! Removing whole trees.
//!
//! A world does not record which leaf grew on which tree. Here a leaf belongs to the log that is
//! nearest through the foliage, and a log of its own species counts as nearer.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::LazyLock;

use chunkwright_blocks::{BlockKind, BlockState};
use chunkwright_geom::{BlockPos, Bounds, Direction};
use chunkwright_world::{Progress, Result, View};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::plants;
use crate::class::{LEAF_REACH, PlantPart, block, kinds};
use crate::plan::PlanBuilder;

/// Foliage further than this from a log does not belong to it.
const CROWN_REACH: u32 = 12;
/// Added to the distance from a leaf to a log of another species.
const OTHER_SPECIES_PENALTY: u32 = 4;
/// Logs count as a building, not a tree, if there are more than this for each one that touches
/// foliage.
const LOGS_PER_LEAF: usize = 32;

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
            if is_tree(view, &logs, progress)? {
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

/// The logs that are joined to `first`, also by their corners, as branches are.
fn joined_logs(
    view: &dyn View,
    first: BlockPos,
    seen: &mut Positions,
    progress: &Progress,
) -> Result<Vec<BlockPos>> {
    let (mut logs, mut next) = (vec![first], 0);
    seen.insert(first);
    while let Some(&log) = logs.get(next) {
        progress.check()?;
        next += 1;
        let ours = view.block(log)?.and_then(species);
        for (pos, _) in around(log) {
            let joins = |other: BlockState| {
                let is_akin = ours.zip(species(other)).is_none_or(|(a, b)| a == b);
                PlantPart::of(other) == Some(PlantPart::Trunk) && is_akin
            };
            if !seen.contains(&pos) && view.block(pos)?.is_some_and(joins) {
                seen.insert(pos);
                logs.push(pos);
            }
        }
    }
    Ok(logs)
}

/// Logs are a tree if more natural foliage than crafted wood touches them. So a cabin under a
/// tree's crown is not removed.
fn is_tree(view: &dyn View, logs: &[BlockPos], progress: &Progress) -> Result<bool> {
    static CRAFTED_WOOD: LazyLock<FxHashSet<BlockKind>> = LazyLock::new(|| {
        kinds("#planks #stairs #slabs #doors #fences #walls #wool cobblestone glass glass_pane")
            .collect()
    });
    let (mut foliage, mut carpentry) = (0, 0);
    for pos in logs.iter().flat_map(|log| Direction::ALL.map(|side| log.step(side))) {
        progress.check()?;
        let Some(state) = view.block(pos)? else { continue };
        foliage += usize::from(is_natural_foliage(state));
        carpentry += usize::from(CRAFTED_WOOD.contains(&state.kind()));
    }
    Ok(foliage > carpentry && foliage * LOGS_PER_LEAF >= logs.len())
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

fn is_natural_foliage(state: BlockState) -> bool {
    matches!(PlantPart::of(state), Some(PlantPart::Leaves | PlantPart::Cap))
        && state.get("persistent") != Some("true")
}

/// `minecraft:oak`, for oak logs and oak leaves.
fn species(state: BlockState) -> Option<&'static str> {
    let (species, part) = state.kind().name().rsplit_once('_')?;
    matches!(part, "log" | "wood" | "leaves").then_some(species)
}

/// The 26 neighbours, each with the number of steps to it.
fn around(pos: BlockPos) -> impl Iterator<Item = (BlockPos, u32)> {
    let steps = move |next: BlockPos| (next - pos).to_array().map(i32::unsigned_abs).iter().sum();
    let cube = Bounds::new(pos, pos).grown(1).positions();
    cube.filter(move |&next| next != pos).map(move |next| (next, steps(next)))
}
