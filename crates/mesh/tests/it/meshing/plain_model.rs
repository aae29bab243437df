//! The mesher against a model that takes one face of one block at a time.

use super::scene::{LOOK, Scene, all_faces, mesh, mesher, mixed_biome};
use chunkwright_blocks::BlockState;
use chunkwright_geom::{Axis, BlockPos, Bounds, ChunkPos, Direction};
use chunkwright_mesh::Quad;
use chunkwright_mesh::meshing::{Detail, WorldMesher};
use chunkwright_testkit::mesh::Face;
use std::collections::BTreeSet;

const BLOCKS: &[&str] = &[
    "air",
    "air",
    "stone",
    "grass_block",
    "oak_log[axis=x]",
    "oak_leaves[distance=1]",
    "oak_leaves[distance=2]",
    "glass",
    "red_stained_glass",
    "oak_slab",
    "oak_slab[type=top]",
    "stone_stairs[facing=east]",
    "snow[layers=3]",
    "oak_fence[north=true]",
    "short_grass",
    "rail",
    "glowstone",
    "create:shaft[axis=x]",
];

/// Boxes and single blocks around a corner of four chunks and two sections.
fn random_scene(corner: BlockPos, seed: u64) -> Scene {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut scene = Scene { mixes_biomes: true, ..Scene::default() };
    scene.fill(corner.offset(-9, -9, -9).to_array(), corner.offset(8, -9, 8).to_array(), "stone");
    for index in 0..260 {
        let (reach, mut along) = (if index < 60 { 7 } else { 0 }, || random.i32(-8..=3));
        let from = corner.offset(along(), along(), along());
        let to = from.offset(random.i32(0..=reach), random.i32(0..=reach), random.i32(0..=reach));
        scene.fill(from.to_array(), to.to_array(), random.choice(BLOCKS).unwrap());
    }
    scene
}

fn is_opaque(block: BlockState) -> bool {
    LOOK.model(block).hides == [true; 6]
}

fn is_hidden(block: BlockState, next: BlockState, side: Direction) -> bool {
    let name = block.kind().name();
    let is_low = name.ends_with("slab") || name.ends_with("snow");
    LOOK.model(next).hides[side.opposite() as usize]
        || block == next && (name.ends_with("glass") || is_low && side.axis() != Axis::Y)
}

fn darkens(block: BlockState) -> bool {
    is_opaque(block) || block.kind().name().ends_with("leaves")
}

/// The daylight in a cell. The scenes are less than 32 blocks high.
fn daylight(scene: &Scene, pos: BlockPos) -> f32 {
    if scene.cut_away.get(&pos).is_some_and(|&block| is_opaque(block)) {
        return 150.0 / 255.0;
    }
    let is_roof = |block| darkens(block) || LOOK.model(block).hides[..2].contains(&true);
    let is_shaded = (1..32).any(|up| is_roof(scene.get(pos.offset(0, up, 0))));
    if is_shaded { 200.0 / 255.0 } else { 1.0 }
}

/// The daylight and ambient occlusion at a corner of a quad.
fn brightness(scene: &Scene, pos: BlockPos, quad: &Quad, corner: [f32; 3]) -> f32 {
    let (block, darkens) = (scene.get(pos), |pos| darkens(scene.get(pos)));
    let (axis, side) = (quad.facing.axis(), f32::from(quad.facing.is_positive()));
    let is_flush = quad.corners.iter().all(|it| (it[axis as usize] - side).abs() < 1e-4);
    let front = if is_flush { pos.step(quad.facing) } else { pos };
    let daylight = |pos| if quad.facing == Direction::Down { 1.0 } else { daylight(scene, pos) };
    let own = daylight(front);
    if block.optics().emission() > 0 {
        return 1.0;
    } else if !LOOK.model(block).has_ambient_occlusion {
        return own;
    } else if is_flush && darkens(front) {
        return 0.66;
    }
    let nearness = |side: Direction| {
        let along = corner[side.axis() as usize].clamp(0.0, 1.0);
        if side.is_positive() { along } else { 1.0 - along }
    };
    let around = || Direction::ALL.into_iter().filter(|side| side.axis() != axis);
    let pairs =
        around().flat_map(|a| around().filter(move |b| a.axis() < b.axis()).map(move |b| (a, b)));
    let shares = pairs.map(|(a, b)| {
        let mut open = vec![front.step(a), front.step(b)];
        open.retain(|&pos| !darkens(pos));
        if !open.is_empty() && !darkens(front.step(a).step(b)) {
            open.push(front.step(a).step(b));
        }
        let light = own + open.iter().map(|&pos| daylight(pos) - own).sum::<f32>() / 4.0;
        light * (1.0 - 0.17 * (3 - open.len()) as f32) * nearness(a) * nearness(b)
    });
    shares.sum()
}

