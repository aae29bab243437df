//! The tools in forests and rivers that the game generated.

use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, Bounds, Height, Seed};
use chunkwright_terrain::{Footprint, Mode, Plan, Tolerance, ground, level, settle};
use chunkwright_testkit::Dimension;
use chunkwright_world::{Access, ChunkCache, DimensionId, Progress, Result, View, World};

use crate::scene::{name, steps_to_log};

/// Each world, with the lowest x and z of a square of 128 blocks in it.
const WORLDS: [(&str, i32, i32); 4] = [
    ("26.1.2-paper", -64, -64),
    ("26.2-fabric", -64, 32),
    ("1.21.11-vanilla", 1040, 300),
    ("1.20.4-paper", 100, -648),
];

fn columns(x: i32, z: i32, step: usize) -> impl Iterator<Item = BlockPos> {
    let along = move |from| (from..from + 128).step_by(step);
    along(x).flat_map(move |x| along(z).map(move |z| BlockPos::new(x, 319, z)))
}

#[test]
fn ground_is_never_a_tree() {
    let Some(path) = chunkwright_testkit::world(WORLDS[0].0) else { return };
    let (world, reader) = (World::open(&path, Access::Read).unwrap(), Dimension::overworld(&path));
    let chunks = ChunkCache::new(&world, &DimensionId::overworld()).unwrap();
    let (view, mut shaded, mut wet) = (chunks.view(), 0, 0);
    for from in columns(-64, -64, 5) {
        let find = |mode| ground(&view, from, mode).unwrap();
        let pos = find(Mode::Solid).xor(find(Mode::UnderWater)).unwrap();
        let block = reader.block(pos.to_array());
        assert!(
            !["_log", "_leaves", "water", "air"].iter().any(|it| block.contains(it)),
            "{block}"
        );
        shaded +=
            usize::from((1..9).any(|dy| name(&view, pos.offset(0, dy, 0)).ends_with("leaves")));
        wet += usize::from(find(Mode::Liquid).is_some());
    }
    assert!(shaded > 50 && wet > 10, "{shaded} {wet}");
}

struct After<'a>(&'a dyn View, &'a Plan);

impl View for After<'_> {
    fn height(&self) -> Height {
        self.0.height()
    }

    fn block(&self, pos: BlockPos) -> Result<Option<BlockState>> {
        Ok(self.1.get(pos).or(self.0.block(pos)?))
    }
}

#[test]
fn settling_leaves_no_leaf_or_log_without_its_tree_and_the_plate_meets_the_ground() {
    let mut felled = 0;
    for (folder, x, z) in WORLDS {
        let Some(path) = chunkwright_testkit::world(folder) else { return };
        let world = World::open(path, Access::Read).unwrap();
        let chunks = ChunkCache::new(&world, &DimensionId::overworld()).unwrap();
        let before = &chunks.view();
        for from in columns(x + 8, z + 8, 43) {
            let found = level(before, from, [13, 9], Tolerance::UNLIMITED, Mode::UnderAir);
            let centre = found.unwrap().unwrap().offset(0, 1, 0);
            let footprint = Footprint::new(centre.offset(-6, 0, -4), [13, 9], 1).unwrap();
            let plan =
                settle(before, &footprint, 8, 0, Seed::new(1), &Progress::default()).unwrap();
            let after = &After(before, &plan);
            felled += plan.blocks().filter(|&(pos, _)| name(before, pos).ends_with("_log")).count();
            check_trees(before, after, Bounds::new(centre, centre).grown(20));

            let bed =
                [Mode::Solid, Mode::UnderWater].map(|mode| ground(before, centre, mode).unwrap());
            for y in bed[0].or(bed[1]).unwrap().y..centre.y {
                let pos = BlockPos { y, ..centre };
                assert!(after.block(pos).unwrap().unwrap().is_solid(), "{folder}: a gap at {pos}");
            }
        }
    }
    assert!(felled > 200, "{felled}");
}

fn check_trees(before: &dyn View, after: &dyn View, area: Bounds) {
    for pos in area.positions() {
        let block = name(after, pos);
        if block.ends_with("_leaves") {
            let (old, new) = (steps_to_log(before, pos), steps_to_log(after, pos));
            assert!(new.is_some() || old.is_none(), "the leaf at {pos} has lost its tree");
            let stored = after.block(pos).unwrap().unwrap().get("distance").unwrap();
            assert!(new == old || stored.parse().ok() == new, "{pos} has the distance {stored}");
        } else if block.ends_with("_log") {
            let below = pos.offset(0, -1, 0);
            let is_cut = name(before, below) == block && name(after, below) != block;
            assert!(!is_cut, "the log at {pos} floats");
        }
    }
}
