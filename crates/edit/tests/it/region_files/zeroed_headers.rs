//! A region file whose header is zeroed still holds its chunks, so nothing may write to it.

use crate::session::{BUILDER, Session, block, cuboid, spot};
use crate::worlds::*;
use chunkwright_chunk::Record;
use chunkwright_edit::ConflictPolicy::{Force, Spare, WholeChunks};
use chunkwright_geom::ChunkPos;
use chunkwright_testkit::TempDir;
use chunkwright_world::{DimensionId, Key, Progress};
use std::fs;

const REGION: &str = "region/r.0.0.mca";

/// Zeroes the header, and gives the bytes of the file.
fn zero_header(dir: &TempDir) -> Vec<u8> {
    tamper(dir.path().join(REGION), |bytes| bytes[..2 * SECTOR].fill(0));
    fs::read(dir.path().join(REGION)).unwrap()
}

#[test]
fn an_edit_skips_it_as_damaged() {
    let dir = flat(-1..=1);
    zero_header(&dir);
    let session = Session::open(&dir);
    let outcome = session.set(cuboid([-1, 0, 0], [1, 0, 0]), STONE);
    assert_eq!((outcome.changed, outcome.skipped.unsupported), (1, 2));
    assert!(outcome.warnings[0].contains("header is zeroed"), "{outcome:?}");
    assert!(session.try_set(spot([0; 3]), &block(STONE)).is_err());
}

#[test]
fn the_generator_adds_no_chunk_to_it() {
    let dir = flat(-1..=1);
    let zeroed = zero_header(&dir);
    let session = Session::open(&dir);
    let generate = |pos: ChunkPos| {
        let record = Record::from_bytes(record(2, &chunk([pos.x, pos.z])));
        Ok(vec![(Key::terrain(&DimensionId::overworld(), pos), record)])
    };
    let chunks = [ChunkPos::new(0, 0), ChunkPos::new(9, 9)];
    session.run(BUILDER, &Progress::default(), |it| it.add_chunks(&chunks, generate)).unwrap();
    session.save().unwrap();
    assert!(fs::read(dir.path().join(REGION)).unwrap() == zeroed);
}

#[test]
fn no_kind_of_undo_writes_to_it_and_each_keeps_its_entry() {
    let dir = flat(-1..=1);
    Session::open(&dir).set(spot([24, 0, 24]), STONE);
    let zeroed = zero_header(&dir);
    for policy in [Spare, Force, WholeChunks] {
        let session = Session::open(&dir);
        let error = session.try_back(1, policy).unwrap_err().to_string();
        assert!(error.contains("header is zeroed"), "{error}");
        assert!(fs::read(dir.path().join(REGION)).unwrap() == zeroed);
        assert_eq!(session.history(BUILDER).undo.len(), 1);
    }
}
