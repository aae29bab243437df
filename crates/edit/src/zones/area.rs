//! The union of a builder's zones.

use crate::Selection;
use chunkwright_chunk::ChunkMask;
use chunkwright_geom::{Axis, Bounds, ChunkPos};

/// Where a builder may write in one part of one dimension: zones, each with the box around it.
#[derive(Debug)]
pub(crate) struct Area(pub(super) Vec<(Bounds, Selection)>);

impl Area {
    /// A quick test that is true only if it holds every block of `room`. Adjacent cuboids count
    /// together.
    pub(crate) fn covers(&self, room: Bounds) -> bool {
        let mut uncovered = vec![room];
        self.near(room).any(|zone| {
            match zone.as_cuboid() {
                Some(cuboid) => {
                    uncovered = uncovered.iter().flat_map(|&it| without(it, cuboid)).collect();
                }
                None => uncovered.retain(|&it| !zone.covers(it)),
            }
            uncovered.is_empty()
        })
    }

    /// A quick test that is false only if it holds no block of `room`.
    pub(crate) fn may_touch(&self, room: Bounds) -> bool {
        self.near(room).any(|zone| zone.may_touch(room))
    }

    /// Those of a chunk's positions that it does not hold.
    pub(crate) fn outside(&self, chunk: ChunkPos, positions: &ChunkMask) -> ChunkMask {
        let sections = positions.sections().map(|(y, _)| chunk.section(y).bounds());
        let near = Vec::from_iter(
            sections.reduce(Bounds::union).into_iter().flat_map(|room| self.near(room)),
        );
        let rest = positions.sections().map(|(y, cells)| {
            (y, near.iter().fold(cells.clone(), |rest, zone| rest - &zone.mask(chunk.section(y))))
        });
        rest.collect()
    }

    fn near(&self, room: Bounds) -> impl Iterator<Item = &Selection> {
        let near = self.0.iter().filter(move |(bounds, _)| bounds.intersection(room).is_some());
        near.map(|(_, zone)| zone)
    }
}

/// The boxes, six at most, that are left of `room` when `cut` is taken out.
fn without(mut room: Bounds, cut: Bounds) -> Vec<Bounds> {
    let Some(cut) = room.intersection(cut) else { return vec![room] };
    let mut rest = Vec::new();
    for axis in Axis::ALL {
        let (low, high) = (cut.min.along(axis), cut.max.along(axis));
        if room.min.along(axis) < low {
            rest.push(Bounds { max: room.max.with(axis, low - 1), ..room });
        }
        if room.max.along(axis) > high {
            rest.push(Bounds { min: room.min.with(axis, high + 1), ..room });
        }
        room = Bounds { min: room.min.with(axis, low), max: room.max.with(axis, high) };
    }
    rest
}
