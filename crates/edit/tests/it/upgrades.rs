//! Block entities cross versions: typed or pasted into old chunks, and undone into upgraded ones.

use crate::session::{BUILDER, Session, chest_of, cuboid, spot, state};
use crate::worlds::*;
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::Ticks;
use chunkwright_edit::ConflictPolicy::{Spare, WholeChunks};
use chunkwright_geom::{BlockPos, SectionMask};
use chunkwright_nbt::{Value as Tag, compound};
use chunkwright_testkit::{Dimension, Layer, TempDir, Tree, nbt, snapshot};
use chunkwright_world::Progress;

const DIAMOND: &str = "minecraft:diamond";
const AT: [i32; 3] = [1, 0, 1];

/// A world of 26.2 whose chunk 0,0 was last saved by 1.16.5.
fn half_upgraded() -> TempDir {
    let dir = flat(0..=1);
    Dimension::open(&dir).write(Layer::Terrain, [0, 0], &chunk_of_1_16([0, 0]));
    dir
}

#[test]
fn undo_converts_a_chest_for_a_chunk_that_the_game_has_upgraded() {
    let dir = half_upgraded();
    let mut game = Dimension::open(&dir);
    game.put_chest(AT, &[("minecraft:grass", 3), ("minecraft:no_such_item", 1)]);
    let before = snapshot(&dir);
    Session::open(&dir).set(spot(AT), STONE);
    game.write(Layer::Terrain, [0, 0], &chunk([0, 0]));
    game.set_block(AT, STONE);

    let session = Session::open(&dir);
    let outcome = session.back(Spare);
    assert_eq!(outcome.warnings, ["items left out, as the version lacks them (no_such_item): 1"]);
    let items = nbt!([{ "Slot": 0_i8, "id": "minecraft:short_grass", "count": 3 }]);
    assert_eq!(Dimension::open(&dir).block_entity(AT).unwrap().at("Items"), Some(&items));

    session.forward(Spare);
    session.back(WholeChunks);
    let key = before.keys().next().unwrap();
    assert_eq!(
        snapshot(&dir).chunk(key).unwrap().at("Level.TileEntities"),
        before.chunk(key).unwrap().at("Level.TileEntities")
    );
}

#[test]
fn a_typed_chest_suits_an_old_chunk_and_its_upgrade_is_no_conflict() {
    let (dir, robbed) = (half_upgraded(), [2, 0, 1]);
    Session::open(&dir).try_set(cuboid(AT, robbed), &chest_of(9)).unwrap();
    let mut game = Dimension::open(&dir);
    let items = nbt!([{ "Slot": 0_i8, "id": DIAMOND, "Count": 9_i8 }]);
    assert_eq!(game.block_entity(AT).unwrap().at("Items"), Some(&items));

    game.write(Layer::Terrain, [0, 0], &chunk([0, 0]));
    game.put_chest(AT, &[(DIAMOND, 9)]);
    game.put_chest(robbed, &[(DIAMOND, 8)]);
    let outcome = Session::open(&dir).back(Spare);
    assert_eq!((outcome.changed, outcome.skipped.conflict), (1, 1));
    assert_eq!([AT, robbed].map(|pos| Dimension::open(&dir).block(pos)), [AIR, CHEST]);
}

#[test]
fn a_pass_brings_block_entities_and_ticks_from_elsewhere() {
    let (dir, pos) = (half_upgraded(), BlockPos::from(AT));
    let session = Session::open(&dir);
    let items = ["mace", "stone"].map(|id| Tag::from(compound! { "id" => id, "count" => 1 }));
    let data = compound! { "Items" => items.to_vec(), "CustomName" => "Sorter" };
    let tick = compound! { "i" => "minecraft:dropper", "x" => 1, "y" => 0, "z" => 1, "t" => 4 };
    let outcome = session.run(BUILDER, &Progress::default(), |edit| {
        edit.paint(&spot(AT).into(), |canvas| {
            canvas.fill(0, &state("dropper").into(), &SectionMask::FULL)?;
            canvas.add_tick(Ticks::Block, tick.clone());
            canvas.set_block_entity_from(pos, data.clone(), DataVersion::NEWEST)
        })
    });
    assert_eq!(outcome.unwrap().warnings, ["items left out, as the version lacks them (mace): 1"]);
    session.save().unwrap();
    let game = Dimension::open(&dir);
    let dropper = game.block_entity(AT).unwrap();
    assert_eq!(dropper.at("CustomName"), Some(&nbt!("\"Sorter\"")));
    assert_eq!(dropper.items("Items"), [nbt!({ "id": STONE, "Count": 1_i8 })]);
    assert_eq!(game.chunk([0, 0]).unwrap().at("Level.TileTicks.0.t"), Some(&4.into()));
}
