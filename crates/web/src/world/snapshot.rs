//! A world that is open for reading, with what tells whether it has changed since.

use super::changes::ChangedChunks;
use super::{Stamp, Stamps};
use chunkwright_chunk::Layer;
use chunkwright_edit::Editor;
use chunkwright_geom::RegionPos;
use chunkwright_world::{DimensionId, RegionKey, World};
use std::collections::BTreeMap;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;

/// An editor caches what it reads, so a new snapshot is needed whenever a file has changed. On a
/// build server all snapshots have the server's editor, and so show each change at once.
#[derive(Debug)]
pub(crate) struct WorldSnapshot {
    /// Many requests share it, so nothing may be edited through it, not even as a dry run.
    pub editor: Arc<Editor>,
    /// Taken before the editor read anything, so that a later change always shows in them.
    pub(super) stamps: Arc<Stamps>,
    /// The regions that a build server has changed since the stamps were taken, each with the
    /// revision of its last change.
    changed_regions: BTreeMap<(DimensionId, RegionPos), u64>,
    pub revision: u64,
}

impl WorldSnapshot {
    pub(super) fn new(editor: Arc<Editor>, stamps: Stamps, revision: u64) -> Self {
        Self { editor, stamps: stamps.into(), changed_regions: BTreeMap::new(), revision }
    }

    /// The snapshot after its own editor has changed these chunks.
    pub(super) fn with_changes(&self, changed: &ChangedChunks, revision: u64) -> Self {
        let mut changed_regions = self.changed_regions.clone();
        for (dimension, chunks) in changed {
            changed_regions.extend(chunks.regions().map(|it| ((dimension.clone(), it), revision)));
        }
        Self { editor: self.editor.clone(), stamps: self.stamps.clone(), changed_regions, revision }
    }

    pub(crate) fn world(&self) -> &World {
        self.editor.world()
    }

    /// A value that changes with any record of a region.
    pub(crate) fn region_version(&self, dimension: &DimensionId, region: RegionPos) -> impl Hash {
        let stamps = Layer::GAME.map(|layer| Some(self.file(dimension, layer, region)?.1));
        (stamps, self.changed_regions.get(&(dimension.clone(), region)).copied())
    }

    /// The file of a region's terrain with its stamp, if the snapshot shows just what that holds.
    pub(crate) fn terrain_file(
        &self,
        dimension: &DimensionId,
        region: RegionPos,
    ) -> Option<(PathBuf, Stamp)> {
        let is_changed = self.changed_regions.contains_key(&(dimension.clone(), region));
        self.file(dimension, Layer::Terrain, region).filter(|_| !is_changed)
    }

    fn file(&self, id: &DimensionId, layer: Layer, region: RegionPos) -> Option<(PathBuf, Stamp)> {
        let file = RegionKey { dimension: id.clone(), layer, region };
        let path = self.world().store().region_path(&file).ok()?;
        self.stamps.get(&path).map(|stamp| (path, stamp))
    }
}
