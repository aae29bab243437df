//! New worlds, and the chunks that they grow by.

use std::collections::BTreeSet;
use std::fs;

use chunkwright_chunk::{Chunk, checksum};
use chunkwright_geom::{BlockPos, ChunkPos, Seed};
use chunkwright_terrain::{Landscape, Mode, NewWorld, Terrain, ground};
use chunkwright_testkit::{Dimension, TempDir, Tree, files, nbt};
use chunkwright_world::{ChunkCache, DimensionId, Key, Progress, View, World};

use crate::scene::{area, name, steps_to_log};

pub(crate) fn make(terrain: Terrain, radius: u16, seed: u64) -> (World, TempDir) {
    let (folder, seed) = (TempDir::new().unwrap(), Seed::new(seed));
    let plan = NewWorld { terrain, radius, seed, ..NewWorld::DEFAULT };
    (plan.create(&folder, &Progress::default()).unwrap(), folder)
}

fn generate(land: &Landscape, world: &World, pos: ChunkPos) -> Chunk {
    Chunk::open(&land.chunk(world, pos).unwrap()[0].1, pos, None).unwrap().unwrap()
}

#[test]
fn hills_have_water_beaches_flowers_and_several_biomes() {
    let (world, _folder) = make(Terrain::Hills, 8, 1);
    let chunks = ChunkCache::new(&world, &DimensionId::overworld()).unwrap();
    let (view, mut heights, mut found) = (chunks.view(), BTreeSet::new(), BTreeSet::new());
    let mut biomes = BTreeSet::new();
    for from in area([-128, 180, -128], [127, 180, 127]).positions().step_by(7) {
        let pos = ground(&view, from, Mode::UnderAir).unwrap().unwrap();
        heights.insert(pos.y);
        found.extend([name(&view, pos), name(&view, pos.offset(0, 1, 0))]);
        biomes.insert(view.with_chunk(pos.chunk(), |chunk| chunk.biome(pos).unwrap()).unwrap());
    }
    assert!(heights.len() > 20 && biomes.len() > 4, "{heights:?} {biomes:?}");
    for block in ["water", "sand", "grass_block", "short_grass", "poppy", "oak_log"] {
        assert!(found.contains(block), "no {block} in {found:?}");
    }
}

#[test]
fn each_leaf_has_its_true_distance_also_across_chunk_borders() {
    let mut leaves = 0;
    for seed in 0..6 {
        let (world, _folder) = make(Terrain::Hills, 2, seed);
        let chunks = ChunkCache::new(&world, &DimensionId::overworld()).unwrap();
        let view = chunks.view();
        for pos in area([-20, 60, -20], [20, 140, 20]).positions() {
            if name(&view, pos).ends_with("_leaves") {
                let leaf = view.block(pos).unwrap().unwrap();
                let distance = steps_to_log(&view, pos).unwrap().to_string();
                assert_eq!(leaf.get("distance"), Some(&*distance), "seed {seed} at {pos}");
                assert_eq!(leaf.get("persistent"), Some("false"));
                leaves += 1;
            }
        }
    }
    assert!(leaves > 2000, "{leaves}");
}

#[test]
fn the_spawn_is_on_dry_ground_under_the_open_sky() {
    let (world, _folder) = make(Terrain::Void, 1, 0);
    for seed in 0..60 {
        let land = Landscape::new(Terrain::Hills, Seed::new(seed));
        let spawn = land.spawn();
        let chunk = generate(&land, &world, spawn.chunk());
        let block = |y| chunk.block(BlockPos { y, ..spawn }).unwrap();
        assert!(block(spawn.y - 1).is_full_cube() && !block(spawn.y).is_solid(), "seed {seed}");
        assert!(spawn.y > 62 && (spawn.y + 1..200).all(|y| block(y).is_air()), "seed {seed}");
    }
}

#[test]
fn a_world_grows_by_the_chunks_that_it_would_have_been_made_with() {
    for terrain in [Terrain::Hills, Terrain::Flat, Terrain::Void] {
        let ((small, _a), (large, _b)) = (make(terrain, 1, u64::MAX), make(terrain, 2, u64::MAX));
        let (land, pos) = (Landscape::of(&small).unwrap().unwrap(), ChunkPos::new(1, -2));
        let stored = large.store().read(&Key::terrain(&DimensionId::overworld(), pos)).unwrap();
        assert!(land.chunk(&small, pos).unwrap()[0].1.inflate() == stored.unwrap().inflate());
    }
}

/// New chunks must fit those that a world has, so a change here needs a new version of the file.
#[test]
fn version_1_of_the_file_always_gives_the_same_land() {
    let (world, folder) = make(Terrain::Flat, 1, 0);
    let file = folder.path().join("chunkwright/terrain.toml");
    fs::write(&file, "version = 1\nterrain = \"hills\"\nseed = -5\n").unwrap();
    let (land, mut blocks) = (Landscape::of(&world).unwrap().unwrap(), String::new());
    for n in [0, 3, -9, 27, -81, 243, 1_874_999, -1_875_000] {
        let chunk = generate(&land, &world, ChunkPos::new(n, n / 2));
        for pos in chunk.pos().bounds(chunk.height()).positions().filter(|pos| pos.y > 40) {
            blocks += &chunk.block(pos).unwrap().kind().name()[10..];
        }
    }
    assert_eq!(checksum(blocks.as_bytes()), 2_955_873_725_793_418_812);

    for (text, cause) in [("version = 2\nland = 3", "newer"), ("version = 1", "damaged")] {
        fs::write(&file, text).unwrap();
        assert!(Landscape::of(&world).unwrap_err().to_string().contains(cause));
    }
    fs::remove_file(file).unwrap();
    assert!(Landscape::of(&world).unwrap().is_none());
}

#[test]
fn the_void_has_its_own_biome() {
    let (_world, folder) = make(Terrain::Void, 3, 0);
    let chunk = Dimension::overworld(&folder).chunk([-3, -3]).unwrap();
    assert_eq!(chunk.at("sections.5.biomes.palette"), Some(&nbt!(["minecraft:the_void"])));
}

#[test]
fn a_cancelled_world_leaves_nothing_and_a_crashed_one_is_cleared_away() {
    let (folder, cancelled) = (TempDir::new().unwrap(), Progress::default());
    let (path, plan) = (folder.path().join("new"), NewWorld { radius: 1, ..NewWorld::DEFAULT });
    cancelled.cancel();
    assert!(plan.create(&path, &cancelled).is_err() && !path.exists());
    assert!(plan.create(&folder, &cancelled).is_err() && files(&folder).is_empty());

    drop(plan.create(path.join(".chunkwright-new/world"), &Progress::default()).unwrap());
    assert!(World::open(&path, chunkwright_world::Access::Read).is_err());
    plan.create(&path, &Progress::default()).unwrap();
    assert!(path.join("level.dat").is_file() && !path.join(".chunkwright-new").exists());
}
