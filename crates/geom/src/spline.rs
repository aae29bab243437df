//! A smooth curve through blocks.

use glam::DVec3;

use crate::error::check_path;
use crate::{BlockPos, ShapeError};

/// The spacing of the points from which [`Spline::blocks`] are found, as in WorldEdit.
const BLOCK_SPACING: f64 = 0.1;

/// Finer spacings are raised to this one, which bounds the number of points.
const FINEST_SPACING: f64 = 0.05;

/// A Catmull-Rom spline, which is a Kochanek-Bartels spline with tension, bias and continuity 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Spline {
    /// At least one. Consecutive nodes differ.
    nodes: Vec<DVec3>,
}

impl Spline {
    /// The curve through these blocks, in order. A block that repeats the one before is left out.
    pub fn through(blocks: &[BlockPos]) -> Result<Self, ShapeError> {
        check_path(blocks)?;
        let mut nodes = Vec::from_iter(blocks.iter().map(|block| block.vector()));
        nodes.dedup();
        Ok(Self { nodes })
    }

    /// Points along it in order, at most `spacing` apart. Every node is among them. Whole
    /// coordinates are those of a block.
    pub fn points(&self, spacing: f64) -> Vec<[f64; 3]> {
        let mut points = vec![self.nodes[0].into()];
        for leg in 0..self.nodes.len() - 1 {
            let [a, b, c, d] = self.control_points(leg);
            // A cubic Bézier curve moves at most three times its longest control leg per unit of t.
            let speed = 3.0 * a.distance(b).max(b.distance(c)).max(c.distance(d));
            let steps = (speed / spacing.max(FINEST_SPACING)).ceil() as u32;
            points.extend((1..steps).map(|step| {
                let t = f64::from(step) / f64::from(steps);
                // Offsets from `a` keep the precision that coordinates far from 0 would lose.
                let offset = (b - a) * (3.0 * t * (1.0 - t) * (1.0 - t))
                    + (c - a) * (3.0 * t * t * (1.0 - t))
                    + (d - a) * (t * t * t);
                (a + offset).to_array()
            }));
            points.push(d.into());
        }
        points
    }

    /// The blocks that it passes through, in order. Each touches the one before.
    pub fn blocks(&self) -> Vec<BlockPos> {
        let points = self.points(BLOCK_SPACING).into_iter();
        let mut blocks = Vec::from_iter(points.map(|point| BlockPos::nearest(point.into())));
        blocks.dedup();
        blocks
    }

    /// The Bézier control points of the part between node `leg` and the next.
    fn control_points(&self, leg: usize) -> [DVec3; 4] {
        let (start, end) = (self.nodes[leg], self.nodes[leg + 1]);
        let before = self.nodes[leg.saturating_sub(1)];
        let after = self.nodes.get(leg + 2).copied().unwrap_or(end);
        [start, start + (end - before) / 6.0, end - (after - start) / 6.0, end]
    }
}
