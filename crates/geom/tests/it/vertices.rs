//! Polygons, convex hulls and splines.

use chunkwright_geom::*;
use proptest::prelude::*;

use crate::model::*;

type Vector = [i64; 3];

fn between(from: BlockPos, to: BlockPos) -> Vector {
    (to - from).to_array().map(i64::from)
}

fn cross(a: Vector, b: Vector) -> Vector {
    [1, 2, 0].map(|i| a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i])
}

fn dot(a: Vector, b: Vector) -> i64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

/// On an edge, or south of an odd number of edges. The polygon itself works along rows instead.
fn is_in_polygon(vertices: &[BlockPos], pos: BlockPos) -> bool {
    let mut inside = false;
    for (&a, &b) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
        let [a, b] = [a, b].map(|end| between(pos, end.with(Axis::Y, pos.y)));
        let side = cross(a, b)[1];
        if side == 0 && dot(a, b) <= 0 {
            return true;
        }
        inside ^= (a[0] > 0) != (b[0] > 0) && (side > 0) == (b[0] > 0);
    }
    inside
}

/// Every plane through three vertices that has none of the others in front of it.
fn supporting_planes(vertices: &[BlockPos]) -> Vec<(BlockPos, Vector)> {
    let pairs = || vertices.iter().flat_map(|&b| vertices.iter().map(move |&c| (b, c)));
    let through = |a| pairs().map(move |(b, c)| (a, cross(between(a, b), between(a, c))));
    let planes = vertices.iter().copied().flat_map(through).filter(|it| it.1 != [0; 3]);
    planes
        .filter(|&(a, normal)| vertices.iter().all(|&it| dot(normal, between(a, it)) <= 0))
        .collect()
}

/// Coarse steps make vertices repeat, and lie on one line or in one plane.
fn vertices(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<BlockPos>> {
    let coarse = offset(2).prop_map(|it| BlockPos::from(it.to_array().map(|part| part * 6)));
    let offsets = prop_oneof![
        prop::collection::vec(offset(12), count.clone()),
        prop::collection::vec(coarse, count)
    ];
    (place(), offsets).prop_map(|(place, offsets)| offsets.iter().map(|&it| place + it).collect())
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn polygons_hold_their_outline_and_what_it_encloses(vertices in vertices(3..9), layers in 0..4) {
        let (corners, y) = (Vec::from_iter(vertices.iter().map(|it| [it.x, it.z])), vertices[0].y);
        let polygon = Polygon::new(&corners, Height::new(y, y + layers)).unwrap();
        check(&polygon);
        for pos in polygon.bounds().unwrap().grown(1).positions() {
            let expected = (y..=y + layers).contains(&pos.y) && is_in_polygon(&vertices, pos);
            assert_eq!(polygon.contains(pos), expected, "{pos}");
        }
    }

    #[test]
    fn hulls_hold_what_no_plane_parts_from_their_vertices(vertices in vertices(6..10)) {
        let (hull, planes) = (ConvexHull::new(&vertices).unwrap(), supporting_planes(&vertices));
        check(&hull);
        for pos in hull.bounds().unwrap().grown(1).positions() {
            let expected = planes.iter().all(|&(a, normal)| dot(normal, between(a, pos)) <= 0);
            assert_eq!(hull.contains(pos), expected, "{pos}");
        }
    }

    #[test]
    fn a_flat_hull_has_one_block_in_each_column(corners in vertices(3..4)) {
        let normal = cross(between(corners[0], corners[1]), between(corners[0], corners[2]));
        prop_assume!(normal[1].abs() > normal[0].abs().max(normal[2].abs()));
        let sheet = ConvexHull::new(&corners).unwrap();
        check(&sheet);
        assert!(corners.iter().all(|&corner| sheet.contains(corner)));
        let Bounds { min, max } = sheet.bounds().unwrap();
        for foot in Bounds::new(min, max.with(Axis::Y, min.y)).positions() {
            let count = sheet.count_within(Bounds::new(foot, foot.with(Axis::Y, max.y)));
            assert_eq!(count, is_in_polygon(&corners, foot).into(), "{foot}");
        }
    }

    #[test]
    fn splines_pass_their_nodes_in_small_steps(nodes in vertices(1..7), spacing in 0.1..3.0) {
        let spline = Spline::through(&nodes).unwrap();
        let points = spline.points(spacing);
        for pair in points.windows(2) {
            let squared: f64 = (0..3).map(|i| (pair[0][i] - pair[1][i]).powi(2)).sum();
            assert!(squared.sqrt() <= spacing + 1e-6);
        }
        let (blocks, mut nodes) = (spline.blocks(), nodes.clone());
        assert!(blocks.windows(2).all(|it| Bounds::new(it[0], it[0]).grown(1).contains(it[1])));
        nodes.dedup();
        let mut rest = blocks.iter();
        assert!(nodes.iter().all(|node| rest.any(|block| block == node)));
        assert_eq!(blocks.last(), nodes.last());
    }
}

#[test]
fn a_spline_is_catmull_rom() {
    let nodes = [at(0, 0, 0), at(16, 0, 0), at(16, 8, 16), at(-16, 0, 16)];
    let points = Spline::through(&nodes).unwrap().points(0.05);
    // The middle of a leg is (9 * (b + c) - (a + d)) / 16, and the end nodes count twice.
    for middle in [[8.0, -0.5, -1.0], [19.0, 4.5, 8.0], [0.0, 4.5, 17.0]] {
        let is_there = |point: &[f64; 3]| (0..3).all(|i| (point[i] - middle[i]).abs() < 0.03);
        assert!(points.iter().any(is_there), "{middle:?}");
    }
}

#[test]
fn large_shapes_agree_with_their_point_tests() {
    let corners = [[-1500, -900], [1400, -1000], [3, 17], [1200, 1100], [-1300, 700]];
    check_large(&Polygon::new(&corners, Height::new(-64, 319)).unwrap());
    let peaks = corners.iter().zip([0, 90, 300, -60, 10]).map(|(&[x, z], y)| at(x, y, z));
    check_large(&ConvexHull::new(&Vec::from_iter(peaks)).unwrap());
}

#[test]
fn vertices_are_limited() {
    let (height, unfinished) = (Height::new(0, 0), Some(ShapeError::Unfinished("pos2")));
    assert_eq!(Polygon::new(&[[0, 0], [5, 5]], height).err(), unfinished);
    assert_eq!(ConvexHull::new(&[ORIGIN, at(2, 2, 2), at(5, 5, 5), ORIGIN]).err(), unfinished);
    let wide = Polygon::new(&[[0, 0], [65_537, 5]], height);
    assert_eq!(wide.err(), Some(ShapeError::TooWide(POLYGON_LIMIT)));
    let wide = ConvexHull::new(&[ORIGIN, at(0, 0, 4097)]);
    assert_eq!(wide.err(), Some(ShapeError::TooWide(LENGTH_LIMIT)));
    assert_eq!(ConvexHull::new(&[ORIGIN; 1025]).err(), Some(ShapeError::TooManyVertices));
    assert_eq!(Spline::through(&[]).err(), Some(ShapeError::NoPoints));
    let zigzag = [ORIGIN, at(4000, 0, 0)].repeat(9);
    assert_eq!(Spline::through(&zigzag).err(), Some(ShapeError::PathTooLong));
}
