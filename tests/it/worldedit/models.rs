//! Polygons, hulls, curves, revolving, snow, expressions, `//swap` and `//image`, against
//! block-by-block models.

use chunkwright_geom::{BlockPos, Bounds, Spline};
use chunkwright_testkit::Dimension;
use chunkwright_testkit::TempDir;

use crate::support::World;

/// All that the commands here may change. It crosses the borders of chunks and of sections.
const AREA: Bounds = Bounds::new(BlockPos::new(-19, -61, -10), BlockPos::new(10, -45, 8));
const SELECT_AREA: &str = "//pos -19,-61,-10 10,-45,8";

/// Two steps and a pillar of stone, on the grass.
const STEPS: &[&str] = &[
    "//pos -17,-60,-6 3,-59,5",
    "//set stone",
    "//pos -3,-58,-2 1,-55,2",
    "//set stone",
    "//pos -16,-58,0 -16,-50,0",
    "//set stone",
];

/// Runs `lines` on one thread and on three, in a sandbox and in a zone. Only the last may edit.
/// `model` gives the block that it puts at a position, from the world that `scene` has made.
fn check<B: ToString>(
    scene: &[&str],
    lines: &[&str],
    model: impl Fn(&Dimension, [i32; 3]) -> Option<B>,
) {
    let start = World::flat();
    start.edit(&[scene, &["//clearhistory"]].concat());
    start.grant("plot", [-2, -64, -99], [99, 319, 99], "ann");
    let before = start.overworld();
    let expected = Vec::from_iter(AREA.positions().map(BlockPos::to_array).map(|pos| {
        let new = model(&before, pos).map(|block| format!("minecraft:{}", block.to_string()));
        (pos, before.block(pos), new.unwrap_or_else(|| before.block(pos)))
    }));
    assert!(expected.iter().filter(|(_, old, new)| old != new).count() > 10, "{lines:?}");

    let (edit, selecting) = lines.split_last().unwrap();
    let in_sandbox = format!("//sandbox {edit}");
    for (option, ending, west) in [
        ("--threads=1", &[*edit][..], i32::MIN),
        ("--threads=3", &[&*in_sandbox, "//sandbox commit"], i32::MIN),
        ("--session=ann", &[*edit], -2),
    ] {
        let world = start.copy();
        world.edit(&[&[option], selecting, ending].concat());
        let after = world.overworld();
        for (pos, old, new) in &expected {
            let expected = if pos[0] < west { old } else { new };
            assert_eq!(after.block(*pos), *expected, "{edit} at {pos:?}, with {option}");
        }
    }
}

fn is_stone(world: &Dimension, pos: [i32; 3]) -> bool {
    world.block(pos) == "minecraft:stone"
}

#[test]
fn a_clicked_polygon_holds_its_outline_and_what_that_encloses() {
    let clicks = "//pos -s poly -18,-50,-8 8,-47,-8 8,-49,7 1,-49,0 -6,-49,7 -18,-49,7";
    check(&[], &[clicks, "//set glass"], |_, [x, y, z]| {
        let is_in_box = (-18..=8).contains(&x) && (-50..=-47).contains(&y) && (-8..=7).contains(&z);
        (is_in_box && z <= (x - 1).abs()).then_some("glass")
    });
}

#[test]
fn a_hull_ignores_the_vertices_inside_it() {
    let hull = "//convex -7,-52,-1 5,-52,-1 0,-51,0 -1,-58,-1 -1,-46,-1 -1,-52,-7 -1,-52,5";
    check(&[], &[hull, "//set glass"], |_, [x, y, z]| {
        ((x + 1).abs() + (y + 52).abs() + (z + 1).abs() <= 6).then_some("glass")
    });
}

#[test]
fn a_curve_is_all_within_its_thickness_of_the_spline() {
    let nodes = [[-17, -57, -7], [-8, -48, 4], [0, -55, -6], [7, -50, 5]].map(BlockPos::from);
    let line = Spline::through(&nodes).unwrap().blocks();
    let select = format!("//convex {}", nodes.map(|node| node.to_string()).join(" "));
    check(&[], &[&select, "//curve glass 1.5"], |_, pos| {
        let squared = |on: &BlockPos| (*on - pos.into()).to_array().map(|it| it * it);
        line.iter().any(|on| squared(on).iter().sum::<i32>() <= 2).then_some("glass")
    });
}

#[test]
fn a_line_runs_through_every_vertex() {
    check(&[], &["//convex -18,-50,0 4,-50,0 4,-50,6", "//line glass"], |_, [x, y, z]| {
        let is_on_line = z == 0 && (-18..=4).contains(&x) || x == 4 && (0..=6).contains(&z);
        (y == -50 && is_on_line).then_some("glass")
    });
}

#[test]
fn revolving_turns_each_copy_and_its_blocks() {
    let select = "//pos 1,-60,-2 6,-58,-1";
    let scene = [select, "//set end_rod[facing=east]"];
    check(&scene, &[select, "//tp -1,-50,-1", "//revolve 4"], |_, [x, y, z]| {
        let (x, z) = (x + 1, z + 1);
        let sources = [("south", [z, -x]), ("west", [-x, -z]), ("north", [-z, x])];
        let is_selected = |[x, z]: [i32; 2]| (2..=7).contains(&x) && (-1..=0).contains(&z);
        let (facing, _) = sources.into_iter().find(|&(_, source)| is_selected(source))?;
        (-60..=-58).contains(&y).then(|| format!("end_rod[facing={facing}]"))
    });
}

