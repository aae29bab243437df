//! The stacks, their files, and the `[history]` config.

use crate::failing_disk::Failure;
use crate::session::{BUILDER, Session, block, cuboid, on_threads, spot, was_cancelled};
use crate::worlds::*;
use bytesize::ByteSize;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::{Error, HistoryConfig, Mask, Result};
use chunkwright_fs::Disk;
use chunkwright_testkit::{Dimension, Layer, TempDir, copy_folder, files, snapshot};
use chunkwright_world::{Access, Progress};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

const HISTORY: &str = "chunkwright/history";

fn open(dir: impl AsRef<Path>, config: &HistoryConfig) -> Result<Session> {
    Session::on(Disk::default(), dir, Access::Write, config)
}

fn cassettes(dir: &TempDir) -> Vec<PathBuf> {
    let mut paths = Disk::list(&dir.path().join(HISTORY)).unwrap();
    paths.retain(|path| path.extension().is_some_and(|it| it == "cassette"));
    paths.sort();
    paths
}

fn depths(session: &Session) -> [usize; 2] {
    let stacks = session.history(BUILDER);
    [stacks.undo.len(), stacks.redo.len()]
}

/// A world of one chunk, with this many edits in its history.
fn edited(edits: i32) -> TempDir {
    let dir = flat(0..=0);
    let session = Session::open(&dir);
    (0..edits).for_each(|x| drop(session.set(spot([x, 0, 0]), STONE)));
    dir
}

#[test]
fn undo_takes_as_many_edits_as_there_are_and_a_new_edit_empties_the_redo_stack() {
    let dir = edited(3);
    let (after, session) = (snapshot(&dir), Session::open(&dir));
    assert_eq!(session.try_back(5, Spare).unwrap().entries.len(), 3);
    assert_eq!(Dimension::open(&dir).chunk([0, 0]), Some(chunk([0, 0])));
    assert_eq!(session.try_back(1, Spare).unwrap().entries.len(), 0);
    assert_eq!(session.redo(BUILDER, 3, Spare, &Progress::default()).unwrap().entries.len(), 3);
    session.save().unwrap();
    after.assert_same(&snapshot(&dir));

    session.try_back(2, Spare).unwrap();
    session.set(cuboid([5, -3, 5], [6, 0, 5]), STONE);
    let entry = session.history(BUILDER).undo.pop().unwrap();
    assert_eq!((entry.changed, entry.bounds), (2, Some(cuboid([5, 0, 5], [6, 0, 5]))));
    assert_eq!((depths(&session), cassettes(&dir).len() <= 3), ([2, 0], true));
}

#[test]
fn fifteen_edits_of_ten_million_blocks_all_undo() {
    let dir = flat(0..=0);
    let mut game = Dimension::open(&dir);
    // One chunk of 1,024 layers gives the dimension that height.
    game.rewrite(Layer::Terrain, [0, 0], |chunk| {
        *chunkwright_testkit::Tree::at_mut(chunk, "sections.2.Y").unwrap() = 62_i8.into();
    });
    (1..40).for_each(|x| game.write(Layer::Terrain, [x, 0], &chunk([x, 0])));
    let (before, session) = (snapshot(&dir), Session::open(&dir));
    for name in ["dirt", "sand", "glass"].repeat(5) {
        assert_eq!(session.set(cuboid([0, -16, 0], [639, 1007, 15]), name).changed, 10_485_760);
    }
    assert_eq!(session.try_back(15, Spare).unwrap().outcome.changed, 10_485_760);
    before.assert_same(&snapshot(&dir));
}

#[test]
fn a_cassette_moves_to_a_file_past_10_mb_and_unsaved_changes_leave_no_trace() {
    for (dir, spilled) in [(flat(0..=0), 0), (huge(), 1)] {
        let (before, session) = (snapshot(&dir), Session::open(&dir));
        session.change(BUILDER, spot([0, 0, 0]), &Mask::Any, &block(STONE)).unwrap();
        assert_eq!(cassettes(&dir).len(), spilled);
        drop(session);
        assert_eq!((cassettes(&dir).len(), depths(&Session::open(&dir))), (0, [0, 0]));
        before.assert_same(&snapshot(&dir));
    }
}

