//! The meshes of the world's chunks.

use super::body::{MeshBody, hex};
use crate::world::OpenWorld;
use crate::{Result, api};
use chunkwright_builder::{CommandError, ErrorKind};
use chunkwright_geom::{COORDINATE_LIMIT, ChunkPos};
use chunkwright_mesh::Look;
use chunkwright_mesh::meshing::{self, Detail, WorldMesher};
use chunkwright_world::Progress;
use serde::Deserialize;
use std::collections::BTreeMap;

/// The most chunks in one request, and the most of them that are near. The answer is in memory as a
/// whole.
const CHUNK_LIMIT: usize = 1024;
const NEAR_LIMIT: usize = 256;

/// The view reaches past the world's edge when the camera is near it.
const FARTHEST_CHUNK: u32 = COORDINATE_LIMIT as u32 / 16 + 1024;

#[derive(Deserialize)]
pub(crate) struct MeshRequest {
    dimension: String,
    /// The id of the preview to show in place of the world.
    preview: Option<u64>,
    ceiling: Option<i32>,
    #[serde(default)]
    pub plain: bool,
    chunks: Vec<WantedChunk>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WantedChunk {
    x: i32,
    z: i32,
    is_far: bool,
    /// That of the mesh which the page has, with the hashes of its sections.
    version: Option<String>,
    #[serde(default)]
    hashes: Vec<String>,
}

/// A mesh body with the chunks that the page lacks. A preview that has gone counts as none.
pub(crate) fn meshes(
    open: &OpenWorld,
    request: &MeshRequest,
    look: &Look,
    progress: &Progress,
) -> Result<Vec<u8>> {
    let wanted = request.wanted()?;
    let (snapshot, preview) =
        (open.snapshot(), request.preview.and_then(|id| open.preview(id).ok()));
    let mesher = WorldMesher {
        world: preview.as_ref().map_or(snapshot.world(), |preview| preview.world()),
        before: preview.as_ref().map(|preview| preview.base.world()),
        dimension: &request.dimension.parse()?,
        ceiling: request.ceiling,
        look,
    };
    let requests = wanted.iter().map(|(&pos, chunk)| meshing::ChunkRequest {
        pos,
        detail: if chunk.is_far { Detail::Far } else { Detail::Near },
        version: chunk.version.as_ref().and_then(|it| u64::from_str_radix(it, 16).ok()),
    });
    let mut body = MeshBody::default();
    let describe = |mesh: meshing::ChunkMesh| api::ChunkMesh {
        x: mesh.pos.x,
        z: mesh.pos.z,
        version: hex(mesh.version),
        is_damaged: mesh.is_damaged,
        sections: body.add(mesh.sections, &wanted[&mesh.pos].hashes),
        entities: mesh.entities.into_iter().map(Into::into).collect(),
        signs: mesh.signs.into_iter().map(Into::into).collect(),
    };
    let chunks =
        mesher.mesh(&Vec::from_iter(requests), progress)?.into_iter().map(describe).collect();
    body.finish(&api::MeshHeader { chunks })
}

impl MeshRequest {
    /// Each chunk once. Fails if they are too many, or one lies far beyond the world's edge.
    fn wanted(&self) -> Result<BTreeMap<ChunkPos, &WantedChunk>> {
        let near = self.chunks.iter().filter(|chunk| !chunk.is_far).count();
        if self.chunks.len() > CHUNK_LIMIT || near > NEAR_LIMIT {
            let message = format!(
                "one request may ask for at most {CHUNK_LIMIT} chunks, of which {NEAR_LIMIT} are near"
            );
            return Err(CommandError::new(message).of_kind(ErrorKind::Limit));
        }
        let is_beyond =
            |it: &&WantedChunk| it.x.unsigned_abs().max(it.z.unsigned_abs()) > FARTHEST_CHUNK;
        if let Some(WantedChunk { x, z, .. }) = self.chunks.iter().find(is_beyond) {
            return Err(CommandError::new(format!("chunk {x},{z} lies beyond the world's edge")));
        }
        Ok(self.chunks.iter().map(|chunk| (ChunkPos::new(chunk.x, chunk.z), chunk)).collect())
    }
}
