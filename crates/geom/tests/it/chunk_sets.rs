use std::collections::BTreeSet;

use chunkwright_geom::*;
use proptest::prelude::*;

use crate::model::*;

type Model = BTreeSet<ChunkPos>;

fn chunk(reach: i32) -> impl Strategy<Value = ChunkPos> {
    (-reach..reach, -reach..reach).prop_map(|(x, z)| ChunkPos::new(x, z))
}

fn chunks(reach: i32, most: usize) -> impl Strategy<Value = Model> {
    prop::collection::btree_set(chunk(reach), 0..most)
}

fn set(model: &Model) -> ChunkSet {
    model.iter().copied().collect()
}

fn square(a: ChunkPos, b: ChunkPos) -> impl Iterator<Item = ChunkPos> {
    Bounds::new(a.section(0).origin(), b.section(0).origin()).chunks()
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn chunk_sets_behave_as_sets(a in chunks(40, 900), b in chunks(40, 900), by in chunk(70)) {
        assert!(set(&a).iter().eq(a.iter().copied()));
        assert_eq!(set(&a).len(), a.len() as u64);
        assert!(b.iter().all(|&pos| set(&a).contains(pos) == a.contains(&pos)));

        let [mut union, mut both, mut rest, mut removed] = [(); 4].map(|()| set(&a));
        union.unite(&set(&b));
        both.intersect(&set(&b));
        rest.subtract(&set(&b));
        b.iter().for_each(|&pos| removed.remove(pos));
        assert_eq!([union, both, rest, removed], [&a | &b, &a & &b, &a - &b, &a - &b].map(|it| set(&it)));
        assert_eq!(set(&a).shifted(by.x, by.z), a.iter().map(|it| it.offset(by.x, by.z)).collect());
    }

    #[test]
    fn rectangles_and_growth_cross_regions(a in chunk(70), b in chunk(70), seeds in chunks(70, 6), n in 0..40_i32) {
        assert_eq!(ChunkSet::rectangle(a, b).unwrap(), square(a, b).collect());
        let grown = seeds.iter().flat_map(|it| square(it.offset(-n, -n), it.offset(n, n)));
        assert_eq!(set(&seeds).grown(n as u32).unwrap(), grown.collect());
    }

    #[test]
    fn columns_follow_their_point_test(model in chunks(2, 12), bottom in -20..0) {
        let columns = ChunkColumns::new(set(&model), Height::new(bottom, 3));
        check(&columns);
        assert_eq!(columns.bounds(), tight_bounds(&columns));
    }
}

#[test]
fn chunks_far_apart_cost_nothing_in_between() {
    let far = COORDINATE_LIMIT / 16;
    let chunks = ChunkSet::from_iter([ChunkPos::new(-far, far), ChunkPos::new(far, -far)]);
    assert_eq!(chunks.grown(1).unwrap().len(), 18);
    assert_eq!(positions(&ChunkColumns::new(chunks, Height::new(0, 0))).count(), 512);
}

#[test]
fn a_set_past_the_limit_is_refused() {
    let [low, high] = [-1 << 20, 1 << 20].map(|it| ChunkPos::new(it, it));
    assert_eq!(ChunkSet::rectangle(low, high), Err(ShapeError::TooManyRegions));
    assert_eq!(ChunkSet::from_iter([low]).grown(u32::MAX), Err(ShapeError::TooManyRegions));
}
