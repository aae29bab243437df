//! Region files as the game, servers, tools and accidents leave them.

mod zeroed_headers;

use crate::session::{Session, block, cuboid, spot, state};
use crate::worlds::*;
use chunkwright_blocks::BlockKind;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::{Changer, RandomList, Repeating};
use chunkwright_testkit::{Dimension, Layer, Tree, Value, nbt};
use chunkwright_testkit::{copy_world, files, snapshot, upgrade_to_26_3};
use std::fs;

const REGION: &str = "region/r.0.0.mca";
const GLASS: &str = "minecraft:glass";

#[test]
fn a_chunk_in_an_mcc_file_reads_back_whole_in_each_compression() {
    for scheme in 1..=4 {
        let mut large = chunk([0, 0]);
        weigh_down(&mut large, 1_100_000);
        let dir = row_of([record(scheme, &large)]);
        let before = snapshot(&dir);
        Session::open(&dir).set(spot([1, 2, 3]), GLASS);
        let (game, after) = (Dimension::open(&dir), snapshot(&dir));
        assert_eq!(game.block([1, 2, 3]), GLASS);
        assert!(game.chunk([0, 0]).unwrap().at("ballast") == large.at("ballast"));

        Session::open(&dir).back(Spare);
        before.assert_same(&snapshot(&dir));
        Session::open(&dir).forward(Spare);
        after.assert_same(&snapshot(&dir));
    }
}

#[test]
fn a_chunk_grows_into_an_mcc_file_and_shrinks_out_of_it() {
    let mut large = chunk([0, 0]);
    weigh_down(&mut large, 254 * SECTOR as u64);
    let dir = row_of([record(2, &chunk([0, 0]))]);
    Dimension::open(&dir).write(Layer::Terrain, [0, 0], &large);
    let (mcc, area) = (dir.path().join("region/c.0.0.mcc"), cuboid([0, 0, 0], [15, 31, 15]));
    assert!(!mcc.exists());

    let session = Session::open(&dir);
    let states = state("note_block").kind().states().take(200);
    let noise = RandomList::new(states.map(Changer::from).collect()).unwrap();
    session.try_set(area, &Changer::Random(noise)).unwrap();
    let grown = snapshot(&dir);
    assert!(mcc.exists());
    assert!(Dimension::open(&dir).block([15, 31, 15]).starts_with("minecraft:note_block"));

    session.set(area, AIR);
    assert!(!mcc.exists());
    assert!(Dimension::open(&dir).chunk([0, 0]).unwrap().at("ballast") == large.at("ballast"));
    session.back(Spare);
    grown.assert_same(&snapshot(&dir));
}

#[test]
fn four_compressions_are_read_and_an_unknown_one_is_reported() {
    let records = [1, 2, 3, 4, 99].into_iter().zip(0..).map(|(id, x)| record(id, &chunk([x, 0])));
    let records = Vec::from_iter(records);
    let dir = row_of(records.clone());
    let outcome = Session::open(&dir).set(cuboid([0, -1, 0], [79, -1, 0]), GLASS);
    assert_eq!((outcome.changed, outcome.skipped.unsupported), (64, 16));
    assert!(outcome.warnings[0].contains("chunk 4,0"), "{outcome:?}");
    assert!(outcome.warnings[0].contains("compression type 99"), "{outcome:?}");
    let game = Dimension::open(&dir);
    assert!((0..64).all(|x| game.block([x, -1, 0]) == GLASS && game.block([x, -2, 0]) == STONE));
    let file = fs::read(dir.path().join(REGION)).unwrap();
    assert!(file.windows(records[4].len()).any(|bytes| bytes == records[4]));
}

#[test]
fn an_unpadded_last_chunk_takes_an_edit_and_the_file_is_padded() {
    // One chunk of eight is updated in place, and one of two means a new file.
    for (count, x) in [(8, 7), (8, 0), (2, 1), (1, 0)] {
        let records = Vec::from_iter((0..count).map(|x| record(2, &chunk([x, 0]))));
        let unused = SECTOR - 4 - records.last().unwrap().len();
        let dir = row_of(records);
        tamper(dir.path().join(REGION), |bytes| bytes.truncate(bytes.len() - unused));
        Session::open(&dir).set(spot([x * 16 + 8, 0, 8]), GLASS);
        assert_eq!(Dimension::open(&dir).block([x * 16 + 8, 0, 8]), GLASS);
        assert_eq!(snapshot(&dir).keys().len(), count as usize);
        assert_eq!(fs::read(dir.path().join(REGION)).unwrap().len() % SECTOR, 0);
    }
}

