//! Telling that a world's files have changed, without reading them.

use super::changes::ChangedChunks;
use chunkwright_chunk::Layer;
use chunkwright_world::{RegionKey, World, WorldFolder};
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::{DirEntry, WalkDir};

/// How far below our own folder the history's log lies.
const HISTORY_DEPTH: usize = 2;

/// A file's length, and when it was last written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stamp(u64, Option<SystemTime>);

/// The stamp of each file of a world, except for its locks and the history's cassettes. There
/// is a cassette for each edit, and none comes or goes without a change to the history's log.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stamps(BTreeMap<PathBuf, Stamp>);

impl Stamp {
    /// `None` if there is no such file.
    pub(crate) fn read(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::of)
    }

    fn of(metadata: &Metadata) -> Self {
        Self(metadata.len(), metadata.modified().ok())
    }
}

impl Stamps {
    /// A file that goes meanwhile, or cannot be reached, counts as missing.
    pub(crate) fn read(folder: &WorldFolder) -> Self {
        Self(folder.level_folders().flat_map(|it| walk(WalkDir::new(it))).collect())
    }

    /// The stamps after an edit of these chunks. Only the files that such an edit writes are looked
    /// at, so the cost does not grow with the world. The next [`read`](Self::read) finds any others.
    pub(super) fn after_edit(&self, world: &World, changed: &ChangedChunks) -> Self {
        let mut stamps = self.0.clone();
        for (dimension, chunks) in changed {
            // The chunks around lose their light.
            let around = chunks.grown(1).ok();
            for region in around.as_ref().unwrap_or(chunks).regions() {
                let file = |layer| RegionKey { dimension: dimension.clone(), layer, region };
                for path in Layer::ALL.iter().flat_map(|&it| world.store().region_path(&file(it))) {
                    match Stamp::read(&path) {
                        Some(stamp) => stamps.insert(path, stamp),
                        None => stamps.remove(&path),
                    };
                }
            }
        }
        stamps.extend(walk(WalkDir::new(world.folder().own_folder()).max_depth(HISTORY_DEPTH)));
        Self(stamps)
    }

    pub(super) fn get(&self, path: &Path) -> Option<Stamp> {
        self.0.get(path).copied()
    }
}

fn walk(folder: WalkDir) -> impl Iterator<Item = (PathBuf, Stamp)> {
    let is_watched = |file: &DirEntry| {
        file.file_type().is_file()
            && file.file_name() != "session.lock"
            && file.path().extension().is_none_or(|it| it != "cassette")
    };
    folder.follow_links(true).into_iter().flatten().filter(is_watched).filter_map(|file| {
        let stamp = Stamp::of(&file.metadata().ok()?);
        Some((file.into_path(), stamp))
    })
}
