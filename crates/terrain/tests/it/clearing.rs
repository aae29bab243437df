//! The room for a building, and the trees that give way to it.

use chunkwright_geom::Seed;
use chunkwright_terrain::{Footprint, Materials, clearance, settle};
use chunkwright_world::Progress;

use crate::scene::{Scene, area, state};

/// Clears a room of 9x4x9 from -4,0,-4, and leaves sand under snow on what it bares.
fn cleared(scene: &Scene) -> Scene {
    let footprint = Footprint::new([-4, 0, -4].into(), [9, 9], 0).unwrap();
    let suiting = Materials::suiting(scene, footprint.centre()).unwrap();
    let materials = Materials { surface: state("sand"), dust: Some(state("snow")), ..suiting };
    scene.after(
        &clearance(scene, &footprint, 4, &materials, Seed::new(1), &Progress::default()).unwrap(),
    )
}

#[test]
fn the_room_has_a_step_a_dome_and_a_new_floor() {
    let scene = cleared(&Scene::default().fill([-9, -2, -9], [9, 15, 9], "stone"));
    let layers = |block, ys: [i32; 2]| ys.map(|y| scene.count_in_layer(y, block));
    assert_eq!(layers("sand", [-1, 0]), [81, 40]);
    assert_eq!(layers("snow", [0, 1]), [81, 40]);
    assert_eq!(layers("air", [2, 3]), [121, 121]);
    let [low, high] = layers("air", [4, 7]);
    assert!(121 > low && low > high && high > 0, "{low} {high}");
    assert_eq!(scene.count_in_layer(10, "air"), 0);
}

#[test]
fn bedrock_and_ground_that_was_bare_already_stay() {
    let scene = cleared(&Scene::meadow().set([0, 0, 0], "bedrock").set([1, 0, 1], "poppy"));
    assert_eq!(["bedrock", "poppy", "sand"].map(|it| scene.count(it)), [1, 0, 0]);
}

#[test]
fn a_tree_goes_whole_with_all_that_hangs_on_it() {
    let scene = Scene::meadow()
        .tree([4, 0, 4], "jungle")
        .fill([7, 1, 4], [7, 5, 4], "vine[west=true]")
        .fill([2, 7, 2], [6, 7, 6], "snow")
        .set([5, 0, 4], "cocoa[facing=west]")
        .set([7, 7, 7], "jungle_leaves");
    let mut scene = cleared(&scene);
    scene = scene.set([4, 0, 4], "air");
    for block in ["jungle_log", "jungle_leaves", "vine", "cocoa", "snow"] {
        assert_eq!(scene.count(block), 0, "{block}");
    }
    assert_eq!(scene.at([4, -1, 4]), "sand");
}

#[test]
fn a_tree_goes_if_only_its_crown_is_touched_and_leaves_no_stump() {
    let pit = Scene::meadow().fill([7, -3, 0], [7, -1, 0], "air");
    let scene = cleared(&pit.tree([7, -3, 0], "oak"));
    assert_eq!(["oak_log", "oak_leaves"].map(|it| scene.count(it)), [0, 0]);
    assert_eq!(scene.at([7, -4, 0]), "grass_block");
}

#[test]
fn a_trunk_that_is_cut_at_ground_level_becomes_the_surface() {
    let scene = cleared(&Scene::meadow().tree([0, -1, 0], "oak"));
    assert_eq!((scene.at([0, -1, 0]), scene.count("oak_log")), ("sand", 0));
}

#[test]
fn neighbours_keep_their_leaves() {
    for (species, x) in [("oak", 9), ("birch", 9), ("birch", 8)] {
        let alone = Scene::meadow().tree([x, 0, 0], species);
        let scene = cleared(&Scene::meadow().tree([5, 0, 0], "oak").tree([x, 0, 0], species));
        for pos in area([0, 1, -4], [12, 8, 4]).positions().filter(|pos| pos.y > 3) {
            assert_eq!(scene.at(pos), alone.at(pos), "{species} at {x}: {pos}");
        }
    }
}

#[test]
fn logs_without_natural_leaves_are_cut_only_inside_the_room() {
    let mast = Scene::meadow().fill([0, 0, 0], [0, 9, 0], "oak_log");
    let scene = cleared(&mast.fill([0, 10, 0], [1, 10, 0], "oak_leaves[persistent=true]"));
    assert_eq!(["oak_log", "oak_leaves"].map(|it| scene.count(it)), [6, 2]);
}

#[test]
fn a_cabin_that_a_crown_touches_is_no_tree() {
    let cabin = Scene::meadow().fill([3, 0, 0], [12, 2, 0], "oak_log");
    let scene = cabin.fill([3, 0, 1], [12, 0, 1], "oak_planks").tree([14, -2, 0], "oak");
    let scene = cleared(&scene.set([12, 2, 0], "oak_log"));
    assert_eq!([scene.at([9, 1, 0]), scene.at([14, 1, 0])], ["oak_log"; 2]);
}

#[test]
fn huge_mushrooms_and_tall_plants_go_whole() {
    let scene = Scene::meadow()
        .fill([4, 0, 4], [4, 8, 4], "mushroom_stem")
        .fill([3, 9, 3], [5, 9, 5], "red_mushroom_block")
        .fill([6, 6, 3], [6, 8, 5], "red_mushroom_block")
        .fill([0, 0, 0], [0, 15, 0], "bamboo")
        .set([-5, 0, 0], "tall_grass[half=lower]")
        .set([-5, 1, 0], "tall_grass[half=upper]");
    let scene = cleared(&scene);
    for block in ["mushroom_stem", "red_mushroom_block", "bamboo", "tall_grass"] {
        assert_eq!(scene.count(block), 0, "{block}");
    }
}

#[test]
fn settling_fells_the_trees_beneath_the_plate_which_then_stands_on_the_ground() {
    let (scene, footprint) =
        (Scene::meadow().tree([4, 0, 4], "oak"), Footprint::new([-4, 10, -4].into(), [9, 9], 0));
    let scene = scene.after(
        &settle(&scene, &footprint.unwrap(), 5, 0, Seed::new(1), &Progress::default()).unwrap(),
    );
    assert_eq!(["oak_log", "oak_leaves"].map(|it| scene.count(it)), [0, 0]);
    assert!(area([-5, 0, -5], [5, 8, 5]).positions().all(|pos| scene.at(pos) != "air"));
}
