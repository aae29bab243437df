//! Undo and redo in a world that others have changed since.

use crate::session::{Session, block, chest_of, cuboid, spot};
use crate::worlds::*;
use chunkwright_edit::ConflictPolicy::{Force, Spare, WholeChunks};
use chunkwright_edit::{Mask, Outcome};
use chunkwright_testkit::{Dimension, Layer, TempDir, Tree, nbt, snapshot};

const DUG: [i32; 3] = [2, -1, 2];
const STORED: [i32; 3] = [17, -1, 3];
const BESIDE: [i32; 3] = [9, 9, 9];
const GOLD: &str = "minecraft:gold_block";

/// A floor of 100 gold blocks, in which a builder or the game has then dug and put a full chest.
fn worked_on(by_the_game: bool) -> TempDir {
    let dir = flat(-1..=2);
    let session = Session::open(&dir);
    session.set(cuboid([0, -1, 0], [19, -1, 4]), GOLD);
    if by_the_game {
        let mut game = Dimension::open(&dir);
        game.set_block(DUG, AIR);
        game.put_chest(STORED, &[("minecraft:diamond", 64)]);
        game.set_block(BESIDE, GOLD);
    } else {
        for (pos, changer) in [(DUG, block(AIR)), (STORED, chest_of(64)), (BESIDE, block(GOLD))] {
            session.change("bob", spot(pos), &Mask::Any, &changer).unwrap();
        }
        session.save().unwrap();
    }
    dir
}

#[track_caller]
fn assert_blocks(dir: &TempDir, floor: &str, [dug, stored, beside]: [&str; 3]) {
    let game = Dimension::open(dir);
    let found = [[0, -1, 0], [19, -1, 4], DUG, STORED, BESIDE].map(|pos| game.block(pos));
    assert_eq!(found, [floor, floor, dug, stored, beside]);
    let diamonds = game.block_entity(STORED).map(|chest| chest.at("Items.0.count").cloned());
    assert_eq!(diamonds, (stored == CHEST).then_some(Some(64.into())));
}

fn counts(outcome: Outcome) -> (u64, u128) {
    (outcome.changed, outcome.skipped.conflict)
}

#[test]
fn undo_and_redo_spare_later_work_and_count_it() {
    for dir in [false, true].map(worked_on) {
        assert_eq!(counts(Session::open(&dir).back(Spare)), (98, 2));
        assert_blocks(&dir, STONE, [AIR, CHEST, GOLD]);
        assert_eq!(counts(Session::open(&dir).forward(Spare)), (98, 2));
        assert_blocks(&dir, GOLD, [AIR, CHEST, GOLD]);
    }
}

#[test]
fn insisting_overwrites_later_work_and_redo_brings_it_back() {
    for (policy, changed, beside) in [(Force, 100, GOLD), (WholeChunks, 101, AIR)] {
        for dir in [false, true].map(worked_on) {
            let before = snapshot(&dir);
            assert_eq!(counts(Session::open(&dir).back(policy)), (changed, 0));
            assert_blocks(&dir, STONE, [STONE, STONE, beside]);
            assert_eq!(counts(Session::open(&dir).forward(Spare)), (changed, 0));
            before.assert_same(&snapshot(&dir));
        }
    }
}

#[test]
fn later_work_that_was_brought_back_is_spared_again() {
    for first in [Force, WholeChunks] {
        for second in [Spare, Force, WholeChunks] {
            let dir = worked_on(true);
            let session = Session::open(&dir);
            session.back(first);
            session.forward(second);
            assert_eq!(counts(session.back(Spare)), (98, 2), "{first:?}, {second:?}");
            assert_blocks(&dir, STONE, [AIR, CHEST, GOLD]);
        }
    }
}

