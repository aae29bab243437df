//! The commands that plant trees and small plants. The shapes are tested in the `terrain` crate.

use chunkwright_blocks::DataVersion;
use chunkwright_terrain::planting::TreeMix;

use crate::support::{World, message};

const FIELD: &str = "//pos -28,-61,-28 27,-61,27";

/// The columns whose block at `y` is of this kind.
fn columns(world: &World, y: i32, kind: &str) -> Vec<[i32; 2]> {
    let (blocks, name) = (world.overworld(), format!("minecraft:{kind}"));
    let all = (-32..32).flat_map(|x| (-32..32).map(move |z| [x, z]));
    all.filter(|&[x, z]| blocks.block([x, y, z]).split('[').next() == Some(&name)).collect()
}

#[test]
fn a_forest_follows_its_weights_its_mask_and_the_seed_and_is_one_step_of_undo() {
    let start = World::flat();
    start.edit(&["//pos -32,-61,-32 -1,-61,31", "//set podzol"]);
    let forest = "//forest 80%birch,20%spruce,0%oak 20% -m grass_block";
    let [world, again] = [start.copy(), start.copy()];
    let reply = world.last(&["--seed=3", FIELD, forest]);
    let [birches, spruces] = ["birch_log", "spruce_log"].map(|log| columns(&world, -60, log));
    assert!(birches.len() > 2 * spruces.len() && !spruces.is_empty(), "{reply}");
    assert!(birches.iter().chain(&spruces).all(|[x, _]| (0..28).contains(x)));
    assert_eq!(reply["count"], birches.len() + spruces.len());
    assert_eq!([&reply["rows"][0]["kind"], &reply["rows"][1]["kind"]], ["birch", "spruce"]);
    assert_eq!(reply["rows"][1]["count"], spruces.len());

    again.edit(&["--seed=3", FIELD, forest]);
    assert_eq!(columns(&again, -55, "birch_leaves"), columns(&world, -55, "birch_leaves"));
    world.edit(&["//undo"]);
    start.snapshot().assert_same(&world.snapshot());
}

#[test]
fn pumpkins_and_forestgen_plant_around_the_builder() {
    let world = World::flat();
    world.edit(&["--seed=1", "//at -16,-60,0 /pumpkins", "//at 16,-60,0 /forestgen 6 acacia 50"]);
    let (pumpkins, trunks) = (columns(&world, -60, "pumpkin"), columns(&world, -60, "acacia_log"));
    assert!(pumpkins.len() > 5 && pumpkins.iter().all(|[x, z]| *x < 0 && z.abs() <= 15));
    assert!(trunks.len() > 1 && trunks.iter().all(|[x, z]| (x - 16).abs() <= 6 && z.abs() <= 6));
}

#[test]
fn a_creaking_heart_gets_its_block_entity() {
    let world = World::flat();
    world.edit(&["//pos 0,-61,0 0,-61,0", "//forest pale_oak_creaking 100"]);
    assert!(world.overworld().block([0, -58, 0]).contains("creaking_heart"));
    assert!(world.overworld().block_entity([0, -58, 0]).is_some());
}

#[test]
fn mistakes_and_empty_results_name_their_cause() {
    let world = World::flat();
    for (line, words) in [
        ("//forest sprcue", &["`sprcue` is not a kind of tree", "spruce"][..]),
        ("/forestgen 9 50%oak,50%brich 3", &["`brich` is not a kind of tree"]),
        ("//forest poplar", &["1.21.11 does not have the blocks for `poplar`"]),
        ("//forest oak dense", &["`dense` is not a number from 0 to 100"]),
        ("//forest 101", &["from 0 to 100"]),
        ("//forest 0%oak", &["weight is above 0"]),
    ] {
        world.run("edit", &[FIELD, line]).fails(1, words);
    }
    let in_the_air = world.last(&["//pos 0,0,0 9,9,9", "//forest"]);
    assert!(message(&in_the_air).contains("No ground was tried"), "{in_the_air}");
    let on_stone = world.last(&["//pos 0,-61,0 9,-61,9", "//set stone", "//flora 100"]);
    assert!(message(&on_stone).contains("100 places with unsuitable ground"), "{on_stone}");
}

#[test]
fn the_docs_name_every_kind_and_no_other() {
    let page = include_str!("../../docs/reference/trees.md");
    assert!(TreeMix::names().iter().all(|name| page.contains(&format!("`{name}`"))));
    let rows =
        page.lines().skip_while(|it| !it.starts_with("| Kind")).take_while(|it| !it.is_empty());
    for name in rows.flat_map(|row| row.split('`').skip(1).step_by(2)) {
        TreeMix::named(name, DataVersion::NEWEST).unwrap();
    }
}