/// Each way to damage a file: cut short, and with a flipped bit in each byte.
fn damaged_copies(path: &Path) -> impl Iterator<Item = Vec<u8>> + use<> {
    let sound = fs::read(path).unwrap();
    let cut = [0, 1, 27, 28, sound.len() - 100, sound.len() - 1].map(|size| sound[..size].to_vec());
    cut.into_iter().chain((0..sound.len()).map(move |at| {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << (at % 8);
        bytes
    }))
}

#[test]
fn a_damaged_cassette_is_an_error_before_any_block_changes() {
    let dir = edited(2);
    let session = Session::open(&dir);
    session.back(Spare);
    session.forward(Spare);
    let (before, paths) = (files(&dir), cassettes(&dir));
    assert_eq!(paths.len(), 3);
    for path in paths {
        let sound = fs::read(&path).unwrap();
        for bytes in damaged_copies(&path) {
            fs::write(&path, bytes).unwrap();
            let error = session.try_back(2, Spare).unwrap_err();
            assert!(matches!(error, Error::DamagedCassette(_) | Error::NewerFormat(_)), "{error}");
        }
        fs::remove_file(&path).unwrap();
        let error = session.try_back(2, Spare).unwrap_err().to_string();
        assert!(error.contains(path.file_name().unwrap().to_str().unwrap()), "{error}");
        fs::write(&path, sound).unwrap();
    }
    session.save().unwrap();
    assert!(files(&dir) == before);
    assert_eq!(session.try_back(2, Spare).unwrap().outcome.changed, 2);
}

#[test]
fn a_damaged_or_missing_log_is_an_error_and_costs_no_cassette() {
    let dir = edited(2);
    let (path, config) = (dir.path().join(HISTORY).join("log"), HistoryConfig::default());
    for bytes in damaged_copies(&path) {
        fs::write(&path, bytes).unwrap();
        let error = open(&dir, &config).err().unwrap();
        assert!(matches!(error, Error::DamagedLog { .. } | Error::NewerFormat(_)), "{error}");
    }
    fs::remove_file(&path).unwrap();
    assert!(matches!(open(&dir, &config), Err(Error::DamagedLog { .. })));
    assert_eq!(cassettes(&dir).len(), 2);
}

#[test]
fn newer_formats_are_refused() {
    let dir = edited(1);
    tamper(&cassettes(&dir)[0], |bytes| *bytes.iter_mut().nth_back(11).unwrap() = 200);
    assert!(matches!(Session::open(&dir).try_back(1, Spare), Err(Error::NewerFormat(200))));
    tamper(dir.path().join(HISTORY).join("log"), |bytes| bytes[8] = 200);
    assert!(matches!(open(&dir, &HistoryConfig::default()), Err(Error::NewerFormat(200))));
}

#[test]
fn clearing_a_history_removes_its_cassettes_and_keeps_other_builders_theirs() {
    let dir = edited(3);
    let session = Session::open(&dir);
    session.change("bob", spot([9, 0, 9]), &Mask::Any, &block(STONE)).unwrap();
    session.save().unwrap();
    session.back(Spare);
    assert_eq!(session.clear_history(BUILDER).unwrap(), 3);
    session.save().unwrap();
    drop(session);
    let session = Session::open(&dir);
    assert_eq!((depths(&session), cassettes(&dir).len()), ([0, 0], 1));
    assert_eq!(session.undo("bob", 1, Spare, &Progress::default()).unwrap().outcome.changed, 1);
}

#[test]
fn the_log_does_not_grow_with_undos_and_redos() {
    let dir = edited(1);
    let session = Session::open(&dir);
    for _ in 0..200 {
        session.undo(BUILDER, 1, Spare, &Progress::default()).unwrap();
        session.redo(BUILDER, 1, Spare, &Progress::default()).unwrap();
    }
    session.save().unwrap();
    drop(session);
    assert!(fs::read(dir.path().join(HISTORY).join("log")).unwrap().len() < 200);
    assert_eq!(Session::open(&dir).back(Spare).changed, 1);
}

