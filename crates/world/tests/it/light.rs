//! The light engine, against the game's own light and against a plain flood fill.

use crate::stored_light::stored_light;
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_chunk::light::{ChunkLight, Heightmap, SectionLight, relit};
use chunkwright_chunk::{Chunk, Layer, Section, pack_longs};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Direction, Height, Seed};
use chunkwright_nbt::Value;
use chunkwright_testkit::{SUPPORTED_WORLDS, world};
use chunkwright_world::{Access, ChunkCache, DimensionId, World};
use std::collections::VecDeque;

/// Visits the finished chunks of a dimension of the corpus, until `visit` says that it has enough.
fn each_chunk(
    name: &str,
    dimension: &DimensionId,
    mut visit: impl FnMut(&Chunk, [Option<&Chunk>; 8], bool) -> bool,
) -> Option<()> {
    let world = World::open(world(name)?, Access::Read).unwrap();
    let cache = ChunkCache::new(&world, dimension).unwrap();
    for region in world.store().regions(dimension, Layer::Terrain).unwrap() {
        for (pos, _) in world.store().chunks(dimension, Layer::Terrain, region).unwrap() {
            let Some(chunk) = cache.chunk(pos).unwrap() else { continue };
            let around = pos.neighbours().map(|pos| cache.chunk(pos).unwrap());
            let sky = dimension.has_sky(chunk.version());
            if !visit(&chunk, around.each_ref().map(Option::as_deref), sky) {
                return Some(());
            }
        }
    }
    Some(())
}

#[test]
fn light_equals_what_the_game_and_paper_stored() {
    for (name, dimension) in [
        ("26.2-fabric", DimensionId::overworld()),
        ("26.2-fabric", DimensionId::nether()),
        ("26.1.2-paper", DimensionId::overworld()),
        ("1.20.4-paper", DimensionId::overworld()),
        ("1.20.5-showcase", DimensionId::overworld()),
    ] {
        let (mut chunks, mut cells, mut wrong) = (0, 0, 0);
        let visited = each_chunk(name, &dimension, |chunk, around, sky| {
            if let Some(stored) = stored_light(chunk, sky)
                && around.iter().all(Option::is_some)
            {
                let ours = ChunkLight::of(chunk, around, sky).unwrap();
                for i in 1..stored.sky.len() - 1 {
                    let pairs =
                        [(&ours.sky[i], &stored.sky[i]), (&ours.block[i], &stored.block[i])];
                    let differs = |&at: &usize| pairs.iter().any(|(a, b)| a.get(at) != b.get(at));
                    if pairs.iter().any(|(a, b)| a != b) {
                        wrong += (0..4096).filter(differs).count();
                    }
                    cells += 4096;
                }
                chunks += 1;
            }
            true
        });
        let Some(()) = visited else { return };
        println!("{name}, {dimension}: {wrong} of {cells} cells differ in {chunks} chunks");
        assert!(chunks > 0 && wrong * 1000 <= cells);
    }
}

#[test]
fn only_the_newer_end_has_sky_light() {
    for (name, expected) in [("1.20.4-paper", false), ("26.1.2-paper", true)] {
        let mut chunks = 0;
        let visited = each_chunk(name, &DimensionId::end(), |chunk, _, sky| {
            let stored = stored_light(chunk, true).unwrap();
            let has_shade = stored.sky.iter().any(|light| *light != SectionLight::Full);
            assert_eq!((sky, has_shade), (expected, expected), "{name}");
            chunks += 1;
            false
        });
        assert!(visited.is_none() || chunks == 1);
    }
}

#[test]
fn light_that_nobody_vouches_for_is_not_read() {
    each_chunk("26.1.2-paper", &DimensionId::overworld(), |chunk, _, sky| {
        let dark = Chunk::open(&chunk.without_light().unwrap().unwrap(), chunk.pos(), None);
        assert!(stored_light(chunk, sky).is_some());
        assert_eq!(stored_light(&dark.unwrap().unwrap(), sky), None);
        false
    });
}

#[test]
fn heightmaps_equal_the_stored_ones() {
    for (name, dimension) in [
        ("26.2-fabric", DimensionId::overworld()),
        ("26.2-fabric", DimensionId::nether()),
        ("26.1.2-paper", DimensionId::overworld()),
        ("1.20.4-paper", DimensionId::overworld()),
        ("1.21.11-vanilla", DimensionId::overworld()),
    ] {
        let (mut maps, mut wrong) = (0, 0);
        let visited = each_chunk(name, &dimension, |chunk, _, _| {
            let Some(Value::Compound(stored)) = chunk.tag("Heightmaps") else { return true };
            for map in Heightmap::all(chunk).unwrap() {
                let longs = pack_longs(chunk.height().blocks().ilog2() as usize + 1, &map.columns)
                    .into_iter()
                    .map(u64::cast_signed)
                    .collect();
                wrong += usize::from(stored.get(map.name) != Some(&Value::LongArray(longs)));
                maps += 1;
            }
            true
        });
        let Some(()) = visited else { return };
        println!("{name}, {dimension}: {wrong} of {maps} heightmaps differ");
        assert!(maps > 0 && wrong == 0);
    }
}

