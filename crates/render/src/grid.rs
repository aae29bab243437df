//! A subject's columns, read at a step that keeps their number within bounds.

use crate::look::Look;
use crate::reader::{ColumnReader, NETHER_CUT};
use crate::tint::BiomeColours;
use crate::{Angle, Error, Result, Subject};
use chunkwright_chunk::{Fault, Layer};
use chunkwright_geom::{Axis, BlockPos, Bounds, COORDINATE_LIMIT, ChunkPos, Seed};
use chunkwright_world::{self as world, DimensionId, Key, Progress};
use glam::Vec3;
use parking_lot::Mutex;
use rayon::prelude::*;

/// The layers of the nether's bedrock roof start here.
const NETHER_ROOF: i32 = 123;

/// The stored chunks that a subject may touch.
pub(crate) struct SubjectChunks<'a> {
    subject: &'a Subject<'a>,
    pub(crate) chunks: Vec<ChunkPos>,
    /// The part of them that is to be shown.
    pub(crate) bounds: Bounds,
    is_roofed: bool,
}

/// A `T` for each cell of a rectangle. A cell is `1 << shift` blocks wide, and shows one column.
pub(crate) struct ColumnGrid<T> {
    pub(crate) width: usize,
    pub(crate) depth: usize,
    pub(crate) cells: Vec<T>,
    cell_colours: Vec<BiomeColours>,
    /// The world's cell at which it starts.
    origin: BlockPos,
    shift: u32,
    /// The part of the finished chunks that is shown.
    pub(crate) bounds: Bounds,
    /// How many chunks could not be read.
    pub(crate) unusable: usize,
}

/// The cells that one chunk gives.
type ChunkCells<T> = Vec<(T, BiomeColours)>;

impl<'a> SubjectChunks<'a> {
    /// Lists the chunks from the regions' headers.
    pub(crate) fn new(subject: &'a Subject<'a>) -> Result<Self> {
        let &Subject { world, dimension, area } = subject;
        let empty = || Error::Empty(dimension.clone());
        let height = world.height(dimension)?;
        let all = Bounds::new([-COORDINATE_LIMIT; 3].into(), [COORDINATE_LIMIT; 3].into());
        let wanted = area.map_or(Some(all), |area| area.bounds()).ok_or_else(empty)?;
        let touches = |part: Bounds| {
            wanted.intersection(part).is_some() && area.is_none_or(|area| area.may_touch(part))
        };
        let mut chunks = Vec::new();
        for region in world.store().regions(dimension, Layer::Terrain)? {
            if touches(region.bounds(height)) {
                let stored = world.store().chunks(dimension, Layer::Terrain, region)?;
                chunks.extend(stored.iter().map(|it| it.0).filter(|it| touches(it.bounds(height))));
            }
        }
        let stored = chunks.iter().map(|chunk| chunk.bounds(height)).reduce(Bounds::union);
        let mut bounds = stored.and_then(|it| it.intersection(wanted)).ok_or_else(empty)?;
        let is_roofed = *dimension == DimensionId::nether()
            && bounds.min.y < NETHER_CUT
            && bounds.max.y >= NETHER_ROOF;
        if is_roofed {
            bounds.max = bounds.max.with(Axis::Y, NETHER_CUT);
        }
        Ok(Self { subject, chunks, bounds, is_roofed })
    }

    /// The least shift at which the site's size in cells `fits`.
    pub(crate) fn shift(&self, fits: impl Fn([usize; 3], u32) -> bool) -> u32 {
        let size = |shift| cells_of(self.bounds, shift).size().map(|it| it as usize);
        (0..31).find(|&shift| fits(size(shift), shift)).unwrap_or(31)
    }

