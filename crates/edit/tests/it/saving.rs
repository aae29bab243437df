//! Edits that are made while a save is running.

use crate::failing_disk::open_on;
use crate::session::{BUILDER, Session, block, cuboid, on_threads};
use crate::worlds::*;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::{FileChange, Mask};
use chunkwright_fs::Disk;
use chunkwright_testkit::{Dimension, TempDir, copy_folder, snapshot};
use chunkwright_world::Progress;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::{io, thread};

const DIRT: &str = "minecraft:dirt";

/// Sets two blocks, and saves. The save stops before its `nth` write or sync of the log or of a
/// cassette, `meanwhile` runs, and that operation then fails if it is to. `None` if there are fewer.
fn interleave(
    dir: &TempDir,
    nth: usize,
    fails: bool,
    meanwhile: impl FnOnce(&Session),
) -> Option<Session> {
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
    let session = open_on(disk, dir).unwrap();
    session.change(BUILDER, cuboid([0; 3], [1, 0, 0]), &Mask::Any, &block(STONE)).unwrap();
    left.store(nth, SeqCst);
    let was_stopped = thread::scope(|scope| {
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
        assert_eq!(saving.join().unwrap().is_err(), fails && was_stopped);
        was_stopped
    });
    was_stopped.then_some(session)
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