#[test]
fn a_relit_chunk_of_any_version_reads_back_with_its_blocks_and_its_light() {
    for name in SUPPORTED_WORLDS {
        let mut left = 3;
        each_chunk(name, &DimensionId::overworld(), |chunk, around, sky| {
            let Some(record) = relit(chunk, around, sky).unwrap() else {
                assert_eq!(*name, "1.16.5-forge");
                return false;
            };
            let new = Chunk::open(&record, chunk.pos(), Some(chunk.height())).unwrap().unwrap();
            assert!(new.differences(chunk).unwrap().is_empty());
            assert_eq!(new.tag("isLightOn"), Some(Value::Byte(1)));
            assert_eq!(new.tag("starlight.light_version"), None);
            assert!(stored_light(&new, sky) == ChunkLight::of(chunk, around, sky).ok());
            let surface = |chunk: &Chunk| {
                chunk.tag("Heightmaps")?.as_compound()?.get("WORLD_SURFACE").cloned()
            };
            assert!(surface(&new).is_some());
            assert_eq!(surface(chunk).or(surface(&new)), surface(&new), "{name}");
            left -= 1;
            left > 0
        });
    }
}

fn state(text: &str) -> BlockState {
    DataVersion::NEWEST.release().parse(text).unwrap().state()
}

#[test]
fn slabs_and_stairs_close_the_sides_that_they_cover() {
    let passes = |from, side, to| state(from).optics().passes_to(state(to).optics(), side);
    let (low, high) = ("oak_slab[type=bottom]", "oak_slab[type=top]");
    assert!(passes("air", Direction::Down, low) && !passes(low, Direction::Down, "air"));
    assert!(passes(low, Direction::East, low) && !passes(low, Direction::East, high));
    let stairs = "oak_stairs[facing=north]";
    assert!(!passes(stairs, Direction::North, "air") && passes(stairs, Direction::South, "air"));
    assert!(!passes(stairs, Direction::East, "oak_stairs[facing=south,half=top]"));
    assert!(passes(stairs, Direction::East, stairs));
}

#[test]
fn the_engine_equals_a_plain_flood_fill() {
    let height = Height::new(-16, 47);
    let blocks = "stone stone stone water glass oak_leaves oak_slab oak_slab[type=top] snow \
                  oak_stairs[facing=east] oak_stairs[half=top] oak_slab[waterlogged=true]";
    let blocks: Vec<_> = blocks.split(' ').map(state).collect();
    let lamps = ["torch", "glowstone", "lava", "magma_block", "brown_mushroom"].map(state);
    for seed in (0..12).map(Seed::new) {
        let draw =
            |chunk: ChunkPos, y: i32, n: u32| seed.at(BlockPos::new(chunk.x, 999 + y, chunk.z)) % n;
        // Sections of air, of stone, and of every density between; some chunks are missing.
        let block = |pos: BlockPos| {
            let (chunk, roll) = (pos.chunk(), seed.at(pos) as usize);
            let density = [0, 0, 0, 2, 30, 70, 95, 100][draw(chunk, pos.y >> 4, 8) as usize];
            let is_empty = !height.contains(pos.y) || seed.0 % 2 == 0 && pos.y > 15;
            (chunk == ChunkPos::new(0, 0) || draw(chunk, 99, 5) > 0).then(|| match density {
                _ if is_empty || roll % 100 >= density => BlockState::AIR,
                100 => blocks[0],
                _ if roll / 100 % 97 == 0 => lamps[roll / 10_000 % lamps.len()],
                _ => blocks[roll / 100 % blocks.len()],
            })
        };
        let section = |i: i32| {
            let at = ChunkPos::new(i % 3 - 1, i / 3 % 3 - 1).section(i / 9 - 1);
            block(at.origin()).map(|_| Section::from_fn(|cell| block(at.block(cell)).unwrap()))
        };
        let sections: Vec<_> = (0..36).map(section).collect();
        let ours = ChunkLight::of_sections(height, true, |x, z, y| {
            sections[((y + 1) * 9 + (z + 1) * 3 + x + 1) as usize].as_ref()
        });
        for (is_sky, ours) in [(true, ours.sky), (false, ours.block)] {
            let expected = flood(is_sky, block);
            assert_eq!(ours.len(), 6);
            for (y, ours) in (-2..).zip(ours) {
                for cell in 0..4096 {
                    let pos = ChunkPos::new(0, 0).section(y).block(cell);
                    assert_eq!(ours.get(cell), expected[place(pos)], "{seed:?}, {is_sky}, {pos}");
                }
            }
        }
    }
}

const AREA: Bounds = Bounds::new(BlockPos::new(-16, -32, -16), BlockPos::new(31, 63, 31));

fn place(pos: BlockPos) -> usize {
    (((pos.y + 32) * 48 + pos.z + 16) * 48 + pos.x + 16) as usize
}

fn flood(is_sky: bool, block: impl Fn(BlockPos) -> Option<BlockState>) -> Vec<u8> {
    let optics = |pos| block(pos).filter(|_| AREA.contains(pos)).map(BlockState::optics);
    let source = |pos: BlockPos| match is_sky {
        true => Some((pos, optics(pos).filter(|_| pos.y == AREA.max.y).map(|_| 15)?)),
        false => Some((pos, optics(pos)?.emission())),
    };
    let mut queue: VecDeque<_> = AREA.positions().filter_map(source).collect();
    let mut levels = vec![0; AREA.volume() as usize];
    while let Some((pos, level)) = queue.pop_front() {
        if level <= levels[place(pos)] {
            continue;
        }
        levels[place(pos)] = level;
        let here = optics(pos).unwrap();
        for side in Direction::ALL {
            match optics(pos.step(side)).filter(|&next| here.passes_to(next, side)) {
                Some(next)
                    if is_sky && level == 15 && side == Direction::Down && next.lets_sky_down() =>
                {
                    queue.push_front((pos.step(side), 15));
                }
                Some(_) => queue.push_back((pos.step(side), level - 1)),
                None => {}
            }
        }
    }
    levels
}
