//! Keeping leaves from decaying. The game removes a leaf whose `distance` from a log is 7.

use std::collections::VecDeque;
use std::sync::LazyLock;

use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, Direction};
use chunkwright_world::{Result, View};
use rustc_hash::FxHashMap;

use crate::class::{LEAF_REACH, kinds};
use crate::plan::PlanBuilder;

/// The `distance` of each state of each leaf, and 0 for logs.
static DISTANCES: LazyLock<FxHashMap<BlockState, u8>> = LazyLock::new(|| {
    let distance = |state: BlockState| state.get("distance").and_then(|it| it.parse().ok());
    let states = kinds("#logs #leaves").flat_map(|kind| kind.states());
    states.map(|state| (state, distance(state).unwrap_or(0))).collect()
});

pub(super) fn is_log(state: BlockState) -> bool {
    DISTANCES.get(&state) == Some(&0)
}

pub(super) fn is_leaf(state: BlockState) -> bool {
    DISTANCES.get(&state).is_some_and(|&distance| distance > 0)
}

/// The crown without the leaves that are too far from the tree's own logs.
pub(super) fn supported(
    wood: &[(BlockPos, BlockState)],
    mut crown: Vec<(BlockPos, BlockState)>,
) -> Vec<(BlockPos, BlockState)> {
    let mut unreached = FxHashMap::from_iter(crown.iter().copied().filter(|it| is_leaf(it.1)));
    crown.retain(|&(_, state)| !is_leaf(state));
    for (pos, _) in wood {
        unreached.remove(pos);
    }
    let mut front = Vec::from_iter(wood.iter().filter(|it| is_log(it.1)).map(|it| it.0));
    for distance in 1..=LEAF_REACH {
        let next = front.iter().flat_map(|pos| Direction::ALL.map(|side| pos.step(side)));
        let reached = Vec::from_iter(next.filter_map(|pos| unreached.remove_entry(&pos)));
        front = reached.iter().map(|&(pos, _)| pos).collect();
        crown.extend(reached.into_iter().map(|(pos, leaf)| (pos, at_most(leaf, distance))));
    }
    crown
}

/// Lowers the distances that a new tree has shortened: those of its neighbours' leaves, and those
/// of its own leaves that are nearer to a neighbour's logs.
pub(super) fn update_distances(
    draft: &mut PlanBuilder<'_>,
    tree: impl Iterator<Item = BlockPos>,
) -> Result<()> {
    let read = |draft: &PlanBuilder<'_>, pos| -> Result<_> {
        Ok(draft.block(pos)?.and_then(|state| Some((pos, state, *DISTANCES.get(&state)?))))
    };
    let mut queue = VecDeque::from_iter(tree);
    while let Some(pos) = queue.pop_front() {
        let Some(own) = read(draft, pos)? else { continue };
        for side in Direction::ALL {
            let Some(other) = read(draft, pos.step(side))? else { continue };
            let ((.., near), (far_pos, leaf, far)) =
                if own.2 < other.2 { (own, other) } else { (other, own) };
            if far > near + 1 {
                draft.put(far_pos, at_most(leaf, near + 1))?;
                queue.push_back(far_pos);
                if far_pos == pos {
                    break;
                }
            }
        }
    }
    Ok(())
}

fn at_most(leaf: BlockState, distance: u8) -> BlockState {
    const VALUES: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "7"];
    let distance = DISTANCES.get(&leaf).map_or(distance, |&own| own.min(distance));
    leaf.with("distance", VALUES[usize::from(distance)]).unwrap_or(leaf)
}
