//! The body of a response with meshes.
//!
//! It is the length of a JSON header as a little-endian `u32`, then the header, padded with spaces
//! to a multiple of four bytes, then the vertices of each section that the header marks as sent.

use crate::{Result, api};
use chunkwright_mesh::meshing::{EntityBox, SectionMesh, SignText};
use serde::Serialize;
use uuid::Uuid;

/// Collects the vertices of the sections that a header lists.
#[derive(Default)]
pub(super) struct MeshBody {
    vertices: Vec<Vec<u8>>,
}

/// A hash or a version as the page holds it. JavaScript's numbers have too few bits.
pub(super) fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

impl MeshBody {
    /// Gives the header's entries, and adds the vertices of those whose hash is not `known`.
    pub(super) fn add(
        &mut self,
        sections: Vec<SectionMesh>,
        known: &[String],
    ) -> Vec<api::SectionMesh> {
        let add = |SectionMesh { pos, hash, opaque, translucent, vertices }| {
            let hash = hex(hash);
            let is_sent = !known.contains(&hash);
            self.vertices.extend(is_sent.then_some(vertices));
            api::SectionMesh { x: pos.x, y: pos.y, z: pos.z, hash, opaque, translucent, is_sent }
        };
        sections.into_iter().map(add).collect()
    }

    pub(super) fn finish(self, header: &impl Serialize) -> Result<Vec<u8>> {
        let mut header = serde_json::to_vec(header)?;
        header.resize(header.len().next_multiple_of(4), b' ');
        let length = u32::try_from(header.len())?.to_le_bytes();
        let parts =
            [&length[..], &header].into_iter().chain(self.vertices.iter().map(Vec::as_slice));
        Ok(Vec::from_iter(parts).concat())
    }
}

impl From<EntityBox> for api::EntityBox {
    fn from(EntityBox { id, name, uuid, position, size }: EntityBox) -> Self {
        Self { id, name, uuid: uuid.map(|it| Uuid::from_u128(it).to_string()), position, size }
    }
}

impl From<SignText> for api::SignText {
    fn from(SignText { position, yaw, size, lines, colour }: SignText) -> Self {
        Self { position, yaw, size, lines, colour }
    }
}
