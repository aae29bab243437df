//! Paths in the air, roads and rivers.

use std::collections::BTreeSet;

use chunkwright_geom::{BlockPos, Bounds, Direction, Spline};
use chunkwright_terrain::Path;

use super::{Blocks, GRASS, Plot};
use crate::scene::{area, state};

fn build(plot: &Plot, block: &str, path: &Path) -> [Blocks; 2] {
    plot.edit(|edit| path.build(edit, &state(block).into()))
}

fn through(points: &[[i32; 3]], width: u16) -> Path {
    Path::through(&Vec::from_iter(points.iter().map(|&it| it.into())), width).unwrap()
}

fn on_ground(points: &[[i32; 3]], width: u16, depth: Option<u16>) -> Path {
    let mut path = through(points, width);
    (path.follows_ground, path.depth) = (true, depth);
    path
}

/// Whether one can get from any of the blocks to any other, diagonally too.
fn is_connected(blocks: &[BlockPos]) -> bool {
    let (mut left, mut front) = (BTreeSet::from_iter(blocks), vec![blocks[0]]);
    while let Some(pos) = front.pop() {
        front.extend(Bounds::new(pos, pos).grown(1).positions().filter(|it| left.remove(it)));
    }
    left.is_empty()
}

#[test]
fn a_path_covers_the_columns_within_half_its_width_of_the_curve() {
    let points = [[-25, -20, -20], [-3, -20, 9], [12, -20, -14], [24, -20, 22]];
    let [before, after] = build(&Plot::meadow(), "glass", &through(&points, 5));
    let curve = Spline::through(&points.map(BlockPos::from)).unwrap().points(0.1);
    for pos in area([-32, -20, -32], [31, -20, 31]).positions() {
        let distance = |it: &[f64; 3]| (it[0] - f64::from(pos.x)).hypot(it[2] - f64::from(pos.z));
        let nearest = curve.iter().map(distance).fold(f64::MAX, f64::min);
        if (nearest - 2.5).abs() > 0.05 {
            assert_eq!(after.name(pos) == "glass", nearest < 2.5, "{pos}");
        }
    }
    assert!(before.changes(&after).keys().all(|pos| pos.y == -20));
}

#[test]
fn a_straight_path_is_exactly_as_wide_and_as_deep_as_asked() {
    let plot = Plot::meadow();
    for (width, y) in (1..=6).zip((-36..).step_by(5)) {
        let mut path = through(&[[-9, y, 0], [9, y, 0]], width);
        path.depth = Some(3);
        let [before, after] = build(&plot, "glass", &path);
        let across = Vec::from_iter(before.changes(&after).into_keys().filter(|pos| pos.x == 0));
        assert_eq!(across.iter().filter(|pos| pos.y == y).count(), usize::from(width));
        assert_eq!(across.iter().map(|pos| y - pos.y).max(), Some(if width == 2 { 1 } else { 2 }));
    }
}

#[test]
fn a_steep_path_has_no_gap_and_one_that_crosses_itself_has_both_levels() {
    let plot = Plot::meadow();
    let steep = through(&[[-20, -38, 0], [-17, -10, 2], [-17, -3, 2]], 1);
    assert!(is_connected(&build(&plot, "glass", &steep)[1].all("glass")));
    for (rise, block) in [(9, "ice"), (12, "tuff"), (15, "clay"), (30, "sand")] {
        let [before, after] =
            build(&plot, block, &through(&[[5, -38, -28], [16, rise - 38, -18]], 1));
        assert!(is_connected(&Vec::from_iter(before.changes(&after).into_keys())), "{rise}");
    }
    let points = [[-9, -30, 0], [0, -30, 0], [12, -27, 3], [9, -23, 14], [0, -20, 9], [0, -20, 0]];
    let [_, after] = build(&plot, "bricks", &through(&points, 3));
    let crossing = after.all("bricks").into_iter().filter(|pos| (pos.x, pos.z) == (0, 0));
    assert_eq!(Vec::from_iter(crossing.map(|pos| pos.y)), [-30, -20]);
}

