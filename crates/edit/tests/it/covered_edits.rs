//! Builders who build over each other, and undo in any order.

use crate::session::{Session, block, chest_of, cuboid};
use crate::worlds::*;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::Mask;
use chunkwright_testkit::{Dimension, TempDir, Value};
use chunkwright_world::Progress;

const BUILDERS: [&str; 3] = ["ann", "bob", "cy"];

/// The row of blocks in which they build, across a chunk's border.
fn row(dir: &TempDir) -> Vec<(String, Option<Value>)> {
    let game = Dimension::open(dir);
    (-4..4).map(|x| (game.block([x, -1, 0]), game.block_entity([x, -1, 0]))).collect()
}

/// A world in which these of the builders have built, in their order.
fn built_by(builders: &[usize]) -> TempDir {
    let dir = flat(-1..=0);
    Dimension::open(&dir).put_chest([0, -1, 0], &[("minecraft:egg", 5)]);
    let session = Session::open(&dir);
    let edits = [(-4, 1, chest_of(3)), (-2, 3, block("glass")), (-1, 2, block("dirt"))];
    for (index, (west, east, changer)) in
        edits.iter().enumerate().filter(|it| builders.contains(&it.0))
    {
        session
            .change(BUILDERS[index], cuboid([*west, -1, 0], [*east, -1, 0]), &Mask::Any, changer)
            .unwrap();
    }
    session.close();
    dir
}

#[test]
fn undoing_in_any_order_leaves_only_the_work_of_the_others_and_redo_reverses_that() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let (dir, progress) = (built_by(&[0, 1, 2]), &Progress::default());
        let stages = Vec::from_iter((0..=3).map(|undone| row(&built_by(&order[undone..]))));
        assert_ne!(stages[0], stages[3]);
        for (step, builder) in order.into_iter().enumerate() {
            let session = Session::open(&dir);
            session.undo(BUILDERS[builder], 1, Spare, progress).unwrap();
            session.close();
            assert_eq!(row(&dir), stages[step + 1], "undo {step} of {order:?}");
        }
        for (step, builder) in order.into_iter().enumerate().rev() {
            let session = Session::open(&dir);
            session.redo(BUILDERS[builder], 1, Spare, progress).unwrap();
            session.close();
            assert_eq!(row(&dir), stages[step], "redo {step} of {order:?}");
        }
    }
}
