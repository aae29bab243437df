//! Changing the world's files in an edit, and undoing that.

use crate::session::{BUILDER, Session, block, spot};
use crate::whole_chunks::{chunks, stored_bytes, three_layers};
use crate::worlds::*;
use chunkwright_edit::ConflictPolicy::{Force, Spare};
use chunkwright_edit::{Mask, Outcome, Result};
use chunkwright_nbt::{Compound, snbt};
use chunkwright_testkit::{Dimension, copy_folder, snapshot};
use chunkwright_world::Progress;
use chunkwright_world::folder::{dat_bytes, read_dat};
use std::fs;
use std::path::Path;

fn compound(text: &str) -> Compound {
    snbt::parse(text).unwrap().as_compound().cloned().unwrap()
}

fn level(fields: &str) -> Compound {
    compound(&format!("{{Data:{{DataVersion:4903,{fields}}}}}"))
}

fn write(session: &Session, path: &Path, contents: Option<&[u8]>) -> Result<Outcome> {
    let outcome = session.run(BUILDER, &Progress::default(), |it| it.write_file(path, contents))?;
    session.save().map(|()| outcome)
}

#[test]
fn a_file_that_is_made_changed_and_removed_comes_back_byte_for_byte() {
    let dir = flat(0..=0);
    let (session, path) = (Session::open(&dir), dir.path().join("data/a.bin"));
    let states = [None, Some(&b"one"[..]), Some(b""), None];
    states[1..].iter().for_each(|&it| assert_eq!(write(&session, &path, it).unwrap().files, 1));
    assert_eq!(write(&session, &path, None).unwrap().entry, None);
    drop(session);
    for &state in states[..3].iter().rev() {
        Session::open(&dir).back(Spare);
        assert_eq!(fs::read(&path).ok().as_deref(), state);
    }
    let outside = dir.path().join("../elsewhere");
    let error = write(&Session::open(&dir), &outside, Some(b"")).unwrap_err();
    assert!(error.to_string().contains("not a file of this world") && !outside.exists());
}

#[test]
fn after_the_game_has_saved_level_dat_only_the_edited_fields_go_back() {
    let dir = flat(0..=0);
    let path = dir.path().join("level.dat");
    let game_saves = |fields| fs::write(&path, dat_bytes(&level(fields))).unwrap();
    let has = |fields| assert_eq!(read_dat(&path).unwrap(), Some(level(fields)));
    game_saves("LevelName:old,Time:1L,a:1,gone:1");
    let session = Session::open(&dir);
    let new = level("LevelName:new,Time:1L,a:2,added:1");
    session.run(BUILDER, &Progress::default(), |it| it.write_dat(&path, &new)).unwrap();
    assert_eq!(session.world().level().unwrap().name, "new");
    session.save().unwrap();
    game_saves("LevelName:new,Time:99L,a:3,added:1");

    let outcome = session.back(Spare);
    has("LevelName:old,Time:99L,a:3,gone:1");
    assert_eq!((outcome.skipped.conflict, &*session.world().level().unwrap().name), (1, "old"));
    session.forward(Spare);
    session.back(Force);
    has("LevelName:old,Time:99L,a:1,gone:1");
    session.forward(Spare);
    has("LevelName:new,Time:99L,a:3,added:1");
}

#[test]
fn a_broken_region_file_is_replaced_and_comes_back_byte_for_byte() {
    let dir = three_layers(&[[0, 0], [1, 0], [2, 0], [-1, 0]]);
    let path = dir.path().join("region/r.0.0.mca");
    let sound = fs::read(&path).unwrap();
    tamper(&path, |bytes| bytes[..2 * SECTOR].fill(0));
    let broken = fs::read(&path).unwrap();
    let session = Session::open(&dir);
    let repair = session.run(BUILDER, &Progress::default(), |edit| {
        edit.write_file(&path, Some(&sound))?;
        edit.delete_chunks(&chunks([[2, 0]])).map(drop)
    });
    assert_eq!(repair.unwrap().files, 1);
    assert!(session.wants_save());
    session.save().unwrap();
    let repaired = stored_bytes(&dir);
    assert_eq!(Vec::from_iter(Dimension::open(&dir).finished_chunks()).len(), 3);
    drop(session);
    for _ in 0..2 {
        Session::open(&dir).back(Spare);
        assert!(fs::read(&path).unwrap() == broken);
        Session::open(&dir).forward(Spare);
        assert!(stored_bytes(&dir) == repaired);
    }

    let both = copy_folder(&dir);
    Session::open(&both).set(spot([0, 0, 0]), STONE);
    Session::open(&both).try_back(2, Spare).unwrap();
    assert!(fs::read(both.path().join("region/r.0.0.mca")).unwrap() == broken);

    Dimension::open(&dir).set_block([0, 0, 0], STONE);
    let (played, session) = (snapshot(dir.path().join("region")), Session::open(&dir));
    assert!(session.back(Spare).warnings[0].contains("r.0.0.mca, which only --force overwrites"));
    played.assert_same(&snapshot(dir.path().join("region")));
    session.forward(Spare);
    session.back(Force);
    assert!(fs::read(&path).unwrap() == broken);
    session.forward(Spare);
    played.assert_same(&snapshot(dir.path().join("region")));
}

#[test]
fn a_restored_region_file_is_saved_before_an_edit_builds_on_it() {
    let dir = flat(0..=0);
    let path = dir.path().join("region/r.0.0.mca");
    let (old, session) = (fs::read(&path).unwrap(), Session::open(&dir));
    write(&session, &path, None).unwrap();
    session.undo(BUILDER, 1, Spare, &Progress::default()).unwrap();
    assert!(!path.exists());
    session.change("bob", spot([0; 3]), &Mask::Any, &block(STONE)).unwrap();
    assert!(fs::read(&path).unwrap() == old);
    session.save().unwrap();
    assert_eq!(Dimension::open(&dir).block([0; 3]), STONE);
}
