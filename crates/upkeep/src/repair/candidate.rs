//! The records that could take a damaged slot, and which of them is the newest.

use chunkwright_chunk::{Layer, Record};
use chunkwright_geom::ChunkPos;

use super::verdict::{Verdict, entities_of, home_of, parse, terrain_tags};

/// An intact record that is not in the slot of its chunk.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub(super) record: Record,
    pub(super) home: ChunkPos,
    pub(super) source: Source,
    /// The game time at which it was saved, where the record shows that. Otherwise 0.
    pub(super) saved_at: i64,
    /// Its `DataVersion`, which Optimize World raises without changing the game time.
    version: i64,
    /// Whether the history shows that an edit or an undo has replaced this very record.
    pub(super) is_superseded: bool,
}

/// Where a candidate was found. Of two that are equally recent, the greater source is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Backup,
    /// From this sector on, which no usable entry names.
    Unlisted(usize),
    /// In the slot of another chunk.
    OtherSlot,
    /// Where the chunk's own entry starts, so it is the copy that was written last.
    OwnEntry,
}

impl Candidate {
    /// `None` if the record is damaged, or does not name its chunk.
    pub(super) fn new(layer: Layer, record: Record, source: Source) -> Option<Self> {
        let root = parse(&record).ok()?;
        let home = home_of(layer, &root)?;
        let saved_at = match layer {
            Layer::Terrain => terrain_tags(&root).int("LastUpdate"),
            // Only Bukkit saves anything that tells the age of these records.
            _ => entities_of(&root).filter_map(|entity| entity.int("Spigot.ticksLived")).max(),
        };
        let is_intact = Verdict::of(layer, home, &record).is_kept();
        let saved_at = saved_at.unwrap_or(0);
        let version = root.int("DataVersion").unwrap_or(0);
        is_intact.then(|| Self { saved_at, version, ..Self::undated(record, home, source) })
    }

    /// For a record that is known to be intact and of the chunk `home`.
    pub(super) fn undated(record: Record, home: ChunkPos, source: Source) -> Self {
        Self { record, home, source, saved_at: 0, version: 0, is_superseded: false }
    }

    /// Greater for a more recent record. Our edits leave the game time in a record as it is.
    fn recency(&self) -> (i64, bool, i64) {
        (self.saved_at, !self.is_superseded, self.version)
    }

    /// The one to take. `prefers_backup` is for a slot whose last copy is known to be corrupt, so
    /// that all others in the file are outdated.
    pub(super) fn newest(all: &[Self], prefers_backup: bool) -> Option<&Self> {
        all.iter().max_by_key(|it| {
            let is_preferred = prefers_backup && it.source == Source::Backup;
            (it.source == Source::OwnEntry, it.recency(), is_preferred, it.source)
        })
    }

    /// Whether only its place in the file made this one win over another of `all`.
    pub(super) fn is_guess(&self, all: &[Self]) -> bool {
        let is_unlisted = |it: &Self| matches!(it.source, Source::Unlisted(_));
        let is_rival = |it: &Self| it.recency() == self.recency() && it.record != self.record;
        is_unlisted(self) && all.iter().any(|other| is_unlisted(other) && is_rival(other))
    }
}
