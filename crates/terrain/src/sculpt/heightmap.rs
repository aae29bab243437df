//! Ground from a grey picture, and a grey picture of the ground.
//!
//! The picture covers the box around a selection, with north at the top. Black is the box's lowest
//! layer, and white its highest.

use chunkwright_blocks::BlockState;
use chunkwright_chunk::Chunk;
use chunkwright_edit::{BlockIterator, Changer, Margin, Mask, Result, Selection, Transaction};
use chunkwright_geom::{Axis, BlockPos, Bounds, ChunkPos, Direction, Height, Mould};
use chunkwright_image::{Image, MAX_SIDE};
use chunkwright_world::{self as world, ChunkCache, DimensionId, Progress, World};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::chunk_columns::ChunkColumns;
use super::strata::{BEDROCK, STEEPEST_SOIL, SUBSOIL_DEPTH, WATER, is_natural};
use crate::class::{PlantPart, block};
use crate::plan::PlanBuilder;
use crate::seat::{felling, plants};
use crate::{BlockClass, Materials};

/// Replaces the selected blocks with ground as high as `image` is bright, with air above it, and
/// water up to the layer `water`. Columns where the picture is transparent stay.
///
/// What lies beneath the soil of both the old and the new ground stays, such as caves and ores. A
/// tree that the border of the selection cuts through goes whole.
pub fn load_heightmap(
    edit: &mut Transaction<'_>,
    selection: &Selection,
    image: &Image,
    surface: Option<&Changer>,
    water: Option<i32>,
) -> Result<()> {
    let Some(bounds) = within_height(selection, edit.height()?) else { return Ok(()) };
    let relief = Relief { image, bounds };
    fell_at_border(edit, selection, &relief)?;

    let (materials, sand) = (materials_of(edit.job().dimension), block("sand"));
    let beach = Materials::of_ground(Some(sand));
    let rock = materials.bare();
    let tops = Mutex::new(Mould::new());
    edit.paint(selection, |canvas| {
        let Some(mut columns) = ChunkColumns::read(canvas)? else { return Ok(()) };
        let mut chunk_tops = Vec::new();
        for (foot, column) in columns.iter_mut().filter(|it| relief.covers(it.0)) {
            let top = foot.with(Axis::Y, relief.height(foot));
            let drop = |side| top.y - relief.height(top.step(side));
            let materials = match Direction::HORIZONTAL.map(drop).into_iter().max() {
                Some(drop) if drop > STEEPEST_SOIL => &rock,
                _ if water.is_some_and(|level| top.y <= level) => &beach,
                _ => &materials,
            };
            let selected = (bounds.max.y - foot.y + 1).min(column.len() as i32) as usize;
            build_column(&mut column[..selected], foot.y, top.y, water, materials);
            let is_bedrock = canvas.chunk().block(top).is_ok_and(|it| it == *BEDROCK);
            chunk_tops.extend((canvas.selected().contains(top) && !is_bedrock).then_some(top));
        }
        if surface.is_some() {
            tops.lock().unite(&Mould::from_iter(chunk_tops))?;
        }
        columns.write(canvas)
    })?;
    surface.map_or(Ok(()), |it| edit.change(&Selection::new(tops.into_inner()), &Mask::Any, it))
}

/// Rebuilds a column whose first block is at y = `foot`, with its surface at y = `top`.
fn build_column(
    column: &mut [BlockState],
    foot: i32,
    top: i32,
    water: Option<i32>,
    materials: &Materials,
) {
    let old_top = column.iter().rposition(|&it| is_natural(it));
    let kept = old_top.map_or(0, |index| index.saturating_sub(SUBSOIL_DEPTH));
    for ((index, cell), y) in column.iter_mut().enumerate().zip(foot..) {
        *cell = match usize::try_from(top - y) {
            _ if *cell == *BEDROCK => continue,
            Err(_) if water.is_some_and(|level| y <= level) => *WATER,
            Err(_) => BlockState::AIR,
            Ok(0) => materials.surface,
            Ok(1..=SUBSOIL_DEPTH) => materials.platform,
            Ok(_) if index < kept => continue,
            Ok(_) => materials.stone,
        };
    }
}

fn materials_of(dimension: &DimensionId) -> Materials {
    let own = [(DimensionId::nether(), "netherrack"), (DimensionId::end(), "end_stone")];
    Materials::of_ground(own.iter().find(|it| it.0 == *dimension).map(|it| block(it.1)))
}

/// Removes the trees that have parts both in the columns that are replaced and beside them.
fn fell_at_border(
    edit: &mut Transaction<'_>,
    selection: &Selection,
    relief: &Relief<'_>,
) -> Result<()> {
    let (progress, chunks) = (edit.job().progress, edit.so_far()?);
    let blocks = BlockIterator::new(edit.world(), edit.job().dimension, selection)?;
    edit.hold_within(blocks.chunks().iter().copied(), Margin::Neighbours)?;
    let is_replaced = |pos| selection.contains(pos) && relief.covers(pos);
    let is_tree = |state| {
        matches!(PlantPart::of(state), Some(PlantPart::Trunk | PlantPart::Leaves | PlantPart::Cap))
    };
    let cut_in = |&pos: &ChunkPos| -> world::Result<Vec<BlockPos>> {
        progress.step()?;
        let (Some(chunk), mut cut) = (chunks.chunk(pos)?, Vec::new()) else {
            return Ok(Vec::new());
        };
        for (y, selected) in blocks.positions_in(pos).sections() {
            let parts = chunk.matching(y, is_tree).unwrap_or_default() & selected;
            cut.extend(parts.cells().map(|cell| pos.section(y).block(cell)).filter(|&part| {
                is_replaced(part) && !Direction::ALL.iter().all(|&it| is_replaced(part.step(it)))
            }));
        }
        Ok(cut)
    };
    progress.expect(blocks.chunks().len());
    let cut = blocks.chunks().par_iter().map(cut_in).collect::<world::Result<Vec<_>>>()?;
    let view = chunks.view();
    let mut draft = PlanBuilder::new(&view, progress);
    felling::fell(&mut draft, cut.concat())?;
    plants::drop_loose(&mut draft)?;
    draft.plan.write(edit)
}