    /// Has `column` read each cell, on all threads. The grid ends where the finished chunks do.
    pub(crate) fn read<T: Default + Send>(
        mut self,
        shift: u32,
        progress: &Progress,
        column: impl Fn(&ColumnReader<'_>, usize) -> Result<(T, BiomeColours), Fault> + Sync,
    ) -> Result<ColumnGrid<T>> {
        // Where several chunks share a cell, the first that is finished stands for them all.
        let cell_of = |chunk: &ChunkPos| [chunk.z, chunk.x].map(|it| it >> shift.saturating_sub(4));
        self.chunks.sort_by_key(cell_of);
        progress.expect(self.chunks.len());
        let grid = Mutex::new(ColumnGrid::blank(self.bounds, shift));
        let read = |candidates: &[ChunkPos]| -> Result<_> {
            let mut unusable = 0;
            candidates.iter().try_for_each(|_| progress.step())?;
            for &pos in candidates {
                let columns = match self.patch(pos, shift, &column) {
                    Err(world::Error::Chunk(_)) => {
                        unusable += 1;
                        None
                    }
                    columns => columns?,
                };
                if let Some(columns) = columns {
                    let grid = &mut *grid.lock();
                    for (at, column) in self.cells_in(pos, shift).positions().zip(columns) {
                        grid.set(
                            (at.x - grid.origin.x) as usize,
                            (at.z - grid.origin.z) as usize,
                            column,
                        );
                    }
                    return Ok((Some(self.part_in(pos)), unusable));
                }
            }
            Ok((None, unusable))
        };
        let groups = self.chunks.par_chunk_by(|a, b| cell_of(a) == cell_of(b));
        let (parts, unusable): (Vec<_>, Vec<usize>) = groups.map(read).collect::<Result<_>>()?;

        let finished = parts.into_iter().flatten().reduce(Bounds::union);
        let finished = finished.ok_or_else(|| Error::Empty(self.subject.dimension.clone()))?;
        let Bounds { min, max } = self.bounds;
        let shown =
            Bounds::new(finished.min.with(Axis::Y, min.y), finished.max.with(Axis::Y, max.y));
        Ok(ColumnGrid { unusable: unusable.iter().sum(), ..grid.into_inner().cropped(shown) })
    }

    fn patch<T>(
        &self,
        pos: ChunkPos,
        shift: u32,
        column: impl Fn(&ColumnReader<'_>, usize) -> Result<(T, BiomeColours), Fault>,
    ) -> world::Result<Option<ChunkCells<T>>> {
        let &Subject { world, dimension, area } = self.subject;
        let key = Key::terrain(dimension, pos);
        let record = world.store().read(&key)?;
        let Some(chunk) = world.open_chunk(&key, record.as_ref())? else { return Ok(None) };
        let reader = ColumnReader::new(&chunk, area, self.bounds, self.is_roofed);
        let reader = reader.map_err(|fault| key.problem(fault))?;
        let first = self.part_in(pos).min;
        let read = |at: BlockPos| {
            let (x, z) = ((at.x << shift).max(first.x), (at.z << shift).max(first.z));
            column(&reader, BlockPos::new(x, 0, z).cell())
        };
        let columns: Result<_, Fault> = self.cells_in(pos, shift).positions().map(read).collect();
        Ok(Some(columns.map_err(|fault| key.problem(fault))?))
    }

    /// The columns of a listed chunk that are to be shown, at y = 0.
    fn part_in(&self, chunk: ChunkPos) -> Bounds {
        let (Bounds { min, max }, corner) = (self.bounds, chunk.section(0).origin());
        Bounds::new(
            BlockPos::new(min.x.max(corner.x), 0, min.z.max(corner.z)),
            BlockPos::new(max.x.min(corner.x + 15), 0, max.z.min(corner.z + 15)),
        )
    }

    fn cells_in(&self, chunk: ChunkPos, shift: u32) -> Bounds {
        cells_of(self.part_in(chunk), shift)
    }
}

pub(crate) fn cells_of(blocks: Bounds, shift: u32) -> Bounds {
    let [min, max] =
        [blocks.min, blocks.max].map(|pos| pos.to_array().map(|it| it >> shift).into());
    Bounds::new(min, max)
}

impl<T> ColumnGrid<T> {
    /// A grid over `bounds` in which nothing is seen.
    pub(crate) fn blank(bounds: Bounds, shift: u32) -> Self
    where
        T: Default,
    {
        let frame = cells_of(bounds, shift);
        let [width, _, depth] = frame.size().map(|it| it as usize);
        Self {
            width,
            depth,
            cells: (0..width * depth).map(|_| T::default()).collect(),
            cell_colours: vec![BiomeColours::default(); width * depth],
            origin: frame.min.with(Axis::Y, 0),
            shift,
            bounds,
            unusable: 0,
        }
    }

    /// Only its cells over `bounds`, which lie within its own.
    fn cropped(mut self, bounds: Bounds) -> Self {
        let frame = cells_of(bounds, self.shift);
        let ([width, _, depth], skipped) =
            (frame.size().map(|it| it as usize), frame.min - self.origin);
        for place in 0..width * depth {
            let from = (place / width + skipped.z as usize) * self.width
                + place % width
                + skipped.x as usize;
            self.cells.swap(place, from);
            self.cell_colours.swap(place, from);
        }
        self.cells.truncate(width * depth);
        self.cell_colours.truncate(width * depth);
        Self { width, depth, origin: frame.min.with(Axis::Y, 0), bounds, ..self }
    }

    pub(crate) fn set(&mut self, x: usize, z: usize, column: (T, BiomeColours)) {
        let place = z * self.width + x;
        (self.cells[place], self.cell_colours[place]) = column;
    }

    /// The x and z at which its north-west cell starts.
    pub(crate) fn corner(&self) -> [i32; 2] {
        [self.origin.x, self.origin.z].map(|it| it << self.shift)
    }

    /// Moves the cells as [`Angle::turn`] moves points.
    pub(crate) fn turn(&mut self, angle: Angle)
    where
        T: Default,
    {
        if angle == Angle::default() {
            return;
        }
        let old_width = self.width;
        if angle.swaps_axes() {
            (self.width, self.depth) = (self.depth, self.width);
        }
        let (width, depth) = (self.width, self.depth);
        let sources = (0..width * depth).map(|index| {
            let [x, z] =
                angle.inverse().turn([index % width, index / width], [width - 1, depth - 1]);
            z * old_width + x
        });
        let moved =
            |source: usize| (std::mem::take(&mut self.cells[source]), self.cell_colours[source]);
        let (cells, cell_colours) = sources.map(moved).unzip();
        (self.cells, self.cell_colours) = (cells, cell_colours);
    }

    #[inline]
    pub(crate) fn get(&self, x: i32, z: i32) -> Option<&T> {
        self.place(x, z).map(|place| &self.cells[place])
    }

    /// The colour of a block in this cell. Biomes fade into each other, as they do in the game.
    pub(crate) fn colour(&self, look: &Look, x: i32, z: i32) -> Vec3 {
        const AROUND: [(i32, i32); 5] = [(0, 0), (-2, -1), (1, -2), (2, 1), (-1, 2)];
        let Some(tint) = look.tint else { return look.colour };
        let places = AROUND.iter().filter_map(|(dx, dz)| self.place(x + dx, z + dz));
        let (sum, count) = places.fold((Vec3::ZERO, 0.0), |(sum, count), place| {
            (sum + self.cell_colours[place].factor(tint), count + 1.0)
        });
        look.colour * sum / f32::max(count, 1.0)
    }

    /// A number from -1 to 1 that is fixed for each block, to keep even ground from looking flat.
    pub(crate) fn grain(&self, x: i32, y: i32, z: i32) -> f32 {
        Seed::new(0).at(self.origin.offset(x, y, z)) as f32 / (1_u32 << 31) as f32 - 1.0
    }

    #[inline]
    fn place(&self, x: i32, z: i32) -> Option<usize> {
        let (x, z) = (x as usize, z as usize);
        (x < self.width && z < self.depth).then(|| z * self.width + x)
    }
}
