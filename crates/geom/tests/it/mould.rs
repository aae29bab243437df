use chunkwright_geom::*;
use proptest::prelude::*;

use crate::model::*;

#[test]
fn blocks_far_apart_cost_nothing_in_between() {
    let far =
        [at(-COORDINATE_LIMIT, 0, COORDINATE_LIMIT), at(COORDINATE_LIMIT, 9, -COORDINATE_LIMIT)];
    let mut mould = Mould::new();
    far.into_iter().for_each(|pos| mould.insert(pos));
    assert_eq!(blocks(&mould), far.into());
    assert_eq!(Shell::new(shared(mould), 0, 1).unwrap().count(), 12);
}

#[test]
fn a_shape_past_the_limit_is_refused() {
    let mut mould = Mould::new();
    assert_eq!(
        mould.unite(&Bounds::new(ORIGIN, at(1 << 24, 255, 1 << 24))),
        Err(ShapeError::MouldTooLarge)
    );
    assert_eq!(mould, Mould::new());
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn moulds_follow_their_point_test(mould in mould()) {
        check(&mould);
        assert_eq!(mould.bounds(), tight_bounds(&mould));
    }

    #[test]
    fn moulds_behave_as_sets(mould in mould(), by in offset(20)) {
        let other = mould.shifted(by);
        let (a, b) = (blocks(&mould), blocks(&other));
        assert!(b == a.iter().map(|&pos| pos + by).collect());

        let [mut union, mut both, mut rest] = [(); 3].map(|()| mould.clone());
        union.unite(&other).unwrap();
        both.try_retain(|section| Ok::<_, ()>(other.mask(section))).unwrap();
        rest.subtract(&other);
        assert_eq!(union, a.union(&b).copied().collect());
        assert_eq!(both, a.intersection(&b).copied().collect());
        assert_eq!(rest, a.difference(&b).copied().collect());
    }
}

#[test]
fn columns_add_the_same_blocks_as_their_positions_do() {
    let spans =
        [(0, 0, -40, 70), (15, 3, 0, 15), (15, 3, 9, 33), (-1, -17, 5, 5), (7, 15, -16, 30)];
    let columns = spans.map(|(x, z, low, high)| Bounds::new(at(x, low, z), at(x, high, z)));
    let mut mould = Mould::new();
    mould.insert_columns(&columns);
    assert_eq!(mould, columns.into_iter().flat_map(Bounds::positions).collect());
}
