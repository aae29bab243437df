//! What goes with a changed block, and which positions an edit leaves alone.

use crate::session::{BUILDER, Session, block, chest_of, cuboid, spot};
use crate::worlds::*;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::Mask;
use chunkwright_geom::ChunkPos;
use chunkwright_testkit::{Dimension, Layer, Tree, Value, copy_world, nbt, snapshot};
use chunkwright_world::{DimensionId, Progress};

#[test]
fn a_named_chest_comes_back_with_its_items() {
    let dir = flat(0..=0);
    let mut game = Dimension::open(&dir);
    game.put_chest([1, 2, 3], &[("minecraft:diamond", 3)]);
    game.rewrite(Layer::Terrain, [0, 0], |chunk| {
        put(chunk.at_mut("block_entities.0").unwrap(), "CustomName", nbt!("Savings"));
    });
    let chest = game.block_entity([1, 2, 3]);
    for game_saves_between in [false, true] {
        Session::open(&dir).set(spot([1, 2, 3]), AIR);
        let mut game = Dimension::open(&dir);
        assert_eq!(game.block_entity([1, 2, 3]), None);
        if game_saves_between {
            game.rewrite(Layer::Terrain, [0, 0], |chunk| put(chunk, "InhabitedTime", 9_i64));
        }
        Session::open(&dir).back(Spare);
        let game = Dimension::open(&dir);
        assert_eq!((&*game.block([1, 2, 3]), &game.block_entity([1, 2, 3])), (CHEST, &chest));
    }
}

#[test]
fn only_another_block_takes_away_the_block_entity_the_ticks_and_the_point_of_interest() {
    let dir = flat(0..=0);
    let (turned, replaced, untouched) = ([0, 0, 0], [1, 0, 0], [2, 0, 0]);
    let ticks = |positions: &[[i32; 3]]| {
        let tick = |&[x, y, z]: &[i32; 3]| nbt!({ "i": "a:b", "x": x, "y": y, "z": z, "t": -1 });
        Value::List(positions.iter().map(tick).collect())
    };
    let (all, mut game) = ([turned, replaced, untouched], Dimension::open(&dir));
    all.iter().for_each(|&pos| game.put_chest(pos, &[("minecraft:diamond", 3)]));
    game.write(Layer::Poi, [0, 0], &points("minecraft:home", &all));
    game.rewrite(Layer::Terrain, [0, 0], |chunk| {
        ["block_ticks", "fluid_ticks"].iter().for_each(|key| put(chunk, key, ticks(&all)));
    });
    let chests = all.map(|pos| game.block_entity(pos));

    let session = Session::open(&dir);
    session.set(spot(turned), "chest[facing=east]");
    session.set(spot(replaced), "furnace");
    let mut game = Dimension::open(&dir);
    let furnace = nbt!({ "id": "minecraft:furnace", "x": 1, "y": 0, "z": 0 });
    let expected = [chests[0].clone(), Some(furnace), chests[2].clone()];
    assert_eq!(all.map(|pos| game.block_entity(pos)), expected);
    for key in ["block_ticks", "fluid_ticks"] {
        assert_eq!(game.chunk([0, 0]).unwrap().at(key), Some(&ticks(&[turned, untouched])));
    }
    let mut expected = points("minecraft:home", &[turned, untouched]);
    put(expected.at_mut("Sections.0").unwrap(), "Valid", 0_i8);
    assert_eq!(game.read(Layer::Poi, [0, 0]), Some(expected));

    // They come back with the block, also into records that the game has changed since.
    drop(session);
    game.set_block([9, 9, 9], STONE);
    game.rewrite(Layer::Poi, [0, 0], |it| put(it.at_mut("Sections.0").unwrap(), "Valid", 1_i8));
    Session::open(&dir).back(Spare);
    let (game, order) = (Dimension::open(&dir), [turned, untouched, replaced]);
    assert_eq!(all.map(|pos| game.block_entity(pos)), chests);
    assert_eq!(game.chunk([0, 0]).unwrap().at("block_ticks"), Some(&ticks(&order)));
    let (found, expected) = (game.read(Layer::Poi, [0, 0]), points("minecraft:home", &order));
    assert_eq!(found.unwrap().at("Sections.0.Records"), expected.at("Sections.0.Records"));
}

#[test]
fn other_contents_alone_are_a_change_and_the_same_are_none() {
    let dir = flat(0..=0);
    let session = Session::open(&dir);
    let changers = [chest_of(3), chest_of(3), block("chest"), chest_of(4)];
    let changed = changers.map(|it| session.try_set(spot([0, 0, 0]), &it).unwrap().changed);
    assert_eq!(changed, [1, 0, 0, 1]);
}

#[test]
fn undoing_a_portal_leaves_no_record_of_it() {
    for game_saves_terrain in [false, true] {
        let dir = flat(0..=0);
        Session::open(&dir).set(cuboid([0, 0, 0], [1, 2, 0]), "nether_portal");
        let mut game = Dimension::open(&dir);
        game.write(Layer::Poi, [0, 0], &points("minecraft:nether_portal", &[[0, 0, 0], [1, 2, 0]]));
        if game_saves_terrain {
            game.set_block([9, 9, 9], STONE);
        }
        assert_eq!(Session::open(&dir).back(Spare).changed, 6);
        assert!(!format!("{:?}", game.read(Layer::Poi, [0, 0])).contains("portal"));
    }
}

