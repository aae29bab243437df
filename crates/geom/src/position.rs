//! A type for each kind of coordinate.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Sub};

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{Axis, Bounds, Direction, Height};

/// How far from the origin x and z may lie.
pub const COORDINATE_LIMIT: i32 = 30_000_000;

/// The number of blocks, or cells, in a section.
pub const SECTION_VOLUME: usize = 4096;

/// The position of a block, or an offset between two. Arithmetic saturates.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct BlockPos {
    /// East.
    pub x: i32,
    /// Up.
    pub y: i32,
    /// South.
    pub z: i32,
}

impl BlockPos {
    /// The block at these coordinates.
    #[inline]
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The block that a point lies in.
    #[inline]
    pub fn containing(point: [f64; 3]) -> Self {
        // `floor` is a call on the oldest x86-64 processors, and so in a portable build.
        let [x, y, z] = point;
        let floor = |c: f64| (c as i32).saturating_sub(i32::from(f64::from(c as i32) > c));
        Self::new(floor(x), floor(y), floor(z))
    }

    /// The chunk that holds this block.
    #[inline]
    pub const fn chunk(self) -> ChunkPos {
        ChunkPos::new(self.x >> 4, self.z >> 4)
    }

    /// The section that holds this block.
    #[inline]
    pub const fn section(self) -> SectionPos {
        SectionPos::new(self.x >> 4, self.y >> 4, self.z >> 4)
    }

    /// The index within its section, in the game's order: `y * 256 + z * 16 + x`.
    #[inline]
    pub const fn cell(self) -> usize {
        ((self.y & 15) << 8 | (self.z & 15) << 4 | self.x & 15) as usize
    }

    /// The block that far away.
    #[inline]
    pub const fn offset(self, dx: i32, dy: i32, dz: i32) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy), self.z.saturating_add(dz))
    }

    /// The neighbour on that side.
    #[inline]
    pub fn step(self, direction: Direction) -> Self {
        self + direction.offset()
    }

    /// One coordinate.
    #[inline]
    pub const fn along(self, axis: Axis) -> i32 {
        self.to_array()[axis as usize]
    }

    /// The same position with one coordinate replaced.
    #[inline]
    pub fn with(self, axis: Axis, value: i32) -> Self {
        let mut coordinates = self.to_array();
        coordinates[axis as usize] = value;
        coordinates.into()
    }

    /// `[x, y, z]`.
    #[inline]
    pub const fn to_array(self) -> [i32; 3] {
        [self.x, self.y, self.z]
    }

    /// The block whose coordinates are nearest. Halves round up, regardless of rounding errors.
    #[inline]
    pub(crate) fn nearest(point: DVec3) -> Self {
        Self::containing((point + (0.5 + 1e-9)).to_array())
    }

    /// Its coordinates as a vector.
    #[inline]
    pub(crate) fn vector(self) -> DVec3 {
        DVec3::new(self.x.into(), self.y.into(), self.z.into())
    }

    /// The vector from `origin` to here.
    #[inline]
    pub(crate) fn seen_from(self, origin: Self) -> DVec3 {
        self.vector() - origin.vector()
    }

    #[inline]
    pub(crate) fn map(self, f: impl Fn(i32) -> i32) -> Self {
        self.to_array().map(f).into()
    }

    #[inline]
    pub(crate) fn zip(self, other: Self, f: impl Fn(i32, i32) -> i32) -> Self {
        Self::new(f(self.x, other.x), f(self.y, other.y), f(self.z, other.z))
    }
}

impl From<[i32; 3]> for BlockPos {
    #[inline]
    fn from([x, y, z]: [i32; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl Add for BlockPos {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, i32::saturating_add)
    }
}

impl Sub for BlockPos {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, i32::saturating_sub)
    }
}

impl fmt::Display for BlockPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.x, self.y, self.z)
    }
}

/// A column of 16x16 blocks. Sorts by region and then by slot, which is the order on disk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ChunkPos {
    /// East, in chunks.
    pub x: i32,
    /// South, in chunks.
    pub z: i32,
}

impl ChunkPos {
    /// The chunk at these chunk coordinates.
    #[inline]
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The region that holds this chunk.
    #[inline]
    pub const fn region(self) -> RegionPos {
        RegionPos::new(self.x >> 5, self.z >> 5)
    }

    /// The index in its region's header: `z * 32 + x`.
    #[inline]
    pub const fn slot(self) -> usize {
        ((self.z & 31) << 5 | self.x & 31) as usize
    }

    /// One of its sections; `y` is in sections.
    #[inline]
    pub const fn section(self, y: i32) -> SectionPos {
        SectionPos::new(self.x, y, self.z)
    }

    /// The chunk that far away.
    #[inline]
    pub const fn offset(self, dx: i32, dz: i32) -> Self {
        Self::new(self.x.saturating_add(dx), self.z.saturating_add(dz))
    }

    /// The eight chunks around it.
    pub fn neighbours(self) -> [Self; 8] {
        [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)]
            .map(|(dx, dz)| self.offset(dx, dz))
    }

    /// Its blocks, in a dimension of that height.
    #[inline]
    pub fn bounds(self, height: Height) -> Bounds {
        let Bounds { min, max } = self.section(0).bounds();
        Bounds { min: min.with(Axis::Y, height.min_y), max: max.with(Axis::Y, height.max_y) }
    }
}

impl Ord for ChunkPos {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (self.region(), self.slot()).cmp(&(other.region(), other.slot()))
    }
}

impl PartialOrd for ChunkPos {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for ChunkPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.z)
    }
}

/// The 32x32 chunks of one region file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegionPos {
    /// East, in regions.
    pub x: i32,
    /// South, in regions.
    pub z: i32,
}

impl RegionPos {
    /// The region at these region coordinates.
    #[inline]
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The chunk at that index of the header.
    #[inline]
    pub const fn chunk(self, slot: usize) -> ChunkPos {
        ChunkPos::new(self.x << 5 | (slot & 31) as i32, self.z << 5 | (slot >> 5 & 31) as i32)
    }

    /// Its blocks, in a dimension of that height.
    pub fn bounds(self, height: Height) -> Bounds {
        self.chunk(0).bounds(height).union(self.chunk(1023).bounds(height))
    }
}

/// A cube of 16x16x16 blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectionPos {
    /// East, in sections.
    pub x: i32,
    /// Up, in sections.
    pub y: i32,
    /// South, in sections.
    pub z: i32,
}

impl SectionPos {
    /// The section at these section coordinates.
    #[inline]
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The chunk that holds this section.
    #[inline]
    pub const fn chunk(self) -> ChunkPos {
        ChunkPos::new(self.x, self.z)
    }

    /// Its lowest corner.
    #[inline]
    pub const fn origin(self) -> BlockPos {
        self.block(0)
    }

    /// The block in that cell; the inverse of [`BlockPos::cell`].
    #[inline]
    pub const fn block(self, cell: usize) -> BlockPos {
        let cell = cell as i32;
        BlockPos::new(
            self.x << 4 | cell & 15,
            self.y << 4 | cell >> 8 & 15,
            self.z << 4 | cell >> 4 & 15,
        )
    }

    /// Its blocks.
    #[inline]
    pub const fn bounds(self) -> Bounds {
        Bounds { min: self.origin(), max: self.block(SECTION_VOLUME - 1) }
    }
}
