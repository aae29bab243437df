//! The outer faces of a selection.

use super::block::{BlockTable, Content};
use super::bounded::{self, COLUMN_LIMIT, SECTION_LIMIT};
use super::column::{Column, ColumnSection};
use super::section::Style;
use super::{Detail, SectionMesh};
use crate::Look;
use chunkwright_geom::{ChunkPos, Height, Shape, sections};
use chunkwright_world::{Progress, Result};
use std::collections::BTreeMap;

/// The outer faces of a shape's blocks within the height, as white translucent quads. A shape that
/// is too large has none.
pub fn mesh_shape(
    shape: &dyn Shape,
    height: Height,
    look: &Look,
    progress: &Progress,
) -> Result<Vec<SectionMesh>> {
    let Some(mut area) =
        shape.bounds().filter(|it| it.min.y <= height.max_y && it.max.y >= height.min_y)
    else {
        return Ok(Vec::new());
    };
    (area.min.y, area.max.y) = (area.min.y.max(height.min_y), area.max.y.min(height.max_y));
    let all = Vec::from_iter(sections(shape, area).take(SECTION_LIMIT + 1));
    if all.len() > SECTION_LIMIT {
        return Ok(Vec::new());
    }
    let (table, mut columns) = (BlockTable::new(look), BTreeMap::<ChunkPos, Column>::new());
    for section in all {
        progress.check()?;
        let cells = ColumnSection::of_mask(&shape.mask(section), Content::Selected, &table);
        columns.entry(section.chunk()).or_default().insert(section.y, cells);
    }
    if columns.len() > COLUMN_LIMIT {
        return Ok(Vec::new());
    }
    let style = Style { detail: Detail::Near, omits_caves: false, scale: 1, cube: 1 };
    Ok(bounded::mesh(&columns, style, look, progress)?.unwrap_or_default())
}
