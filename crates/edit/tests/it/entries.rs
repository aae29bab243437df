//! The numbers of entries, and undoing by number or by time.

use crate::failing_disk::{Failure, open_on};
use crate::session::{BUILDER, Session, block, cuboid, on_threads, spot};
use crate::worlds::*;
use bytesize::ByteSize;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::EntryFilter::{Number, Since};
use chunkwright_edit::Way::{Redo, Undo};
use chunkwright_edit::{Error, HistoryConfig, Mask};
use chunkwright_fs::Disk;
use chunkwright_geom::Seed;
use chunkwright_testkit::{Dimension, TempDir, copy_folder};
use chunkwright_world::Access;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const DIRT: &str = "minecraft:dirt";

fn row(dir: &TempDir) -> [String; 4] {
    [0, 1, 2, 3].map(|x| Dimension::open(dir).block([x, 0, 0]).to_string())
}

#[test]
fn an_entry_keeps_its_number_whatever_happens_to_the_history() {
    let dir = flat(0..=0);
    // Room for a few entries, so that old ones go and shared files are compacted.
    let config =
        HistoryConfig { max_size: ByteSize(6_000), keep_days: 0, ..HistoryConfig::default() };
    let open = || Session::on(Disk::default(), &dir, Access::Write, &config).unwrap();
    let (mut session, mut made, mut was_pruned) = (open(), Vec::new(), false);
    for step in 0..200 {
        let draw = Seed(3).derive(step).0;
        match draw % 16 {
            0 => drop(session.try_back(2, Spare).unwrap()),
            1 => drop(session.redo(BUILDER, 1, Spare, &Default::default()).unwrap()),
            2 => {
                if let Some(&oldest) = session.numbers(BUILDER)[0].first() {
                    session.play(Undo, Number(oldest)).unwrap();
                }
            }
            3 => {
                session.save().unwrap();
                drop(session);
                session = open();
            }
            4 if draw.is_multiple_of(3) => drop(session.clear_history(BUILDER).unwrap()),
            _ => {
                let (at, builder) = ([step as i32 % 16, step as i32 / 16, 0], [BUILDER, "bob"]);
                let builder = builder[usize::from(draw % 16 == 5)];
                let outcome = session.change(builder, spot(at), &Mask::Any, &block(STONE)).unwrap();
                made.push(spot(at));
                assert_eq!(outcome.entry, Some(made.len() as u64));
            }
        }
        was_pruned |= session.take_notices().concat().contains("passed its limit");
        for stacks in [BUILDER, "bob"].map(|builder| session.history(builder)) {
            assert!(stacks.undo.is_sorted_by_key(|entry| entry.number));
            for entry in stacks.undo.iter().chain(&stacks.redo) {
                assert_eq!(entry.bounds, Some(made[entry.number as usize - 1]), "step {step}");
            }
        }
    }
    assert!(was_pruned);
}

#[test]
fn a_saved_number_is_not_used_again_after_a_failure_at_any_operation() {
    let start = flat(0..=0);
    assert_eq!(Session::open(&start).set(spot([0; 3]), STONE).entry, Some(1));
    let attempt = |nth| {
        let (dir, (disk, operations)) = (copy_folder(&start), Failure::Dead.at(nth));
        let session = open_on(disk, &dir).unwrap();
        let _ = session.clear_history(BUILDER).and_then(|_| session.save());
        drop(session);
        assert_eq!(Session::open(&dir).set(spot([1, 0, 0]), STONE).entry, Some(2));
        (operations.load(Relaxed) > nth).then_some(())
    };
    assert!(on_threads(1, || (0..).map_while(attempt).count()) > 4);
}

#[test]
fn one_entry_is_undone_and_redone_beneath_later_work() {
    let dir = flat(0..=0);
    let session = Session::open(&dir);
    session.set(cuboid([0; 3], [2, 0, 0]), STONE);
    session.set(cuboid([2, 0, 0], [3, 0, 0]), DIRT);
    let outcome = session.play(Undo, Number(1)).unwrap().outcome;
    assert_eq!((outcome.changed, outcome.skipped.conflict), (2, 1));
    assert_eq!(row(&dir), [AIR, AIR, DIRT, DIRT]);
    for (way, number) in [(Undo, 1), (Redo, 2), (Undo, 3)] {
        assert!(matches!(session.play(way, Number(number)), Err(Error::NoEntry(_))));
    }

    drop(session);
    let session = Session::open(&dir);
    assert_eq!(session.numbers(BUILDER), [[2], [1]]);
    session.play(Redo, Number(1)).unwrap();
    assert_eq!(row(&dir), [STONE, STONE, DIRT, DIRT]);
    assert_eq!(session.numbers(BUILDER)[0], [1, 2]);
    session.try_back(2, Spare).unwrap();
    assert_eq!(row(&dir), [AIR; 4]);
}

#[test]
fn a_time_takes_back_the_edits_since_then_and_no_older_ones() {
    let dir = copy_folder(crate::stored_history::sample(1));
    let session = Session::open(&dir);
    session.set(spot([9, 0, 0]), STONE);
    session.set(spot([9, 0, 0]), DIRT);
    let [old, new, _] = &session.history(BUILDER).undo[..] else { panic!() };
    assert!(old.time() < new.time(), "the clock is behind that of the sample");
    let later = new.time() + Duration::from_secs(3600);
    assert!(session.play(Undo, Since(later)).unwrap().entries.is_empty());
    assert_eq!(session.play(Undo, Since(new.time())).unwrap().entries.len(), 2);
    assert_eq!(session.numbers(BUILDER)[0], [old.number]);
    assert_eq!(Dimension::open(&dir).block([9, 0, 0]), AIR);
}
