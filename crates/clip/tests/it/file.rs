//! Our own format.

use crate::support::{self, clip_of, random_blocks};
use chunkwright_clip::{Clip, Placement};
use chunkwright_fs::Disk;
use chunkwright_geom::{Bounds, Seed, Shape};
use chunkwright_testkit::TempDir;
use std::fs;
use std::path::Path;
use std::sync::Arc;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/version-1.clip");

#[test]
fn a_clip_of_version_1_is_read() {
    let sample = Placement::in_place(Arc::new(Clip::open(Path::new(SAMPLE)).unwrap()));
    let blocks = support::blocks(&sample);
    let names: Vec<_> =
        blocks.iter().map(|(pos, state)| format!("{pos} {}", state.kind())).collect();
    assert_eq!(names, ["-1,64,3 minecraft:chest", "1,65,3 minecraft:oak_log"]);
    assert_eq!(blocks[&[1, 65, 3].into()].get("axis"), Some("x"));
    assert_eq!(sample.origin(), [0, 64, 0].into());
    assert_eq!(
        support::block_entities(&sample)[&[-1, 64, 3].into()].str("Lock").unwrap(),
        "-1,64,3"
    );
    assert_eq!(support::entities(&sample)[0].str("id").unwrap(), "minecraft:pig");
    let west = sample.bounds().unwrap().min;
    assert_eq!(sample.biomes(west.section()).unwrap().get(west), Some("minecraft:desert"));
}

#[test]
fn any_damaged_byte_or_cut_is_found_and_a_newer_version_is_refused() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.clip");
    let blocks = random_blocks(Seed(1), Bounds::new([0, 0, 0].into(), [3, 3, 3].into()), 3, 100);
    clip_of(&blocks, [0, 0, 0].into(), &[])
        .write_to(&Disk::default().create(&path).unwrap())
        .unwrap();
    let whole = fs::read(&path).unwrap();
    let read = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let placement = Placement::in_place(Arc::new(Clip::open(&path)?));
        placement.section(Default::default()).map(drop)
    };
    read(&whole).unwrap();
    for at in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x42;
        let error = read(&bytes).unwrap_err().to_string();
        assert!(error.contains(if (8..12).contains(&at) { "newer" } else { "damaged" }), "{error}");
        assert!(read(&whole[..at]).is_err());
    }
}
