//! Telling that a world's files have changed, without reading them.

use chunkwright_world::WorldFolder;
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::WalkDir;

/// A file's length, and when it was last written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stamp(u64, Option<SystemTime>);

/// The stamp of each file of a world, except for its locks.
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
        let entries = folder.level_folders().flat_map(|it| WalkDir::new(it).follow_links(true));
        let files = entries.flatten().filter(|it| it.file_type().is_file());
        let stamps = files.filter(|it| it.file_name() != "session.lock").filter_map(|file| {
            let stamp = Stamp::of(&file.metadata().ok()?);
            Some((file.into_path(), stamp))
        });
        Self(stamps.collect())
    }

    pub(crate) fn get(&self, path: &Path) -> Option<Stamp> {
        self.0.get(path).copied()
    }
}
