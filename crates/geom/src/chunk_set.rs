//! Sets of chunks, kept as a bitmap for each region.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{ChunkPos, REGION_LIMIT, RegionPos, ShapeError};

/// One word for each z of a region, with the westernmost chunk in the lowest bit.
type Rows = [u32; 32];

const EMPTY: Rows = [0; 32];

/// The block coordinates of a region further out than this would overflow.
const FARTHEST_REGION: u32 = (1 << 22) - 1;

/// Any set of chunks. It takes 128 bytes for each region that has one of them.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct ChunkSet {
    /// Holds no empty region.
    regions: BTreeMap<RegionPos, Rows>,
}

impl ChunkSet {
    /// The set of no chunks.
    pub fn new() -> Self {
        Self::default()
    }

    /// The rectangle with these two corners.
    pub fn rectangle(a: ChunkPos, b: ChunkPos) -> Result<Self, ShapeError> {
        let min = ChunkPos::new(a.x.min(b.x), a.z.min(b.z));
        let max = ChunkPos::new(a.x.max(b.x), a.z.max(b.z));
        let (first, last) = (min.region(), max.region());
        let regions = (first.x..=last.x).flat_map(|x| (first.z..=last.z).map(move |z| (x, z)));
        let mut set = Self::new();
        for region in regions.map(|(x, z)| RegionPos::new(x, z)) {
            set.add_rows(region, &rows_between(region, [min, max]));
            set.check_size()?;
        }
        Ok(set)
    }

    /// Adds one chunk.
    pub fn insert(&mut self, pos: ChunkPos) {
        self.regions.entry(pos.region()).or_insert(EMPTY)[pos.slot() / 32] |= 1 << (pos.x & 31);
    }

    /// Removes one chunk.
    pub fn remove(&mut self, pos: ChunkPos) {
        let Some(rows) = self.regions.get_mut(&pos.region()) else { return };
        rows[pos.slot() / 32] &= !(1 << (pos.x & 31));
        if *rows == EMPTY {
            self.regions.remove(&pos.region());
        }
    }

    /// Whether it holds the chunk.
    pub fn contains(&self, pos: ChunkPos) -> bool {
        let rows = self.regions.get(&pos.region());
        rows.is_some_and(|rows| rows[pos.slot() / 32] >> (pos.x & 31) & 1 == 1)
    }

    /// The number of its chunks.
    pub fn len(&self) -> u64 {
        self.regions.values().flatten().map(|row| u64::from(row.count_ones())).sum()
    }

    /// Whether it holds no chunk.
    pub fn is_empty(&self) -> bool {
        self.regions.is_empty()
    }

    /// Whether the two have no chunk in common.
    pub fn is_disjoint(&self, other: &Self) -> bool {
        let mut shared =
            self.regions.iter().filter_map(|(at, it)| Some((it, other.regions.get(at)?)));
        shared
            .all(|(ours, theirs)| ours.iter().zip(theirs).all(|(ours, theirs)| ours & theirs == 0))
    }

    /// Its chunks, by region and then by slot.
    pub fn iter(&self) -> impl Iterator<Item = ChunkPos> {
        self.regions().flat_map(|region| self.in_region(region))
    }

    /// The regions in which it has a chunk, in order.
    pub fn regions(&self) -> impl Iterator<Item = RegionPos> {
        self.regions.keys().copied()
    }

    /// Its chunks in one region, by slot.
    pub fn in_region(&self, region: RegionPos) -> impl Iterator<Item = ChunkPos> + use<> {
        let rows = self.regions.get(&region).copied().unwrap_or(EMPTY);
        rows.into_iter().enumerate().flat_map(move |(z, mut row)| {
            std::iter::from_fn(move || {
                let x = (row != 0).then(|| row.trailing_zeros() as usize)?;
                row &= row - 1;
                Some(region.chunk(z * 32 + x))
            })
        })
    }

    /// The lowest and the highest corner of the smallest rectangle around it.
    pub fn corners(&self) -> Option<[ChunkPos; 2]> {
        let of_region = |(region, rows): (&RegionPos, &Rows)| {
            let columns = rows.iter().fold(0, |all, row| all | row);
            let north = rows.iter().position(|&row| row != 0)?;
            let south = rows.iter().rposition(|&row| row != 0)?;
            let (west, east) = (columns.trailing_zeros() as usize, columns.ilog2() as usize);
            Some([region.chunk(north * 32 + west), region.chunk(south * 32 + east)])
        };
        self.regions.iter().filter_map(of_region).reduce(|[a, b], [c, d]| {
            [ChunkPos::new(a.x.min(c.x), a.z.min(c.z)), ChunkPos::new(b.x.max(d.x), b.z.max(d.z))]
        })
    }

    /// Adds the chunks of `other`.
    pub fn unite(&mut self, other: &Self) {
        other.regions.iter().for_each(|(&region, rows)| self.add_rows(region, rows));
    }

    /// Removes the chunks of `other`.
    pub fn subtract(&mut self, other: &Self) {
        self.combine(other, |ours, theirs| ours & !theirs);
    }

    /// Keeps only the chunks that `other` has too.
    pub fn intersect(&mut self, other: &Self) {
        self.combine(other, |ours, theirs| ours & theirs);
    }

