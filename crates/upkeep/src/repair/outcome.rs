//! What a repair has done.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use chunkwright_chunk::Layer;
use chunkwright_geom::ChunkPos;
use chunkwright_world::{DimensionId, Key};

use super::check::Totals;
use super::finding::some_of;

/// What a repair has done.
#[derive(Clone, Debug, Default)]
pub struct Repaired {
    steps: BTreeMap<(Action, Option<(DimensionId, Layer)>), Step>,
    /// The size of the world afterwards.
    pub after: Totals,
    /// The records whose newest copy could not be told from an older one.
    pub guessed: Vec<Key>,
    /// The damaged files of which there is no intact copy.
    pub left: Vec<PathBuf>,
}

/// One action, with all the chunks of one layer and dimension, or all the files, that it met.
#[derive(Clone, Debug)]
pub struct Step {
    /// What was done.
    pub action: Action,
    /// `None` if it was done to whole files.
    pub place: Option<(DimensionId, Layer)>,
    /// The files that were changed.
    pub files: BTreeSet<PathBuf>,
    /// The chunks.
    pub chunks: Vec<ChunkPos>,
}

/// What a repair does to a chunk or a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// Its entry in the header now names its newest copy in the file.
    Relisted,
    /// It was in another chunk's slot, and is now in its own.
    Moved,
    /// It was corrupt, and is now as it was some saves earlier.
    FromOlderCopy,
    /// It is now as the backup has it.
    FromBackup,
    /// Its slot held another chunk, and is now empty.
    Cleared,
    /// No intact copy was found.
    Deleted,
}

impl Action {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Relisted => "relisted",
            Self::Moved => "moved",
            Self::FromOlderCopy => "from_older_copy",
            Self::FromBackup => "from_backup",
            Self::Cleared => "cleared",
            Self::Deleted => "deleted",
        }
    }

    fn heading(self) -> &'static str {
        match self {
            Self::Relisted => "Header rebuilt",
            Self::Moved => "Moved to the right slot",
            Self::FromOlderCopy => "Restored from an older copy",
            Self::FromBackup => "Restored from the backup",
            Self::Cleared => "Emptied, as the slot held another chunk",
            Self::Deleted => "Deleted",
        }
    }
}

impl Repaired {
    pub(super) fn starting_from(before: Totals) -> Self {
        Self { after: before, ..Self::default() }
    }

    /// What was done, from the mildest action to the most drastic.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = &Step> {
        self.steps.values()
    }

    /// How many chunks had a record changed.
    pub fn chunks(&self) -> usize {
        let places = self.steps().filter_map(|it| Some((&it.place.as_ref()?.0, &it.chunks)));
        let chunks = places.flat_map(|(id, chunks)| chunks.iter().map(move |chunk| (id, chunk)));
        BTreeSet::from_iter(chunks).len()
    }

    pub(super) fn note_chunk(&mut self, action: Action, key: &Key, file: &Path) {
        self.step(action, Some((key.dimension.clone(), key.layer)), file).chunks.push(key.chunk);
    }

    pub(super) fn note_file(&mut self, action: Action, file: &Path) {
        self.step(action, None, file);
    }

    fn step(
        &mut self,
        action: Action,
        place: Option<(DimensionId, Layer)>,
        file: &Path,
    ) -> &mut Step {
        let new = Step { action, place: place.clone(), files: BTreeSet::new(), chunks: Vec::new() };
        let step = self.steps.entry((action, place)).or_insert(new);
        step.files.insert(file.to_owned());
        step
    }
}

impl Step {
    /// How many chunks it met or, if it is one on whole files, how many files.
    pub fn count(&self) -> usize {
        if self.place.is_some() { self.chunks.len() } else { self.files.len() }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (heading, count) = (self.action.heading(), self.count());
        let Some((dimension, layer)) = &self.place else {
            return write!(f, "{heading}: {}", some_of(self.files.iter().map(|it| it.display())));
        };
        let (noun, folder) = (if count == 1 { "chunk" } else { "chunks" }, layer.folder());
        let chunks = some_of(self.chunks.iter());
        write!(f, "{heading}: {count} {noun} in {folder}/ of {dimension} ({chunks})")
    }
}
