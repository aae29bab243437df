//! The limits for a mesh that is sent whole, such as that of a clip or a selection.

use super::SectionMesh;
use super::column::{Column, Neighbourhood};
use super::section::{Style, mesh_column};
use crate::Look;
use chunkwright_geom::ChunkPos;
use chunkwright_world::{Progress, Result};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The most quads in the mesh of a clip or a selection.
pub const QUAD_LIMIT: usize = 250_000;

/// The most sections that are in memory at once. Each takes up to 8 KiB.
pub(super) const SECTION_LIMIT: usize = 8192;

/// The most columns, which bounds the page's draw calls.
pub(super) const COLUMN_LIMIT: usize = 1024;

/// Meshes all the columns. Gives `None` as soon as they have too many quads.
pub(super) fn mesh(
    columns: &BTreeMap<ChunkPos, Column>,
    style: Style,
    look: &Look,
    progress: &Progress,
) -> Result<Option<Vec<SectionMesh>>> {
    let quads = AtomicUsize::new(0);
    let mesh = |(&pos, _): (&ChunkPos, &Column)| {
        progress.check().ok()?;
        let sections = mesh_column(&Neighbourhood::new(pos, look, |pos| columns.get(&pos)), style);
        let count: usize = sections.iter().map(SectionMesh::quads).sum();
        (quads.fetch_add(count, Relaxed) + count <= QUAD_LIMIT).then_some(sections)
    };
    let meshes: Option<Vec<_>> = columns.par_iter().map(mesh).collect();
    progress.check()?;
    Ok(meshes.map(|meshes| meshes.into_iter().flatten().collect()))
}
