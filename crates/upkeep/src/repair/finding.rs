//! What a check reports.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use chunkwright_chunk::Layer;
use chunkwright_geom::ChunkPos;
use chunkwright_world::{DimensionId, RegionKey};

/// A line names at most this many chunks, and this many files.
const NAMED: usize = 5;

/// One kind of fault, with all the chunks or files of one layer and dimension that have it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What is wrong.
    pub kind: FindingKind,
    /// `None` for a file that is not a region file.
    pub place: Option<(DimensionId, Layer)>,
    /// The files that have the fault.
    pub files: BTreeSet<PathBuf>,
    /// The chunks that have it. For a header, those that lie in the file without an entry.
    pub chunks: Vec<ChunkPos>,
    /// Words that follow the name of the first chunk or file.
    cause: String,
}

/// What can be wrong with a file or a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindingKind {
    /// `level.dat` or a player's file is corrupt, or missing beside its `_old` copy.
    DamagedFile,
    /// A region file ends inside its header.
    TruncatedHeader,
    /// All or a part of a region's header is zeroed.
    ZeroedHeader,
    /// An entry of a header leads to no record, or claims another's sectors.
    BrokenEntry,
    /// A slot holds the record of another chunk.
    Misplaced,
    /// A record is corrupt.
    DamagedChunk,
    /// A region file is a link to a missing file.
    BrokenLink,
    /// A chunk is older than 1.14.
    TooOld,
    /// A chunk is newer than this program.
    TooNew,
    /// A record has an unknown compression, or is past our limits.
    Unreadable,
    /// Slots are empty though their records remain, which may or may not be damage.
    Unlisted,
    /// A record of entities has no terrain.
    EntitiesWithoutChunk,
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// A repair fixes it.
    Damage,
    /// It cannot be edited, and a repair leaves it.
    Unusable,
    /// The world may be healthy.
    Warning,
}

impl FindingKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::DamagedFile => "damaged_file",
            Self::TruncatedHeader => "truncated_header",
            Self::ZeroedHeader => "zeroed_header",
            Self::BrokenEntry => "broken_entry",
            Self::Misplaced => "misplaced",
            Self::DamagedChunk => "damaged_chunk",
            Self::BrokenLink => "broken_link",
            Self::TooOld => "too_old",
            Self::TooNew => "too_new",
            Self::Unreadable => "unreadable",
            Self::Unlisted => "unlisted",
            Self::EntitiesWithoutChunk => "entities_without_chunk",
        }
    }

    /// How much it matters.
    pub fn severity(self) -> Severity {
        match self {
            Self::BrokenLink | Self::TooOld | Self::TooNew | Self::Unreadable => Severity::Unusable,
            Self::Unlisted | Self::EntitiesWithoutChunk => Severity::Warning,
            _ => Severity::Damage,
        }
    }

    fn is_of_files(self) -> bool {
        use FindingKind::{BrokenLink, DamagedFile, TruncatedHeader, Unlisted, ZeroedHeader};
        matches!(self, DamagedFile | TruncatedHeader | ZeroedHeader | BrokenLink | Unlisted)
    }
}

impl Finding {
    pub(super) fn of_file(path: &Path, cause: String) -> Self {
        let (kind, files) = (FindingKind::DamagedFile, [path.to_owned()].into());
        Self { kind, place: None, files, chunks: Vec::new(), cause }
    }

    pub(super) fn in_region(
        file: &RegionKey,
        path: &Path,
        (kind, cause): (FindingKind, String),
        chunks: Vec<ChunkPos>,
    ) -> Self {
        let place = Some((file.dimension.clone(), file.layer));
        Self { kind, place, files: [path.to_owned()].into(), chunks, cause }
    }

    /// Joins the findings of one kind, dimension and layer. Other files stay apart.
    pub(super) fn grouped(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut groups = BTreeMap::<_, Self>::new();
        for finding in all {
            let own_file = finding.files.first().filter(|_| finding.place.is_none()).cloned();
            let key = (finding.kind, finding.place.clone(), own_file);
            if let Some(group) = groups.get_mut(&key) {
                group.files.extend(finding.files);
                group.chunks.extend(finding.chunks);
            } else {
                groups.insert(key, finding);
            }
        }
        groups.into_values().collect()
    }

    /// How many chunks have the fault or, for a fault of whole files, how many files.
    pub fn count(&self) -> usize {
        if self.kind.is_of_files() { self.files.len() } else { self.chunks.len() }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cause, files, chunks, .. } = self;
        let Some((dimension, layer)) = &self.place else {
            return write!(f, "{} {cause}", some_of(files.iter().map(|it| it.display())));
        };
        let name = |path: &PathBuf| {
            format!("{}/{}", layer.folder(), path.file_name().unwrap_or_default().display())
        };
        let (files, count) = (some_of(files.iter().map(name)), self.count());
        match (self.kind.is_of_files(), count) {
            (true, 1) => write!(f, "{files} of {dimension} {cause}"),
            (true, _) => write!(f, "{count} files of {dimension} ({files}): each {cause}"),
            (false, 1) => write!(f, "chunk {} of {dimension} ({files}) {cause}", chunks[0]),
            (false, _) => {
                let chunks = some_of(chunks.iter());
                write!(f, "{count} chunks of {dimension} ({files}): {chunks}. The first {cause}")
            }
        }
    }
}

/// The first few, and how many more there are.
pub(super) fn some_of(items: impl ExactSizeIterator<Item: fmt::Display>) -> String {
    let more = items.len().saturating_sub(NAMED);
    let named = Vec::from_iter(items.take(NAMED).map(|it| it.to_string())).join("; ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}
