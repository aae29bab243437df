//! Selections and changes as seen from above.

use crate::Result;
use crate::api::{Changes, Footprint, SelectionState};
use crate::world::Preview;
use chunkwright_builder::Session;
use chunkwright_edit::Selection;
use chunkwright_geom::{BlockPos, ChunkPos, ChunkSet, SectionMask, sections};
use chunkwright_world::{DimensionId, Key, Progress, World};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Anything that touches more chunks is traced chunk by chunk, and not block by block.
const MAX_TRACED_CHUNKS: u64 = 1024;

/// The columns of a chunk that hold something, row by row, with the west in the lowest bit.
type Columns = [u16; 16];

/// What the page shows of the current selection. `None` if it has neither blocks nor vertices.
pub(crate) fn of_selection(
    session: &Session,
    world: &World,
    progress: &Progress,
) -> Result<Option<SelectionState>> {
    let (selection, (vertices, around)) =
        (session.selection().ok(), session.selection_vertices().unzip());
    let bounds = selection.as_ref().and_then(|selection| selection.bounds()).or(around);
    let Some((kind, bounds)) = session.selection_kind().zip(bounds) else { return Ok(None) };
    let footprint = |it| of_blocks(it, world, &session.place().dimension, progress);
    Ok(Some(SelectionState {
        kind,
        vertices: vertices.into_iter().flatten().map(BlockPos::to_array).collect(),
        is_finished: selection.is_some(),
        min: bounds.min.to_array(),
        max: bounds.max.to_array(),
        chunks: selection.as_ref().and_then(|it| it.as_chunks()).map(ChunkSet::len),
        footprint: selection.as_ref().map(footprint).transpose()?.flatten(),
        is_box: selection.as_ref().is_some_and(|it| it.as_cuboid().is_some()),
    }))
}

/// `None` for a box.
fn of_blocks(
    selection: &Selection,
    world: &World,
    dimension: &DimensionId,
    progress: &Progress,
) -> Result<Option<Footprint>> {
    let height = world.height(dimension)?;
    Ok(match selection.as_chunks() {
        Some(chunks) => Some(of_chunks(chunks)),
        None if selection.as_cuboid().is_some() => None,
        None => {
            let touched = selection.stored_chunks(world, dimension, progress)?.all;
            Some(trace(&touched, progress, |chunk| {
                let sections = sections(&**selection, chunk.bounds(height));
                columns_of(sections.map(|section| selection.mask(section)))
            })?)
        }
    })
}

/// What a preview changes in a dimension. `None` if nothing.
pub(crate) fn of_preview(
    preview: &Preview,
    dimension: &DimensionId,
    progress: &Progress,
) -> Result<Option<Changes>> {
    let Some(differences) = preview.differences.get(dimension) else { return Ok(None) };
    // A chunk counts as a whole if it cannot be read, or if it differs in anything but blocks.
    let changed = trace(&differences.changed, progress, |chunk| {
        let key = Key::terrain(dimension, chunk);
        let open =
            |world: &World| world.open_chunk(&key, world.store().read(&key).ok()?.as_ref()).ok()?;
        let compare = || open(preview.base.world())?.differences(&open(preview.world())?).ok();
        let blocks = compare().filter(|blocks| !blocks.is_empty());
        blocks.map_or([u16::MAX; 16], |it| columns_of(it.sections().map(|(_, mask)| mask.clone())))
    })?;
    let regions =
        BTreeSet::from_iter(differences.changed.regions().chain(differences.added.regions()));
    Ok(Some(Changes {
        changed,
        added: of_chunks(&differences.added),
        deleted: of_chunks(&differences.deleted),
        regions: regions.into_iter().map(|region| [region.x, region.z]).collect(),
    }))
}

fn of_chunks(chunks: &ChunkSet) -> Footprint {
    footprint(16, chunks.iter().map(|chunk| (chunk.x, chunk.z, 1)))
}

fn trace(
    chunks: &ChunkSet,
    progress: &Progress,
    columns: impl Fn(ChunkPos) -> Columns + Sync,
) -> Result<Footprint> {
    if chunks.len() > MAX_TRACED_CHUNKS {
        return Ok(of_chunks(chunks));
    }
    let read =
        |chunk: ChunkPos| progress.check().map(|()| (chunk.section(0).origin(), columns(chunk)));
    let traced: Result<Vec<_>, _> =
        Vec::from_iter(chunks.iter()).into_par_iter().map(read).collect();
    let rows = traced?.into_iter().flat_map(|(BlockPos { x, z, .. }, columns)| {
        (z..).zip(columns).map(move |(z, row)| (x, z, u32::from(row)))
    });
    Ok(footprint(1, rows))
}

/// Each row is its first cell's x and z, and bits that end within that cell's square.
fn footprint(cell: u8, rows: impl Iterator<Item = (i32, i32, u32)>) -> Footprint {
    let mut squares = BTreeMap::new();
    for (x, z, bits) in rows.filter(|&(_, _, bits)| bits != 0) {
        let square = squares.entry((x >> 5, z >> 5)).or_insert_with(|| vec![0; 32]);
        square[(z & 31) as usize] |= bits << (x & 31);
    }
    Footprint { cell, squares: squares.into_iter().map(|((x, z), rows)| (x, z, rows)).collect() }
}

/// A word of a mask holds four rows along x, and four words make a layer.
fn columns_of(masks: impl Iterator<Item = SectionMask>) -> Columns {
    let mut layer = [0; 4];
    for mask in masks {
        mask.words().iter().enumerate().for_each(|(index, word)| layer[index % 4] |= word);
    }
    std::array::from_fn(|z| (layer[z / 4] >> (z % 4 * 16)) as u16)
}

#[cfg(test)]
mod tests {
    use super::*;
    use chunkwright_geom::{Bounds, Height, Mould, Shape, positions};

    #[test]
    fn a_traced_footprint_has_exactly_the_columns_of_the_shape() {
        let mut shape = Mould::new();
        for step in -40..40 {
            let corner = BlockPos::new(step * 3, step, 7 - step * 2);
            shape.unite(&Bounds::new(corner, corner.offset(step & 3, 1, 2))).unwrap();
        }
        let mut chunks = ChunkSet::new();
        chunks.extend(positions(&shape).map(BlockPos::chunk));

        let traced = trace(&chunks, &Progress::default(), |chunk| {
            let sections = sections(&shape, chunk.bounds(Height::new(-64, 319)));
            columns_of(sections.map(|section| shape.mask(section)))
        });
        let mut cells = BTreeSet::new();
        for (x, z, rows) in traced.unwrap().squares {
            for (row, bits) in (0..).zip(rows) {
                let set = (0..32).filter(|bit| bits >> bit & 1 == 1);
                cells.extend(set.map(|bit| (x * 32 + bit, z * 32 + row)));
            }
        }
        assert_eq!(cells, positions(&shape).map(|pos| (pos.x, pos.z)).collect());
    }
}
