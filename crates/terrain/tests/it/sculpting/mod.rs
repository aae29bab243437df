//! The tools that shape the land, against plain models of their rules.
//!
//! Each test works around the origin, where four chunks meet. Each edit is made with one thread and
//! with four, and the two results must be the same.

mod heightmaps;
mod loose_blocks;
mod paths;
mod slopes;

use std::collections::BTreeMap;

use chunkwright_blocks::BlockState;
use chunkwright_edit::{Editor, HistoryConfig, Job, Result, Transaction};
use chunkwright_geom::{BlockPos, Bounds, Seed};
use chunkwright_terrain::{BlockClass, Plan, Terrain};
use chunkwright_testkit::TempDir;
use chunkwright_world::{Access, ChunkCache, DimensionId, Progress, View, World};

use crate::landscapes::make;
use crate::scene::{area, state};

/// The top of the ground in a [`Plot::meadow`].
const GRASS: i32 = -41;

/// Two dry runs on one world from -32 to 31, with different numbers of threads.
struct Plot {
    editors: [Editor; 2],
    _folder: TempDir,
}

/// The blocks of a plot from y = -64 to -1.
#[derive(Clone, PartialEq)]
struct Blocks(Vec<BlockState>);

impl Plot {
    /// Grass at [`GRASS`], on three layers of dirt, on stone.
    fn meadow() -> Self {
        let (_, folder) = make(Terrain::Flat, 2, 1);
        let open = |_| {
            let world = World::open(&folder, Access::Read).unwrap();
            Editor::open(world, &HistoryConfig::default()).unwrap()
        };
        let plot = Self { editors: [0, 1].map(open), _folder: folder };
        plot.mound([-32, -32], [31, 31], GRASS);
        plot
    }

    /// Raises or lowers a rectangle of the meadow to `top`.
    fn mound(&self, [x1, z1]: [i32; 2], [x2, z2]: [i32; 2], top: i32) {
        self.fill(&[
            ([x1, -63, z1], [x2, top - 4, z2], "stone"),
            ([x1, top - 3, z1], [x2, top - 1, z2], "dirt"),
            ([x1, top, z1], [x2, top, z2], "grass_block"),
            ([x1, top + 1, z1], [x2, -1, z2], "air"),
        ]);
    }

    fn fill(&self, boxes: &[([i32; 3], [i32; 3], &str)]) {
        let mut plan = Plan::default();
        for &(from, to, block) in boxes {
            let block = state(block);
            area(from, to).positions().for_each(|pos| plan.set(pos, block));
        }
        self.apply(|edit| plan.write(edit));
    }

    /// An oak on the ground at `[x, y, z]`.
    fn tree(&self, [x, y, z]: [i32; 3]) {
        self.fill(&[
            ([x - 2, y + 4, z - 2], [x + 2, y + 6, z + 2], "oak_leaves[distance=1]"),
            ([x, y + 1, z], [x, y + 5, z], "oak_log"),
            ([x, y, z], [x, y, z], "dirt"),
        ]);
    }

    /// Sets each block of a box to one of `blocks` at random.
    fn scatter(&self, bounds: Bounds, blocks: &[&str], seed: u64) {
        let (blocks, mut plan) =
            (Vec::from_iter(blocks.iter().map(|it| state(it))), Plan::default());
        for pos in bounds.positions() {
            plan.set(pos, blocks[Seed::new(seed).at(pos) as usize % blocks.len()]);
        }
        self.apply(|edit| plan.write(edit));
    }

    fn apply(&self, work: impl Fn(&mut Transaction<'_>) -> Result<()> + Sync) {
        let (dimension, progress) = (&DimensionId::overworld(), &Progress::default());
        let job = Job { builder: "a", command: "", dimension, seed: Seed::new(7), progress };
        for (editor, threads) in self.editors.iter().zip([1, 4]) {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| editor.edit(&job, &work)).unwrap();
        }
    }

    /// Makes an edit, and gives the blocks before and after it.
    fn edit(&self, work: impl Fn(&mut Transaction<'_>) -> Result<()> + Sync) -> [Blocks; 2] {
        let before = Blocks::of(&self.editors[0]);
        self.apply(work);
        let [after, other] = self.editors.each_ref().map(Blocks::of);
        assert!(after == other, "the result depends on the number of threads");
        [before, after]
    }

    fn chunks(&self) -> ChunkCache<'_> {
        ChunkCache::new(self.editors[0].world(), &DimensionId::overworld()).unwrap()
    }
}

impl Blocks {
    const BOUNDS: Bounds = Bounds::new(BlockPos::new(-32, -64, -32), BlockPos::new(31, -1, 31));

    fn of(editor: &Editor) -> Self {
        let chunks = ChunkCache::new(editor.world(), &DimensionId::overworld()).unwrap();
        let view = chunks.view();
        Self(Self::BOUNDS.positions().map(|pos| view.block(pos).unwrap().unwrap()).collect())
    }

    fn index(pos: BlockPos) -> usize {
        assert!(Self::BOUNDS.contains(pos), "{pos}");
        let BlockPos { x, y, z } = pos - Self::BOUNDS.min;
        (x + 64 * (z + 64 * y)) as usize
    }

    fn get(&self, pos: BlockPos) -> BlockState {
        self.0[Self::index(pos)]
    }

    fn set(&mut self, pos: BlockPos, block: BlockState) {
        self.0[Self::index(pos)] = block;
    }

    fn name(&self, pos: impl Into<BlockPos>) -> &'static str {
        self.get(pos.into()).kind().name().trim_start_matches("minecraft:")
    }

    fn all(&self, name: &str) -> Vec<BlockPos> {
        let kind = state(name).kind();
        Self::BOUNDS.positions().filter(|&pos| self.get(pos).kind() == kind).collect()
    }

    /// The y of the highest ground in a column.
    fn ground(&self, x: i32, z: i32) -> i32 {
        let class = |y| BlockClass::of(self.get(BlockPos::new(x, y, z)));
        (-64..0).rfind(|&y| class(y) == BlockClass::Ground).unwrap()
    }

    /// The greatest difference in height between neighbouring columns of a rectangle.
    fn steepest(&self, [x1, z1]: [i32; 2], [x2, z2]: [i32; 2]) -> u32 {
        let step = |BlockPos { x, z, .. }| {
            let here = self.ground(x, z);
            here.abs_diff(self.ground(x + 1, z)).max(here.abs_diff(self.ground(x, z + 1)))
        };
        area([x1, 0, z1], [x2 - 1, 0, z2 - 1]).positions().map(step).max().unwrap()
    }

    /// The old and new block of each position that differs.
    fn changes(&self, new: &Self) -> BTreeMap<BlockPos, [&'static str; 2]> {
        let changed = Self::BOUNDS.positions().filter(|&pos| self.get(pos) != new.get(pos));
        changed.map(|pos| (pos, [self.name(pos), new.name(pos)])).collect()
    }

    #[track_caller]
    fn assert_is(&self, model: &Self) {
        let wrong = model.changes(self);
        assert!(wrong.is_empty(), "{} differ: {:?}", wrong.len(), wrong.first_key_value());
    }
}
