//! WorldEdit's counts, conventions and names.

mod expressions;
mod models;
mod names;
mod vertices;

use chunkwright_geom::{BlockPos, Bounds};

use crate::support::World;

#[test]
fn shapes_have_worldedits_counts_across_chunk_borders_and_below_zero() {
    let shapes = ["sphere", "hsphere", "cyl", "hcyl", "pyramid", "hpyramid", "cone"];
    let counts = [
        (1.0, &[19, 18, 9, 8, 1, 1, 5][..]),
        (2.0, &[81, 54, 21, 12, 10, 9, 18]),
        (2.5, &[123, 90, 29, 16]),
        (3.0, &[179, 98, 37, 16, 35, 25, 47]),
        (5.0, &[739, 278, 97, 28, 165, 81, 177]),
        (10.0, &[4945, 1082, 349, 56, 1330, 361, 1206]),
    ];
    for [x, z] in [[0, 0], [-17, -16]] {
        let (mut commands, mut expected) = (Vec::new(), Vec::new());
        // Each size has a block of its own, and the larger are built over the smaller.
        for (y, shape) in (0..).map(|index| index * 23 - 39).zip(shapes) {
            let index = shapes.iter().position(|&it| it == shape).unwrap();
            for ((r, row), wool) in counts.iter().zip(0..).filter(|it| index < it.0.1.len()) {
                let height = if shape == "cone" { r.to_string() } else { String::new() };
                commands.push(format!("at {x},{y},{z} {shape} 35:{wool} {r} {height}"));
                expected.push(row[index]);
            }
        }
        let world = World::flat();
        let lines = world.edit(&Vec::from_iter(commands.iter().map(String::as_str)));
        for ((line, expected), command) in lines.iter().zip(expected).zip(&commands) {
            assert_eq!(line["changed"], expected, "{command}");
        }
        let ball = Bounds::new([x - 11, -50, z - 11].into(), [x + 11, -28, z + 11].into());
        assert_eq!(placed(&world, ball, "minecraft:lime_wool").len(), 4945);
    }
}

#[test]
fn blocks_are_placed_by_worldedits_conventions() {
    let cases = [
        ("sphere X 0", 1, [0, 0, 0], [0, 0, 0]),
        ("sphere -r X 2", 81, [-2, 0, -2], [2, 4, 2]),
        ("sphere X 3,0,0", 7, [-3, 0, 0], [3, 0, 0]),
        ("cyl X 2,0 3", 33, [-2, 0, -1], [2, 2, 1]),
        ("cyl X 0", 9, [-1, 0, -1], [1, 0, 1]),
        ("hcyl X 0.2", 8, [-1, 0, -1], [1, 0, 1]),
        ("cone X 0", 5, [-1, 0, -1], [1, 0, 1]),
        ("cyl -h X 1 -3", 24, [-1, -3, -1], [1, -1, 1]),
        ("pyramid X 3", 35, [-2, 0, -2], [2, 2, 2]),
        ("pos ~,~,~ ~4,~3,~4; walls X", 64, [0, 0, 0], [4, 3, 4]),
        ("pos ~,~,~ ~4,~3,~4; outline X", 82, [0, 0, 0], [4, 3, 4]),
        ("cylinder 2 5; walls X", 56, [-5, 0, -5], [5, 1, 5]),
        ("pos ~,~,~ ~-4,~-3,~-5; center X", 4, [-2, -2, -3], [-2, -1, -2]),
        ("pos ~-4,~2,~ ~4,~-2,~1; line X", 9, [-4, -2, 0], [4, 2, 1]),
        ("pos; line X 1", 7, [-1, -1, -1], [1, 1, 1]),
        ("pos; line X 1.5", 19, [-1, -1, -1], [1, 1, 1]),
        ("pos; line X 2.3", 57, [-2, -2, -2], [2, 2, 2]),
        ("pos1 ~3,~,~; toggleplace; sphere X 0; toggleplace", 1, [3, 0, 0], [3, 0, 0]),
        ("ellipsoid 5; set X --padding 1", 278, [-5, -5, -5], [5, 5, 5]),
        ("sphere dirt 5; replacenear 2 dirt X", 27, [-1, -1, -1], [1, 1, 1]),
        ("pos ~,~,~ ~4,~4,~4; set dirt; hollow 1 X", 27, [1, 1, 1], [3, 3, 3]),
        ("pos ~,~,~ ~1,~,~; set dirt; at ~,~1,~ sphere dirt 0; overlay X", 1, [1, 1, 0], [1, 1, 0]),
        ("pos ~,~,~ ~,~4,~; set X; at ~,~1,~ removeabove 1 3", 2, [0, 0, 0], [0, 4, 0]),
        ("pos ~,~,~ ~,~4,~; set X; at ~,~3,~ removebelow 1 3", 2, [0, 0, 0], [0, 4, 0]),
        ("pos ~,~,~ ~,~4,~; set X; at ~,~2,~ removenear X 2", 2, [0, 0, 0], [0, 4, 0]),
        (
            "pos ~,~,~ ~,~4,~; set fire; at ~,~4,~ ex 2; replacenear 6 fire X",
            3,
            [0, 0, 0],
            [0, 2, 0],
        ),
    ];
    let feet = |index: usize| BlockPos::new(-1, 13 * index as i32 - 40, -16);
    let scripts = cases
        .iter()
        .enumerate()
        .map(|(index, case)| format!("tp {}; {}", feet(index), case.0.replace('X', "sponge")));
    let world = World::flat();
    world.edit(&Vec::from_iter(Vec::from_iter(scripts).join("; ").split("; ")));
    for (index, (script, count, from, to)) in cases.into_iter().enumerate() {
        let feet = feet(index);
        let blocks = placed(&world, Bounds::new(feet, feet).grown(6), "minecraft:sponge");
        let extent =
            blocks.iter().map(|&it| Bounds::new(it - feet, it - feet)).reduce(Bounds::union);
        assert_eq!(
            (blocks.len(), extent),
            (count, Some(Bounds::new(from.into(), to.into()))),
            "{script}"
        );
    }
}

