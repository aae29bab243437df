//! Histories that earlier releases wrote, which every later one must open and play.
//!
//! Each folder in `tests/samples` is a world with its history. A sample that has been released
//! never changes. To write one for a new format, raise [`NEWEST`] and run
//! `cargo test -p chunkwright-edit write_the_newest_sample -- --ignored`.

use crate::session::{BUILDER, Session, block, chest_of, cuboid, spot};
use crate::worlds::*;
use chunkwright_edit::ConflictPolicy::{Force, Spare};
use chunkwright_edit::{FileChange, Mask, Transaction};
use chunkwright_testkit::{Dimension, Layer, Tree, copy_folder, files};
use chunkwright_world::Progress;
use std::fs;
use std::path::{Path, PathBuf};

const NEWEST: u32 = 2;

pub(crate) fn sample(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/samples/history-{version}"))
}

#[test]
fn each_sample_opens_redoes_and_undoes() {
    for dir in (1..=NEWEST).map(sample).map(copy_folder) {
        let session = Session::open(&dir);
        let stacks = session.history(BUILDER);
        assert_eq!([&stacks.undo, &stacks.redo].map(Vec::len), [1, 1]);
        assert_eq!((&*stacks.undo[0].command, stacks.undo[0].changed), ("//test", 2));

        assert_eq!(session.forward(Spare).changed, 3);
        let game = Dimension::open(&dir);
        assert_eq!([0, 1, 2].map(|x| game.block([x, 5, 0])), [STONE, CHEST, STONE]);
        assert_eq!(game.block_entity([1, 5, 0]).unwrap().at("Items.0.count"), Some(&9.into()));

        session.undo("bob", 1, Spare, &Progress::default()).unwrap();
        assert_eq!(session.try_back(2, Spare).unwrap().outcome.changed, 5);
        let game = Dimension::open(&dir);
        assert_eq!([[0, 0, 0], [1, 5, 0]].map(|pos| game.block(pos)), [AIR, AIR]);
        assert_eq!(game.read(Layer::Poi, [0, 0]), Some(points("minecraft:home", &[[0, 0, 0]])));
        drop(session);
        assert_eq!(Session::open(&dir).history(BUILDER).redo.len(), 2);
    }
}

#[test]
fn the_entries_of_version_1_get_numbers_that_its_migration_keeps() {
    let dir = copy_folder(sample(1));
    let version = || fs::read(dir.path().join("chunkwright/history/log")).unwrap()[8];
    let numbers = |session: &Session| [BUILDER, "bob"].map(|builder| session.numbers(builder));
    let old = [[vec![1], vec![2]], [vec![3], vec![]]];
    let session = Session::open(&dir);
    assert_eq!((version(), &numbers(&session)), (1, &old));

    let outcome = session.change("eve", spot([9, 0, 0]), &Mask::Any, &block(STONE)).unwrap();
    session.save().unwrap();
    drop(session);
    assert_eq!((version(), outcome.entry), (2, Some(4)));
    assert_eq!(numbers(&Session::open(&dir)), old);
}

/// Holds each kind of event, a file that two cassettes share, and an undo that displaced work.
#[test]
#[ignore = "rewrites a committed sample"]
fn write_the_newest_sample() {
    let dir = row_of((0..2).map(|x| record(2, &chunk([x, 0]))));
    Dimension::open(&dir).write(Layer::Poi, [0, 0], &points("minecraft:home", &[[0, 0, 0]]));
    let session = Session::open(&dir);
    session.change("eve", spot([16, 0, 0]), &Mask::Any, &block("dirt")).unwrap();
    session.clear_history("eve").unwrap();
    session.set(cuboid([0, 0, 0], [1, 0, 0]), STONE);
    session.change(BUILDER, cuboid([0, 5, 0], [2, 5, 0]), &Mask::Any, &block(STONE)).unwrap();
    session.change("bob", spot([1, 5, 0]), &Mask::Any, &chest_of(9)).unwrap();
    let attach = |edit: &mut Transaction<'_>| {
        edit.attach([FileChange::write_bytes(dir.path().join("chunkwright/attached"), vec![1])]);
        Ok(())
    };
    session.run("bob", &Progress::default(), attach).unwrap();
    session.back(Force);
    drop(session);

    let target = sample(NEWEST);
    if target.exists() {
        fs::remove_dir_all(&target).unwrap();
    }
    for (path, bytes) in files(&dir).iter().filter(|(path, _)| !path.ends_with("session.lock")) {
        fs::create_dir_all(target.join(path).parent().unwrap()).unwrap();
        fs::write(target.join(path), bytes).unwrap();
    }
}