#[test]
fn whole_chunks_rescues_a_chunk_that_is_regenerated_unfinished_or_gone() {
    let mut unfinished = chunk([0, 0]);
    put(&mut unfinished, "Status", nbt!("minecraft:noise"));
    for replacement in [Some(chunk([0, 0])), Some(unfinished), None] {
        for first_try in [Spare, Force] {
            let dir = flat(0..=1);
            Dimension::open(&dir).put_chest(BESIDE, &[("minecraft:diamond", 3)]);
            let chest = Dimension::open(&dir).block_entity(BESIDE);
            Session::open(&dir).set(cuboid([15, -1, 0], [16, -1, 0]), GOLD);
            let mut game = Dimension::open(&dir);
            match &replacement {
                Some(chunk) => game.write(Layer::Terrain, [0, 0], chunk),
                None => game.delete(Layer::Terrain, [0, 0]),
            }

            let session = Session::open(&dir);
            assert_eq!(session.back(first_try).changed, 1);
            session.forward(Spare);
            let lost = game.read(Layer::Terrain, [0, 0]).map(|it| it.at("Status").cloned());
            session.back(WholeChunks);
            assert_eq!(Dimension::open(&dir).block_entity(BESIDE), chest, "{first_try:?}");
            session.forward(Spare);
            assert_eq!(Dimension::open(&dir).block_entity(BESIDE), None);
            assert_eq!(game.read(Layer::Terrain, [0, 0]).map(|it| it.at("Status").cloned()), lost);
        }
    }
}

#[test]
fn whole_chunks_restores_a_chunk_that_force_found_gone() {
    let dir = flat(0..=0);
    let session = Session::open(&dir);
    session.set(spot(DUG), GOLD);
    let after = snapshot(&dir);
    drop(session);
    let mut game = Dimension::open(&dir);
    game.write(Layer::Terrain, [9, 9], &chunk([9, 9]));
    game.delete(Layer::Terrain, [0, 0]);

    let session = Session::open(&dir);
    assert!(session.back(Force).warnings[0].contains("only --whole-chunks restores"));
    assert_eq!(session.forward(WholeChunks).warnings, [""; 0]);
    assert_eq!(game.read(Layer::Terrain, [0, 0]), after.chunk(after.keys().next().unwrap()));
}

#[test]
fn old_light_comes_back_only_where_no_neighbour_has_changed() {
    let dir = flat(-2..=2);
    Session::open(&dir).set(spot([0, 0, 0]), GOLD);
    Dimension::open(&dir).set_block([16, 0, 0], "minecraft:glowstone");
    Session::open(&dir).back(Spare);
    assert_eq!(Dimension::open(&dir).block([0, 0, 0]), AIR);
    let lit = [[0, 0], [0, -1], [-1, 0], [-1, -1]].map(|at| is_lit(&dir, at));
    assert_eq!(lit, [false, false, true, true]);
}

#[test]
fn light_that_the_game_worked_out_for_the_edit_goes_with_it() {
    let dir = flat(-1..=1);
    Session::open(&dir).set(spot([0, 0, 8]), "glowstone");
    let mut relit = chunk([-1, 0]);
    put(&mut relit, "LastUpdate", 5_i64);
    Dimension::open(&dir).write(Layer::Terrain, [-1, 0], &relit);
    Session::open(&dir).back(Spare);
    assert!(!is_lit(&dir, [-1, 0]) && !is_lit(&dir, [0, 0]));
}

#[test]
fn undo_and_redo_stay_exact_however_often_they_alternate() {
    let dir = flat(-2..=2);
    Dimension::open(&dir).write(Layer::Poi, [0, 0], &points("minecraft:home", &[[1, 1, 1]]));
    let mut stages = vec![snapshot(&dir)];
    for (n, name) in (0..).zip(["dirt", "chest", "glass"]) {
        Session::open(&dir).set(cuboid([-n * 9, 0, 0], [5, 2, n * 9 + 1]), name);
        stages.push(snapshot(&dir));
    }
    let session = Session::open(&dir);
    for _ in 0..3 {
        for stage in stages.iter().rev().skip(1) {
            session.back(Spare);
            stage.assert_same(&snapshot(&dir));
        }
        for stage in &stages[1..] {
            session.forward(Spare);
            stage.assert_same(&snapshot(&dir));
        }
    }
}
