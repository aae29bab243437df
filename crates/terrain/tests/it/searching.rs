//! What counts as ground, and how it and a level are found.

use chunkwright_terrain::{BlockClass, Mode, NoLevel, Tolerance, ground, level};

use crate::scene::{Scene, state};

#[test]
fn blocks_are_vegetation_liquid_ground_or_open() {
    let classes = [
        (
            BlockClass::Vegetation,
            "oak_log birch_wood warped_stem cherry_leaves nether_wart_block shroomlight \
             mushroom_stem red_mushroom_block bee_nest vine bamboo cactus pumpkin melon snow poppy \
             wheat sugar_cane tall_grass mangrove_roots cocoa",
        ),
        (
            BlockClass::Liquid,
            "water lava[level=3] kelp seagrass bubble_column tube_coral sea_pickle",
        ),
        (
            BlockClass::Ground,
            "stone stripped_oak_log stripped_warped_stem oak_planks snow_block ice glass beehive \
             oak_slab[waterlogged=true] bedrock",
        ),
        (BlockClass::Open, "air cave_air torch rail white_carpet"),
    ];
    for (class, blocks) in classes {
        for block in blocks.split_whitespace() {
            assert_eq!(BlockClass::of(state(block)), class, "{block}");
        }
    }
}

/// What the four modes find.
fn surfaces(scene: &Scene, from: [i32; 3]) -> [Option<i32>; 4] {
    [Mode::Solid, Mode::UnderAir, Mode::Liquid, Mode::UnderWater]
        .map(|mode| ground(scene, from.into(), mode).unwrap().map(|pos| pos.y))
}

#[test]
fn dry_ground_is_found_through_a_tree_from_any_height() {
    let scene = Scene::meadow().tree([0, 0, 0], "oak").set([0, 9, 0], "torch");
    for y in [-4, -1, 0, 3, 6, 127, 30_000_000] {
        assert_eq!(surfaces(&scene, [0, y, 0]), [Some(-1), Some(-1), None, None], "from {y}");
    }
}

#[test]
fn a_pond_is_searched_from_above_it_in_it_and_below_it() {
    let pond = Scene::meadow().fill([0, 0, 0], [0, 3, 0], "water");
    let pond = pond.set([0, 0, 0], "seagrass").set([0, 4, 0], "lily_pad");
    for y in [-4, -1, 0, 3, 4, 50] {
        assert_eq!(surfaces(&pond, [0, y, 0]), [None, Some(3), Some(3), Some(-1)], "from {y}");
    }
}

#[test]
fn in_a_cave_the_floor_is_found() {
    let scene = Scene::meadow().fill([0, 5, 0], [0, 9, 0], "stone");
    assert_eq!([2, 5].map(|y| surfaces(&scene, [0, y, 0])[0]), [Some(-1), Some(9)]);
}

#[test]
fn nothing_is_found_at_the_edge_of_the_world_or_where_it_is_not_generated() {
    let scene = Scene::meadow().fill([0, 120, 0], [0, 127, 0], "stone");
    for from in [[0, 121, 0], [0, -5, 0], [0, -30_000_000, 0], [50, 9, 0], [500, 9, 0]] {
        assert_eq!(surfaces(&scene, from), [None; 4], "from {from:?}");
    }
}

/// The level of a 6x5 footprint on pillars of these heights, the centre's first.
fn level_of(heights: [Option<i32>; 5], tolerance: Tolerance) -> Result<i32, NoLevel> {
    let columns = [(0, 0), (-2, -2), (-2, 2), (3, -2), (3, 2)].into_iter().zip(heights);
    let scene = columns.fold(Scene::default(), |scene, ((x, z), height)| match height {
        Some(y) => scene.fill([x, -60, z], [x, y, z], "stone"),
        None => scene,
    });
    let found = level(&scene, [0, 99, 0].into(), [6, 5], tolerance, Mode::Solid).unwrap()?;
    assert_eq!((found.x, found.z), (0, 0));
    Ok(found.y)
}

#[test]
fn the_level_is_the_median_and_one_sample_may_be_extreme() {
    let usual = Tolerance::default();
    assert_eq!(level_of([0, 8, 3, 2, 60].map(Some), usual), Ok(3));
    assert_eq!(level_of([-50, 8, 3, 2, 0].map(Some), usual), Ok(2));
    assert_eq!(level_of([0, 9, 3, 2, 60].map(Some), usual), Err(NoLevel::Uneven(9)));
    assert_eq!(level_of([0, 9, 3, 2, 60].map(Some), Tolerance::Within(9)), Ok(3));
}

#[test]
fn one_corner_may_be_missing_and_halves_round_up() {
    let usual = Tolerance::default();
    assert_eq!(level_of([Some(1), Some(2), None, Some(5), Some(6)], usual), Ok(4));
    assert_eq!(level_of([Some(-1), Some(-2), None, Some(-5), Some(-6)], usual), Ok(-3));
    assert_eq!(
        level_of([Some(1), Some(2), None, Some(5), Some(11)], usual),
        Err(NoLevel::Uneven(10))
    );
    assert_eq!(level_of([Some(1), None, None, Some(1), Some(1)], usual), Err(NoLevel::Corners(2)));
    assert_eq!(level_of([None, Some(1), Some(1), Some(1), Some(1)], usual), Err(NoLevel::Centre));
}

#[test]
fn min_and_max_take_any_spread() {
    let heights = [Some(1), None, None, Some(-30), Some(40)];
    assert_eq!([Tolerance::Min, Tolerance::Max].map(|it| level_of(heights, it)), [Ok(-30), Ok(40)]);
}

#[test]
fn corners_are_searched_from_the_height_of_the_centre() {
    let roofed = Scene::meadow().fill([-9, 9, -9], [9, 9, 9], "stone").set([0, 9, 0], "air");
    let found = level(&roofed, [0, 50, 0].into(), [5, 5], Tolerance::Max, Mode::Solid).unwrap();
    assert_eq!(found, Ok([0, -1, 0].into()));
}
