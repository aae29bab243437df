//! The brushes that reshape what is there.

use std::collections::BTreeMap;

use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, Direction};

use super::{
    AREA, Blocks, PATH, Scene, block, cube, distance, in_spheres, is_ground, name, read, stroke,
};

/// The height of the ground in each column, under the lump of stone.
fn heights(blocks: &Blocks) -> BTreeMap<[i32; 2], i32> {
    let ground = AREA.positions().filter(|pos| pos.y < -41 && is_ground(blocks[pos]));
    ground.fold(BTreeMap::new(), |mut heights, pos| {
        let height = heights.entry([pos.x, pos.z]).or_insert(pos.y);
        *height = pos.y.max(*height);
        heights
    })
}

/// Compares the ground's height after some commands with a model, which gets the old top block. The
/// ground must not be lowered to the buried chest.
#[track_caller]
fn assert_heights(scene: &Scene, lines: &[&str], model: impl Fn(BlockPos) -> i32) -> Blocks {
    let blocks = read(&scene.after(lines).0);
    let (old, new) = (heights(&scene.blocks), heights(&blocks));
    assert_ne!(old, new);
    for (&[x, z], &y) in &old {
        let wanted = model(BlockPos::new(x, y, z));
        let expected = if [x, z] == [1, -2] && wanted <= -49 { y } else { wanted };
        assert_eq!(new[&[x, z]], expected, "at {x},{z} after {lines:?}");
    }
    blocks
}

/// How far a column is from the nearest point of the path, seen from above.
fn from_path(pos: BlockPos) -> f64 {
    let points = PATH.windows(2).flat_map(|leg| {
        let along =
            |a: i32, b: i32, step: i32| f64::from(a) + f64::from(b - a) * f64::from(step) / 2210.0;
        (0..=2210)
            .map(move |step| [along(leg[0].x, leg[1].x, step), along(leg[0].z, leg[1].z, step)])
    });
    points.map(|[x, z]| (x - f64::from(pos.x)).hypot(z - f64::from(pos.z))).fold(f64::MAX, f64::min)
}

#[test]
fn a_hill_or_a_hollow_follows_the_stroke_and_keeps_grass_and_trees() {
    let scene = Scene::landscape();
    for (scale, peak) in [("0.4", 3.0), ("-0.5", -4.0)] {
        let lines = [&*format!("/brush height 7 {scale}"), &stroke(&PATH)];
        let blocks = assert_heights(&scene, &lines, |top| {
            let inside = (1.0 - (from_path(top) / 7.5).powi(2)).max(0.0);
            top.y + (peak * inside * inside).round() as i32
        });
        let heights = heights(&blocks);
        let top = |x, z| BlockPos::new(x, heights[&[x, z]], z);
        assert_eq!([top(0, 0), top(3, 1)].map(|pos| name(blocks[&pos])), ["grass_block"; 2]);
        assert_eq!(name(blocks[&top(6, 4).step(Direction::Up)]), "oak_log");
    }
}

#[test]
fn a_hollow_beside_a_pond_fills_with_water() {
    let scene = Scene::flat(&[
        "//pos -16,-60,-16 15,-55,15",
        "//set dirt",
        "//pos 4,-57,-9 9,-55,9",
        "//set water",
    ]);
    let blocks = read(&scene.after(&["/brush height 6 -0.4", "//stroke 0,-55,0"]).0);
    let column = [-57, -56, -55, -54].map(|y| name(blocks[&BlockPos::new(0, y, 0)]));
    assert_eq!(column, ["dirt", "water", "water", "air"]);
}

#[test]
fn a_stroke_far_above_the_ground_says_why_nothing_changed() {
    let (_, reply) = Scene::flat(&[]).after(&["/brush height 5", "//stroke 0,-23,0"]);
    assert!(reply["warnings"][0].as_str().unwrap().contains("no ground within 37"), "{reply}");
}

#[test]
fn flattening_levels_to_the_ground_at_the_first_position() {
    let scene = Scene::landscape();
    assert_heights(&scene, &["/brush flatten 8 0.9", &stroke(&PATH)], |top| {
        let inward = (2.0 - 2.0 * from_path(top) / 8.5).clamp(0.0, 1.0);
        let weight = inward * inward * (3.0 - 2.0 * inward);
        top.y + (f64::from(PATH[0].y - top.y) * weight * 0.9).round() as i32
    });
    let under_tree = BlockPos::new(7, heights(&scene.blocks)[&[7, 5]], 5);
    let [on_leaves, on_ground] = [BlockPos::new(7, -43, 5), under_tree]
        .map(|at| scene.changes(&["/brush flatten", &stroke(&[at])]));
    assert!(on_leaves == on_ground && !on_ground.is_empty());
}

#[test]
fn a_picture_is_stamped_with_its_top_to_the_north() {
    let scene = Scene::landscape();
    let folder = scene.world.path().join("chunkwright/pictures");
    std::fs::create_dir_all(&folder).unwrap();
    let mut encoder =
        png::Encoder::new(std::fs::File::create(folder.join("ramp.png")).unwrap(), 1, 2);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.write_header().unwrap().write_image_data(&[255, 0]).unwrap();

    // The height that the ramp adds to a column that lies `along` blocks towards its white end.
    let ramp = |top: BlockPos, along: i32| match top.x.abs().max(top.z.abs()) {
        0..=4 => (4.0 * (0.5 + f64::from(along) / 9.0)).round() as i32,
        _ => 0,
    };
    let run = |brush, model: &dyn Fn(BlockPos) -> i32| {
        assert_heights(&scene, &[brush, "//stroke 0,-47,0"], model);
    };
    run("/brush heightmap ramp 4 4", &|top| top.y + ramp(top, -top.z));
    run("/brush heightmap ramp 4 4 -e", &|top| top.y - ramp(top, -top.z));
    run("/brush heightmap ramp 4 4 -f", &|top| (top.y + ramp(top, -top.z)).min(top.y.max(-47)));
    run("/brush height 4 1 ramp 90", &|top| top.y + ramp(top, top.x));
}