#[test]
fn a_chunk_with_a_damaged_entry_keeps_its_bytes_and_its_entry() {
    // The fourth chunk lies in sector 5, and its entry in bytes 12 to 15.
    let damages: [(&str, usize, &[u8]); 9] = [
        ("in the header", 12, &[0, 0, 1, 1]),
        ("at sector 0", 12, &[0, 0, 0, 1]),
        ("of no sectors", 12, &[0, 0, 5, 0]),
        ("just past the end", 12, &[0, 0, 6, 1]),
        ("far past the end", 12, &[255, 255, 255, 255]),
        ("on another chunk", 12, &[0, 0, 2, 1]),
        ("of length 0", 5 * SECTOR, &[0, 0, 0, 0]),
        ("too long", 5 * SECTOR, &[127, 0, 0, 0]),
        ("without its .mcc file", 5 * SECTOR + 4, &[130]),
    ];
    for (name, offset, damage) in damages {
        let dir = row_of((0..4).map(|x| record(2, &chunk([x, 0]))));
        let path = dir.path().join(REGION);
        tamper(&path, |bytes| bytes[offset..][..damage.len()].copy_from_slice(damage));
        let old = fs::read(&path).unwrap();

        let session = Session::open(&dir);
        let outcome = session.set(cuboid([0, 0, 0], [63, 0, 0]), GLASS);
        assert_eq!((outcome.changed, outcome.skipped.unsupported), (48, 16), "{name}");
        assert!(outcome.warnings[0].contains("chunk 3,0"), "{name}: {outcome:?}");
        assert_eq!(Dimension::open(&dir).block([47, 0, 0]), GLASS, "{name}");
        let assert_kept = || {
            let new = fs::read(&path).unwrap();
            assert_eq!(new[12..16], old[12..16], "{name}");
            assert!(new[5 * SECTOR..6 * SECTOR] == old[5 * SECTOR..], "{name}");
        };
        assert_kept();
        session.back(Spare);
        assert_eq!(Dimension::open(&dir).chunk([2, 0]), Some(chunk([2, 0])), "{name}");
        assert_kept();
    }
}

#[test]
fn a_chunk_that_cannot_be_read_is_named_and_never_rewritten() {
    type Damage = fn(&mut Value);
    let damages: [(&str, Damage); 7] = [
        ("the oldest supported version", |it| put(it, "DataVersion", 1631)),
        ("Use a newer Chunkwright", |it| put(it, "DataVersion", 5119)),
        ("it holds chunk 9,0", |it| put(it, "xPos", 9)),
        ("it has no status", |it| drop(it.fields_mut().remove("Status"))),
        ("a palette entry names no block", |it| {
            *it.at_mut("sections.1.block_states.palette.0").unwrap() = nbt!({});
        }),
        // The edit does not touch this section.
        ("a palette entry names no block", |it| {
            *it.at_mut("sections.0.block_states.palette.0").unwrap() = nbt!({});
        }),
        ("0 longs where 2 states need 256", |it| {
            let states = it.at_mut("sections.1.block_states").unwrap();
            states.list_mut("palette").push(nbt!({ "Name": STONE }));
        }),
    ];
    for (cause, damage) in damages {
        let dir = flat(0..=1);
        Dimension::open(&dir).rewrite(Layer::Terrain, [1, 0], damage);
        let (before, session) =
            (Dimension::open(&dir).read(Layer::Terrain, [1, 0]), Session::open(&dir));
        let error = session.try_set(spot([16, 0, 0]), &block(GLASS)).unwrap_err().to_string();
        assert!(error.contains("chunk 1,0") && error.contains(cause), "{error}");

        let outcome = session.set(cuboid([0, 0, 0], [31, 15, 15]), GLASS);
        assert_eq!((outcome.changed, outcome.skipped.unsupported), (4096, 4096));
        assert_eq!(outcome.warnings, [error]);
        assert!(Dimension::open(&dir).read(Layer::Terrain, [1, 0]) == before, "{cause}");
    }
}

#[test]
fn region_files_of_no_bytes_hold_no_chunks() {
    let dir = flat(0..=0);
    fs::create_dir(dir.path().join("poi")).unwrap();
    let empty = ["region/r.-1.0.mca", "poi/r.0.0.mca"].map(|name| dir.path().join(name));
    empty.iter().for_each(|path| fs::write(path, "").unwrap());
    let outcome = Session::open(&dir).set(cuboid([-2, 0, 0], [0, 0, 0]), GLASS);
    assert_eq!((outcome.changed, outcome.skipped.ungenerated, outcome.warnings.len()), (1, 2, 0));
    assert!(empty.iter().all(|path| fs::read(path).unwrap().is_empty()));
}

