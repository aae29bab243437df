//! Runs of edits that make one entry. `failing_disk` and `own_files` make them fail.

use crate::session::{BUILDER, Session, block, cuboid, spot, was_cancelled};
use crate::worlds::*;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::{Error, Mask};
use chunkwright_geom::Seed;
use chunkwright_testkit::{Dimension, copy_folder, snapshot};
use chunkwright_world::Progress;

/// Overlapping edits in several chunks, with a save after each.
fn edit_at_random(session: &Session, seed: u64) {
    let mut draws = (0..).map(|index| Seed(seed).derive(index).0);
    let mut below = |limit: u64| (draws.next().unwrap() % limit) as i32;
    for _ in 0..6 {
        let [a, b] = [(); 2].map(|()| [below(40) - 12, below(6) - 3, below(40) - 12]);
        session.set(cuboid(a, b), [STONE, AIR, "chest", "glowstone"][below(4) as usize]);
    }
}

#[test]
fn a_run_gives_the_blocks_of_its_edits_and_is_undone_exactly_in_one_step() {
    for seed in 0..4 {
        let dir = flat(-1..=2);
        let (before, one_by_one) = (snapshot(&dir), copy_folder(&dir));
        let plain = Session::open(&one_by_one);
        edit_at_random(&plain, seed);
        let after = snapshot(&one_by_one);
        let changed = plain.try_back(9, Spare).unwrap().outcome.changed;

        let session = Session::open(&dir);
        let run = session.begin_atomic().unwrap();
        edit_at_random(&session, seed);
        before.assert_same(&snapshot(&dir));
        let entry = run.commit(&Progress::default()).unwrap().unwrap();
        assert_eq!((entry.number, entry.changed), (1, changed));
        assert!(entry.command.starts_with("//test; //test; //test; and "), "{}", entry.command);
        after.assert_same(&snapshot(&dir));

        drop(session);
        let session = Session::open(&dir);
        assert_eq!(session.numbers(BUILDER)[0], [1]);
        assert_eq!(session.back(Spare).changed, changed);
        before.assert_same(&snapshot(&dir));
        session.forward(Spare);
        after.assert_same(&snapshot(&dir));
    }
}

#[test]
fn a_run_that_is_dropped_or_cancelled_leaves_the_world_and_the_redo_stack() {
    for is_cancelled in [false, true] {
        let dir = flat(-1..=2);
        let session = Session::open(&dir);
        session.set(spot([0, 9, 0]), STONE);
        session.back(Spare);
        let before = snapshot(&dir);

        let run = session.begin_atomic().unwrap();
        edit_at_random(&session, 1);
        assert!(matches!(session.try_back(1, Spare), Err(Error::Atomic)));
        assert!(matches!(session.clear_history(BUILDER), Err(Error::Atomic)));
        assert!(matches!(session.begin_atomic(), Err(Error::Atomic)));
        if is_cancelled {
            let progress = Progress::default();
            progress.cancel();
            assert!(was_cancelled(&run.commit(&progress)));
        } else {
            drop(run);
        }

        // This also saves whatever the run has left in the store.
        assert_eq!(session.forward(Spare).changed, 1);
        session.back(Spare);
        before.assert_same(&snapshot(&dir));
    }
}

#[test]
fn edits_that_cancel_out_leave_no_entry() {
    let dir = flat(0..=0);
    let session = Session::open(&dir);
    // The chunk has lost its light and has been encoded by us, so its bytes can come back.
    for name in [STONE, AIR, STONE] {
        session.set(spot([0; 3]), name);
    }
    let run = session.begin_atomic().unwrap();
    for name in [AIR, STONE] {
        session.change(BUILDER, spot([0; 3]), &Mask::Any, &block(name)).unwrap();
    }
    assert!(run.commit(&Progress::default()).unwrap().is_none());
    assert_eq!(session.numbers(BUILDER)[0], [1, 2, 3]);
    assert_eq!(Dimension::open(&dir).block([0; 3]), STONE);
}
