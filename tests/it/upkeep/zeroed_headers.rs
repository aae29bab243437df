//! A file whose header is partly zeroed still holds the chunks that it has lost, for a repair.

use std::fs;
use std::ops::Range;

use chunkwright_world::{Access, DimensionId, Key, Spill, Spool};

use crate::support::{World, message};

const TERRAIN: &str = "region/r.0.0.mca";

/// The locations of the chunks at z = 4 to 7, of which the world has those up to 5.
const LOCATIONS: Range<usize> = 512..1024;

/// The same, and all later locations, and the timestamps of the chunks up to z = 7.
const WITH_TIMESTAMPS: Range<usize> = 512..4096 + 1024;

/// A superflat of the chunks -6 to 5, and a copy whose file has these bytes zeroed.
fn healthy_and_damaged(zeroed: Range<usize>) -> (World, World) {
    let healthy = World::new(&["--terrain", "flat", "--radius", "6"]);
    healthy.edit(&["//pos 0,-60,0 95,-60,95", "//set stone"]);
    let (damaged, mut bytes) = (healthy.copy(), terrain(&healthy));
    bytes[zeroed].fill(0);
    fs::write(damaged.path().join(TERRAIN), bytes).unwrap();
    (healthy, damaged)
}

fn terrain(world: &World) -> Vec<u8> {
    fs::read(world.path().join(TERRAIN)).unwrap()
}

#[test]
fn no_command_writes_to_it_until_it_is_repaired() {
    for zeroed in [LOCATIONS, WITH_TIMESTAMPS] {
        let (healthy, world) = healthy_and_damaged(zeroed);
        let (before, backup) =
            (terrain(&world), World::new(&["--terrain", "flat", "--radius", "6"]));
        let backup = format!("\"{}\"", backup.path().display());
        for line in [
            "//set gold_block",
            "//setbiome desert",
            "//undo",
            "//undo --force",
            &format!("//restore {backup}"),
            &format!("//chunks import {backup} --overwrite"),
            "//chunks delete",
            "//chunks set InhabitedTime 5",
            "//chunks generate --void",
            "//chunks prune --margin 0",
            "//chunks prune --margin 0 --forget --yes",
        ] {
            let world = world.copy();
            let run = world.run("edit", &["--json", "//chunks select 0,0..5,5", line]);
            assert!(run.stdout.contains("header is zeroed"), "{line}: {}", run.stdout);
            assert!(terrain(&world) == before, "{line}");
        }
        world.run("repair", &[]).ok();
        healthy.snapshot().assert_same(&world.snapshot());
        assert_eq!(world.last(&["//chunks select 0,0..5,5", "//chunks delete"])["chunks"], 36);
    }
}

#[test]
fn its_listed_chunks_can_be_read_and_the_files_beside_it_edited() {
    let (_, world) = healthy_and_damaged(LOCATIONS);
    let before = terrain(&world);
    assert_eq!(world.last(&["//pos 0,-60,0 95,-60,95", "//count stone"])["count"], 96 * 64);
    let reply = world.last(&["//pos -2,-59,0 1,-59,0", "//set glowstone"]);
    assert_eq!(reply["changed"], 2, "{}", message(&reply));
    assert_eq!(reply["skipped"]["unsupported"], 2);
    assert!(terrain(&world) == before);
}

#[test]
fn the_store_only_appends_to_it_whatever_is_flushed() {
    let (healthy, world) = healthy_and_damaged(LOCATIONS);
    let before = terrain(&world);
    let open = chunkwright_world::World::open(world.path(), Access::Write).unwrap();
    let (store, overworld) = (open.store(), DimensionId::overworld());
    let keys =
        (0..24).map(|it| Key::terrain(&overworld, chunkwright_geom::ChunkPos::new(it % 6, it / 6)));
    let spool = Spool::new(Spill::Temporary);
    let copy =
        |key: Key| (key.clone(), Some(spool.put(&store.read(&key).unwrap().unwrap()).unwrap()));
    store.write_through(keys.clone().map(copy).collect()).unwrap();
    assert!(terrain(&world)[8192..].starts_with(&before[8192..]));
    store.write_through(keys.map(|key| (key, None)).collect()).unwrap();
    assert!(terrain(&world)[8192..].starts_with(&before[8192..]));
    drop(open);
    world.run("repair", &[]).ok();
    assert_eq!(world.overworld().chunk([3, 5]), healthy.overworld().chunk([3, 5]));
}

#[test]
fn an_area_that_a_tool_has_cleared_in_the_header_is_no_damage() {
    let (healthy, _) = healthy_and_damaged(0..0);
    let mut bytes = terrain(&healthy);
    (0..5).for_each(|z| bytes[z * 128 + 4..][..12].fill(0));
    fs::write(healthy.path().join(TERRAIN), bytes).unwrap();
    assert_eq!(healthy.last(&["//pos 0,-60,0 0,-60,0", "//set sand"])["changed"], 1);
}