#[test]
fn a_section_has_as_many_longs_as_its_states_need() {
    for (states, longs) in [(1, None), (2, Some(256)), (16, Some(256)), (17, Some(342))] {
        let dir = flat(0..=0);
        let runs = BlockKind::named("minecraft:note_block").unwrap().states().take(states);
        let list = Repeating::new(runs.map(|state| (1, state.into())).collect()).unwrap();
        let area = cuboid([0, 0, 0], [15, 15, 15]);
        Session::open(&dir).try_set(area, &Changer::Repeating(list)).unwrap();
        let chunk = Dimension::open(&dir).chunk([0, 0]).unwrap();
        let found = chunk.at("sections.1.block_states.data").map(|data| match data {
            Value::LongArray(longs) => longs.len(),
            other => panic!("{other:?}"),
        });
        assert_eq!((chunk.items("sections.1.block_states.palette").len(), found), (states, longs));
    }
}

#[test]
fn a_26_1_world_gains_no_stray_region_folder() {
    let Some(dir) = copy_world("26.2-fabric") else { return };
    assert_eq!(Session::open(&dir).set(spot([130, 200, 100]), GLASS).changed, 1);
    assert_eq!(Dimension::overworld(&dir).block([130, 200, 100]), GLASS);
    assert!(!dir.path().join("region").exists());
}

#[test]
fn palettes_of_26_3_are_read_in_every_form_and_written_back_as_such() {
    let dir = flat(0..=0);
    let mut game = Dimension::open(&dir);
    game.rewrite(Layer::Terrain, [0, 0], upgrade_to_26_3);
    game.set_block([0, -1, 0], "minecraft:oak_log");
    game.set_block([0, 0, 0], "minecraft:oak_log");
    game.set_block([1, 0, 0], "minecraft:oak_log[axis=x]");

    let session = Session::open(&dir);
    assert_eq!(session.set(cuboid([0, -1, 0], [0, 0, 0]), "oak_log[axis=y]").changed, 0);
    assert_eq!(session.set(spot([1, 0, 0]), "oak_log[axis=x]").changed, 0);
    session.set(spot([2, -1, 0]), "birch_log[axis=z]");
    session.set(spot([1, 0, 0]), "birch_log[axis=y]");
    let game = Dimension::open(&dir);
    let chunk = game.chunk([0, 0]).unwrap();
    let mixed = nbt!([
        { "": STONE },
        { "": "minecraft:oak_log" },
        { "id": "minecraft:birch_log", "properties": { "axis": "z" } },
    ]);
    assert_eq!(chunk.at("sections.0.block_states.palette"), Some(&mixed));
    let bare = nbt!([AIR, "minecraft:oak_log", "minecraft:birch_log"]);
    assert_eq!(chunk.at("sections.1.block_states.palette"), Some(&bare));
    assert_eq!(game.block([1, 0, 0]), "minecraft:birch_log");
}

#[test]
fn modded_blocks_and_unknown_tags_survive() {
    let dir = flat(0..=0);
    let mut game = Dimension::open(&dir);
    game.set_block([0, 0, 0], "gears:press[speed=fast]");
    let places = ["sections.1", "sections.1.block_states", "sections.1.block_states.palette.1"];
    let machine = nbt!({ "id": "gears:press", "x": 0, "y": 0, "z": 0, "Heat": 0.5 });
    game.rewrite(Layer::Terrain, [0, 0], |chunk| {
        put(chunk, "gears", 1);
        places.iter().for_each(|path| put(chunk.at_mut(path).unwrap(), "gears", 1));
        put(chunk, "block_entities", nbt!([machine]));
        put(chunk.at_mut("sections.1.biomes").unwrap(), "palette", nbt!(["gears:works"]));
    });
    Session::open(&dir).set(spot([1, 0, 0]), "chest");
    let game = Dimension::open(&dir);
    let chunk = game.chunk([0, 0]).unwrap();
    assert_eq!(game.block([0, 0, 0]), "gears:press[speed=fast]");
    assert_eq!(game.block_entity([0, 0, 0]), Some(machine));
    assert_eq!(chunk.at("sections.1.biomes.palette"), Some(&nbt!(["gears:works"])));
    assert!(chunk.at("gears").is_some());
    assert!(places.iter().all(|path| chunk.at(&format!("{path}.gears")).is_some()));
}

#[test]
fn an_edit_that_changes_nothing_leaves_the_region_files_and_both_stacks_alone() {
    let dir = flat(0..=1);
    let session = Session::open(&dir);
    session.set(spot([0, 0, 0]), GLASS);
    session.back(Spare);
    let before = files(dir.path().join("region"));
    assert_eq!(session.set(cuboid([0, -16, 0], [31, -1, 31]), STONE).changed, 0);
    assert!(files(dir.path().join("region")) == before);
    assert_eq!(session.forward(Spare).changed, 1);
}

#[test]
fn repeated_edits_reuse_free_sectors() {
    let dir = flat(0..=3);
    let session = Session::open(&dir);
    for name in ["dirt", "sand"].repeat(5) {
        session.set(spot([0, 0, 0]), name);
    }
    let sectors = fs::read(dir.path().join(REGION)).unwrap().len() / SECTOR;
    assert!(sectors <= 2 + 16 + 1, "{sectors}");
}
