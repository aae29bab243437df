//! Edits that are made while a save is running.

use crate::session::{BUILDER, Session, block, cuboid, on_threads};
use crate::worlds::*;
use bytesize::ByteSize;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::{FileChange, HistoryConfig, Mask};
use chunkwright_fs::Disk;
use chunkwright_testkit::{Dimension, TempDir, copy_folder, snapshot};
use chunkwright_world::{Access, Progress};
use parking_lot::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::{io, thread};

const DIRT: &str = "minecraft:dirt";

/// Sets two blocks, and runs `meanwhile` during their save, as [`pause_save`] does.
fn interleave(
    dir: &TempDir,
    nth: usize,
    fails: bool,
    meanwhile: impl FnOnce(&Session),
) -> Option<Session> {
    let edit = |session: &Session| {
        session.change(BUILDER, cuboid([0; 3], [1, 0, 0]), &Mask::Any, &block(STONE)).unwrap();
    };
    let (session, is_saved) = pause_save(dir, edit, (nth, fails), meanwhile)?;
    assert_eq!(is_saved, !fails);
    Some(session)
}

/// Makes `edits` in a history that keeps one entry for each builder, and saves. The save stops
/// before its `nth` operation on the history's files, `meanwhile` runs, and that operation then
/// fails if it is to. Says whether the save worked. `None` if there are fewer operations.
fn pause_save(
    dir: &TempDir,
    edits: impl FnOnce(&Session),
    (nth, fails): (usize, bool),
    meanwhile: impl FnOnce(&Session),
) -> Option<(Session, bool)> {
    let ((stopped, has_stopped), (go_on, may_go_on)) = (mpsc::channel(), mpsc::channel::<()>());
    let (left, may_go_on) = (Arc::new(AtomicUsize::new(usize::MAX)), Mutex::new(may_go_on));
    let (countdown, ended) = (left.clone(), stopped.clone());
    let disk = Disk::watched(move |_, path| {
        if !path.parent().unwrap().ends_with("history") || countdown.fetch_sub(1, SeqCst) != 0 {
            return Ok(());
        }
        stopped.send(true).unwrap();
        may_go_on.lock().recv().unwrap_err();
        if fails { Err(io::Error::other("the disk has failed")) } else { Ok(()) }
    });
    let config = HistoryConfig { max_size: ByteSize(1), keep_days: 0, ..HistoryConfig::default() };
    let session = Session::on(disk, dir, Access::Write, &config).unwrap();
    edits(&session);
    left.store(nth, SeqCst);
    let (was_stopped, is_saved) = thread::scope(|scope| {
        let saving = scope.spawn(|| {
            let saved = on_threads(1, || session.save());
            ended.send(false).unwrap();
            saved
        });
        let was_stopped = has_stopped.recv().unwrap();
        if was_stopped {
            meanwhile(&session);
        }
        drop(go_on);
        (was_stopped, saving.join().unwrap().is_ok())
    });
    assert!(is_saved || was_stopped);
    was_stopped.then_some((session, is_saved))
}

fn row(dir: &TempDir) -> [String; 3] {
    [0, 1, 2].map(|x| Dimension::open(dir).block([x, 0, 0]).to_string())
}

#[test]
fn an_edit_during_a_save_waits_for_the_next_one_or_is_rolled_back_with_it() {
    for fails in [false, true] {
        let attempt = |nth| {
            let dir = flat(0..=0);
            let (before, file) = (snapshot(&dir), dir.path().join("chunkwright/attached"));
            let session = interleave(&dir, nth, fails, |session| {
                let edit = session.run("bob", &Progress::default(), |edit| {
                    edit.attach([FileChange::write_bytes(file.clone(), vec![1])]);
                    edit.change(&cuboid([1, 0, 0], [2, 0, 0]).into(), &Mask::Any, &block(DIRT))
                });
                edit.unwrap();
            })?;
            let killed = copy_folder(&dir);
            assert_eq!(Session::open(&killed).history("bob").undo.len(), 0);
            assert_eq!(row(&killed), if fails { [AIR; 3] } else { [STONE, STONE, AIR] });
            assert!(!killed.path().join("chunkwright/attached").exists());

            session.save().unwrap();
            drop(session);
            assert_eq!(row(&dir), if fails { [AIR; 3] } else { [STONE, DIRT, DIRT] });
            assert_eq!(file.exists(), !fails);
            let session = Session::open(&dir);
            session.undo("bob", 1, Spare, &Progress::default()).unwrap();
            session.try_back(1, Spare).unwrap();
            before.assert_same(&snapshot(&dir));
            Some(())
        };
        assert!((0..).map_while(attempt).count() >= 6);
    }
}

#[test]
fn an_edit_can_be_undone_while_its_cassette_is_being_moved() {
    // Only the last one stays in the history, so the save compacts the file that they share.
    let edits = |session: &Session| {
        for n in 0..20 {
            let name = [DIRT, STONE][n % 2];
            session.change(BUILDER, cuboid([0; 3], [1, 0, 0]), &Mask::Any, &block(name)).unwrap();
        }
    };
    for fails in [false, true] {
        let attempt = |nth| {
            let dir = flat(0..=0);
            let (session, is_saved) = pause_save(&dir, edits, (nth, fails), |session| {
                session.undo(BUILDER, 1, Spare, &Progress::default()).unwrap();
            })?;
            session.save().unwrap();
            drop(session);
            if is_saved {
                assert_eq!(row(&dir), [DIRT, DIRT, AIR], "operation {nth}");
                let session = Session::open(&dir);
                assert_eq!(session.numbers(BUILDER), [vec![], vec![20]], "operation {nth}");
                assert_eq!(session.forward(Spare).changed, 2);
            }
            Some(is_saved)
        };
        let saved = Vec::from_iter((0..).map_while(attempt));
        assert!(saved.iter().filter(|&&it| it).count() >= 6, "{saved:?}");
    }
}

#[test]
fn an_edit_can_be_undone_while_it_is_being_saved() {
    for fails in [false, true] {
        let attempt = |nth| {
            let dir = flat(0..=0);
            let before = snapshot(&dir);
            let session = interleave(&dir, nth, fails, |session| {
                assert_eq!(
                    session.undo(BUILDER, 1, Spare, &Progress::default()).unwrap().outcome.changed,
                    2
                );
            })?;
            session.save().unwrap();
            before.assert_same(&snapshot(&dir));
            drop(session);
            let redone = Session::open(&dir).redo(BUILDER, 1, Spare, &Progress::default());
            assert_eq!(redone.unwrap().outcome.changed, if fails { 0 } else { 2 });
            Some(())
        };
        assert!((0..).map_while(attempt).count() >= 6);
    }
}
