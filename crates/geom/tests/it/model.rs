//! Random shapes, and the check that every fast answer of a shape follows from its point test.

use std::collections::BTreeSet;
use std::sync::Arc;

use chunkwright_geom::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(crate) const ORIGIN: BlockPos = BlockPos::new(0, 0, 0);

pub(crate) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(7),
        max_shrink_iters: 64,
        ..Default::default()
    }
}

pub(crate) fn at(x: i32, y: i32, z: i32) -> BlockPos {
    BlockPos::new(x, y, z)
}

pub(crate) fn offset(reach: i32) -> impl Strategy<Value = BlockPos> {
    prop::array::uniform3(-reach..=reach).prop_map(BlockPos::from)
}

/// Around the origin, at negative coordinates, and at the edge of the world.
pub(crate) fn place() -> impl Strategy<Value = BlockPos> {
    let far = COORDINATE_LIMIT - 100;
    (prop::sample::select(vec![ORIGIN, at(-512, -64, -512), at(far, 300, -far)]), offset(20))
        .prop_map(|(a, b)| a + b)
}

/// Whole and half radii put blocks exactly on the surface.
pub(crate) fn radius(limit: u32) -> impl Strategy<Value = f64> {
    prop_oneof![(0..=2 * limit).prop_map(|halves| f64::from(halves) / 2.0), 0.0..f64::from(limit)]
}

pub(crate) fn ellipsoid(limit: u32) -> impl Strategy<Value = Ellipsoid> {
    (place(), [radius(limit), radius(limit), radius(limit)])
        .prop_map(|(centre, radii)| Ellipsoid::new(centre, radii).unwrap())
}

/// What comes of a cylinder after random wands and verbs, some of which fail.
pub(crate) fn frustum(reach: i32) -> impl Strategy<Value = Frustum> {
    let steps = prop::collection::vec((1..24usize, offset(reach), radius(reach as u32)), 0..6);
    (place(), offset(reach), radius(reach as u32), steps).prop_map(
        move |(base, principal_axis, radius, steps)| {
            let mut draft = FrustumDraft::cylinder(base, Axis::Y, 1, [radius; 2]).unwrap();
            draft.click(FrustumWand::TopCenter, base + principal_axis).unwrap();
            for (step, click, length) in steps {
                let before = draft.clone();
                let result = match step {
                    17 => draft.taper(0.0),
                    18 => draft.taper(length / f64::from(reach)),
                    19 => draft.project_upright(),
                    20 => draft.turn_upright(),
                    21 => draft.set_radius(Some(End::Base), Some(SemiAxis::Minor), length),
                    22 => draft.set_radius(Some(End::Top), Some(SemiAxis::Major), length),
                    23 => draft.click(FrustumWand::FreeRadius, base + click),
                    _ => draft.click(FrustumWand::ALL[step], base + click),
                };
                assert!(result.is_ok() || draft == before);
                if draft.radii(End::Top).unwrap().iter().any(|&top| top > f64::from(2 * reach)) {
                    draft = before;
                }
            }
            draft.finish().unwrap()
        },
    )
}

/// A box with single blocks strewn in and around it.
pub(crate) fn mould() -> impl Strategy<Value = Mould> {
    (place(), offset(36), prop::collection::vec(offset(20), 0..40)).prop_map(
        |(corner, size, strewn)| {
            let strewn: Mould = strewn.into_iter().map(|offset| corner + offset).collect();
            let (mut mould, mut holes) = (strewn.clone(), strewn);
            let cuboid = Bounds::new(corner, corner + size);
            holes.try_retain(|section| Ok::<_, ()>(cuboid.mask(section))).unwrap();
            mould.unite(&cuboid).unwrap();
            mould.subtract(&holes);
            mould
        },
    )
}

pub(crate) fn shared(shape: impl Shape + 'static) -> Arc<dyn Shape> {
    Arc::new(shape)
}

pub(crate) fn blocks(shape: &dyn Shape) -> BTreeSet<BlockPos> {
    positions(shape).collect()
}

/// Checks all of a shape, and some boxes that cut through it.
pub(crate) fn check(shape: &dyn Shape) {
    let Some(bounds) = shape.bounds() else { return assert_eq!(positions(shape).count(), 0) };
    let expected: Vec<_> = bounds.grown(2).positions().filter(|&pos| shape.contains(pos)).collect();
    let mut listed: Vec<_> = positions(shape).collect();
    listed.sort_by_key(|pos| (pos.y, pos.z, pos.x));
    assert!(listed == expected, "{} blocks listed, {} expected", listed.len(), expected.len());
    assert!(expected.iter().all(|&pos| bounds.contains(pos)));
    assert_eq!(shape.count(), expected.len() as u128);

    let pick = |n: u64| {
        let draw = |axis: usize| {
            (Seed(n).derive(axis as u64).0 % u64::from(bounds.size()[axis] + 4)) as i32
        };
        bounds.grown(2).min + [0, 1, 2].map(draw).into()
    };
    for n in 0..4 {
        check_area(shape, Bounds::new(pick(n), pick(n + 100)));
        check_area(shape, Bounds::new(pick(n), pick(n)).grown(n as i32));
    }
}

pub(crate) fn check_area(shape: &dyn Shape, area: Bounds) {
    let count = area.positions().filter(|&pos| shape.contains(pos)).count() as u128;
    assert_eq!(shape.count_within(area), count, "{area:?}");
    assert!(count == 0 || shape.may_touch(area), "{area:?}");
    assert!(count == area.volume() || !shape.covers(area), "{area:?}");
}

pub(crate) fn check_section(shape: &dyn Shape, section: SectionPos) {
    assert_eq!(
        shape.mask(section),
        SectionMask::from_fn(|cell| shape.contains(section.block(cell)))
    );
    check_area(shape, section.bounds());
}

/// Checks a large shape along whole rows, and in sections on its surface.
pub(crate) fn check_large(shape: &dyn Shape) {
    let bounds = shape.bounds().unwrap();
    for n in 0..24 {
        let draw =
            |axis: usize| (Seed(n).derive(axis as u64).0 % u64::from(bounds.size()[axis])) as i32;
        let start = bounds.min.offset(-1, draw(1), draw(2));
        let row = Bounds::new(start, start.with(Axis::X, bounds.max.x + 1));
        check_area(shape, row);
        if let Some(first) = row.positions().find(|&pos| shape.contains(pos)) {
            check_section(shape, first.section());
        }
    }
}

pub(crate) fn tight_bounds(shape: &dyn Shape) -> Option<Bounds> {
    positions(shape).map(|pos| Bounds::new(pos, pos)).reduce(Bounds::union)
}
