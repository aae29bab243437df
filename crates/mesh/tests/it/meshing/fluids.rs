//! Water and lava.

use super::scene::{LOOK, Scene, all_faces};
use chunkwright_mesh::meshing::Detail;
use chunkwright_testkit::mesh::Face;
use std::collections::BTreeMap;

/// The height of a source block, in 1,024ths.
const SOURCE: i32 = 910;

fn fluid_faces(scene: &Scene) -> Vec<Face> {
    let faces = all_faces(scene.world().meshes(Detail::Near));
    faces.into_iter().filter(|face| face.flags == 4).collect()
}

fn top(faces: &[Face], block: [i32; 3]) -> &Face {
    let is_top = |face: &&Face| face.block == block && face.normal()[1] == 1;
    faces.iter().find(is_top).unwrap()
}

#[test]
fn a_pool_is_one_flat_surface_across_chunks_plants_and_waterlogged_blocks() {
    let mut scene = Scene::default();
    scene.fill([-5, 0, -5], [4, 3, 4], "stone").fill([-4, 1, -4], [3, 3, 3], "water");
    scene.set([0, 3, 0], "oak_slab[waterlogged=true]").set([-1, 3, 0], "kelp");
    scene.set([1, 1, 1], "seagrass").set([2, 2, 2], "bubble_column");
    let faces = fluid_faces(&scene);
    // Each block of the surface is seen from above and from below.
    assert_eq!(faces.len(), 2 * 8 * 8);
    for face in faces {
        assert!(face.block[1] == 3 && face.corners.iter().all(|corner| corner[1] == SOURCE));
        assert!(face.is_translucent && face.colours[0][2] > face.colours[0][0], "{face:?}");
    }
}

#[test]
fn a_stream_falls_with_its_levels_and_has_no_cracks() {
    let mut scene = Scene::default();
    scene.fill([-5, 0, -1], [4, 1, 1], "stone").set([4, 1, 0], "air");
    for level in 0..8 {
        scene.set([level - 4, 1, 0], &format!("water[level={level}]"));
    }
    let faces = fluid_faces(&scene);
    let mut heights = BTreeMap::new();
    for x in -4..4 {
        let face = top(&faces, [x, 1, 0]);
        assert_eq!(face.sprite == LOOK.sprites().water_flow, x > -4);
        for [along, height, _] in face.corners {
            assert_eq!(
                *heights.entry(x + along / 1024).or_insert(height),
                height,
                "a crack at {x}"
            );
        }
    }
    let heights = Vec::from_iter(heights.into_values());
    assert!(heights[0] == SOURCE && heights.is_sorted_by(|a, b| a > b), "{heights:?}");
    // Between levels 1 and 2 it is the mean of 7/9 and 6/9.
    assert_eq!(heights[2], 1024 * 13 / 18 + 1);
    // The sprite runs down in v, and the stream runs east.
    let face = top(&faces, [0, 1, 0]);
    assert!((0..4).all(|it| (face.corners[it][0] > 0) == (face.uv[it][1] > 512)), "{face:?}");
}

#[test]
fn a_waterfall_fills_its_blocks_and_lava_does_not_join_it() {
    let mut scene = Scene::default();
    scene.fill([0, 14, 0], [0, 17, 0], "water[level=8]").set([1, 15, 0], "lava");
    let faces = fluid_faces(&scene);
    let of = |block| Vec::from_iter(faces.iter().filter(|face| face.block == block));
    assert_eq!(of([0, 15, 0]).len(), 4);
    assert!(of([0, 15, 0]).iter().all(|face| face.corners.iter().any(|corner| corner[1] == 1024)));
    assert_eq!(of([1, 15, 0]).len(), 7);
    assert!(of([1, 15, 0]).iter().all(|face| !face.is_translucent));
}

#[test]
fn the_ground_is_darker_in_deeper_water_and_a_dry_cave_beneath_it_is_not() {
    let mut scene = Scene::default();
    scene.fill([0, -9, 0], [23, 30, 2], "stone").fill([0, -7, 1], [23, -6, 1], "air");
    let depths = [0, 1, 2, 8, 16, 30];
    for (x, depth) in (1..).step_by(4).zip(depths).skip(1) {
        scene.fill([x, 31 - depth, 1], [x, 30, 1], "water");
    }
    let faces = all_faces(scene.world().meshes(Detail::Far));
    let floors = (1..).step_by(4).zip(depths).map(|(x, depth)| top(&faces, [x, 30 - depth, 1]));
    assert_eq!(Vec::from_iter(floors.map(|it| it.colours[0][0])), [255, 255, 246, 192, 120, 120]);
    assert_eq!(top(&faces, [21, -8, 1]).colours[0][0], 200);
}