#[test]
fn a_blend_ball_takes_the_commonest_neighbour() {
    let scene = Scene::landscape();
    let votes = |pos: BlockPos| {
        let around = cube(1).filter(|&by| by != BlockPos::default()).map(|by| scene.at(pos + by));
        let mut votes = BTreeMap::<_, i32>::new();
        around.filter(|&it| name(it) != "chest").for_each(|it| *votes.entry(it).or_default() += 1);
        votes
    };
    let may_change = |pos| in_spheres(pos, 9.0) && name(scene.at(pos)) != "chest";
    for lead in [1, 4] {
        scene.assert_model(&scene.stroked(&format!("blendball 9 {lead}")), |pos| {
            let votes = may_change(pos).then(|| votes(pos))?;
            let (most, own) = (*votes.values().max()?, votes.get(&scene.at(pos)).unwrap_or(&0));
            let winners = Vec::from_iter(votes.iter().filter(|it| *it.1 == most));
            (winners.len() == 1 && most - own >= lead).then_some(*winners[0].0)
        });
    }
    let changes = scene.stroked("blendball 9 -a");
    for pos in AREA.positions().filter(|&pos| may_change(pos)) {
        let is_air = scene.at(pos).is_air();
        let lead: i32 =
            votes(pos).iter().map(|(it, &n)| if it.is_air() == is_air { -n } else { n }).sum();
        assert_eq!(changes.get(&pos).map(|it| it.is_air()), (lead > 0).then_some(!is_air), "{pos}");
    }
}

#[test]
fn morphing_erodes_and_then_fills_within_the_bare_radius() {
    let scene = Scene::flat(&["//pos -9,-54,-9 9,-42,9", "//set stone,air"]);
    for (brush, steps) in [
        ("erode 4", &[(true, 2), (false, 5)][..]),
        ("dilate 4", &[(true, 5), (false, 2)]),
        ("morph 4 3 2 4 1", &[(true, 3), (true, 3), (false, 4)]),
    ] {
        let mut blocks = scene.blocks.clone();
        for &(erodes, faces) in steps {
            let (old, new) =
                (blocks.clone(), if erodes { BlockState::AIR } else { block("stone") });
            for pos in
                AREA.positions().filter(|&pos| PATH.iter().any(|&at| distance(pos, at) <= 4.0))
            {
                if Direction::ALL.iter().filter(|&&side| old[&pos.step(side)] == new).count()
                    >= faces
                {
                    blocks.insert(pos, new);
                }
            }
        }
        scene.assert_model(&scene.stroked(brush), |pos| blocks.get(&pos).copied());
    }
}

#[test]
fn raising_lowering_and_gravity_move_blocks_with_their_data() {
    let scene = Scene::landscape();
    for (brush, dy) in
        [("raise sphere 4", -1), ("lower sphere 4", 1), ("deform sphere 4 -r y -= 2", -2)]
    {
        scene.assert_model(&scene.stroked(brush), |pos| {
            in_spheres(pos, 4.0).then(|| scene.at(pos.offset(0, dy, 0)))
        });
    }
    let (raised, _) = scene.after(&["/brush raise sphere 4", &stroke(&PATH)]);
    assert!(format!("{:?}", raised.overworld().block_entity([1, -48, -2])).contains("egg"));

    let scene = Scene::flat(&["//pos -9,-58,-9 9,-38,9", "//set stone,glass,air,air"]);
    scene.assert_model(&scene.changes(&["/brush gravity 3 -h 6", "//stroke -1,-48,0"]), |pos| {
        let column = (-54..=-42).map(|y| scene.at(BlockPos { y, ..pos }));
        let is_inside = (pos.x + 1).abs() <= 3 && pos.z.abs() <= 3 && (-54..=-42).contains(&pos.y);
        is_inside.then(|| {
            column.filter(|it| !it.is_air()).nth((pos.y + 54) as usize).unwrap_or_default()
        })
    });
}

#[test]
fn a_brush_that_bears_a_commands_name_is_that_command_on_its_shape() {
    let scene = Scene::landscape();
    let (cube, tall) = ("//pos -4,-53,-5 6,-43,5", "//pos -4,-53,-5 6,-33,5");
    for (brush, selection, command) in [
        ("smooth 5 2", tall, "//smooth 2"),
        ("snowsmooth 5 2 -l 2", tall, "//snowsmooth 2 -l 2"),
        ("deform cuboid 5 y -= 0.4 * x", cube, "//deform y -= 0.4 * x"),
    ] {
        let expected = scene.changes(&[selection, command]);
        let actual = scene.changes(&[&format!("/brush {brush}"), "//stroke 1,-48,0"]);
        scene.assert_model(&actual, |pos| expected.get(&pos).copied());
    }
    let scene = Scene::flat(&["//pos -9,-49,-9 9,-49,9", "//set stone"]);
    scene.assert_model(&scene.stroked("snow sphere 4"), |pos| {
        (pos.y == -48 && in_spheres(pos, 4.0) && in_spheres(pos.step(Direction::Down), 4.0))
            .then(|| block("snow"))
    });
}
