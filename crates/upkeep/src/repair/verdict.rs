//! Judging one record.

use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Chunk, Fault, Layer, Record};
use chunkwright_geom::{BlockPos, ChunkPos};
use chunkwright_nbt::{Compound, Value};
use chunkwright_world::{Notes, terrain_position};

use super::finding::FindingKind;

/// What a slot of a region file turns out to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// Terrain that the game has finished generating.
    Finished,
    /// Unfinished terrain, or a readable record of another layer.
    Sound,
    /// A record that we cannot read, though the game may. The text says why.
    Unsupported(FindingKind, String),
    /// A sound record of this other chunk.
    Misplaced(ChunkPos),
    /// No record, as the header's entry is wrong.
    BrokenEntry(String),
    /// A record with corrupt data.
    Damaged(String),
}

impl Verdict {
    /// Judges a record that is stored for `chunk`.
    pub(super) fn of(layer: Layer, chunk: ChunkPos, record: &Record) -> Self {
        if !Record::is_scheme(record.scheme()) {
            let cause = format!("has the unknown compression type {}", record.scheme());
            return Self::Unsupported(FindingKind::Unreadable, cause);
        }
        let fault = match read(layer, chunk, record) {
            Ok(verdict) => return verdict,
            Err(fault) => fault,
        };
        let Some(root) = parse(record).ok().filter(|_| layer == Layer::Terrain) else {
            return fault.into();
        };
        // Another version's layout may look damaged to our reader.
        let version = root.int("DataVersion").and_then(|it| it.try_into().ok()).map(DataVersion);
        let fault = version.and_then(|it| Fault::check(Some(it)).err()).unwrap_or(fault);
        match home_of(layer, &root).filter(|&home| home != chunk) {
            Some(home) => match Self::of(layer, home, record) {
                damaged @ Self::Damaged(_) => damaged,
                _ => Self::Misplaced(home),
            },
            None => fault.into(),
        }
    }

    /// Whether a repair leaves the record where it is.
    pub(super) fn is_kept(&self) -> bool {
        matches!(self, Self::Finished | Self::Sound | Self::Unsupported(..))
    }

    /// What to report: the kind, and words that follow the chunk's name.
    pub(super) fn finding(&self) -> Option<(FindingKind, String)> {
        Some(match self {
            Self::Finished | Self::Sound => return None,
            Self::Unsupported(kind, cause) => (*kind, cause.clone()),
            Self::Misplaced(home) => {
                (FindingKind::Misplaced, format!("is damaged: it holds chunk {home}"))
            }
            Self::BrokenEntry(cause) => (FindingKind::BrokenEntry, cause.clone()),
            Self::Damaged(cause) => (FindingKind::DamagedChunk, cause.clone()),
        })
    }
}

impl From<Fault> for Verdict {
    fn from(fault: Fault) -> Self {
        let kind = match &fault {
            Fault::TooOld(_) => FindingKind::TooOld,
            Fault::TooNew(_) | Fault::NewerNotes => FindingKind::TooNew,
            // The limits on size are ours, and the game may well load such a chunk.
            Fault::Damaged(cause) if cause.contains("limit") => {
                let cause = format!("is too large to be read: {cause}");
                return Self::Unsupported(FindingKind::Unreadable, cause);
            }
            Fault::Damaged(_) => return Self::Damaged(fault.to_string()),
        };
        Self::Unsupported(kind, format!("{fault}. {}", fault.remedy()))
    }
}

fn read(layer: Layer, chunk: ChunkPos, record: &Record) -> Result<Verdict, Fault> {
    Ok(match layer {
        Layer::Terrain => match Chunk::open(record, chunk, None)? {
            Some(chunk) => chunk.verify().map(|()| Verdict::Finished)?,
            None => Verdict::Sound,
        },
        Layer::Entities | Layer::Poi => {
            let home = home_of(layer, &parse(record)?).filter(|&home| home != chunk);
            home.map_or(Verdict::Sound, Verdict::Misplaced)
        }
        Layer::Notes => Notes::open(Some(record)).map(|_| Verdict::Sound)?,
    })
}

pub(super) fn parse(record: &Record) -> Result<Compound, Fault> {
    Ok(Compound::from_bytes(&record.inflate()?)?)
}

/// The chunk that a record says it belongs to. Notes do not say, and neither does a record of
/// points of interest that has no points.
pub(super) fn home_of(layer: Layer, root: &Compound) -> Option<ChunkPos> {
    let home = match layer {
        Layer::Terrain => terrain_position(root)?,
        Layer::Entities => {
            let &[x, z] = root.get("Position")?.as_int_array()? else { return None };
            ChunkPos::new(x, z)
        }
        Layer::Poi => {
            let mut chunks = points_of(root).map(BlockPos::chunk);
            chunks.next().filter(|&first| chunks.all(|other| other == first))?
        }
        Layer::Notes => return None,
    };
    let reach = chunkwright_geom::COORDINATE_LIMIT.unsigned_abs() / 16 + 64;
    (home.x.unsigned_abs().max(home.z.unsigned_abs()) <= reach).then_some(home)
}

/// Up to 1.17 a chunk's own tags lie under `Level`.
pub(super) fn terrain_tags(root: &Compound) -> &Compound {
    root.compound("Level").unwrap_or(root)
}

/// The positions in a record of points of interest.
pub(super) fn points_of(root: &Compound) -> impl Iterator<Item = BlockPos> {
    let sections = root.compound("Data").unwrap_or(root).compound("Sections");
    let sections = sections.into_iter().flat_map(Compound::iter);
    let lists = sections.filter_map(|(_, section)| section.as_compound()?.list("Records"));
    lists.flat_map(|list| list.compounds()).filter_map(|point| {
        Some(BlockPos::from(*point.get("pos").and_then(Value::as_int_array)?.first_chunk()?))
    })
}

/// The entities of a record of the `entities` layer, without their passengers.
pub(super) fn entities_of(root: &Compound) -> impl Iterator<Item = &Compound> {
    root.list("Entities").into_iter().flat_map(|list| list.compounds())
}
