//! Files of ours that are attached to an edit are saved and rolled back with it.

use crate::failing_disk::{Failure, open_on};
use crate::session::{BUILDER, Session, block, on_threads, spot};
use crate::worlds::*;
use chunkwright_edit::{FileChange, Mask, Result};
use chunkwright_fs::Disk;
use chunkwright_testkit::{Dimension, Layer, TempDir, copy_folder, files};
use chunkwright_world::{Access, Progress};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

const OLD: [&str; 2] = ["removed=old", "replaced=old"];
const NEW: [&str; 2] = ["added=new", "replaced=newer"];

fn folder(dir: &TempDir) -> PathBuf {
    dir.path().join("chunkwright/clips/ada")
}

fn write(dir: &TempDir, name: &str, text: &str) -> FileChange {
    FileChange::write_bytes(folder(dir).join(name), text.into())
}

/// All files in the folder, so that a backup which stays behind shows too.
fn contents(dir: &TempDir) -> Vec<String> {
    let describe = |(name, bytes): (PathBuf, Vec<u8>)| {
        format!("{}={}", name.display(), String::from_utf8(bytes).unwrap())
    };
    files(folder(dir)).into_iter().map(describe).collect()
}

fn start() -> TempDir {
    let dir = flat(0..=0);
    let session = Session::open(&dir);
    session.change_files(&[write(&dir, "removed", "old"), write(&dir, "replaced", "old")]).unwrap();
    dir
}

/// Sets one block with three changes attached, and then changes one of those files again.
fn edit(session: &Session, dir: &TempDir) -> Result<()> {
    session.run(BUILDER, &Progress::default(), |edit| {
        edit.attach([write(dir, "replaced", "new"), write(dir, "added", "new")]);
        edit.attach([FileChange::remove(folder(dir).join("removed"))]);
        edit.change(&spot([0; 3]).into(), &Mask::Any, &block(STONE))
    })?;
    session.change_files(&[write(dir, "replaced", "newer")])
}

/// Changes a file, and then makes the [`edit`], in one atomic run.
fn edit_atomically(session: &Session, dir: &TempDir) -> Result<()> {
    let run = session.begin_atomic()?;
    session.change_files(&[write(dir, "added", "first")])?;
    edit(session, dir)?;
    run.commit(&Progress::default()).map(drop)
}

#[test]
fn attached_files_and_blocks_agree_after_a_failure_at_every_operation() {
    let start = start();
    let failures = [Failure::Once, Failure::Dead, Failure::Full].into_iter();
    for (failure, is_atomic) in failures.flat_map(|it| [(it, false), (it, true)]) {
        let attempt = |nth| {
            let (dir, (disk, operations)) = (copy_folder(&start), failure.at(nth));
            let session = open_on(disk, &dir).unwrap();
            let result = match is_atomic {
                true => edit_atomically(&session, &dir),
                false => edit(&session, &dir).and_then(|()| session.save()),
            };
            if failure == Failure::Once && session.history(BUILDER).undo.is_empty() {
                assert_eq!(contents(&dir), OLD, "at once, after operation {nth}");
            }
            drop(session);
            drop(Session::open(&dir));
            let is_whole = Dimension::open(&dir).block([0; 3]) == STONE;
            assert_eq!(contents(&dir), if is_whole { NEW } else { OLD }, "{failure:?} at {nth}");
            assert!(is_whole || result.is_err());
            (operations.load(Relaxed) > nth).then_some(is_whole)
        };
        let ends = on_threads(1, || Vec::from_iter((0..).map_while(attempt)));
        assert!(ends.contains(&true) && ends.contains(&false));
    }
}

#[test]
fn attached_files_show_at_once_and_leave_no_trace_unless_saved() {
    let dir = start();
    let session = Session::open(&dir);
    edit(&session, &dir).unwrap();
    assert!(NEW.iter().all(|&new| contents(&dir).contains(&new.into())));
    let killed = copy_folder(&dir);
    drop(session);
    assert_eq!(contents(&dir), OLD);

    for nth in 0.. {
        let dir = copy_folder(&killed);
        let has_failed = open_on(Failure::Dead.at(nth).0, &dir).is_err();
        drop(Session::open(&dir));
        assert_eq!(contents(&dir), OLD, "after a recovery that died at operation {nth}");
        if !has_failed {
            return assert!(nth > 0);
        }
    }
}

#[test]
fn an_edit_does_not_wait_for_the_syncs_of_other_builders_files() {
    let dir = start();
    Dimension::open(&dir).write(Layer::Terrain, [9, 0], &chunk([9, 0]));
    let (clips, (syncing, syncs)) = (folder(&dir), mpsc::channel());
    let ended = syncing.clone();
    // Each sync of the folder lasts until one edit has been made elsewhere.
    let disk = Disk::watched(move |operation, path| {
        if operation != chunkwright_fs::Operation::Sync || path != clips {
            return Ok(());
        }
        let (edited, has_edited) = mpsc::channel();
        syncing.send(Some(edited)).unwrap();
        has_edited.recv_timeout(Duration::from_secs(20)).map_err(std::io::Error::other)
    });
    let session = open_on(disk, &dir).unwrap();
    let edits = thread::scope(|scope| {
        scope.spawn(|| {
            let changed = session.change_files(&[write(&dir, "replaced", "first")]);
            let result = changed.and_then(|()| edit(&session, &dir));
            ended.send(None).unwrap();
            result.unwrap();
        });
        let edit_during = |(y, edited): (i32, mpsc::Sender<()>)| {
            session.change("bob", spot([150, y, 0]), &Mask::Any, &block(STONE)).unwrap();
            edited.send(()).unwrap();
        };
        (0..).zip(syncs.iter().map_while(|sync| sync)).map(edit_during).count()
    });
    assert!(edits > 3);
    // Dropping the editor would restore the files, with more syncs.
    session.save().unwrap();
}

#[test]
fn an_edit_of_no_block_saves_its_files_and_a_dry_run_writes_none() {
    for (access, expected) in [(Access::Write, "replaced=new"), (Access::Read, OLD[1])] {
        let dir = start();
        let session = Session::on(Disk::default(), &dir, access, &Default::default()).unwrap();
        let edit = session.run(BUILDER, &Progress::default(), |edit| {
            edit.attach([write(&dir, "replaced", "new")]);
            Ok(())
        });
        edit.and_then(|_| session.save()).unwrap();
        drop(session);
        assert_eq!(contents(&dir), [OLD[0], expected]);
    }
}

#[test]
fn a_backup_that_outlasts_its_save_and_a_shortened_log_is_not_restored() {
    let dir = start();
    let disk = Disk::watched(|operation, _| match operation {
        chunkwright_fs::Operation::Remove => Err(std::io::Error::other("in use")),
        _ => Ok(()),
    });
    let session = open_on(disk, &dir).unwrap();
    edit(&session, &dir).and_then(|()| session.save()).unwrap();
    session.clear_history(BUILDER).and_then(|_| session.save()).unwrap();
    drop(session);
    assert!(contents(&dir).len() > NEW.len());
    drop(Session::open(&dir));
    assert_eq!(contents(&dir), NEW);
}
