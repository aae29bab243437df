//! `//find builds`, and the test by which pruning keeps chunks.

use chunkwright_chunk::Layer;
use chunkwright_geom::ChunkPos;
use chunkwright_upkeep::find::chunks_with_builds;
use chunkwright_world::{Access, DimensionId, Progress};
use serde_json::json;

use super::column;
use super::corpus::read_only;
use crate::support::World;

/// The overworld's chunks that may hold a build.
fn kept_chunks(world: &World) -> Vec<ChunkPos> {
    let world = chunkwright_world::World::open(world.path(), Access::Read).unwrap();
    let overworld = DimensionId::overworld();
    let all = chunkwright_edit::stored_chunks(&world, &overworld, Layer::Terrain).unwrap();
    let found = chunks_with_builds(&world, &overworld, &all, &Progress::default()).unwrap();
    found.built.iter().collect()
}

#[test]
fn fresh_land_has_no_builds() {
    for terrain in ["flat", "void", "hills"] {
        let world = World::new(&["--terrain", terrain, "--radius", "2", "--seed", "39"]);
        assert_eq!(world.last(&["find builds --min 1"])["count"], 0, "{terrain}");
        assert_eq!(kept_chunks(&world), [], "{terrain}");
    }
}

#[test]
fn builds_are_joined_across_chunks_and_listed_largest_first() {
    let world = World::flat();
    world.edit(&[
        "pos -3,-60,-3 2,-40,2",
        "set stone",
        "pos 6,-60,0 6,-60,1",
        "set dirt",
        "pos 25,-61,25 27,-61,27",
        "set bricks",
        "pos -30,0,-30 -30,0,-30",
        "set glass",
    ]);
    let replies = world.edit(&["find builds --select built", "find builds --min 1 --limit 1"]);
    assert_eq!(column(&replies[0], "count"), json!([758, 9]));
    assert_eq!(replies[0]["selected"]["count"], 767);
    let tower = &replies[0]["rows"][0];
    assert_eq!(tower["bounds"], json!({"min": [-3, -60, -3], "max": [6, -40, 2]}));
    assert_eq!(tower["position"], json!([2, -40, 2]));
    assert_eq!(tower["materials"][1], json!({"block": "minecraft:dirt", "count": 2}));
    assert_eq!((&replies[1]["count"], column(&replies[1], "count")), (&json!(3), json!([758])));
    assert_eq!(kept_chunks(&world).len(), 6);
}

#[test]
fn the_games_structures_and_dungeons_are_not_builds_and_the_work_of_players_is() {
    for (name, mostly) in [
        ("1.16-region", None),
        ("1.19.4-region", None),
        ("1.20.4-paper", None),
        ("1.21.11-vanilla", None),
        ("26.1.2-paper", None),
        ("26.2-fabric", Some("minecraft:obsidian")),
        ("1.15.2-external-mcc", Some("minecraft:powered_rail")),
    ] {
        let Some(replies) = read_only(name, &["find builds --everywhere"]) else { return };
        let rows = replies[0]["rows"].as_array().unwrap().iter();
        let found = rows.map(|row| row["materials"][0]["block"].as_str().unwrap());
        assert_eq!(Vec::from_iter(found), Vec::from_iter(mostly), "{name}");
    }
}

#[test]
fn a_build_in_a_village_is_found_and_one_block_keeps_its_chunk() {
    let Some(world) = World::real("1.20.4-paper") else { return };
    let bell = world.last(&["find block bell"])["rows"][0]["position"].clone();
    let [x, y, z]: [i32; 3] = serde_json::from_value(bell).unwrap();
    let chunk = ChunkPos::new(x >> 4, z >> 4);
    assert!(!kept_chunks(&world).contains(&chunk));
    world.overworld().set_block([x, y + 1, z], "minecraft:hopper[enabled=true,facing=down]");
    assert!(kept_chunks(&world).contains(&chunk));

    let hut = format!("pos {x},{},{z} {},{},{}", y + 1, x + 2, y + 3, z + 2);
    world.edit(&[&hut, "set birch_planks"]);
    assert_eq!(column(&world.last(&["find builds"]), "count"), json!([27]));
}