    /// The same set, moved by that many chunks.
    pub fn shifted(&self, dx: i32, dz: i32) -> Self {
        let mut shifted = Self::new();
        for (region, rows) in &self.regions {
            // A moved region overlaps up to two regions along each axis.
            let mut parts = [[EMPTY; 2]; 2];
            for (z, &row) in ((dz & 31) as usize..).zip(rows) {
                let wide = u64::from(row) << (dx & 31);
                parts[0][z / 32][z % 32] = wide as u32;
                parts[1][z / 32][z % 32] = (wide >> 32) as u32;
            }
            for (east, parts) in (0..).zip(&parts) {
                for (south, part) in (0..).zip(parts) {
                    let (x, z) = (region.x + (dx >> 5) + east, region.z + (dz >> 5) + south);
                    shifted.add_rows(RegionPos::new(x, z), part);
                }
            }
        }
        shifted
    }

    /// The set with every chunk that lies within `radius` of one of its own along both axes.
    pub fn grown(&self, radius: u32) -> Result<Self, ShapeError> {
        let mut grown = self.clone();
        for (x, z) in [(1, 0), (0, 1)] {
            let mut reached = 0;
            while reached < radius && !grown.is_empty() {
                // Each chunk has become a run, which can move by its length and leave no gap.
                let step = (radius - reached).min(2 * reached + 1);
                let moved = [step as i32, -(step as i32)].map(|by| grown.shifted(by * x, by * z));
                moved.iter().for_each(|moved| grown.unite(moved));
                grown.check_size()?;
                reached += step;
            }
        }
        Ok(grown)
    }

    /// Fails if it has chunks in more than [`REGION_LIMIT`] regions.
    pub fn check_size(&self) -> Result<(), ShapeError> {
        if self.regions.len() > REGION_LIMIT { Err(ShapeError::TooManyRegions) } else { Ok(()) }
    }

    /// The rows in which it has chunks between two corners: the position of each row's lowest bit,
    /// and the bits of those chunks.
    pub(crate) fn rows_within(
        &self,
        [min, max]: [ChunkPos; 2],
    ) -> impl Iterator<Item = (ChunkPos, u32)> {
        let (first, last) = (min.region(), max.region());
        let regions = self.regions.range(first..=last);
        let regions = regions.filter(move |(region, _)| (first.z..=last.z).contains(&region.z));
        regions.flat_map(move |(&region, rows)| {
            let origin = region.chunk(0);
            let columns = bits_between(min.x - origin.x, max.x - origin.x);
            let zs = (min.z - origin.z).max(0)..=(max.z - origin.z).min(31);
            let rows = zs.map(move |z| (origin.offset(0, z), rows[z as usize] & columns));
            rows.filter(|&(_, row)| row != 0)
        })
    }

    fn add_rows(&mut self, region: RegionPos, rows: &Rows) {
        if *rows != EMPTY {
            let ours = self.regions.entry(region).or_insert(EMPTY);
            ours.iter_mut().zip(rows).for_each(|(ours, theirs)| *ours |= theirs);
        }
    }

    fn combine(&mut self, other: &Self, row: impl Fn(u32, u32) -> u32) {
        self.regions.retain(|region, ours| {
            let theirs = other.regions.get(region).unwrap_or(&EMPTY);
            ours.iter_mut().zip(theirs).for_each(|(ours, &theirs)| *ours = row(*ours, theirs));
            *ours != EMPTY
        });
    }
}

/// The bits from `first` to `last`, a range that overlaps `0..32`.
fn bits_between(first: i32, last: i32) -> u32 {
    u32::MAX << first.max(0) & u32::MAX >> (31 - last.min(31))
}

/// The part of a region between two corners, whose rectangle overlaps it.
fn rows_between(region: RegionPos, [min, max]: [ChunkPos; 2]) -> Rows {
    let origin = region.chunk(0);
    let row = bits_between(min.x.saturating_sub(origin.x), max.x.saturating_sub(origin.x));
    std::array::from_fn(|z| if (min.z..=max.z).contains(&(origin.z + z as i32)) { row } else { 0 })
}

impl Extend<ChunkPos> for ChunkSet {
    fn extend<I: IntoIterator<Item = ChunkPos>>(&mut self, chunks: I) {
        chunks.into_iter().for_each(|pos| self.insert(pos));
    }
}

impl FromIterator<ChunkPos> for ChunkSet {
    fn from_iter<I: IntoIterator<Item = ChunkPos>>(chunks: I) -> Self {
        let mut set = Self::new();
        set.extend(chunks);
        set
    }
}

/// A list of regions, each as its x, its z and its 32 rows.
impl Serialize for ChunkSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.regions.iter().map(|(region, rows)| (region.x, region.z, rows)))
    }
}

impl<'de> Deserialize<'de> for ChunkSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut set = Self::new();
        for (x, z, rows) in Vec::<(i32, i32, Rows)>::deserialize(deserializer)? {
            if x.unsigned_abs().max(z.unsigned_abs()) > FARTHEST_REGION {
                return Err(D::Error::custom("a region lies outside the world"));
            }
            set.add_rows(RegionPos::new(x, z), &rows);
        }
        Ok(set)
    }
}

impl fmt::Debug for ChunkSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChunkSet")
            .field("len", &self.len())
            .field("corners", &self.corners())
            .finish()
    }
}
