//! The tools show progress, stop when they are cancelled, and read nothing where no chunk is. Work
//! is measured in blocks read.

use std::cell::Cell;

use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, ChunkPos, Height, Seed};
use chunkwright_terrain::{Footprint, Materials, Plan, clearance, foundation, settle};
use chunkwright_world::{Error, Progress, Result, View};

use crate::scene::Scene;

type Tool = fn(&dyn View, &Footprint, u32, &Progress) -> Result<Plan>;

const TOOLS: [Tool; 3] = [
    |view, plot, depth, progress| foundation(view, plot, depth, &grass(), Seed::new(1), progress),
    |view, plot, height, progress| clearance(view, plot, height, &grass(), Seed::new(1), progress),
    |view, plot, height, progress| settle(view, plot, height, 0, Seed::new(1), progress),
];

fn grass() -> Materials {
    Materials::suiting(&Scene::default(), BlockPos::default()).unwrap()
}

/// A scene that counts its reads, and cancels the work at one of them.
struct Counting<'a> {
    scene: &'a Scene,
    reads: Cell<u64>,
    cancel_at: u64,
    progress: Progress,
}

impl<'a> Counting<'a> {
    fn new(scene: &'a Scene, cancel_at: u64) -> Self {
        Self { scene, reads: Cell::new(0), cancel_at, progress: Progress::default() }
    }
}

impl View for Counting<'_> {
    fn height(&self) -> Height {
        self.scene.height()
    }

    fn block(&self, pos: BlockPos) -> Result<Option<BlockState>> {
        if self.reads.replace(self.reads.get() + 1) == self.cancel_at {
            self.progress.cancel();
        }
        self.scene.block(pos)
    }

    fn has_chunk(&self, pos: ChunkPos) -> Result<bool> {
        Ok(pos.x.abs().max(pos.z.abs()) < 8)
    }
}

#[test]
fn each_stage_of_a_tool_shows_progress_and_stops_when_cancelled() {
    let land = Scene::default().fill([-44, -3, -44], [44, 0, 44], "dirt");
    let places = (-40..40).step_by(9).flat_map(|x| (-40..40).step_by(9).map(move |z| [x, 1, z]));
    let forest = places.fold(land, |scene, pos| scene.tree(pos, "oak"));
    let plot = Footprint::new([-40, 0, -40].into(), [80, 80], 0).unwrap();
    for tool in TOOLS {
        let whole = Counting::new(&forest, u64::MAX);
        tool(&whole, &plot, 4, &whole.progress).unwrap();
        assert!(whole.progress.total() >= 36 && whole.progress.done() == whole.progress.total());

        let tenth = whole.reads.get() / 10;
        for cancel_at in (0..10).map(|tenths| tenths * tenth) {
            let view = Counting::new(&forest, cancel_at);
            assert!(matches!(tool(&view, &plot, 4, &view.progress), Err(Error::Cancelled)));
            assert!(view.reads.get() - cancel_at < tenth, "after {cancel_at} reads");
        }
    }
}

#[test]
fn only_the_rim_is_read_where_no_chunk_is() {
    let (scene, plot) = (Scene::default(), Footprint::new([999, 0, 999].into(), [512, 512], 0));
    for tool in TOOLS {
        let view = Counting::new(&scene, u64::MAX);
        let plan = tool(&view, &plot.unwrap(), 4064, &view.progress).unwrap();
        assert_eq!(plan.blocks().count(), 0);
        assert!(view.reads.get() < 4 * 513 * 20, "{} reads", view.reads.get());
    }
}