fn plain_faces(scene: &Scene) -> Vec<Face> {
    let mut faces = Vec::new();
    for (&pos, &block) in &scene.blocks {
        let is_seen = |quad: &&Quad| {
            quad.cull.is_none_or(|it| !is_hidden(block, scene.get(pos.step(it)), it))
        };
        for quad in LOOK.model(block).quads.iter().filter(is_seen) {
            let around = Bounds::new(pos.offset(-2, 0, -2), pos.offset(2, 0, 2)).positions();
            let tint = match quad.tint {
                chunkwright_mesh::Tint::None => [255.0; 3],
                tint => around.fold([0.0; 3], |sum, pos| {
                    let colour = LOOK.biome_tints(mixed_biome(pos)).colour(tint);
                    [0, 1, 2].map(|it| sum[it] + f32::from(colour[it]) / 25.0)
                }),
            };
            let light = |corner| quad.shade * brightness(scene, pos, quad, corner);
            // Corners are first rounded to the mesher's 4,096ths.
            let rounded = |along: f32| ((along * 4096.0).round() / 4.0).round() as i32;
            let face = Face {
                block: pos.to_array(),
                corners: quad.corners.map(|corner| corner.map(rounded)),
                uv: quad.uv.map(|uv| uv.map(|along| (along * 1024.0).round() as i32)),
                sprite: quad.sprite,
                flags: 0,
                is_translucent: quad.is_translucent,
                colours: quad.corners.map(light).map(|light| tint.map(|it| (it * light) as u8)),
            };
            faces.push(face.normalised());
        }
    }
    faces.sort();
    faces
}

#[track_caller]
fn assert_alike(found: &[Face], expected: &[Face]) {
    for (found, expected) in found.iter().zip(expected) {
        assert_eq!(*found, Face { colours: found.colours, ..expected.clone() });
        let mut channels = found.colours.as_flattened().iter().zip(expected.colours.as_flattened());
        assert!(channels.all(|(a, b)| a.abs_diff(*b) <= 8), "{found:?} is not {expected:?}");
    }
    assert_eq!(found.len(), expected.len());
}

#[test]
fn near_chunks_have_the_faces_and_colours_of_the_model_wherever_they_lie() {
    let corners = [[0, 0, 0], [-512, -48, 32], [29_000_000, 304, -29_000_000]];
    for (seed, corner) in (0..6).zip(corners.into_iter().cycle()) {
        let scene = random_scene(corner.into(), seed);
        let (meshes, expected) = (scene.world().meshes(Detail::Near), plain_faces(&scene));
        let quads: usize = meshes.iter().flat_map(|it| &it.sections).map(|it| it.quads()).sum();
        assert_alike(&all_faces(meshes), &expected);
        assert!(quads < expected.len(), "no faces were merged");
    }
}

#[test]
fn blocks_above_the_ceiling_count_as_air_and_the_cut_is_darker() {
    let scene = random_scene(BlockPos::new(-16, 0, 16), 10);
    let world = scene.world();
    for ceiling in [i32::MIN, -4, -1, 0, i32::MAX] {
        let mut cut = scene.clone();
        (cut.blocks, cut.cut_away) = scene.blocks.iter().partition(|(pos, _)| pos.y <= ceiling);
        let mesher = WorldMesher { ceiling: Some(ceiling), ..mesher(&world.world) };
        assert_alike(&all_faces(mesh(mesher, &world.chunks, Detail::Near)), &plain_faces(&cut));
    }
}

#[test]
fn the_bytes_depend_on_neither_the_threads_nor_the_other_chunks_of_a_request() {
    let world = random_scene(BlockPos::new(0, 0, 0), 20).world();
    for detail in [Detail::Near, Detail::Far] {
        let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let [one, five] = [1, 5].map(|threads| pool(threads).install(|| world.meshes(detail)));
        assert!(one == five);
        for chunk in one {
            assert!(mesh(mesher(&world.world), [&chunk.pos], detail) == [chunk]);
        }
    }
}

#[test]
fn a_cube_that_fills_a_section_is_six_quads() {
    let meshes =
        Scene::default().fill([0, 0, 0], [15, 15, 15], "stone").world().meshes(Detail::Near);
    assert_eq!(meshes[0].sections[0].quads(), 6);
}