#[test]
fn a_road_can_be_walked_over_cliffs_bridges_water_and_fells_trees_whole() {
    let plot = Plot::meadow();
    plot.mound([-14, -32], [-2, 31], GRASS + 7);
    plot.fill(&[([14, GRASS - 2, -32], [19, GRASS, 31], "water")]);
    [[-24, GRASS, 1], [-24, GRASS, 24]].into_iter().for_each(|pos| plot.tree(pos));
    let [before, after] =
        build(&plot, "dirt_path", &on_ground(&[[-30, 0, 0], [30, 0, 0]], 3, None));

    assert_eq!(after.all("dirt_path").iter().filter(|pos| pos.x.abs() <= 30).count(), 61 * 3);
    assert_eq!(after.steepest([-30, -1], [30, 1]), 1);
    assert_eq!([-30, 30].map(|x| after.ground(x, 0)), [GRASS; 2]);
    for pos in after.all("dirt_path") {
        assert!((1..=4).all(|dy| after.name(pos.offset(0, dy, 0)) == "air"), "{pos}");
        let is_bridge = (14..=19).contains(&pos.x);
        assert!(is_bridge || after.get(pos.step(Direction::Down)).is_solid(), "{pos}");
    }
    assert_eq!(after.all("water"), before.all("water"));
    assert_eq!(["oak_log", "oak_leaves"].map(|it| after.all(it).len()), [5, 73]);
    assert!(after.steepest([-13, -12], [-13 + 1, 12]) <= 2);
}

#[test]
fn roads_and_rivers_leave_a_building_alone() {
    for (block, depth) in [("cobblestone", None), ("water", Some(3))] {
        let plot = Plot::meadow();
        plot.mound([-32, -32], [-12, 31], GRASS + 5);
        plot.fill(&[
            ([-3, GRASS + 1, -3], [3, GRASS + 5, 3], "oak_planks"),
            ([-2, GRASS + 2, -2], [2, GRASS + 4, 2], "air"),
            ([8, GRASS + 1, 0], [8, GRASS + 1, 0], "chest"),
        ]);
        let [before, after] = build(&plot, block, &on_ground(&[[-25, 0, 0], [25, 0, 0]], 5, depth));
        let house = area([-3, -64, -3], [3, -1, 3]);
        assert!(before.changes(&after).keys().all(|&pos| !house.contains(pos)));
        assert!(after.all(block).len() > 150 && after.all("chest") == before.all("chest"));
    }
}

#[test]
fn a_river_runs_downhill_from_its_higher_end_and_cannot_leak() {
    let points = [[-26, 0, -10], [-5, 0, 6], [24, 0, -4]];
    for (points, width) in [(points, 5), ([points[2], points[1], points[0]], 1)] {
        let plot = Plot::meadow();
        plot.mound([-32, -32], [-15, 31], GRASS + 9);
        plot.mound([2, -32], [8, 31], GRASS + 6);
        plot.fill(&[([-12, GRASS - 5, -20], [-8, GRASS - 3, 20], "cave_air")]);
        let [_, after] = build(&plot, "water", &on_ground(&points, width, Some(3)));

        let mut sources = after.all("water");
        assert!(is_connected(&sources));
        sources.retain(|&pos| after.get(pos) == state("water"));
        let level = |x| sources.iter().filter(|pos| pos.x == x).map(|pos| pos.y).max().unwrap();
        assert!((-26..24).all(|x| level(x) >= level(x + 1)));
        assert_eq!([level(-26), level(24)], [GRASS + 8, GRASS - 1]);
        for pos in sources {
            for side in Direction::HORIZONTAL.into_iter().chain([Direction::Down]) {
                assert!(!after.get(pos.step(side)).is_air(), "{pos} leaks {}", side.name());
            }
            assert_ne!(after.name(pos.step(Direction::Down)), "grass_block", "{pos}");
        }
    }
}

#[test]
fn a_river_meets_a_lake_at_its_level() {
    let plot = Plot::meadow();
    plot.fill(&[([10, GRASS - 6, -20], [30, GRASS, 20], "water")]);
    let [before, after] = build(&plot, "water", &on_ground(&[[-25, 0, 0], [20, 0, 0]], 5, Some(2)));
    assert!((-25..30).all(|x| [0, 1].map(|dy| after.name([x, GRASS + dy, 0])) == ["water", "air"]));
    assert!(before.changes(&after).keys().all(|pos| pos.x < 10));
}

