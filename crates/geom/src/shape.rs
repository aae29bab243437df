//! The interface of every selection's shape.

use std::fmt::Debug;

use crate::{Axis, BlockPos, Bounds, ChunkSet, SectionMask, SectionPos};

/// A set of blocks that can be queried a section at a time.
pub trait Shape: Debug + Send + Sync {
    /// A box around it, or `None` if it is empty. Exact for cuboids, ellipsoids and moulds.
    fn bounds(&self) -> Option<Bounds>;

    /// Whether it holds the block. This defines the shape; the other methods agree with it.
    fn contains(&self, pos: BlockPos) -> bool;

    /// Its blocks in one section.
    fn mask(&self, section: SectionPos) -> SectionMask;

    /// Cheap, and false only if none of its blocks lies in `area`.
    fn may_touch(&self, area: Bounds) -> bool;

    /// The exact number of its blocks in `area`.
    fn count_within(&self, area: Bounds) -> u128;

    /// The exact number of its blocks.
    fn count(&self) -> u128 {
        self.bounds().map_or(0, |bounds| self.count_within(bounds))
    }

    /// Whether counting must compute the mask of every section that it may touch, which can take
    /// hours.
    fn is_slow_to_count(&self) -> bool {
        false
    }

    /// About how many times as long one of its masks takes as a plain shape's.
    fn mask_cost(&self) -> usize {
        1
    }

    /// Cheap, and true only if it holds every block of `area`.
    fn covers(&self, _area: Bounds) -> bool {
        false
    }

    /// The box, if the shape is a cuboid. A cuboid's margin keeps square corners.
    fn as_cuboid(&self) -> Option<Bounds> {
        None
    }

    /// The chunks, if the shape is a set of chunks.
    fn as_chunks(&self) -> Option<&ChunkSet> {
        None
    }

    /// Its blocks in a box at most 64 blocks wide, as one word for each row along x: z fastest, then
    /// y, with the westernmost block in the lowest bit. Shells read across section borders this way.
    fn rows(&self, area: Bounds) -> Vec<u64> {
        let [_, height, depth] = area.size().map(|length| length as usize);
        let mut rows = vec![0; height * depth];
        for section in area.sections() {
            let Some(part) =
                section.bounds().intersection(area).filter(|&part| self.may_touch(part))
            else {
                continue;
            };
            let mask = self.mask(section);
            let wanted = SectionMask::row_between(part.min.x & 15, part.max.x & 15);
            for y in part.min.y..=part.max.y {
                for z in part.min.z..=part.max.z {
                    let bits = mask.row(BlockPos::new(0, y, z).cell() / 16) & wanted;
                    let index = (y - area.min.y) as usize * depth + (z - area.min.z) as usize;
                    rows[index] |=
                        u64::from(bits >> (part.min.x & 15)) << (part.min.x - area.min.x);
                }
            }
        }
        rows
    }
}

/// Each block of a shape once, section by section.
pub fn positions(shape: &dyn Shape) -> impl Iterator<Item = BlockPos> {
    let touched = shape.bounds().into_iter().flat_map(move |bounds| sections(shape, bounds));
    touched
        .flat_map(move |section| shape.mask(section).cells().map(move |cell| section.block(cell)))
}

/// Each section once in which the shape may touch `area`. Empty space is skipped in large boxes.
pub fn sections(shape: &dyn Shape, area: Bounds) -> impl Iterator<Item = SectionPos> {
    let mut pending = Vec::from_iter(shape.bounds().and_then(|bounds| bounds.intersection(area)));
    std::iter::from_fn(move || {
        loop {
            let part = pending.pop()?;
            if shape.may_touch(part) {
                match halves(part) {
                    Some([low, high]) => pending.extend([high, low]),
                    None => return Some(part.min.section()),
                }
            }
        }
    })
}

/// How many of the cells in `mask`, the mask of `section`, lie in `area`.
pub(crate) fn count_cells(mask: SectionMask, section: SectionPos, area: Bounds) -> u128 {
    (mask & &area.mask(section)).count().into()
}

/// Cuts a box across its longest side, between sections. `None` if it lies in one section.
fn halves(area: Bounds) -> Option<[Bounds; 2]> {
    let ends = |axis| (area.min.along(axis) >> 4, area.max.along(axis) >> 4);
    let axis = Axis::ALL.into_iter().max_by_key(|&axis| ends(axis).1 - ends(axis).0)?;
    let (first, last) = ends(axis);
    (first < last).then(|| {
        let cut = ((first + last + 1) >> 1) << 4;
        [
            Bounds { max: area.max.with(axis, cut - 1), ..area },
            Bounds { min: area.min.with(axis, cut), ..area },
        ]
    })
}
