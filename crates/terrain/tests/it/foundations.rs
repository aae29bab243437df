//! Footprints, and the plates beneath them.

use chunkwright_geom::Seed;
use chunkwright_terrain::{Footprint, FootprintError, Materials, foundation};
use chunkwright_world::Progress;

use crate::scene::{Scene, area, state};

fn square(y: i32, corners: u32) -> Footprint {
    Footprint::new([-4, y, -4].into(), [9, 9], corners).unwrap()
}

fn founded(scene: &Scene, y: i32, depth: u32, seed: u64) -> Scene {
    let materials = Materials::suiting(scene, [0, y, 0].into()).unwrap();
    scene.after(
        &foundation(scene, &square(y, 0), depth, &materials, Seed::new(seed), &Progress::default())
            .unwrap(),
    )
}

#[test]
fn corners_are_cut_by_an_ellipse() {
    assert_eq!([0, 1, 2].map(|corners| square(0, corners).cells().count()), [81, 77, 61]);
    let rim = |it: Footprint| {
        area([-9, 0, -9], [9, 0, 9]).positions().filter(|&pos| it.is_rim(pos)).count()
    };
    assert_eq!([0, 1].map(|corners| rim(square(0, corners))), [40, 40]);
    let footprint = |size, corners| Footprint::new([0, 0, 0].into(), size, corners);
    for size in [[1, 1], [1, 512], [2, 7], [512, 512]] {
        assert_eq!(footprint(size, 0).unwrap().cells().count() as u32, size[0] * size[1]);
    }
    for (size, corners) in [([9, 9], 7), ([9, 9], 100), ([2, 2], 1), ([0, 5], 0)] {
        assert_eq!(footprint(size, corners), Err(FootprintError::Empty { size, corners }));
    }
    assert_eq!(footprint([3, 513], 0), Err(FootprintError::TooLarge(513)));
}

#[test]
fn a_plate_has_a_step_and_is_solid_for_its_depth() {
    let scene = founded(&Scene::meadow(), 40, 7, 1);
    assert_eq!([39, 38].map(|y| scene.count_in_layer(y, "grass_block")), [81, 40]);
    assert_eq!(scene.count_in_layer(38, "dirt"), 81);
    assert!(area([-4, 33, -4], [4, 39, 4]).positions().all(|pos| scene.at(pos) != "air"));
    assert!(scene.count_in_layer(36, "dirt") > 0 && scene.count_in_layer(36, "stone") > 0);
}

#[test]
fn a_plate_fades_toward_a_middle_that_meets_the_ground() {
    for seed in 0..8 {
        let scene = founded(&Scene::meadow(), 40, 3, seed);
        for pos in area([-6, 0, -6], [6, 37, 6]).positions() {
            let (block, above) = (scene.at(pos), scene.at(pos.offset(0, 1, 0)));
            assert!(block == "air" || above != "air", "{pos} hangs from nothing");
            assert!(block != "dirt" || above != "stone", "{pos} is dirt beneath stone");
        }
        let [wide, narrow, foot] = [33, 28, 0].map(|y| scene.count_in_layer(y, "stone"));
        assert!(81 > wide && wide > narrow && narrow > foot, "{wide} {narrow} {foot}");
        assert_eq!([scene.at([0, 0, 0]), scene.at([0, -1, 0])], ["stone", "grass_block"]);
    }
}

#[test]
fn the_middle_ends_after_64_layers() {
    let scene = founded(&Scene::meadow(), 100, 3, 1);
    assert_eq!([36, 35].map(|y| scene.at([0, y, 0])), ["stone", "air"]);
}

#[test]
fn ground_below_the_top_layer_stays_and_bedrock_always_does() {
    let hill = Scene::meadow().fill([-9, 0, -9], [0, 9, 9], "gold_block").set([1, 9, 1], "bedrock");
    let scene = founded(&hill.set([-2, 7, -2], "air"), 10, 3, 1);
    assert_eq!(scene.count_in_layer(9, "grass_block"), 80);
    assert_eq!([8, 7].map(|y| scene.count_in_layer(y, "gold_block")), [190, 189]);
    assert_eq!([scene.at([1, 9, 1]), scene.at([-2, 7, -2])], ["bedrock", "dirt"]);
}

#[test]
fn materials_suit_the_ground_and_dust_lies_only_in_air() {
    let desert = Scene::default().fill([-9, -1, -9], [9, -1, 9], "sand");
    let scene = founded(&desert, 6, 3, 1);
    assert_eq!([5, 4, 0].map(|y| scene.at([0, y, 0])), ["sand", "sandstone", "sandstone"]);
    assert_eq!([4, 3].map(|y| scene.at([5, y, 5])), ["sand", "sandstone"]);

    let meadow = Scene::meadow().set([0, 3, 0], "torch");
    let suiting = Materials::suiting(&meadow, [0, 3, 0].into()).unwrap();
    let snowy = Materials { dust: Some(state("snow")), ..suiting };
    let plan =
        foundation(&meadow, &square(3, 2), 3, &snowy, Seed::new(1), &Progress::default()).unwrap();
    assert_eq!(meadow.after(&plan).count_in_layer(3, "snow"), 60);
    assert_eq!(plan.get([1, 2, 1].into()), Some(state("grass_block[snowy=true]")));
}
