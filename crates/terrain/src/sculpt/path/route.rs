//! The middle line of a path, and the columns near it.

use std::collections::BTreeMap;

use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Height};
use chunkwright_world::{Progress, Result};

/// x, y and z. Whole numbers are the middle of a block.
pub(super) type Point = [f64; 3];

/// Straight segments between at least two points, which lie up to a block apart on the map.
#[derive(Clone, Debug)]
pub(super) struct Route(Vec<Point>);

/// Where a route comes nearest to a column. A route that loops may pass a column several times.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    /// The number of the point at which the nearest segment starts.
    pub index: usize,
    /// The distance on the map.
    pub distance: f64,
    /// The route's height there.
    pub height: f64,
    /// The layers that it takes up in the column. There are several only where it is steep.
    pub lowest: i32,
    pub highest: i32,
}

impl Route {
    pub(super) fn new(points: Vec<Point>) -> Self {
        Self(points)
    }

    pub(super) fn points(&self) -> &[Point] {
        &self.0
    }

    pub(super) fn length(&self) -> f64 {
        let length =
            |a: Point, b: Point| (0..3).map(|i| (a[i] - b[i]) * (a[i] - b[i])).sum::<f64>();
        self.0.windows(2).map(|pair| length(pair[0], pair[1]).sqrt()).sum()
    }

    /// The same line, with a point for each block of its length on the map.
    pub(super) fn in_even_steps(&self) -> Self {
        let (mut points, mut ahead) = (Vec::from_iter(self.0.first().copied()), 1.0);
        for pair in self.0.windows(2) {
            let length = squared_distance(pair[0], pair[1]).sqrt();
            while ahead < length {
                points.push(between(pair[0], pair[1], ahead / length));
                ahead += 1.0;
            }
            ahead -= length;
        }
        points.extend(self.0.last());
        Self(points)
    }

    /// The same line on the map, with a new height for each point.
    pub(super) fn at_heights(&self, heights: &[f64]) -> Self {
        Self(self.0.iter().zip(heights).map(|(&[x, _, z], &y)| [x, y, z]).collect())
    }

    /// The blocks that it passes through where it climbs by more than one for each diagonal step.
    pub(super) fn steep_blocks(&self) -> impl Iterator<Item = BlockPos> {
        let is_steep = |pair: &&[Point]| {
            let rise = pair[1][1] - pair[0][1];
            2.0 * rise * rise > squared_distance(pair[0], pair[1])
        };
        self.0.windows(2).filter(is_steep).flatten().map(|&point| block_of(point))
    }

    /// The block that lies `offset` to the right of a point.
    pub(super) fn beside(&self, index: usize, offset: f64) -> BlockPos {
        let [a, b] =
            [index.saturating_sub(1), (index + 1).min(self.0.len() - 1)].map(|i| self.0[i]);
        let (scale, [x, y, z]) = (offset / squared_distance(a, b).sqrt().max(1e-9), self.0[index]);
        block_of([x - (b[2] - a[2]) * scale, y, z + (b[0] - a[0]) * scale])
    }

    /// The chunks that may have a column within `reach`, each with the numbers of those segments.
    pub(super) fn chunks_near(&self, reach: f64) -> BTreeMap<ChunkPos, Vec<usize>> {
        let mut chunks = BTreeMap::<_, Vec<_>>::new();
        for (index, pair) in self.0.windows(2).enumerate() {
            let ends = Bounds::new(block_of(pair[0]), block_of(pair[1]));
            let near = ends.grown(reach.ceil() as i32 + 1).chunks();
            near.for_each(|chunk| chunks.entry(chunk).or_default().push(index));
        }
        chunks
    }

    /// Visits each column within `reach`, at y = 0, chunk by chunk, as one pass of `progress`.
    pub(super) fn for_each_near(
        &self,
        reach: f64,
        progress: &Progress,
        mut visit: impl FnMut(BlockPos, &[Pass]) -> Result<()>,
    ) -> Result<()> {
        let (chunks, mut near) = (self.chunks_near(reach), Vec::new());
        progress.expect(chunks.len());
        for (chunk, segments) in chunks {
            progress.step()?;
            for column in chunk.bounds(Height::new(0, 0)).positions() {
                let middle = column.to_array().map(f64::from);
                near.clear();
                near.extend(segments.iter().filter_map(|&index| {
                    let point = self.nearest_on(index, middle);
                    let squared = squared_distance(point, middle);
                    (squared <= reach * reach).then_some((index, squared, point[1]))
                }));
                let passes = Vec::from_iter(near.chunk_by(|a, b| a.0 + 1 == b.0).map(pass_of));
                if !passes.is_empty() {
                    visit(column, &passes)?;
                }
            }
        }
        Ok(())
    }

    /// As [`for_each_near`](Self::for_each_near), with only the nearest pass. The column is given at
    /// the height of that pass.
    pub(super) fn for_each_nearest(
        &self,
        reach: f64,
        progress: &Progress,
        mut visit: impl FnMut(BlockPos, Pass) -> Result<()>,
    ) -> Result<()> {
        self.for_each_near(reach, progress, |column, passes| {
            let nearest = passes.iter().min_by(|a, b| a.distance.total_cmp(&b.distance));
            nearest.map_or(Ok(()), |&it| visit(BlockPos { y: layer_of(it.height), ..column }, it))
        })
    }

    fn nearest_on(&self, segment: usize, point: Point) -> Point {
        let (a, b) = (self.0[segment], self.0[segment + 1]);
        let along = (point[0] - a[0]) * (b[0] - a[0]) + (point[2] - a[2]) * (b[2] - a[2]);
        between(a, b, (along / squared_distance(a, b).max(1e-12)).clamp(0.0, 1.0))
    }
}

/// The pass of consecutive segments, each given by its number, squared distance and height.
fn pass_of(segments: &[(usize, f64, f64)]) -> Pass {
    let nearer = |a: (usize, f64, f64), b: &(usize, f64, f64)| if b.1 < a.1 { *b } else { a };
    let (index, least, height) = segments.iter().fold(segments[0], nearer);
    // These lie within half a block along the route.
    let abreast = segments.iter().filter(|it| it.1 <= least + 0.25).map(|it| it.2);
    let (low, high) = abreast.fold((height, height), |(low, high), y| (low.min(y), high.max(y)));
    let [lowest, highest] = if high - low > 1.0 { [low, high] } else { [height; 2] }.map(layer_of);
    Pass { index, distance: least.sqrt(), height, lowest, highest }
}

fn layer_of(y: f64) -> i32 {
    (y + 0.5).floor() as i32
}

fn block_of(point: Point) -> BlockPos {
    point.map(layer_of).into()
}

/// On the map, so without y.
fn squared_distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[2] - b[2]) * (a[2] - b[2])
}

fn between(a: Point, b: Point, share: f64) -> Point {
    [0, 1, 2].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}