/// A picture that is stretched over a box.
struct Relief<'a> {
    image: &'a Image,
    bounds: Bounds,
}

impl Relief<'_> {
    /// Where a column lies in the picture, from 0 to 1. One outside the box is moved to its edge.
    fn place(&self, column: BlockPos) -> [f64; 2] {
        let Bounds { min, max } = self.bounds;
        [Axis::X, Axis::Z].map(|axis| {
            let [at, first, last] = [column, min, max].map(|it| f64::from(it.along(axis)));
            if first == last { 0.5 } else { ((at - first) / (last - first)).clamp(0.0, 1.0) }
        })
    }

    fn covers(&self, column: BlockPos) -> bool {
        let (place, size) = (self.place(column), self.image.size());
        let [x, y] = [0, 1].map(|axis| (place[axis] * f64::from(size[axis] - 1)).round() as u32);
        self.image.alpha(x, y) >= 0.5
    }

    fn height(&self, column: BlockPos) -> i32 {
        let ([u, v], Bounds { min, max }) = (self.place(column), self.bounds);
        min.y + (self.image.sample(u, v) * f64::from(max.y - min.y)).round() as i32
    }
}

/// The box around a selection, cut to the layers of the dimension.
fn within_height(selection: &Selection, height: Height) -> Option<Bounds> {
    let bounds = selection.bounds()?;
    let [min, max] =
        [bounds.min.with(Axis::Y, height.min_y), bounds.max.with(Axis::Y, height.max_y)];
    bounds.intersection(Bounds::new(min, max))
}

/// The height of the ground in each column of a selection, as shades of grey.
#[derive(Debug)]
pub struct Heights {
    /// The box that the picture covers.
    pub bounds: Bounds,
    /// Row by row from the north-west, in the byte order of a PNG file.
    greys: Vec<[u8; 2]>,
}

/// Why there is no picture of the ground.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum HeightmapError {
    #[error("a side of {0} blocks is past the limit for a heightmap, which is {MAX_SIDE}")]
    TooLarge(u32),
    #[error("the selection holds no block within the world's height")]
    Empty,
    #[error(transparent)]
    Edit(#[from] chunkwright_edit::Error),
    #[error(transparent)]
    World(#[from] world::Error),
    #[error("the picture cannot be encoded: {0}")]
    Encoding(#[from] png::EncodingError),
}

impl Heights {
    /// Finds the highest selected block of ground in each column, beneath trees and water. A column
    /// without one is black.
    pub fn measure(
        world: &World,
        dimension: &DimensionId,
        selection: &Selection,
        progress: &Progress,
    ) -> Result<Self, HeightmapError> {
        let bounds =
            within_height(selection, world.height(dimension)?).ok_or(HeightmapError::Empty)?;
        let [width, layers, depth] = bounds.size();
        if width.max(depth) > MAX_SIDE {
            return Err(HeightmapError::TooLarge(width.max(depth)));
        }
        let blocks = BlockIterator::new(world, dimension, selection)?;
        let chunks = ChunkCache::new(world, dimension)?;
        let greys = Mutex::new(vec![[0; 2]; width as usize * depth as usize]);
        progress.expect(blocks.chunks().len());
        blocks.chunks().par_iter().try_for_each(|&pos| -> world::Result<()> {
            progress.step()?;
            let Some(chunk) = chunks.chunk(pos)? else { return Ok(()) };
            let (tops, mut greys) = (highest_ground(&chunk, &blocks), greys.lock());
            for BlockPos { x, y, z } in tops.into_iter().flatten().map(|top| top - bounds.min) {
                let grey = f64::from(y) / f64::from((layers - 1).max(1)) * f64::from(u16::MAX);
                greys[z as usize * width as usize + x as usize] =
                    (grey.round() as u16).to_be_bytes();
            }
            Ok(())
        })?;
        Ok(Self { bounds, greys: greys.into_inner() })
    }

    /// The picture as a PNG file of 16 bits.
    pub fn to_png(&self) -> Result<Vec<u8>, HeightmapError> {
        let ([width, _, depth], mut bytes) = (self.bounds.size(), Vec::new());
        let mut encoder = png::Encoder::new(&mut bytes, width, depth);
        encoder.set_color(png::ColorType::Grayscale);
        encoder.set_depth(png::BitDepth::Sixteen);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.greys.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}

fn highest_ground(chunk: &Chunk, blocks: &BlockIterator<'_>) -> [Option<BlockPos>; 256] {
    let mut tops = [None; 256];
    for (y, selected) in blocks.positions_in(chunk.pos()).sections().rev() {
        let ground = chunk.matching(y, |it| BlockClass::of(it) == BlockClass::Ground);
        for cell in (ground.unwrap_or_default() & selected).cells() {
            // The positions of one column sort by height.
            tops[cell % 256] = tops[cell % 256].max(Some(chunk.pos().section(y).block(cell)));
        }
        if tops.iter().all(Option::is_some) {
            break;
        }
    }
    tops
}