#[test]
fn a_path_that_leaves_the_generated_land_does_not_take_its_heights_from_its_positions() {
    for (block, depth) in [("cobblestone", None), ("water", Some(2))] {
        let changes = |end: i32| {
            let path = on_ground(&[[-20, -60, 0], [end, -60, 0]], 3, depth);
            let [before, after] = build(&Plot::meadow(), block, &path);
            Vec::from_iter(before.changes(&after).into_keys().map(|pos| pos.y))
        };
        assert_eq!(changes(60).iter().min(), changes(20).iter().min(), "{block}");
    }
}

#[test]
fn roads_and_rivers_leave_a_log_cabin_and_an_ice_spike_alone_and_remove_a_stump() {
    for (block, depth) in [("cobblestone", None), ("water", Some(3))] {
        let plot = Plot::meadow();
        plot.mound([-32, -32], [-12, 31], GRASS + 5);
        plot.fill(&[
            ([-3, GRASS + 1, -3], [3, GRASS + 4, 3], "oak_log"),
            ([-2, GRASS + 1, -2], [2, GRASS + 3, 2], "air"),
            ([10, GRASS - 9, 0], [11, GRASS + 12, 1], "packed_ice"),
            ([20, GRASS + 1, 0], [20, GRASS + 2, 0], "birch_log"),
        ]);
        let [before, after] = build(&plot, block, &on_ground(&[[-25, 0, 0], [25, 0, 0]], 5, depth));
        for name in ["oak_log", "packed_ice"] {
            assert_eq!(after.all(name), before.all(name), "{block}");
        }
        assert!((-3..=3).all(|x| after.name([x, GRASS, 3]) == "grass_block"), "{block}");
        assert!(after.all("birch_log").is_empty());
    }
}

#[test]
fn a_thick_road_ends_above_a_buried_chest() {
    let plot = Plot::meadow();
    plot.fill(&[([0, GRASS - 1, 0], [0, GRASS - 1, 0], "chest")]);
    let [_, after] = build(&plot, "cobblestone", &on_ground(&[[-9, 0, 0], [9, 0, 0]], 3, Some(3)));
    assert_eq!([0, 1].map(|depth| after.name([0, GRASS - depth, 0])), ["cobblestone", "chest"]);
}

#[test]
fn a_road_passes_under_a_floating_island_unless_it_is_laid_on_it_and_over_a_cave() {
    let plot = Plot::meadow();
    plot.fill(&[
        ([-24, GRASS + 26, -20], [24, GRASS + 29, 20], "stone"),
        ([14, GRASS - 12, -9], [26, GRASS - 5, 9], "air"),
    ]);
    for (ends, y, level) in [([-30, 30], 0, GRASS), ([-6, 6], GRASS + 29, GRASS + 29)] {
        let path = on_ground(&ends.map(|x| [x, y, 0]), 3, None);
        let [before, after] = build(&plot, "bricks", &path);
        let changes = before.changes(&after);
        assert!(changes.len() > 30, "{changes:?}");
        assert!(changes.iter().all(|(pos, [_, new])| (pos.y, *new) == (level, "bricks")));
    }
}

#[test]
fn an_arch_of_natural_stone_keeps_its_span_and_its_pillars() {
    for (block, depth) in [("bricks", None), ("water", Some(2))] {
        let plot = Plot::meadow();
        plot.fill(&[
            ([-2, GRASS + 1, -8], [2, GRASS + 9, 8], "sandstone"),
            ([-2, GRASS + 1, -4], [2, GRASS + 6, 4], "air"),
        ]);
        let [before, after] = build(&plot, block, &on_ground(&[[-25, 0, 0], [25, 0, 0]], 3, depth));
        assert_eq!(after.all("sandstone"), before.all("sandstone"), "{block}");
        assert!(after.all(block).iter().any(|pos| pos.x == 0));
    }
}
