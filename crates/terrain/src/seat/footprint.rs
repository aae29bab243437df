//! The ground plan of a building.

use std::f64::consts::SQRT_2;

use chunkwright_geom::{Axis, BlockPos, Bounds, ChunkPos, Height};
use chunkwright_world::{self as world, Progress};

/// The longest side of a [`Footprint`].
pub const FOOTPRINT_LIMIT: u16 = 512;

/// The lowest layer of a building: a rectangle, whose corners an ellipse may cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    corner: BlockPos,
    size: [u16; 2],
    half_axes: [f64; 2],
    skirt: u16,
}

/// Why there is no such footprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FootprintError {
    /// A side is longer than [`FOOTPRINT_LIMIT`].
    #[error("a side of {0} is past the limit for a footprint, which is {FOOTPRINT_LIMIT}")]
    TooLarge(u32),
    /// The ellipse holds no cell.
    #[error("corners of {corners} leave nothing of a footprint of {}x{}", size[0], size[1])]
    Empty {
        /// Its sides.
        size: [u32; 2],
        /// How far its corners were rounded.
        corners: u32,
    },
}

impl Footprint {
    /// The footprint of `size` (x, z) from its lowest corner. It is cut by the ellipse with half
    /// axes of `side / sqrt(2) - corners`, so 0 keeps the whole rectangle.
    pub fn new(corner: BlockPos, size: [u32; 2], corners: u32) -> Result<Self, FootprintError> {
        let longest = size[0].max(size[1]);
        if longest > FOOTPRINT_LIMIT.into() {
            return Err(FootprintError::TooLarge(longest));
        }
        let half_axes = size.map(|side| f64::from(side) / SQRT_2 - f64::from(corners));
        let footprint = Self { corner, size: size.map(|side| side as u16), half_axes, skirt: 0 };
        let exists = half_axes.iter().all(|&it| it > 0.0) && footprint.contains(footprint.centre());
        exists.then_some(footprint).ok_or(FootprintError::Empty { size, corners })
    }

    /// The footprint of a building with these bounds.
    pub fn under(bounds: Bounds, corners: u32) -> Result<Self, FootprintError> {
        let [x, _, z] = bounds.size();
        Self::new(bounds.min, [x, z], corners)
    }

    /// Its sides along x and z.
    pub fn size(&self) -> [u16; 2] {
        self.size
    }

    /// Its middle cell; the lower one where a side is even.
    pub fn centre(&self) -> BlockPos {
        let [dx, dz] = self.size.map(|side| (i32::from(side) - 1) / 2);
        self.corner.offset(dx, 0, dz)
    }

    /// The same footprint at another height.
    #[must_use]
    pub fn at_height(self, y: i32) -> Self {
        Self { corner: self.corner.with(Axis::Y, y), ..self }
    }

    /// The same footprint, around which the ground is to be sloped for `width` blocks.
    #[must_use]
    pub fn with_skirt(self, width: u16) -> Self {
        Self { skirt: width, ..self }
    }

    /// The width of its skirt, or 0.
    pub fn skirt(&self) -> u16 {
        self.skirt
    }

    /// The top blocks of the plate beneath it.
    pub(super) fn plate(&self) -> impl Iterator<Item = BlockPos> {
        self.cells().map(|cell| cell.offset(0, -1, 0))
    }

    /// Its cells.
    pub fn cells(&self) -> impl Iterator<Item = BlockPos> {
        self.rectangle(0).positions().filter(|&pos| self.contains(pos))
    }

    /// Visits each chunk that the rectangle and its rim reach, as one pass of `progress`, with the
    /// part of that area in the chunk.
    pub(super) fn for_each_chunk(
        &self,
        progress: &Progress,
        mut visit: impl FnMut(ChunkPos, Bounds) -> world::Result<()>,
    ) -> world::Result<()> {
        let (area, layer) = (self.rectangle(1), Height::new(self.corner.y, self.corner.y));
        progress.expect(area.chunks().count());
        area.chunks().try_for_each(|chunk| {
            progress.step()?;
            area.intersection(chunk.bounds(layer)).map_or(Ok(()), |part| visit(chunk, part))
        })
    }

    /// Whether a cell lies outside it and touches it, diagonals included.
    pub fn is_rim(&self, pos: BlockPos) -> bool {
        let mut around = Bounds::new(pos.offset(-1, 0, -1), pos.offset(1, 0, 1)).positions();
        !self.contains(pos) && around.any(|near| self.contains(near))
    }

    /// The uncut rectangle, with a margin around it.
    pub(super) fn rectangle(&self, margin: i32) -> Bounds {
        let [dx, dz] = self.size.map(|side| i32::from(side) - 1 + margin);
        let low = self.corner.offset(-margin, 0, -margin);
        Bounds::new(low, self.corner.offset(dx, 0, dz))
    }

    /// About how many cells lie between this one and the edge.
    pub(super) fn inset(&self, pos: BlockPos) -> f64 {
        let [a, b] = self.half_axes;
        self.inset_in_rectangle(pos).min((1.0 - self.radius_squared(pos).sqrt()) * a.min(b))
    }

    /// The distances along x and z from the rectangle's centre to the cell's.
    pub(super) fn off_centre(&self, pos: BlockPos) -> [f64; 2] {
        let along = |cell: i32, side: u16| (f64::from(cell) - f64::from(side - 1) / 2.0).abs();
        [along(pos.x - self.corner.x, self.size[0]), along(pos.z - self.corner.z, self.size[1])]
    }

    /// 0 at the centre, and 1 on the ellipse.
    pub(super) fn radius_squared(&self, pos: BlockPos) -> f64 {
        let ([dx, dz], [a, b]) = (self.off_centre(pos), self.half_axes);
        (dx / a) * (dx / a) + (dz / b) * (dz / b)
    }

    fn inset_in_rectangle(&self, pos: BlockPos) -> f64 {
        let ([dx, dz], [x, z]) = (self.off_centre(pos), self.size.map(|side| f64::from(side - 1)));
        (x / 2.0 - dx).min(z / 2.0 - dz)
    }

    pub(super) fn contains(&self, pos: BlockPos) -> bool {
        self.inset_in_rectangle(pos) >= 0.0 && self.radius_squared(pos) <= 1.0
    }
}
