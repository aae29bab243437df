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
fn the_games_structures_and_dungeons_are_not_builds() {
    for name in ["1.16-region", "1.19.4-region", "1.20.4-paper", "1.21.11-vanilla", "26.2-fabric"] {
        let Some(replies) = read_only(name, &["find builds --everywhere"]) else { return };
        assert_eq!(replies[0]["rows"], json!([]), "{name}");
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

#[test]
fn temporary() {
    use chunkwright_upkeep::find::*;
    let cpu = || std::fs::read_dir("/proc/self/task").unwrap().map(|t| std::fs::read_to_string(t.unwrap().path().join("schedstat")).unwrap().split(' ').next().unwrap().parse::<f64>().unwrap()).sum::<f64>() / 1e6;
    for name in ["1.16-region", "1.17.1-custom-height", "1.19.4-region", "1.20.4-paper", "1.21.1-region", "1.21.11-vanilla", "26.1.2-paper", "26.2-fabric"] {
        let world = chunkwright_world::World::open(chunkwright_testkit::world(name).unwrap(), Access::Read).unwrap();
        let p = Progress::default();
        for d in world.dimensions() {
            let all = chunkwright_edit::stored_chunks(&world, &d.id, Layer::Terrain).unwrap();
            let found = chunks_with_builds(&world, &d.id, &all, &p).unwrap();
            println!("{name} {} {} kept {} {:?}", d.id, all.len(), found.built.len(), found.built.iter().take(8).map(|c| (c.x, c.z)).collect::<Vec<_>>());
        }
        if !name.starts_with("26.1") && !name.starts_with("1.21.11") { continue }
        let o = DimensionId::overworld();
        let all = chunkwright_edit::stored_chunks(&world, &o, Layer::Terrain).unwrap();
        let mut search = Search::new(&world, Scope::Dimension(o.clone()), &p);
        search.limit = 10_000;
        let time = |what: &str, f: &dyn Fn()| { let best = (0..3).map(|_| { let t = cpu(); f(); cpu() - t }).fold(1e9, f64::min); println!("   {what} {best:.0} ms") };
        time("floor", &|| for c in all.iter() { world.store().read(&chunkwright_world::Key::terrain(&o, c)).unwrap().unwrap().inflate().unwrap(); });
        for b in ["spawner", "diamond_ore", "deepslate_diamond_ore", "stone"] {
            let mask = chunkwright_edit::Mask::Blocks(vec![world.version().release().parse(b).unwrap()]);
            time(b, &|| drop(search.blocks(&mask, Default::default()).unwrap()));
        }
        time("item", &|| drop(search.items(&ItemFilter { ids: vec!["diamond".into()], name: None }).unwrap()));
        time("builds", &|| drop(search.builds(8).unwrap()));
    }
}
