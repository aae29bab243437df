//! The map of one region, as a tile of a larger map.

use crate::grid::ColumnGrid;
use crate::look::LOOKS;
use crate::picture::{Pixel, encode_png};
use crate::reader::{ColumnReader, NETHER_CUT};
use crate::tint::BiomeColours;
use crate::top::{Column, paint};
use chunkwright_chunk::{Chunk, Fault};
use chunkwright_geom::{Axis, BlockPos, Bounds, ChunkPos, RegionPos};
use chunkwright_world::{DimensionId, Error, Key, Progress, Result, World};
use rayon::prelude::*;
use std::io;

/// The chunks along a side of a region.
const CHUNKS: usize = 32;

/// The blocks to the north and west of a tile that are read too, since they cast shadows on it.
const MARGIN: usize = 16;

/// A dimension as a map shows it.
#[derive(Clone, Copy, Debug)]
pub struct MapSource<'a> {
    /// The world, with its unsaved changes.
    pub world: &'a World,
    /// One of its dimensions.
    pub dimension: &'a DimensionId,
    /// The highest layer to show. `None` shows all, except for the nether's roof.
    pub ceiling: Option<i32>,
}

/// Whether a chunk is drawn, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChunkState {
    /// It has not been generated.
    Missing,
    /// It has something to show.
    Drawn,
    /// It is finished, and has no visible block up to the ceiling.
    Empty,
    /// The game has started to generate it.
    Unfinished,
    /// It cannot be parsed.
    Damaged,
    /// It is too old or too new.
    Unsupported,
}

/// A square picture of a region, with north at the top.
#[derive(Debug)]
pub struct Tile {
    /// The state of each chunk, row by row.
    pub states: Vec<ChunkState>,
    side: usize,
    pixels: Vec<Pixel>,
}

/// What is seen of a chunk's columns, row by row. Empty unless the chunk is drawn.
type ChunkColumns = Vec<(Column, BiomeColours)>;

impl MapSource<'_> {
    /// Draws a region at one pixel for each block, on the current rayon pool.
    pub fn tile(&self, region: RegionPos, progress: &Progress) -> Result<Tile> {
        let (span, side) = (CHUNKS + 1, CHUNKS * 16);
        let corner = region.chunk(0).offset(-1, -1);
        let read = |index: usize| {
            progress.check()?;
            self.read(corner.offset((index % span) as i32, (index / span) as i32))
        };
        let chunks: Vec<_> = (0..span * span).into_par_iter().map(read).collect::<Result<_>>()?;

        let last =
            corner.offset(CHUNKS as i32, CHUNKS as i32).section(0).origin().offset(15, 0, 15);
        let mut grid = ColumnGrid::blank(Bounds::new(corner.section(0).origin(), last), 0);
        for (index, (_, columns)) in chunks.iter().enumerate() {
            for (place, &column) in columns.iter().enumerate() {
                grid.set(index % span * 16 + place % 16, index / span * 16 + place / 16, column);
            }
        }
        let (mut pixels, water) = (vec![Pixel::default(); side * side], LOOKS.water());
        pixels.par_chunks_mut(side).enumerate().for_each(|(z, row)| {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = paint(&grid, [x, z].map(|it| (it + MARGIN) as i32), 1.0, water);
            }
        });
        let rows = chunks.chunks(span).skip(1);
        let states = rows.flat_map(|row| row[1..].iter().map(|chunk| chunk.0)).collect();
        Ok(Tile { states, side, pixels })
    }

    /// The state of a chunk.
    pub fn state(&self, pos: ChunkPos) -> Result<ChunkState> {
        Ok(self.read(pos)?.0)
    }

    /// The y of the highest block that the map shows in a column of `chunk`.
    pub fn top(&self, chunk: &Chunk, x: i32, z: i32) -> Result<Option<i32>, Fault> {
        let mut top = None;
        self.reader(chunk)?.descend(BlockPos::new(x, 0, z).cell(), |y, _| {
            top = Some(y);
            false
        })?;
        Ok(top)
    }

    fn read(&self, pos: ChunkPos) -> Result<(ChunkState, ChunkColumns)> {
        let key = Key::terrain(self.dimension, pos);
        let read = || {
            let Some(record) = self.world.store().read(&key)? else {
                return Ok((ChunkState::Missing, Vec::new()));
            };
            let Some(chunk) = self.world.open_chunk(&key, Some(&record))? else {
                return Ok((ChunkState::Unfinished, Vec::new()));
            };
            let columns = self.columns(&chunk).map_err(|fault| key.problem(fault))?;
            Ok(match columns.iter().all(|(column, _)| column.is_empty()) {
                true => (ChunkState::Empty, Vec::new()),
                false => (ChunkState::Drawn, columns),
            })
        };
        read().or_else(|error| match error {
            Error::Chunk(problem) => match problem.fault {
                Fault::Damaged(_) => Ok((ChunkState::Damaged, Vec::new())),
                _ => Ok((ChunkState::Unsupported, Vec::new())),
            },
            error => Err(error),
        })
    }

    fn columns(&self, chunk: &Chunk) -> Result<ChunkColumns, Fault> {
        let reader = self.reader(chunk)?;
        let cut = self.ceiling.filter(|&ceiling| ceiling < chunk.height().max_y);
        let read = |place: usize| {
            let (mut column, biome_colours) = Column::read(&reader, place)?;
            if let Some(y) = cut.filter(|&y| !column.is_empty() && i32::from(column.y) == y) {
                let above = BlockPos::new(place as i32 % 16, y + 1, place as i32 / 16);
                let above = chunk.section(above.y >> 4)?.get(above.cell());
                column.is_cut = LOOKS[LOOKS.id(above)].casts_shadow();
            }
            Ok((column, biome_colours))
        };
        (0..256).map(read).collect()
    }

    fn reader<'c>(&self, chunk: &'c Chunk) -> Result<ColumnReader<'c>, Fault> {
        let is_roofed = self.ceiling.is_none() && *self.dimension == DimensionId::nether();
        let mut bounds = chunk.pos().bounds(chunk.height());
        if let Some(ceiling) = self.ceiling.or(is_roofed.then_some(NETHER_CUT)) {
            bounds.max = bounds.max.with(Axis::Y, ceiling);
        }
        ColumnReader::new(chunk, None, bounds, is_roofed)
    }
}

impl Tile {
    /// The same tile at half the width. Each pixel is the mean of four, weighted by their opacity.
    #[must_use]
    pub fn halved(&self) -> Self {
        let side = self.side / 2;
        let mean = |index: usize| {
            let first = index / side * 2 * self.side + index % side * 2;
            let four = [0, 1, self.side, self.side + 1].map(|step| self.pixels[first + step]);
            let sum = |of: fn(Pixel) -> u8| {
                four.iter().map(|&it| u32::from(of(it)) * u32::from(it[3])).sum::<u32>()
            };
            let opacity = sum(|_| 1);
            let colour = [sum(|it| it[0]), sum(|it| it[1]), sum(|it| it[2])];
            let [red, green, blue] = colour.map(|it| (it / opacity.max(1)) as u8);
            [red, green, blue, (opacity / 4) as u8]
        };
        Self { states: self.states.clone(), side, pixels: (0..side * side).map(mean).collect() }
    }

    /// Its picture as a PNG file.
    pub fn png(&self) -> io::Result<Vec<u8>> {
        encode_png(self.side, &self.pixels)
    }
}