#[test]
fn the_oldest_cassettes_go_past_the_size_but_no_young_ones() {
    for (keep_days, kept) in [(30, 5), (0, 2)] {
        let dir = edited(4);
        let size = Session::open(&dir).history(BUILDER).undo[3].size();
        let config = HistoryConfig {
            max_size: ByteSize(size * 5 / 2),
            keep_days,
            ..HistoryConfig::default()
        };
        let session = open(&dir, &config).unwrap();
        session.set(spot([4, 0, 0]), STONE);
        let told = session.take_notices().iter().any(|it| it.contains("oldest 3 edits have gone"));
        drop(session);
        assert_eq!((told, cassettes(&dir).len()), (kept < 5, kept));
        assert_eq!(Session::open(&dir).try_back(9, Spare).unwrap().outcome.changed, kept as u64);
    }
}

/// Forty edits that share one save, under a limit that lets only the newest stay.
fn forty_edits(disk: Disk, dir: &TempDir) -> Result<Session> {
    let config = HistoryConfig { max_size: ByteSize(1), keep_days: 0, ..HistoryConfig::default() };
    let session = Session::on(disk, dir, Access::Write, &config)?;
    session.change("bob", spot([0, 9, 0]), &Mask::Any, &block(STONE))?;
    for n in 0..40 {
        session.change(BUILDER, spot([n % 8, 0, n / 8]), &Mask::Any, &block(STONE))?;
    }
    session.save().map(|()| session)
}

#[track_caller]
fn assert_both_edits_undo(session: &Session) {
    assert_eq!(session.try_back(9, Spare).unwrap().outcome.changed, 1);
    assert_eq!(session.undo("bob", 9, Spare, &Progress::default()).unwrap().outcome.changed, 1);
}

#[test]
fn cassettes_that_have_gone_take_no_room_in_a_shared_file() {
    let dir = flat(0..=0);
    let session = forty_edits(Disk::default(), &dir).unwrap();
    let needed: u64 = [BUILDER, "bob"].map(|it| session.history(it).undo[0].size()).iter().sum();
    let stored: u64 = cassettes(&dir).iter().map(|it| it.metadata().unwrap().len()).sum();
    assert_eq!(stored, needed);
    let copy = copy_folder(&dir);
    assert_both_edits_undo(&Session::open(&copy));
    assert_both_edits_undo(&session);
}

#[test]
fn freeing_that_room_survives_a_failure_at_every_operation() {
    for failure in [Failure::Once, Failure::Dead] {
        let attempt = |nth| {
            let (dir, (disk, operations)) = (flat(0..=0), failure.at(nth));
            let result = forty_edits(disk, &dir).map(|session| session.take_notices());
            let session = Session::open(&dir);
            if result.is_ok() || depths(&session) != [0, 0] {
                assert_both_edits_undo(&session);
            }
            let has_hit_compaction = result.is_ok_and(|it| it.concat().contains("stay larger"));
            (operations.load(Relaxed) > nth).then_some(has_hit_compaction)
        };
        assert!(on_threads(1, || Vec::from_iter((0..).map_while(attempt))).contains(&true));
    }
}

#[test]
fn a_history_folder_outside_the_world_serves_only_that_world() {
    let (dir, other, outside) = (flat(0..=0), flat(0..=0), TempDir::new().unwrap());
    let config = HistoryConfig { dir: Some(outside.path().join("new")), ..Default::default() };
    open(&dir, &config).unwrap().set(spot([0, 0, 0]), STONE);
    assert!(!dir.path().join(HISTORY).exists());
    assert!(matches!(open(&other, &config), Err(Error::ForeignHistory(_))));
    assert_eq!(open(&dir, &config).unwrap().back(Spare).changed, 1);
}

