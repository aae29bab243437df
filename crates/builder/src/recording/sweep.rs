//! The blocks that a moving box touches.

use chunkwright_geom::BlockPos;

/// A tolerance, so that rounding does not make a body touch the block that it stands or leans on.
const TOLERANCE: f64 = 1e-5;

/// Each block that a box overlaps while it moves in a straight line, once. The first argument is its
/// low and high corner at the start.
pub fn swept([low, high]: [[f64; 3]; 2], by: [f64; 3]) -> impl Iterator<Item = BlockPos> {
    let along = move |axis: usize, during| layers([low[axis], high[axis]], by[axis], during);
    along(0, [0.0, 1.0]).flat_map(move |(x, during)| {
        along(1, during)
            .flat_map(move |(y, during)| along(2, during).map(move |(z, _)| BlockPos::new(x, y, z)))
    })
}

/// The layers along one axis that the box overlaps in a time interval of its move, each with the
/// part of the interval in which it does.
fn layers(
    [low, high]: [f64; 2],
    by: f64,
    [start, end]: [f64; 2],
) -> impl Iterator<Item = (i32, [f64; 2])> {
    let (low, high, [a, b]) = (low + TOLERANCE, high - TOLERANCE, [start * by, end * by]);
    let (first, last) = ((low + a.min(b)).floor() as i32, (high + a.max(b)).floor() as i32);
    (first..=last).map(move |layer| {
        if by == 0.0 {
            return (layer, [start, end]);
        }
        let [a, b] = [f64::from(layer) - high, f64::from(layer) + 1.0 - low].map(|gap| gap / by);
        (layer, [a.min(b).max(start), a.max(b).min(end)])
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use chunkwright_geom::{Bounds, Seed};

    use super::*;

    fn body([x, y, z]: [f64; 3]) -> [[f64; 3]; 2] {
        [[x - 0.3, y, z - 0.3], [x + 0.3, y + 1.8, z + 0.3]]
    }

    /// The blocks that the body, grown by `margin`, overlaps at many sampled moments.
    fn sampled(from: [f64; 3], by: [f64; 3], margin: f64) -> BTreeSet<BlockPos> {
        let mut boxes = Vec::from_iter((0..=4000).map(|step| {
            let [low, high] = body([0, 1, 2].map(|i| from[i] + by[i] * f64::from(step) / 4000.0));
            let corners = [low.map(|it| it - margin), high.map(|it| it + margin)];
            let [min, max] = corners.map(BlockPos::containing);
            Bounds::new(min, max)
        }));
        boxes.dedup();
        boxes.into_iter().flat_map(Bounds::positions).collect()
    }

    #[test]
    fn a_sweep_holds_what_the_body_is_in_at_any_moment_and_no_more() {
        for case in 0..300 {
            let draw = |index| (Seed(case).derive(index).derive(0).0 % 20_001) as f64 / 1e4 - 1.0;
            let from = [0, 1, 2].map(|i| draw(i) * if case % 2 == 0 { 20.0 } else { 2e7 });
            // Some axes stand still, and some moves are shorter than a block.
            let by = [3, 4, 5]
                .map(|i| draw(i) * [0.0, 0.4, 9.0, 40.0][(case >> (2 * (i - 3))) as usize % 4]);
            let blocks = Vec::from_iter(swept(body(from), by));
            let set = BTreeSet::from_iter(blocks.iter().copied());
            assert_eq!(set.len(), blocks.len(), "case {case}");
            assert!(set.is_superset(&sampled(from, by, -2.0 * TOLERANCE)), "case {case} has a gap");
            assert!(set.is_subset(&sampled(from, by, 0.01)), "case {case} has too much");
        }
    }

    #[test]
    fn the_floor_and_a_wall_that_is_leant_on_are_not_touched() {
        let blocks = BTreeSet::from_iter(swept(body([0.7, -60.0, 0.5]), [0.0, 0.0, 2.0]));
        assert_eq!(
            blocks,
            Bounds::new([0, -60, 0].into(), [0, -59, 2].into()).positions().collect()
        );
    }
}
