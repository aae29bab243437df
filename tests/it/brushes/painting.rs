//! The brushes that build, paint and plant.

use chunkwright_geom::{BlockPos, Direction};

use super::{AREA, PATH, Scene, block, cube, distance, in_spheres, is_ground, name, stroke};

#[test]
fn shapes_are_the_union_along_the_stroke() {
    let (scene, gold) = (Scene::landscape(), block("gold_block"));
    let in_discs = |pos: BlockPos, layers: std::ops::Range<i32>| {
        let holds = |at: BlockPos| {
            layers.contains(&(pos.y - at.y)) && distance(BlockPos { y: at.y, ..pos }, at) <= 3.5
        };
        PATH.into_iter().any(holds)
    };
    let in_cubes =
        |pos: BlockPos| PATH.iter().any(|&at| (pos - at).to_array().iter().all(|it| it.abs() <= 2));
    let is_shell =
        |pos: BlockPos| Direction::ALL.iter().any(|&side| !in_spheres(pos.step(side), 4.0));
    let is_wall =
        |pos: BlockPos| Direction::HORIZONTAL.iter().any(|&side| !in_discs(pos.step(side), -2..0));
    let cases: [(&str, &dyn Fn(BlockPos) -> bool); 6] = [
        ("sphere gold_block 2.5", &|pos| in_spheres(pos, 2.5)),
        ("sphere -h gold_block 4", &|pos| in_spheres(pos, 4.0) && is_shell(pos)),
        ("cyl -h gold_block 3 -2", &|pos| in_discs(pos, -2..0) && is_wall(pos)),
        ("set cyl 3 gold_block", &|pos| in_discs(pos, 0..1)),
        ("apply cuboid 2 set gold_block", &in_cubes),
        ("splatter gold_block 3 0", &|pos| in_spheres(pos, 3.0)),
    ];
    for (brush, holds) in cases {
        scene.assert_model(&scene.stroked(brush), |pos| holds(pos).then_some(gold));
    }
    let set =
        ["/brush sphere sand 1", "/mask #air", "/size 3", "/material gold_block", &stroke(&PATH)];
    scene.assert_model(&scene.changes(&set), |pos| {
        (in_spheres(pos, 3.0) && scene.at(pos).is_air()).then_some(gold)
    });
}

#[test]
fn a_splatter_thins_out_with_the_square_of_the_distance() {
    let (scene, centre) = (Scene::flat(&[]), BlockPos::new(0, -47, 0));
    let placed = scene.changes(&["/brush splatter gravel 12 4", &stroke(&[centre])]);
    for inner in [0.0, 6.0, 9.0] {
        let is_inside = |pos: &BlockPos| (inner..inner + 3.5).contains(&distance(*pos, centre));
        let chance = |pos| 1.0 - 0.2 * 4.0 * distance(pos, centre).powi(2) / 144.0;
        let expected: f64 = AREA.positions().filter(is_inside).map(chance).sum();
        let count = placed.keys().copied().filter(is_inside).count() as f64;
        assert!((count / expected - 1.0).abs() < 0.06, "{count} for {expected} from {inner}");
    }
}

#[test]
fn layers_follow_the_depth_under_any_open_face() {
    let scene = Scene::landscape();
    let depth = |pos: BlockPos| {
        let open = cube(3).filter(|&by| !is_ground(scene.at(pos + by)));
        open.map(|by| by.to_array().iter().map(|it| it.unsigned_abs() as usize).sum::<usize>())
            .min()
    };
    for (brush, layers) in [
        ("surface glass 7", &["glass"][..]),
        ("layer 7 glass sand clay", &["glass", "sand", "clay"]),
    ] {
        let layers = Vec::from_iter(layers.iter().map(|it| block(it)));
        scene.assert_model(&scene.stroked(brush), |pos| {
            let is_painted = in_spheres(pos, 7.0) && name(scene.at(pos)) != "chest";
            layers.get(is_painted.then(|| depth(pos))??.checked_sub(1)?).copied()
        });
    }
}

#[test]
fn scattered_points_lie_on_the_surface_and_keep_their_distance() {
    let scene = Scene::landscape();
    let points = scene.changes(&["/brush scatter glass 8 12 2", &stroke(&PATH[..1])]);
    assert_eq!(points.len(), 12);
    for &pos in points.keys() {
        assert!(distance(pos, PATH[0]) <= 8.5 && is_ground(scene.at(pos)));
        assert!(Direction::ALL.iter().any(|&side| !is_ground(scene.at(pos.step(side)))));
        assert_eq!(cube(2).filter(|&by| points.contains_key(&(pos + by))).count(), 1, "{pos}");
    }
    assert_eq!(scene.changes(&["/brush scatter glass 8 12 2", &stroke(&[PATH[0]; 5])]), points);

    let poppy = block("poppy");
    scene.assert_model(&scene.stroked("scatter poppy 4 10000 0 -o"), |pos| {
        let below = pos.step(Direction::Down);
        (in_spheres(below, 4.0) && is_ground(scene.at(below)) && scene.at(pos).is_air())
            .then_some(poppy)
    });
}

