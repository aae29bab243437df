//! The trees of the hills. Each chunk generates all the trees near it, and keeps the blocks that
//! lie within it.

use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, Bounds, Direction, Seed};
use rustc_hash::FxHashMap;

use super::habitat::pick;
use super::relief::Relief;
use crate::class::{LEAF_REACH, block};

/// The side of the squares that each hold at most one tree.
const PLOT: i32 = 5;
/// No crown is wider than this around its trunk.
const CROWN: i32 = 4;

pub(super) struct Species {
    log: &'static str,
    leaves: &'static str,
    /// The least number of bare logs beneath the crown. A tree may have two more.
    stem: i32,
    /// The square of the radius of each layer of the crown, from the bottom up.
    crown: &'static [i32],
}

pub(super) const OAK: Species =
    Species { log: "oak_log", leaves: "oak_leaves", stem: 2, crown: &[6, 7, 3, 1] };
pub(super) const GREAT_OAK: Species = Species { stem: 3, crown: &[6, 12, 13, 11, 6, 2], ..OAK };
pub(super) const BIRCH: Species =
    Species { log: "birch_log", leaves: "birch_leaves", stem: 3, crown: &[4, 6, 5, 2, 1] };
pub(super) const CHERRY: Species =
    Species { log: "cherry_log", leaves: "cherry_leaves", stem: 3, crown: &[12, 17, 13, 7, 2] };
pub(super) const SPRUCE: Species =
    Species { log: "spruce_log", leaves: "spruce_leaves", stem: 1, crown: &[6, 2, 5, 1, 2, 1, 0] };
pub(super) const TALL_SPRUCE: Species =
    Species { stem: 2, crown: &[10, 5, 8, 2, 5, 2, 4, 1, 1, 0, 0], ..SPRUCE };

/// The logs and leaves of the trees around `area`. Only the leaves within its columns are sure to
/// have the right `distance`.
pub(super) fn grow(relief: &Relief, seed: Seed, area: Bounds) -> FxHashMap<BlockPos, BlockState> {
    let Bounds { min, max } = area.grown(CROWN + i32::from(LEAF_REACH));
    let plots = |low: i32, high: i32| low.div_euclid(PLOT)..=high.div_euclid(PLOT);
    let mut wood = Wood::default();
    for (x, z) in plots(min.z, max.z).flat_map(|z| plots(min.x, max.x).map(move |x| (x, z))) {
        let draw = |n| seed.at(BlockPos::new(x, n, z));
        // A free row between the plots keeps trunks from touching.
        let within = |plot, n| plot * PLOT + (draw(n) % (PLOT as u32 - 1)) as i32;
        let (x, z) = (within(x, 0), within(z, 1));
        let column = relief.column(x, z);
        let is_glade = column.patch > 0.45;
        if let Some(species) = pick(column.habitat.trees, draw(2) % 100)
            && !is_glade
            && !super::is_steep(column.height, |dx, dz| relief.column(x + dx, z + dz).height)
        {
            let foot = BlockPos::new(x, column.height + 1, z);
            wood.plant(species, foot, species.stem + (draw(3) % 3) as i32, seed.derive(1));
        }
    }
    wood.finish(relief)
}

#[derive(Default)]
struct Wood {
    logs: FxHashMap<BlockPos, BlockState>,
    leaves: FxHashMap<BlockPos, BlockState>,
}

impl Wood {
    fn plant(&mut self, species: &Species, foot: BlockPos, stem: i32, seed: Seed) {
        let (log, leaves) = (block(species.log), block(species.leaves));
        let logs = stem + species.crown.len() as i32 - 2;
        self.logs.extend((0..logs).map(|dy| (foot.offset(0, dy, 0), log)));
        for (dy, &layer) in (stem..).zip(species.crown) {
            let (centre, reach) = (foot.offset(0, dy, 0), layer.isqrt());
            let square =
                Bounds::new(centre.offset(-reach, 0, -reach), centre.offset(reach, 0, reach));
            for pos in square.positions() {
                let BlockPos { x, z, .. } = pos - centre;
                let spare = layer - x * x - z * z;
                if spare >= 0 && (spare > layer / 4 || layer < 2 || !seed.at(pos).is_multiple_of(4))
                {
                    self.leaves.entry(pos).or_insert(leaves);
                }
            }
        }
    }

    /// Sets each leaf's distance from a log as the game does, and drops the leaves that would
    /// decay.
    fn finish(self, relief: &Relief) -> FxHashMap<BlockPos, BlockState> {
        let Self { logs: mut blocks, mut leaves } = self;
        let mut heights = FxHashMap::default();
        leaves.retain(|&BlockPos { x, y, z }, _| {
            y > *heights.entry((x, z)).or_insert_with(|| relief.column(x, z).height)
                && !blocks.contains_key(&BlockPos::new(x, y, z))
        });
        let mut front: Vec<_> = blocks.keys().copied().collect();
        for distance in (1..=LEAF_REACH).map(|distance| distance.to_string()) {
            let next = front.iter().flat_map(|pos| Direction::ALL.map(|side| pos.step(side)));
            let reach = |pos| {
                blocks.insert(pos, leaves.remove(&pos)?.with("distance", &distance)?);
                Some(pos)
            };
            front = next.filter_map(reach).collect();
        }
        blocks
    }
}
