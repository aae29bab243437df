//! The ghost of the clipboard, and the meshes of the library's entries.

use super::body::{MeshBody, hex};
use crate::world::OpenWorld;
use crate::{Result, api};
use chunkwright_builder::commands::settled_origin;
use chunkwright_builder::{CommandError, LibraryKind};
use chunkwright_clip::Placement;
use chunkwright_geom::{BlockPos, Bounds, Shape};
use chunkwright_mesh::Look;
use chunkwright_mesh::meshing::ClipMesh;
use chunkwright_terrain::built_columns;
use chunkwright_world::{ChunkCache, Progress};
use parking_lot::Mutex;

/// The name of the clipboard among a session's clips.
pub(crate) const CLIPBOARD: &str = "current";

/// Remembers where the clipboard has blocks other than air. Finding that reads all of it, and the
/// page asks where it would settle with each move of the pointer.
#[derive(Debug, Default)]
pub(crate) struct SettleCache(Mutex<Option<BuiltBounds>>);

#[derive(Clone, Copy, Debug)]
struct BuiltBounds {
    /// That of the clipboard.
    version: u64,
    /// `None` if it holds only air.
    bounds: Option<Bounds>,
}

/// `None` if the clipboard is empty.
pub(crate) fn clipboard(open: &OpenWorld, progress: &Progress) -> Result<Option<api::ClipState>> {
    let Some(version) = clipboard_version(open) else { return Ok(None) };
    let placement = load(open, LibraryKind::Clip, CLIPBOARD, progress)?;
    Ok(covered(&placement).map(|Bounds { min, max }| api::ClipState {
        version: hex(version),
        min: min.to_array(),
        max: max.to_array(),
        blocks: placement.clip().blocks(),
        entities: placement.clip().entities(),
        origin: placement.clip().origin().to_array(),
    }))
}

/// A mesh body with an entry of the library, as `//paste` would place it at 0,0,0.
pub(crate) fn mesh(
    open: &OpenWorld,
    (kind, name): (LibraryKind, &str),
    look: &Look,
    progress: &Progress,
) -> Result<Vec<u8>> {
    let placement = load(open, kind, name, progress)?;
    let bounds =
        covered(&placement).ok_or_else(|| CommandError::new("the clip holds no blocks"))?;
    let (mesh, mut body) = (ClipMesh::new(&placement, look, progress)?, MeshBody::default());
    let header = api::ClipMesh {
        min: bounds.min.to_array(),
        max: bounds.max.to_array(),
        blocks: placement.clip().blocks(),
        sections: body.add(mesh.sections, &[]),
        entities: mesh.entities.into_iter().map(Into::into).collect(),
        signs: mesh.signs.into_iter().map(Into::into).collect(),
        is_simplified: mesh.is_simplified,
    };
    body.finish(&header)
}

impl SettleCache {
    /// The y at which `//paste --settle` from `at` would put the clipboard's origin, if anywhere.
    pub(crate) fn settle(
        &self,
        open: &OpenWorld,
        at: BlockPos,
        progress: &Progress,
    ) -> Result<Option<i32>> {
        let Some(built) = self.built_bounds(open, progress)? else { return Ok(None) };
        let snapshot = open.snapshot();
        let land = ChunkCache::new(snapshot.world(), &open.session().place().dimension)?;
        settled_origin(&land.view(), built, at)
    }

    fn built_bounds(&self, open: &OpenWorld, progress: &Progress) -> Result<Option<Bounds>> {
        let Some(version) = clipboard_version(open) else { return Ok(None) };
        let mut cached = self.0.lock();
        progress.check()?;
        if cached.is_none_or(|it| it.version != version) {
            // This is not cancelled with its request, because the next one needs it too.
            let progress = Progress::default();
            let placement = load(open, LibraryKind::Clip, CLIPBOARD, &progress)?;
            let bounds = built_columns(&placement, &progress)?.into_iter().reduce(Bounds::union);
            *cached = Some(BuiltBounds { version, bounds });
        }
        Ok(cached.and_then(|it| it.bounds))
    }
}

fn clipboard_version(open: &OpenWorld) -> Option<u64> {
    let entry = open.session().library_entry(&open.snapshot().editor, LibraryKind::Clip, CLIPBOARD);
    entry.ok().map(|entry| entry.version)
}

fn load(open: &OpenWorld, kind: LibraryKind, name: &str, progress: &Progress) -> Result<Placement> {
    open.session().library_clip(&open.snapshot().editor, kind, name, progress)
}

/// The box around its blocks or, if it has none, around its entities.
fn covered(placement: &Placement) -> Option<Bounds> {
    placement.bounds().or(placement.extent())
}
