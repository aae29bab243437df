//! The points with which a selection is drawn.

use std::sync::Arc;

use chunkwright_geom::{Axis, BlockPos, Bounds, ChunkColumns, ChunkSet, Height, Shape};

use super::{Cuboid, Draft};

/// How many blocks from the viewer, along each axis, an outline is drawn.
const SIGHT: i32 = 64;
/// The most samples along each side of a cross-section of a round shape.
const STEPS: u32 = 40;
const AXES: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

/// The outline of a selection. The default shows nothing.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// A box is drawn by its edges. They may be too long to list.
    cuboid: Option<Bounds>,
    /// Chunks are drawn by their outer borders, at the height of the viewer.
    chunks: Option<Arc<ChunkColumns>>,
    /// The edges of a polygon, or the line through the vertices of a convex hull.
    segments: Vec<[BlockPos; 2]>,
    /// Any other shape, and a convex hull too, is drawn by the rims of a few cross-sections.
    rims: Vec<BlockPos>,
}

impl Outline {
    /// An unfinished selection shows the block or the vertices that it has so far.
    pub(crate) fn of(draft: &Draft) -> Self {
        if let Draft::Chunks(columns) = draft {
            return Self { chunks: Some(columns.clone()), ..Self::default() };
        }
        let segments = segments(draft);
        let Ok(shape) = draft.finish() else {
            let block = match draft {
                Draft::Cuboid(Cuboid { pos1: None, pos2 }) => *pos2,
                _ => draft.anchor(),
            };
            return Self {
                cuboid: block.map(|it| Bounds::new(it, it)),
                segments,
                ..Self::default()
            };
        };
        let mut outline = Self { cuboid: shape.as_cuboid(), segments, ..Self::default() };
        let has_rims = outline.cuboid.is_none() && !matches!(draft, Draft::Polygon(_));
        if let Some(bounds) = shape.bounds().filter(|_| has_rims) {
            for axis in AXES {
                let [low, high] = [bounds.min, bounds.max].map(|it| it.along(axis));
                for at in [low, low.midpoint(high), high] {
                    let cut = Bounds::new(bounds.min.with(axis, at), bounds.max.with(axis, at));
                    outline.rims.extend(rim(&*shape, cut, axis));
                }
            }
            outline.rims.sort_by_key(|pos| pos.to_array());
            outline.rims.dedup();
        }
        outline
    }

    /// Points on it within sight of `viewer`, evenly thinned out to `most`.
    pub fn near(&self, viewer: BlockPos, most: usize) -> Vec<[f64; 3]> {
        let sight = Bounds::new(viewer, viewer).grown(SIGHT);
        let lines = self.segments.iter().flat_map(|&segment| blocks_between(segment, sight));
        let blocks = self.rims.iter().copied().chain(lines).filter(|&pos| sight.contains(pos));
        let centres = blocks.map(|pos| pos.to_array().map(|it| f64::from(it) + 0.5));
        let edges = self.cuboid.into_iter().flat_map(edges);
        let edges =
            edges.chain(self.chunks.iter().flat_map(|it| borders(it.chunks(), sight, viewer.y)));
        let corners = edges.filter_map(|edge| edge.intersection(sight)).flat_map(Bounds::positions);
        let points = Vec::from_iter(centres.chain(corners.map(|it| it.to_array().map(f64::from))));
        let step = points.len().div_ceil(most.max(1)).max(1);
        points.into_iter().step_by(step).collect()
    }
}

fn segments(draft: &Draft) -> Vec<[BlockPos; 2]> {
    match draft {
        Draft::Polygon(polygon) => {
            let Height { min_y, max_y } = polygon.height;
            let rings = [min_y, max_y].into_iter().map(|y| polygon.ring(y));
            let edges = rings.flat_map(|ring| ring.clone().zip(ring.cycle().skip(1)));
            edges.chain(polygon.ring(min_y).zip(polygon.ring(max_y))).map(Into::into).collect()
        }
        Draft::Convex(vertices) => vertices.windows(2).map(|pair| [pair[0], pair[1]]).collect(),
        _ => Vec::new(),
    }
}

/// The blocks of a straight line, as far as they are level with `sight` along its longest axis.
fn blocks_between([from, to]: [BlockPos; 2], sight: Bounds) -> impl Iterator<Item = BlockPos> {
    let way = to - from;
    let axis = AXES.into_iter().max_by_key(|&axis| way.along(axis).abs()).unwrap_or(Axis::X);
    let ends = Bounds::new(from, to);
    let first = ends.min.along(axis).max(sight.min.along(axis));
    (first..=ends.max.along(axis).min(sight.max.along(axis))).map(move |at| {
        let share =
            f64::from(at.abs_diff(from.along(axis))) / f64::from(way.along(axis).abs().max(1));
        from + way.to_array().map(|length| (f64::from(length) * share).round() as i32).into()
    })
}

/// The twelve rows of block corners that enclose a box.
fn edges(Bounds { min, max }: Bounds) -> impl Iterator<Item = Bounds> {
    let ends = [min, max.offset(1, 1, 1)];
    (0..12).map(move |edge| {
        let [along, first, second] = [0, 1, 2].map(|turn| AXES[(edge / 4 + turn) % 3]);
        let start = min.with(first, ends[edge & 1].along(first));
        let start = start.with(second, ends[edge >> 1 & 1].along(second));
        Bounds::new(start, start.with(along, ends[1].along(along)))
    })
}

/// The rows of block corners at height `y` that separate a chunk of the set from one outside it.
fn borders(chunks: &ChunkSet, sight: Bounds, y: i32) -> impl Iterator<Item = Bounds> {
    sight.chunks().flat_map(move |chunk| {
        let corner = chunk.bounds(Height::new(y, y)).min;
        let sides = [(chunk.offset(-1, 0), [0, 16]), (chunk.offset(0, -1), [16, 0])].into_iter();
        sides
            .filter(move |&(beside, _)| chunks.contains(beside) != chunks.contains(chunk))
            .map(move |(_, [x, z])| Bounds::new(corner, corner.offset(x, 0, z)))
    })
}

/// The rim of a cross-section: the selected samples that have an unselected neighbour.
fn rim(shape: &dyn Shape, cut: Bounds, normal: Axis) -> Vec<BlockPos> {
    let step = cut.size().map(|length| length.div_ceil(STEPS) as i32);
    let last = (cut.max - cut.min).to_array();
    let grid = Bounds::new(BlockPos::default(), [0, 1, 2].map(|i| last[i] / step[i]).into());
    let block = |it: BlockPos| cut.min.offset(it.x * step[0], it.y * step[1], it.z * step[2]);
    let is_on_rim = |&sample: &BlockPos| {
        let ways = AXES.into_iter().filter(|&axis| axis != normal);
        let mut beside =
            ways.flat_map(|it| [-1, 1].map(|by| sample.with(it, sample.along(it) + by)));
        shape.contains(block(sample)) && beside.any(|it| !shape.contains(block(it)))
    };
    grid.positions().filter(is_on_rim).map(block).collect()
}