#[test]
fn a_swap_takes_only_its_family_and_keeps_each_state() {
    let row =
        "//set #repeat[oak_log[axis=x],dark_oak_log,oak_slab[type=top],stone,oak_wood,air,air]";
    check(
        &["//pos -19,-50,-3 10,-47,2", row],
        &[SELECT_AREA, "//swap oak cherry"],
        |before, pos| {
            before.block(pos).strip_prefix("minecraft:oak_").map(|form| format!("cherry_{form}"))
        },
    );
}

#[test]
fn a_picture_goes_through_every_layer_of_the_selection() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("stripes.png");
    crate::texturing::write_png(&path, 3, &[[0], [255], [0], [255], [255], [0]]);
    let lines = ["//pos -19,-49,-8 10,-48,7", &format!("//image '{}'", path.display())];
    check(&[], &lines, |_, [x, y, z]| {
        let is_white = matches!(((x + 19) / 10, z < 0), (1, _) | (0, false));
        let block = if is_white { "snow_block" } else { "black_concrete" };
        ((-49..=-48).contains(&y) && (-8..=7).contains(&z)).then_some(block)
    });
}

#[test]
fn queries_in_loops_read_the_world_before_the_edit() {
    let generate = "//generate -r stone n = 0; for (a = -1, 1) for (b = -1, 1) \
                    n += queryRel(a, -1, b, 1, -1); switch (n) { case 1: case 3: return 1 }";
    check(STEPS, &[SELECT_AREA, generate], |before, [x, y, z]| {
        let under = Bounds::new([x - 1, y - 1, z - 1].into(), [x + 1, y - 1, z + 1].into());
        let count = under.positions().filter(|pos| is_stone(before, pos.to_array())).count();
        matches!(count, 1 | 3).then_some("stone")
    });
}

#[test]
fn a_query_can_choose_the_block_to_generate() {
    let generate = "//generate -r glass queryAbs(x + 5, y - 1, z, type, data); 1";
    check(STEPS, &["//pos -19,-59,-10 10,-45,8", generate], |before, [x, y, z]| {
        let source = before.block([x + 5, y - 1, z]);
        (y >= -59).then(|| source.trim_start_matches("minecraft:").to_owned())
    });
}

#[test]
fn deforming_can_loop_until_a_query_matches() {
    let deform = "//deform -r i = 0; while (i++ < 3 && !query(x, y, z, 1, -1)) x -= 1";
    check(STEPS, &[SELECT_AREA, deform], |before, [x, y, z]| {
        let x = (x - 2..=x).rfind(|&x| is_stone(before, [x, y, z])).unwrap_or(x - 3);
        Some(before.block([x, y, z]).trim_start_matches("minecraft:").to_owned())
    });
}

#[test]
fn a_generated_biome_takes_each_cube_that_the_shape_reaches() {
    let scene = [SELECT_AREA, "//generatebiome -r desert (x + 9)^2 + z^2 < 30 && y > -52"];
    check(&scene, &[SELECT_AREA, "//replace $desert glass"], |_, pos| {
        let corner = BlockPos::from(pos.map(|it| it & !3));
        let is_inside = |it: BlockPos| (it.x + 9).pow(2) + it.z.pow(2) < 30 && it.y > -52;
        Bounds::new(corner, corner.offset(3, 3, 3)).positions().any(is_inside).then_some("glass")
    });
}

#[test]
fn snow_follows_the_blurred_height_of_the_ground() {
    // The zone's chunks end at x = -16, which is too far from it to matter.
    let blurred = |value: &dyn Fn(i32) -> Option<f64>| {
        let weights = (-5..=5).map(|step: i32| (step, (-f64::from(step * step) / 2.0).exp()));
        let sum = weights.clone().map(|(step, it)| it * value(step).or(value(0)).unwrap());
        sum.sum::<f64>() / weights.map(|(_, weight)| weight).sum::<f64>()
    };
    let world = World::flat();
    world.edit(STEPS);
    let (ground, columns) = (world.overworld(), Bounds { max: BlockPos::new(10, -61, 8), ..AREA });
    let top =
        |pos: BlockPos| (-61..=-45).rfind(|&y| ground.block([pos.x, y, pos.z]) != "minecraft:air");
    let tops = std::collections::BTreeMap::from_iter(
        columns.positions().map(|it| ([it.x, it.z], top(it).unwrap())),
    );
    let row = |x, z| {
        let top = |step| tops.get(&[x + step, z]).map(|&y| f64::from(y));
        top(0).map(|_| blurred(&top))
    };
    check(STEPS, &[SELECT_AREA, "//snowsmooth"], |before, [x, y, z]| {
        // Heights are kept to 1/256 of a block, and then rounded to a layer.
        let eighths = ((blurred(&|step| row(x, z + step)) * 256.0).round() / 32.0 + 0.5).floor();
        let (new, layers) = ((eighths / 8.0).floor() as i32, eighths.rem_euclid(8.0) + 1.0);
        Some(match y - new {
            2.. => "air".into(),
            1 => format!("snow[layers={layers}]"),
            0 => "snow_block".into(),
            _ => {
                let source = -61 + (y + 61) * (tops[&[x, z]] + 61) / (new + 61);
                before.block([x, source, z]).trim_start_matches("minecraft:").to_owned()
            }
        })
    });
}