#[test]
fn paint_takes_the_top_of_the_ground_and_apply_every_block() {
    let scene = Scene::landscape();
    let is_floor = |pos: BlockPos| {
        in_spheres(pos, 8.0)
            && is_ground(scene.at(pos))
            && !is_ground(scene.at(pos.step(Direction::Up)))
    };
    let is_top = |pos: BlockPos| is_floor(pos) && !(1..20).any(|dy| is_floor(pos.offset(0, dy, 0)));
    let (all, some) = (
        scene.stroked("paint sphere 8 100 set glass"),
        scene.stroked("paint sphere 8 30 set glass"),
    );
    scene.assert_model(&all, |pos| is_top(pos).then(|| block("glass")));
    assert!(some.keys().all(|pos| all.contains_key(pos)));
    assert!((20..40).contains(&(100 * some.len() / all.len())), "{} of {}", some.len(), all.len());

    scene.assert_model(&scene.stroked("apply sphere 8 item iron_shovel"), |pos| {
        let is_soil = matches!(name(scene.at(pos)), "grass_block" | "dirt");
        (in_spheres(pos, 8.0) && is_soil && scene.at(pos.step(Direction::Up)).is_air())
            .then(|| block("dirt_path"))
    });
    scene.assert_model(&scene.stroked("apply sphere 8 item golden_axe"), |pos| {
        (in_spheres(pos, 8.0) && name(scene.at(pos)) == "oak_log")
            .then(|| block("stripped_oak_log"))
    });
    scene.assert_model(&scene.stroked("apply sphere 8 item glass east"), |pos| {
        let west = pos.step(Direction::West);
        (in_spheres(west, 8.0) && scene.at(west).is_solid() && scene.at(pos).is_air())
            .then(|| block("glass"))
    });
    let plants = scene.stroked("paint sphere 8 50 item bone_meal");
    assert!(plants.len() > 30 && plants.values().all(|plant| !plant.is_solid()), "{plants:?}");
}

#[test]
fn a_forest_stands_within_the_brush() {
    let scene = Scene::flat(&[]);
    let grown = Scene::flat(&["/brush forest cyl 10 birch", "//stroke 0,-61,0"]);
    let feet =
        grown.blocks.iter().filter(|(pos, block)| pos.y == -60 && name(**block) == "birch_log");
    let feet = Vec::from_iter(feet.map(|(&pos, _)| distance(pos, BlockPos::new(0, -60, 0))));
    assert!(feet.len() >= 5 && feet.iter().all(|&it| it <= 10.5), "{feet:?}");
    let (_, barren) = scene.after(&[
        "/brush sphere stone 9",
        "//stroke 0,-61,0",
        "/brush forest sphere oak",
        "//stroke 0,-52,0",
    ]);
    assert!(
        barren["warnings"][0].as_str().unwrap().contains("do not grow on this ground"),
        "{barren}"
    );
}

#[test]
fn clips_are_stamped_in_order_or_scattered_without_overlap() {
    let row =
        ["//pos 0,0,0 2,0,0", "//set #repeat[sand,glass,clay]", "//copy", "/schematic save row"];
    let scene = Scene::flat(&row);
    let stamped = scene.changes(&["/brush clipboard", "//stroke -1,-50,0 0,-50,0"]);
    assert_eq!(Vec::from_iter(stamped.into_values().map(name)), ["sand", "sand", "glass", "clay"]);

    let half = ["//pos 0,-61,-16 15,-61,15", "//set stone"];
    let brush = "/brush populateschematic row,#clipboard grass_block 12 1000 -r";
    let copies = scene.changes(&[half[0], half[1], brush, "//stroke 0,-61,0"]);
    let columns =
        cube(12).filter(|by| by.y == 0 && by.x < 0 && distance(*by, BlockPos::default()) <= 12.5);
    let wanted = (columns.count() * 10).div_ceil(256);
    let middles = Vec::from_iter(copies.iter().filter(|it| name(*it.1) == "glass").map(|it| *it.0));
    assert_eq!((middles.len(), copies.len()), (wanted, 3 * wanted));
    assert!(middles.iter().all(|pos| pos.x < 0 && pos.y == -60));
    let has_sand =
        |pos: &BlockPos, side| copies.get(&pos.step(side)).is_some_and(|it| name(*it) == "sand");
    let turns = Direction::HORIZONTAL
        .into_iter()
        .filter(|&side| middles.iter().any(|it| has_sand(it, side)));
    assert!(turns.count() > 1);
}

#[test]
fn fire_biomes_and_mobs_go_only_where_the_brush_reaches() {
    let mobs = ["/summon zombie 2,90,0", "/summon zombie 12,-60,0", "/summon cow 0,-60,0"];
    let scene = Scene::flat(
        &[&["//pos -16,-48,-16 15,-48,15", "//set fire,soul_fire,stone"][..], &mobs].concat(),
    );
    scene.assert_model(&scene.stroked("extinguish 4"), |pos| {
        (in_spheres(pos, 4.0) && name(scene.at(pos)).ends_with("fire")).then(|| block("air"))
    });
    for (flag, layers) in [("", 4), ("-c", 384)] {
        let (_, reply) =
            scene.after(&[&format!("/brush biome cuboid 1 desert {flag}"), "//stroke 1,1,1 5,1,1"]);
        assert_eq!(reply["biomes"], 2 * 16 * layers);
    }
    let (_, reply) = scene.after(&["/brush butcher", &stroke(&PATH)]);
    assert_eq!((&reply["count"], &reply["spared"]["animal"]), (&1.into(), &1.into()), "{reply}");
}