/// A mass of stone on three by three chunks, with tunnels of which some reach the open air.
fn random_caves(seed: u64) -> (Scene, Bounds) {
    let (mut random, mut scene) = (fastrand::Rng::with_seed(seed), Scene::default());
    let mass = Bounds::new(BlockPos::new(-16, -10, -16), BlockPos::new(31, 9, 31));
    scene.fill(mass.min.to_array(), mass.max.to_array(), "stone");
    for _ in 0..40 {
        let mut pos = BlockPos::new(random.i32(-10..26), random.i32(-8..4), random.i32(-10..26));
        for side in Vec::from_iter((0..8).map(|_| random.choice(Direction::ALL).unwrap())) {
            for _ in 0..random.i32(1..if side.axis() == Axis::Y { 4 } else { 9 }) {
                scene.blocks.remove(&pos);
                pos = pos.step(side);
            }
        }
    }
    (scene, mass)
}

#[test]
fn a_far_chunk_has_exactly_the_faces_that_a_flood_from_outside_reaches() {
    for seed in 0..3 {
        let (scene, mass) = random_caves(seed);
        let area = Bounds::new(mass.min.offset(0, -1, 0), mass.max.offset(0, 1, 0));
        let is_open = |pos: &BlockPos| area.contains(*pos) && scene.get(*pos).is_air();
        let cover =
            |pos: &BlockPos| (pos.y..10).filter(|&y| !is_open(&pos.with(Axis::Y, y))).count();
        let is_outside = |pos: &BlockPos| pos.y < mass.min.y || cover(pos) <= 3;
        let mut pending = Vec::from_iter(area.positions().filter(is_open).filter(is_outside));
        let mut reached = BTreeSet::new();
        while let Some(pos) = pending.pop() {
            if reached.insert(pos) {
                pending
                    .extend(Direction::ALL.map(|side| pos.step(side)).into_iter().filter(is_open));
            }
        }

        let world = scene.world();
        let [near, far] = [Detail::Near, Detail::Far].map(|detail| {
            let faces = all_faces(mesh(mesher(&world.world), [&ChunkPos::new(0, 0)], detail));
            Vec::from_iter(faces.iter().map(|face| (face.block, face.normal())))
        });
        let mut seen = near.clone();
        seen.retain(|&(block, normal)| reached.contains(&(BlockPos::from(block) + normal.into())));
        assert!(far == seen && 600 < far.len() && far.len() < near.len(), "seed {seed}");
    }
}

#[test]
fn a_far_chunk_keeps_snow_and_the_outside_of_leaves_and_drops_small_plants() {
    let mut scene = Scene::default();
    scene.set([0, 0, 0], "snow").set([2, 0, 0], "poppy").fill([4, 0, 0], [5, 0, 0], "oak_leaves");
    let faces = all_faces(scene.world().meshes(Detail::Far));
    assert_eq!([0, 2, 4].map(|x| faces.iter().filter(|it| it.block[0] == x).count()), [6, 0, 5]);
}

#[test]
fn a_chunk_with_too_many_faces_is_drawn_as_the_cubes_that_hold_its_blocks() {
    let (mut random, mut scene) = (fastrand::Rng::with_seed(1), Scene::default());
    let area = Bounds::new(BlockPos::new(-16, -20, 16), BlockPos::new(-1, 130, 31));
    for pos in area.positions().filter(|_| random.u8(..12) == 0) {
        scene.set(pos.to_array(), "stone");
    }
    let world = scene.world();
    let near = BTreeSet::from_iter(all_faces(world.meshes(Detail::Near)).iter().map(|it| it.block));
    assert!(near == scene.blocks.keys().map(|pos| pos.to_array()).collect());

    let far = world.meshes(Detail::Far);
    assert!(far[0].sections.iter().map(|it| it.quads()).sum::<usize>() <= Detail::Far.quad_limit());
    let cube = |block: [i32; 3]| block.map(|along| along >> 1);
    let cubes = BTreeSet::from_iter(scene.blocks.keys().map(|pos| cube(pos.to_array())));
    let drawn = BTreeSet::from_iter(all_faces(far).iter().map(|it| (cube(it.block), it.normal())));
    assert!(drawn.iter().all(|(cube, _)| cubes.contains(cube)));
    for (&at, side) in cubes.iter().flat_map(|at| Direction::ALL.map(|side| (at, side))) {
        let next = BlockPos::from(at).step(side).to_array();
        let normal = [0, 1, 2].map(|axis| next[axis] - at[axis]);
        assert!(cubes.contains(&next) || drawn.contains(&(at, normal)), "{at:?} {side:?}");
    }
}