#[test]
fn an_edit_that_has_no_room_is_refused_with_both_figures() {
    let dir = flat(0..=1);
    let before = snapshot(&dir);
    let session = with_room(20 << 10, &dir);
    // A new region file of six sectors, and one block of history.
    let error = session.try_set(cuboid([0; 3], [31; 3]), &block(STONE)).unwrap_err().to_string();
    assert!(error.contains("28.0 KiB") && error.ends_with("20.0 KiB free"), "{error}");
    before.assert_same(&snapshot(&dir));
    assert_eq!(session.set(spot([0; 3]), STONE).changed, 1);
    drop(session);

    let error = with_room(0, &dir).try_back(1, Spare).unwrap_err().to_string();
    assert!(error.contains("8.0 KiB") && error.ends_with("0 B free"), "{error}");
}

fn with_room(bytes: u64, dir: &TempDir) -> Session {
    Session::on(Disk::with_quota(bytes), dir, Access::Write, &Default::default()).unwrap()
}

#[test]
fn an_edit_needs_room_for_what_it_changes_and_not_for_what_it_selects() {
    let dir = flat(0..=7);
    // All else in the selection is stone already.
    Dimension::open(&dir).set_block([0, -1, 0], "minecraft:dirt");
    let session = with_room(16 << 10, &dir);
    assert_eq!(session.set(cuboid([0, -16, 0], [127, -1, 127]), STONE).changed, 1);
}

#[test]
fn edits_that_fit_only_one_by_one_are_refused_with_both_figures() {
    let dir = flat(0..=7);
    let (before, session) = (snapshot(&dir), with_room(24 << 10, &dir));
    for x in 0..8 {
        let area = spot([x * 16, 0, 0]);
        session.change(BUILDER, area, &Mask::Any, &block(STONE)).unwrap();
    }
    let error = session.save().unwrap_err().to_string();
    assert!(error.contains("needs at least") && error.contains("24.0 KiB free"), "{error}");
    before.assert_same(&snapshot(&dir));
}

#[test]
fn a_cassette_that_outgrows_the_disk_is_refused_before_it_fills_it() {
    let dir = huge();
    let error = with_room(5 << 20, &dir).try_set(spot([0; 3]), &block(STONE)).unwrap_err();
    let error = error.to_string();
    assert!(error.contains("needs at least") && error.ends_with("history, which has 5.0 MiB free"));
    assert!(cassettes(&dir).is_empty());
}

#[test]
fn a_dry_run_sees_its_own_work_and_the_real_history_and_changes_no_file() {
    for dir in [flat(0..=0), huge()] {
        Session::open(&dir).set(cuboid([0, 0, 0], [2, 0, 0]), STONE);
        let before = files(&dir);
        let dry = Session::on(Disk::default(), &dir, Access::Read, &Default::default()).unwrap();
        assert_eq!(dry.back(Spare).changed, 3);
        assert_eq!(dry.set(cuboid([0, 0, 0], [4, 0, 0]), STONE).changed, 5);
        assert_eq!(dry.set(cuboid([0, 0, 0], [6, 0, 0]), STONE).changed, 2);
        assert_eq!(dry.try_back(2, Spare).unwrap().outcome.changed, 7);
        dry.clear_history(BUILDER).and_then(|_| dry.save()).unwrap();
        drop(dry);
        assert!(files(&dir) == before);
    }
}

#[test]
fn a_cancelled_edit_or_undo_changes_nothing() {
    let dir = edited(1);
    let (before, session, progress) = (files(&dir), Session::open(&dir), Progress::default());
    let edit = session.run(BUILDER, &progress, |edit| {
        edit.change(&spot([0, 5, 0]).into(), &Mask::Any, &block(STONE))?;
        progress.cancel();
        Ok(())
    });
    assert!(was_cancelled(&edit));
    assert!(was_cancelled(&session.undo(BUILDER, 1, Spare, &progress)));
    session.save().unwrap();
    assert!(files(&dir) == before);
    assert_eq!((depths(&session), session.set(spot([0, 5, 0]), AIR).changed), ([1, 0], 0));
}
