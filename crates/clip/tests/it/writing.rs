//! What we write, read back by us and by litemapy.

use crate::support::{self, VERSION, at_corner, clip_of, load, random_blocks};
use chunkwright_clip::schematic::{self, Format};
use chunkwright_clip::{Placement, entity};
use chunkwright_fs::Disk;
use chunkwright_geom::{Axis, Bounds, Seed, Shape, Turn};
use chunkwright_nbt::Value;
use chunkwright_testkit::{TempDir, skip};
use chunkwright_world::Progress;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

/// A turned clip with holes, and a file of it in each format.
fn written(folder: &TempDir) -> (Placement, [(Format, PathBuf); 4]) {
    let area = Bounds::new([-9, 60, 5].into(), [12, 79, 23].into());
    let frame = r#"{id:"minecraft:item_frame",Facing:2b,Pos:[5.5d,61.5d,7.96875d],TileX:5,TileY:61,TileZ:7}"#;
    let frame = frame.parse::<Value>().unwrap().as_compound().unwrap().clone();
    let clip = clip_of(&random_blocks(Seed(3), area, 200, 90), [3, 64, -2].into(), &[frame]);
    let placement = Placement::new(clip, Turn::rotate(Axis::Y, 2).into(), [3, 64, -2].into());
    assert!(!support::block_entities(&placement).is_empty());
    let files =
        [Format::Sponge3, Format::Sponge2, Format::Litematic, Format::Structure].map(|format| {
            let path = folder.path().join(format!("{format}.{}", format.extension()));
            let to = (&Disk::default(), &*path);
            schematic::save(&placement, format, VERSION, to, &Progress::default()).unwrap();
            (format, path)
        });
    (placement, files)
}

#[test]
fn each_format_comes_back_as_it_was_written() {
    let folder = TempDir::new().unwrap();
    let (ours, files) = written(&folder);
    let corner = ours.bounds().unwrap().min;
    for (format, path) in files {
        let theirs = at_corner(load(&path)).shifted(corner);
        assert!(support::blocks(&theirs) == support::blocks(&ours), "{format}");
        let mut block_entities = support::block_entities(&theirs);
        block_entities.values_mut().for_each(|data| data.retain(|key, _| key.as_bytes().len() > 1));
        assert_eq!(block_entities, support::block_entities(&ours), "{format}");
        assert_eq!(support::entities(&theirs), support::entities(&ours), "{format}");
        assert_eq!(
            theirs.origin(),
            if format == Format::Structure { corner } else { ours.origin() }
        );
        if matches!(format, Format::Sponge2 | Format::Sponge3) {
            assert_eq!(theirs.clip().bounds(), ours.bounds());
            for (x, biome) in [(-3, "minecraft:forest"), (13, "minecraft:desert")] {
                let pos = chunkwright_geom::BlockPos::new(x, 70, -20);
                assert_eq!(theirs.biomes(pos.section()).unwrap().get(pos), Some(biome), "{format}");
            }
        }
    }
}

#[test]
fn litemapy_reads_each_format_as_it_was_written() {
    let Some(python) = std::env::var_os("CHUNKWRIGHT_PYTHON") else {
        return skip(
            "CHUNKWRIGHT_PYTHON does not name a Python with litemapy; `cargo xtask test` makes one",
        );
    };
    let folder = TempDir::new().unwrap();
    let (ours, files) = written(&folder);
    let corner = ours.bounds().unwrap().min;
    let blocks =
        support::blocks(&ours).into_iter().map(|(pos, state)| format!("{} {state}", pos - corner));
    let locks = support::block_entities(&ours).into_iter();
    let locks =
        locks.map(|(pos, data)| format!("{} lock {}", pos - corner, data.str("Lock").unwrap()));
    let frames = support::entities(&ours).into_iter();
    let frames = frames
        .map(|it| format!("{} minecraft:item_frame", entity::home_block(&it).unwrap() - corner));
    let expected: BTreeSet<_> = blocks.chain(locks).chain(frames).collect();
    for (format, path) in files {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peer/read.py");
        let output = Command::new(&python).arg(script).arg(path).output().unwrap();
        assert!(output.status.success(), "{format}: {}", String::from_utf8_lossy(&output.stderr));
        let read = String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect();
        assert_eq!(expected.symmetric_difference(&read).next(), None, "{format}");
    }
}