#[test]
fn light_goes_from_just_the_chunks_within_its_reach() {
    for [x, z] in [[0, 0], [15, 15], [15, 0], [1, 8], [6, 7], [7, 7], [8, 9], [0, 14]] {
        let dir = flat(-1..=2);
        Dimension::open(&dir).set_block([x, 0, z], "minecraft:glowstone");
        Session::open(&dir).set(spot([x, 0, z]), AIR);
        for ChunkPos { x: cx, z: cz } in cuboid([-16, 0, -16], [47, 0, 47]).chunks() {
            let steps = |at: i32, chunk: i32| (0..16).map(|n| (chunk * 16 + n - at).abs()).min();
            let in_reach = steps(x, cx).unwrap() + steps(z, cz).unwrap() <= 15;
            assert_eq!(is_lit(&dir, [cx, cz]), !in_reach, "chunk {cx},{cz} from {x},{z}");
        }
    }
}

#[test]
fn no_stale_heightmap_is_left_and_a_neighbour_keeps_its_own() {
    let dir = flat(0..=1);
    let session = Session::open(&dir);
    for name in [STONE, AIR] {
        session.set(spot([15, 31, 0]), name);
        let has_one = |at| Dimension::open(&dir).chunk(at).unwrap().at("Heightmaps").is_some();
        assert_eq!([[0, 0], [1, 0]].map(has_one), [false, true]);
    }
}

#[test]
fn unfinished_and_missing_chunks_are_counted_and_left() {
    let dir = flat(0..=1);
    let mut game = Dimension::open(&dir);
    game.rewrite(Layer::Terrain, [1, 0], |it| put(it, "Status", nbt!("minecraft:features")));
    let unfinished = game.read(Layer::Terrain, [1, 0]);
    let outcome = Session::open(&dir).set(cuboid([0, 0, 0], [47, 0, 15]), STONE);
    assert_eq!(outcome.changed, 256);
    assert_eq!(Vec::from_iter(outcome.skipped.reasons()), [("ungenerated", 512)]);
    assert!([[1, 0], [2, 0]].map(|at| game.read(Layer::Terrain, at)) == [unfinished, None]);
}

#[test]
fn the_whole_square_costs_what_its_chunks_cost() {
    let area = cuboid([-30_000_000, -17, -30_000_000], [30_000_000, 0, 30_000_000]);
    let dir = flat(0..=1);
    let outcome = Session::open(&dir).set(area, "dirt");
    assert_eq!(outcome.changed, 17 * 1024);
    assert_eq!((outcome.skipped.height, outcome.skipped.ungenerated), (1024, 0));
}

#[test]
fn a_column_past_both_ends_of_a_custom_height_is_counted_and_undone_whole() {
    let Some(dir) = copy_world("1.17.1-custom-height") else { return };
    let [x, z] = Dimension::open(&dir).finished_chunks().next().unwrap().map(|chunk| chunk * 16);
    let (before, session) = (snapshot(&dir), Session::open(&dir));
    let height = session.world().height(&DimensionId::overworld()).unwrap();
    assert_ne!((height.min_y, height.max_y), (0, 255));
    let outcome = session.set(cuboid([x, height.min_y - 5, z], [x, height.max_y + 7, z]), "sponge");
    assert_eq!((outcome.changed, outcome.skipped.height), (height.blocks().into(), 12));
    for y in [height.min_y, height.max_y] {
        assert_eq!(Dimension::open(&dir).block([x, y, z]), "minecraft:sponge");
    }
    session.back(Spare);
    before.assert_same(&snapshot(&dir));
}

#[test]
fn a_chunk_takes_a_block_under_its_own_name_or_is_counted_as_outdated() {
    let dir = flat(0..=1);
    Dimension::open(&dir).rewrite(Layer::Terrain, [1, 0], |it| put(it, "DataVersion", 3337));
    let (session, area) = (Session::open(&dir), cuboid([15, 0, 0], [17, 0, 0]));
    session.set(area, "short_grass");
    let outcome = session.set(area, "pale_oak_planks");
    assert_eq!((outcome.changed, outcome.skipped.outdated), (1, 2));
    let warning = &outcome.warnings[0];
    assert!(["1.19.4", "pale_oak_planks", "Optimize World"].iter().all(|it| warning.contains(it)));
    assert_eq!(Dimension::open(&dir).block([16, 0, 0]), "minecraft:grass");
}

#[test]
fn passes_that_cancel_out_are_no_edit() {
    let dir = flat(0..=1);
    let (before, session) = (snapshot(&dir), Session::open(&dir));
    let area = cuboid([0, 0, 0], [20, 3, 20]).into();
    let outcome = session.run(BUILDER, &Progress::default(), |edit| {
        [STONE, AIR].iter().try_for_each(|name| edit.change(&area, &Mask::Any, &block(name)))
    });
    session.save().unwrap();
    assert_eq!((outcome.unwrap().changed, session.history(BUILDER).undo.len()), (0, 0));
    before.assert_same(&snapshot(&dir));
}
