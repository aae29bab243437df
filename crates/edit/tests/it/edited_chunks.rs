//! The record of which chunks have been edited, and the stored formats that came with it.

use crate::session::{BUILDER, Session, block, cuboid, spot};
use crate::stored_history::sample;
use crate::whole_chunks::{chunks, three_layers};
use crate::worlds::*;
use chunkwright_chunk::Record;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::{Mask, Replacement};
use chunkwright_geom::ChunkSet;
use chunkwright_testkit::{Dimension, Layer, copy_folder, files};
use chunkwright_world::{DimensionId, Progress};
use std::fs;
use std::path::{Path, PathBuf};

fn edited(session: &Session) -> ChunkSet {
    session.edited_chunks(&DimensionId::overworld()).unwrap()
}

#[test]
fn edits_and_imports_count_and_outlast_undo_and_the_history() {
    let dir = flat(0..=2);
    let session = Session::open(&dir);
    // Its neighbours lose their light, which is no edit.
    session.change(BUILDER, cuboid([15, 0, 15], [16, 0, 15]), &Mask::Any, &block(STONE)).unwrap();
    assert_eq!(edited(&session), chunks([[0, 0], [1, 0]]));
    session.import([7, 7], &chunk([7, 7]));
    session.delete(&chunks([[2, 2]]));
    session.try_back(3, Spare).unwrap();
    session.clear_history(BUILDER).unwrap();
    session.save().unwrap();
    drop(session);
    assert_eq!(edited(&Session::open(&dir)), chunks([[0, 0], [1, 0], [7, 7]]));
    assert!(Session::open(&dir).edited_chunks(&DimensionId::nether()).unwrap().is_empty());
}

#[test]
fn an_unmarked_replacement_does_not_count_in_a_later_run() {
    let dir = flat(0..=0);
    let new = Replacement::whole(Record::from_bytes(record(1, &chunk([0, 0]))), None, None);
    let session = Session::open(&dir);
    let replaced = session.run(BUILDER, &Progress::default(), |edit| {
        edit.replace_chunks(&chunks([[0, 0]]), |_| Ok(new.clone().unmarked())).map(drop)
    });
    assert_eq!(replaced.unwrap().chunks, 1);
    session.save().unwrap();
    drop(session);
    assert!(edited(&Session::open(&dir)).is_empty());
}

#[test]
fn a_world_of_the_first_release_gets_them_from_its_history_before_that_is_cleared() {
    let dir = copy_folder(sample(1));
    let session = Session::open(&dir);
    assert_eq!([BUILDER, "bob"].map(|builder| session.clear_history(builder).unwrap()), [2, 1]);
    session.save().unwrap();
    drop(session);
    assert_eq!(edited(&Session::open(&dir)), chunks([[0, 0]]));
}

#[test]
fn a_damaged_record_stops_edits_and_says_how_to_go_on() {
    let dir = flat(0..=0);
    Session::open(&dir).set(spot([0, 0, 0]), STONE);
    tamper(dir.path().join("chunkwright/edited.bin"), |bytes| bytes[40] ^= 1);
    let error =
        Session::open(&dir).try_set(spot([1, 0, 0]), &block(STONE)).unwrap_err().to_string();
    assert!(error.contains("edited.bin") && error.contains("move it away"), "{error}");
    assert_eq!(Dimension::open(&dir).block([1, 0, 0]), AIR);
}

fn whole_chunks_sample() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/cassette-2")
}

#[test]
fn the_sample_with_cassettes_of_version_2_opens_and_undoes() {
    let dir = copy_folder(whole_chunks_sample());
    let session = Session::open(&dir);
    assert_eq!(edited(&session), chunks([[-40, 3]]));
    session.try_back(2, Spare).unwrap();
    let game = Dimension::open(&dir);
    assert_eq!([game.chunk([1, 0]), game.chunk([-40, 3])], [Some(chunk([1, 0])), None]);
    assert_eq!(game.read(Layer::Poi, [1, 0]), Some(points("minecraft:home", &[[16, 0, 0]])));
    let read = |name| fs::read(dir.path().join(name)).unwrap();
    assert_eq!([read("icon.png"), read("poi/r.5.5.mca")], [b"old", b"cut"]);
}

/// Holds each kind of whole frame, and `edited.bin`.
#[test]
#[ignore = "rewrites a committed sample"]
fn write_the_sample_with_cassettes_of_version_2() {
    let dir = three_layers(&[[0, 0], [1, 0]]);
    let [icon, region] = ["icon.png", "poi/r.5.5.mca"].map(|name| dir.path().join(name));
    fs::write(&icon, "old").and_then(|()| fs::write(&region, "cut")).unwrap();
    let session = Session::open(&dir);
    session.import([-40, 3], &chunk([-40, 3]));
    let second = session.run(BUILDER, &Progress::default(), |edit| {
        edit.write_file(&icon, Some(b"new"))?;
        edit.write_file(&region, None)?;
        edit.delete_chunks(&chunks([[1, 0]])).map(drop)
    });
    second.and_then(|_| session.save()).unwrap();
    drop(session);
    for (path, bytes) in files(&dir).iter().filter(|(path, _)| !path.ends_with("session.lock")) {
        let target = whole_chunks_sample().join(path);
        fs::create_dir_all(target.parent().unwrap())
            .and_then(|()| fs::write(target, bytes))
            .unwrap();
    }
}
