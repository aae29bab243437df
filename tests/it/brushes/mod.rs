//! Brushes and tools through `//stroke`, against block-by-block models.

mod everywhere;
mod painting;
mod sculpting;
mod tools;

use std::collections::{BTreeMap, HashMap};

use chunkwright_blocks::{BlockState, DataVersion, bare};
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_terrain::BlockClass;
use serde_json::Value;

use crate::support::World;

type Blocks = BTreeMap<BlockPos, BlockState>;

/// Four chunks and two layers of sections, which meet near the middle of the ground.
const AREA: Bounds = Bounds::new(BlockPos::new(-16, -60, -16), BlockPos::new(15, -33, 15));

/// A stroke over the corner where the chunks meet.
const PATH: [BlockPos; 3] =
    [BlockPos::new(-4, -49, -2), BlockPos::new(-1, -48, 0), BlockPos::new(3, -48, 1)];

/// Uneven ground with a pond, a tree, a buried chest and a rough lump of stone in the air.
const LANDSCAPE: &[&str] = &[
    "//pos -16,-60,-16 15,-33,15",
    "//generate -r stone y < -48 + 2 * sin(x / 3) + 2 * cos(z / 2.5) - 1",
    "//naturalize",
    "//pos -16,-56,-16 15,-52,15",
    "//replace air water",
    "//pos -3,-41,-3 3,-37,3",
    "//set 60%stone,40%air",
    "//pos 6,-48,4 6,-44,4",
    "//set oak_log",
    "//pos 5,-43,3 7,-43,5",
    "//set oak_leaves[persistent=true]",
    "//pos 1,-49,-2 1,-49,-2",
    r#"//set chest{Items:[{Slot:0b,id:"minecraft:egg",count:3}]}"#,
];

/// A world, and the blocks that it has in the [`AREA`].
struct Scene {
    world: World,
    blocks: Blocks,
}

impl Scene {
    fn landscape() -> Self {
        Self::flat(LANDSCAPE)
    }

    /// A flat world in which these commands have run.
    fn flat(setup: &[&str]) -> Self {
        let world = World::flat();
        world.edit(&[&["--seed=1"], setup, &["//clearhistory"]].concat());
        Self { blocks: read(&world), world }
    }

    fn at(&self, pos: BlockPos) -> BlockState {
        self.blocks.get(&pos).copied().unwrap_or_default()
    }

    /// A copy of the world in which these commands have run, and the last reply.
    fn after(&self, lines: &[&str]) -> (World, Value) {
        let world = self.world.copy();
        let reply = world.last(&[&["--seed=1"], lines].concat());
        (world, reply)
    }

    /// The blocks that these commands change. The last must count them, and no others.
    #[track_caller]
    fn changes(&self, lines: &[&str]) -> Blocks {
        let (world, reply) = self.after(lines);
        let changes = self.differences(read(&world));
        assert_eq!(reply["changed"], changes.len(), "{lines:?}");
        changes
    }

    /// What a brush changes along the [`PATH`].
    #[track_caller]
    fn stroked(&self, brush: &str) -> Blocks {
        self.changes(&[&format!("/brush {brush}"), &stroke(&PATH)])
    }

    fn differences(&self, blocks: impl IntoIterator<Item = (BlockPos, BlockState)>) -> Blocks {
        blocks.into_iter().filter(|&(pos, block)| self.at(pos) != block).collect()
    }

    /// Compares some changes with a model, which gives the new block at each position that has one.
    #[track_caller]
    fn assert_model(&self, actual: &Blocks, model: impl Fn(BlockPos) -> Option<BlockState>) {
        let expected =
            self.differences(AREA.positions().filter_map(|pos| Some((pos, model(pos)?))));
        assert!(!expected.is_empty(), "the model changes nothing");
        let wrong =
            expected.keys().chain(actual.keys()).find(|it| expected.get(it) != actual.get(it));
        assert_eq!(
            wrong.map(|pos| (pos, actual.get(pos))),
            wrong.map(|pos| (pos, expected.get(pos)))
        );
    }
}

fn read(world: &World) -> Blocks {
    let (overworld, mut known) = (world.overworld(), HashMap::new());
    let mut at = |pos: BlockPos| {
        *known.entry(overworld.block(pos.to_array())).or_insert_with_key(|it| block(it))
    };
    AREA.positions().map(|pos| (pos, at(pos))).collect()
}

fn block(name: &str) -> BlockState {
    DataVersion::NEWEST.release().parse(name).unwrap().state()
}

fn name(block: BlockState) -> &'static str {
    bare(block.kind().name())
}

fn is_ground(block: BlockState) -> bool {
    BlockClass::of(block) == BlockClass::Ground
}

fn stroke(positions: &[BlockPos]) -> String {
    positions.iter().fold("//stroke".into(), |line, pos| format!("{line} {pos}"))
}

fn distance(a: BlockPos, b: BlockPos) -> f64 {
    f64::from((a - b).to_array().iter().map(|length| length * length).sum::<i32>()).sqrt()
}

/// Whether the sphere of `//sphere` holds a block at any position of the [`PATH`].
fn in_spheres(pos: BlockPos, radius: f64) -> bool {
    PATH.iter().any(|&at| distance(pos, at) <= radius + 0.5)
}

/// The offsets of the blocks within `reach` along each axis.
fn cube(reach: i32) -> impl Iterator<Item = BlockPos> {
    Bounds::new(BlockPos::default(), BlockPos::default()).grown(reach).positions()
}
