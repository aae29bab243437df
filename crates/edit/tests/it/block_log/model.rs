//! Lookups and rollbacks against a plain list of changes.

use super::by;
use crate::session::{Session, block, cuboid};
use crate::worlds::*;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::{Action, LogFilter, Mask, Way};
use chunkwright_geom::{BlockPos, Bounds, Seed};
use chunkwright_testkit::{Dimension, TempDir};
use chunkwright_world::{DimensionId, Progress};
use std::collections::BTreeMap;

const BUILDERS: [&str; 3] = ["ann", "bob", "eve"];
const BLOCKS: [&str; 4] = [AIR, STONE, "minecraft:glass", "minecraft:dirt"];

type Blocks = BTreeMap<BlockPos, &'static str>;

#[derive(Clone, Debug)]
struct Change {
    /// Which click or edit it is a part of.
    step: usize,
    builder: &'static str,
    pos: BlockPos,
    sides: [&'static str; 2],
}

struct Model {
    seed: Seed,
    blocks: Blocks,
    changes: Vec<Change>,
}

impl Model {
    fn below(&mut self, limit: usize) -> usize {
        self.seed = self.seed.derive(1);
        self.seed.0 as usize % limit
    }

    /// A box among the 32 blocks around a corner of four chunks and two sections.
    fn area(&mut self) -> Bounds {
        let [a, b] =
            [(); 2].map(|()| [4, 2, 4].map(|side| self.below(side) as i32 - side as i32 / 2));
        cuboid(a, b)
    }

    fn build(seed: u64, dir: &TempDir) -> (Self, Session) {
        let all = cuboid([-2, -1, -2], [1, 0, 1]).positions();
        let blocks = all.map(|pos| (pos, if pos.y < 0 { STONE } else { AIR })).collect();
        let (mut model, mut session) =
            (Self { seed: Seed(seed), blocks, changes: Vec::new() }, Session::open(dir));
        for step in 0..30 {
            let (builder, name, mut area) =
                (BUILDERS[model.below(3)], BLOCKS[model.below(4)], model.area());
            if model.below(3) == 0 {
                session.change(builder, area, &Mask::Any, &block(name)).unwrap();
            } else {
                area.max = area.min;
                session.click(builder, area, &block(name)).unwrap();
            }
            for pos in area.positions() {
                let sides = [model.blocks.insert(pos, name).unwrap(), name];
                model.changes.extend((sides[0] != name).then_some(Change {
                    step,
                    builder,
                    pos,
                    sides,
                }));
            }
            match model.below(12) {
                0 => session.index(),
                1 => {
                    session.close();
                    session = Session::open(dir);
                }
                _ => {}
            }
        }
        (model, session)
    }

    /// A filter, and the same as a test.
    fn filter(&mut self) -> (LogFilter, impl Fn(&Change) -> bool + use<>) {
        let builder = BUILDERS.get(self.below(4)).copied();
        let area = (self.below(2) == 0).then(|| self.area());
        let (action, excluded) = (
            [Action::Placed, Action::Broke].get(self.below(6)).copied(),
            BLOCKS.get(self.below(12)).copied(),
        );
        let filter = LogFilter {
            area: area.map(|area| (DimensionId::overworld(), area.into())),
            actions: Vec::from_iter(action),
            excluded: Vec::from_iter(excluded.map(String::from)),
            ..builder.map(by).unwrap_or_default()
        };
        (filter, move |change: &Change| {
            builder.is_none_or(|it| it == change.builder)
                && area.is_none_or(|it| it.contains(change.pos))
                && action.is_none_or(|it| change.sides[usize::from(it == Action::Placed)] != AIR)
                && excluded.is_none_or(|it| !change.sides.contains(&it))
        })
    }

    /// Each block goes back through the changes that are taken, until it is another change's.
    fn rolled_back(&self, takes: impl Fn(&Change) -> bool) -> Blocks {
        let mut blocks = self.blocks.clone();
        for (pos, now) in &mut blocks {
            for change in self.changes.iter().rev().filter(|it| it.pos == *pos) {
                match (*now == change.sides[1], takes(change)) {
                    (true, true) => *now = change.sides[0],
                    (true, false) => break,
                    (false, _) => {}
                }
            }
        }
        blocks
    }
}

#[track_caller]
fn assert_holds(dir: &TempDir, blocks: &Blocks) {
    let game = Dimension::open(dir);
    blocks.iter().for_each(|(pos, name)| assert_eq!(game.block(pos.to_array()), *name, "at {pos}"));
}

#[test]
fn lookups_pages_and_counts_agree_with_a_list() {
    for seed in 0..8 {
        let (dir, progress) = (flat(-1..=0), &Progress::default());
        let (mut model, session) = Model::build(seed, &dir);
        for _ in 0..12 {
            let (filter, takes) = model.filter();
            let expected = Vec::from_iter(model.changes.iter().rev().filter(|it| takes(it)));
            let found = session.logged(&filter);
            assert_eq!(found.len(), expected.len(), "seed {seed}: {filter:?}");
            // The blocks of one edit come in any order.
            let mut rest = found.iter();
            for step in expected.chunk_by(|a, b| a.step == b.step) {
                for row in rest.by_ref().take(step.len()) {
                    let change = step.iter().find(|it| it.pos == row.position).unwrap();
                    assert_eq!(
                        (&*row.builder, &row.sides),
                        (change.builder, &change.sides.map(|it| Some(it.into())))
                    );
                }
            }
            let pages = (0..found.len() as u64)
                .step_by(7)
                .flat_map(|first| session.look_up(&filter, first..first + 7, progress).unwrap());
            assert!(pages.map(|it| it.position).eq(found.iter().map(|it| it.position)));
            assert_eq!(
                session.count_logged(&filter, progress).unwrap().values().sum::<u64>(),
                found.len() as u64
            );
        }
    }
}

#[test]
fn rollbacks_agree_with_a_list_and_can_be_undone() {
    for seed in 100..108 {
        let dir = flat(-1..=0);
        let (mut model, session) = Model::build(seed, &dir);
        for _ in 0..8 {
            let (filter, takes) = model.filter();
            println!("seed {seed}: {filter:?}");
            let outcome = session.roll_back(&filter, Way::Undo);
            assert_holds(&dir, &model.rolled_back(takes));
            if outcome.entry.is_some() {
                session.undo("op", 1, Spare, &Progress::default()).unwrap();
            }
            session.save().unwrap();
            assert_holds(&dir, &model.blocks);
        }
        session.roll_back(&LogFilter::default(), Way::Undo);
        assert_holds(&dir, &model.rolled_back(|_| true));
        session.roll_back(&LogFilter::default(), Way::Redo);
        assert_holds(&dir, &model.blocks);
    }
}