#[test]
fn snow_reaches_half_a_block_past_its_radius_and_thaw_and_green_do_not() {
    let lines =
        ["pos -20,-61,-20 20,-61,20", "set dirt", "green 10", "set stone", "snow 10", "thaw 10"];
    let replies = World::flat().edit(&lines);
    assert_eq!([2, 4, 5].map(|line| &replies[line]["changed"]), [317, 349, 317]);
}

#[test]
fn stack_and_move_follow_a_diagonal_view() {
    let cases = [
        ("45 0", "stack", [-1, 0, 1]),
        ("22 0", "stack", [0, 0, 1]),
        ("23 0", "move 2", [-2, 0, 2]),
        ("68 0", "move 2", [-2, 0, 0]),
        ("-135 30", "move 1 forward", [1, 0, -1]),
        ("-135 30", "move 1 back", [-1, 0, 1]),
        ("-135 30", "stack 1 left", [-1, 0, -1]),
        ("315 0", "stack 1 right", [-1, 0, 1]),
        ("45 70", "stack", [0, -1, 0]),
        ("45 0", "stack 1 north", [0, 0, -1]),
    ];
    let source = |index: usize| BlockPos::new(0, 6 * index as i32, 0);
    let scripts = cases.iter().enumerate().flat_map(|(index, (view, command, _))| {
        [&format!("tp {} {view}", source(index)), "pos", "set sponge", command].map(str::to_owned)
    });
    let world = World::flat();
    world.edit(&Vec::from_iter(Vec::from_iter(scripts).iter().map(String::as_str)));
    for (index, (view, command, offset)) in cases.into_iter().enumerate() {
        let source = source(index);
        let mut blocks = placed(&world, Bounds::new(source, source).grown(2), "minecraft:sponge");
        blocks.retain(|&pos| pos != source);
        assert_eq!(blocks, [source + BlockPos::from(offset)], "{command}, facing {view}");
    }
}

#[test]
fn a_script_stays_inside_the_sphere_that_it_builds() {
    let lines = ["tp 0,0,0", "sphere stone 3", "pyramid stone 5", "sphere gold_block 0"];
    let world = World::flat();
    world.edit(&lines);
    assert_eq!(world.overworld().block([0, 0, 0]), "minecraft:gold_block");
}

fn placed(world: &World, area: Bounds, block: &str) -> Vec<BlockPos> {
    let overworld = world.overworld();
    area.positions().filter(|pos| overworld.block(pos.to_array()) == block).collect()
}
