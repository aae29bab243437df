//! Telling the logs of trees from those of buildings.

use std::cell::RefCell;
use std::sync::LazyLock;

use chunkwright_blocks::{BlockKind, BlockState};
use chunkwright_geom::{BlockPos, Bounds, Direction};
use chunkwright_world::{Progress, Result, View};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::class::{PlantPart, kinds};

/// Logs are no tree if there are more than this for each one that touches foliage.
const LOGS_PER_LEAF: usize = 32;
/// The most logs that one of the game's fallen trees has.
const FALLEN_LOGS: usize = 12;

/// What a group of joined logs is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timber {
    Tree,
    /// A few bare logs, such as a stump or a fallen tree.
    Deadwood,
    Building,
}

impl Timber {
    /// Logs are a tree if more natural foliage than crafted wood touches them. So a cabin under a
    /// tree's crown is none.
    pub(super) fn of(view: &dyn View, logs: &[BlockPos], progress: &Progress) -> Result<Self> {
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
        Ok(match logs.len() {
            count if foliage > carpentry && foliage * LOGS_PER_LEAF >= count => Self::Tree,
            ..=FALLEN_LOGS if carpentry == 0 => Self::Deadwood,
            _ => Self::Building,
        })
    }
}

/// Finds out which logs of one view belong to buildings, and remembers it.
pub(crate) struct BuiltLogs<'a> {
    known: RefCell<FxHashMap<BlockPos, bool>>,
    progress: &'a Progress,
}

impl<'a> BuiltLogs<'a> {
    pub(crate) fn new(progress: &'a Progress) -> Self {
        Self { known: RefCell::default(), progress }
    }

    /// Whether the log at this position is one.
    pub(crate) fn contains(&self, view: &dyn View, log: BlockPos) -> Result<bool> {
        let mut known = self.known.borrow_mut();
        if !known.contains_key(&log) {
            let logs = joined_logs(view, log, &mut FxHashSet::default(), self.progress)?;
            let is_built = Timber::of(view, &logs, self.progress)? == Timber::Building;
            known.extend(logs.into_iter().map(|log| (log, is_built)));
        }
        Ok(known[&log])
    }
}

/// The logs that are joined to `first`, also by their corners, as branches are.
pub(super) fn joined_logs(
    view: &dyn View,
    first: BlockPos,
    seen: &mut FxHashSet<BlockPos>,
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

pub(super) fn is_natural_foliage(state: BlockState) -> bool {
    matches!(PlantPart::of(state), Some(PlantPart::Leaves | PlantPart::Cap))
        && state.get("persistent") != Some("true")
}

/// `minecraft:oak`, for oak logs and oak leaves.
pub(super) fn species(state: BlockState) -> Option<&'static str> {
    let (species, part) = state.kind().name().rsplit_once('_')?;
    matches!(part, "log" | "wood" | "leaves").then_some(species)
}

/// The 26 neighbours, each with the number of steps to it.
pub(super) fn around(pos: BlockPos) -> impl Iterator<Item = (BlockPos, u32)> {
    let steps = move |next: BlockPos| (next - pos).to_array().map(i32::unsigned_abs).iter().sum();
    let cube = Bounds::new(pos, pos).grown(1).positions();
    cube.filter(move |&next| next != pos).map(move |next| (next, steps(next)))
}
