use chunkwright_geom::figure::*;
use chunkwright_geom::*;
use proptest::prelude::*;

use crate::model::*;

fn count(figure: Figure) -> u128 {
    let shape = figure.unwrap();
    check(&*shape);
    shape.count()
}

/// The counts are those of WorldEdit 7.4.
#[test]
fn figures_have_worldedits_counts() {
    for feet in [ORIGIN, at(-17, -60, -31), at(COORDINATE_LIMIT - 20, 72, 8)] {
        for (r, expected) in [
            (1.0, [19, 18, 9, 8]),
            (2.0, [81, 54, 21, 12]),
            (2.5, [123, 90, 29, 16]),
            (3.0, [179, 98, 37, 16]),
            (5.0, [739, 278, 97, 28]),
            (10.0, [4945, 1082, 349, 56]),
        ] {
            assert_eq!(
                [false, true].map(|hollow| count(sphere(feet, [r; 3], hollow))),
                expected[..2]
            );
            let columns = [false, true].map(|hollow| count(cylinder(feet, [r; 2], 4, hollow)));
            assert_eq!(columns, [4 * expected[2], 4 * expected[3]]);
        }
        for (n, expected) in [
            (1, [1, 1, 5]),
            (2, [10, 9, 18]),
            (3, [35, 25, 47]),
            (5, [165, 81, 177]),
            (10, [1330, 361, 1206]),
        ] {
            let figures = [
                pyramid(feet, n, false),
                pyramid(feet, n, true),
                cone(feet, [n.into(); 2], n as i32, None),
            ];
            assert_eq!(figures.map(count), expected);
        }
        let cuboid = shared(Bounds::new(feet, feet.offset(4, 3, 4)));
        assert_eq!([Shell::walls(cuboid.clone()).count(), Shell::faces(cuboid).count()], [64, 82]);
    }
}

#[test]
fn figures_stand_on_the_feet() {
    let bounds = |figure: Figure| tight_bounds(&*figure.unwrap()).unwrap();
    assert_eq!(
        bounds(sphere(ORIGIN, [3.0, 2.0, 0.0], false)),
        Bounds::new(at(-3, -2, 0), at(3, 2, 0))
    );
    assert_eq!(
        bounds(cylinder(ORIGIN, [2.0, 1.0], -3, false)),
        Bounds::new(at(-2, -3, -1), at(2, -1, 1))
    );
    assert_eq!(bounds(cone(ORIGIN, [4.0, 0.0], 9, None)), Bounds::new(at(-4, 0, 0), at(4, 8, 0)));
    assert_eq!(bounds(pyramid(ORIGIN, 3, true)), Bounds::new(at(-2, 0, -2), at(2, 2, 2)));
}

#[test]
fn a_hollow_cone_is_open_at_its_base() {
    for (height, base, tip) in [(8, 0, 7), (-8, -1, -8)] {
        let [thin, thick] =
            [1, 2].map(|thickness| cone(ORIGIN, [8.0; 2], height, Some(thickness)).unwrap());
        check(&*thick);
        let row = |shape: &dyn Shape| {
            (0..10).filter(|&x| shape.contains(at(x, base, 0))).collect::<Vec<_>>()
        };
        assert_eq!((row(&*thin), row(&*thick)), (vec![8], vec![6, 7, 8]));
        assert!(thin.contains(at(0, tip, 0)));
    }
}

#[test]
fn thick_lines_are_tubes() {
    let tube = |thickness, hollow| {
        count(line([ORIGIN, at(0, 0, -9)], f64::from(thickness), hollow, || Ok(())))
    };
    assert_eq!([tube(0, false), tube(1, false), tube(1, true)], [10, 52, 42]);
}

#[test]
fn bad_sizes_are_refused() {
    assert_eq!(cone(ORIGIN, [1.0; 2], 0, None).unwrap_err(), ShapeError::ZeroHeight);
    assert_eq!(cone(ORIGIN, [-1.0; 2], 1, None).unwrap_err(), ShapeError::Negative(-1.0));
    assert_eq!(pyramid(ORIGIN, 0, false).unwrap_err(), ShapeError::ZeroHeight);
    assert_eq!(pyramid(ORIGIN, u32::MAX, false).unwrap_err(), ShapeError::RadiusTooLarge);
    let refusal =
        |ends, thickness| line::<ShapeError>(ends, thickness, false, || Ok(())).unwrap_err();
    assert_eq!(refusal([ORIGIN, at(9999, 0, 0)], 0.0), ShapeError::TooLong);
    assert_eq!(refusal([ORIGIN; 2], 64.5), ShapeError::TooThick(65));
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn lines_join_their_ends_without_gaps(from in place(), way in offset(40)) {
        let blocks = blocks(&*line::<ShapeError>([from, from + way], 0.0, false, || Ok(())).unwrap());
        assert_eq!(blocks.len() as i32, way.x.abs().max(way.y.abs()).max(way.z.abs()) + 1);
        for &pos in &blocks {
            let neighbours = Bounds::new(pos, pos).grown(1).positions().filter(|near| blocks.contains(near)).count() - 1;
            assert_eq!(neighbours, usize::from(pos != from) + usize::from(pos != from + way));
        }
    }

    #[test]
    fn cones_and_pyramids_follow_their_point_test(feet in place(), radii in [radius(20), radius(20)], height in 1..40i32) {
        check(&*cone(feet, radii, height, None).unwrap());
        check(&*pyramid(feet, height as u32, false).unwrap());
    }
}
