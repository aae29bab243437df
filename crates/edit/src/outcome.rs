//! What an edit did, and what it left alone.

use crate::cassette::Frames;
use crate::entity_changes::{EntityChanges, EntityCounter};
use crate::history::Entry;
use chunkwright_blocks::{Biome, BlockState, DataVersion};
use chunkwright_chunk::{Layer, Unusable};
use chunkwright_convert::Losses;
use chunkwright_geom::Bounds;
use chunkwright_world::Problem;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

/// What an edit, an undo or a redo did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// How many positions now hold another block or block entity.
    pub changed: u64,
    /// How many positions now lie in another biome. They do not count as `changed`.
    pub biomes: u64,
    /// How many entities were added, removed and changed.
    pub entities: EntityChanges,
    /// How many chunks were deleted or replaced whole. Their blocks do not count as `changed`.
    pub chunks: u64,
    /// How many of the world's files were replaced whole, such as `level.dat`.
    pub files: u64,
    /// The selected positions that were left alone.
    pub skipped: Skipped,
    /// The box around the positions that the edit changed. For an undo or a redo, that of its edits.
    pub bounds: Option<Bounds>,
    /// For an edit that entered the history: the number of its entry.
    pub entry: Option<u64>,
    /// Warnings for the builder.
    pub warnings: Vec<String>,
}

/// What an undo or a redo did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Replayed {
    /// The entries, in the order in which they were played.
    pub entries: Vec<Entry>,
    /// Their effect together.
    pub outcome: Outcome,
}

/// Counts of positions that were left alone, by reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Outside the builder's zones.
    pub zone: u128,
    /// In chunks that are missing or unfinished.
    pub ungenerated: u128,
    /// Above or below what the chunk can hold.
    pub height: u128,
    /// In chunks that are damaged, too old or too new.
    pub unsupported: u128,
    /// In chunks whose version lacks a new block or biome.
    pub outdated: u128,
    /// Changed by later work, which an undo or a redo spares.
    pub conflict: u128,
}

impl Skipped {
    /// The counts that are not zero, each under the name of its reason.
    pub fn reasons(&self) -> impl Iterator<Item = (&'static str, u128)> + use<> {
        let all = [
            ("zone", self.zone),
            ("ungenerated", self.ungenerated),
            ("height", self.height),
            ("unsupported", self.unsupported),
            ("outdated", self.outdated),
            ("conflict", self.conflict),
        ];
        all.into_iter().filter(|&(_, count)| count > 0)
    }
}

/// What a chunk's version cannot store.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Lacking {
    Block(BlockState),
    Biome(Biome),
}

impl TryFrom<Unusable> for Lacking {
    type Error = Unusable;

    fn try_from(cause: Unusable) -> Result<Self, Unusable> {
        match cause {
            Unusable::Lacks(state) => Ok(Self::Block(state)),
            Unusable::LacksBiome(biome) => Ok(Self::Biome(biome)),
            other => Err(other),
        }
    }
}

impl Lacking {
    fn name(self, version: DataVersion) -> String {
        match self {
            Self::Block(state) => match version.release().write(state.kind().default_state()) {
                Some(_) => state.to_string(),
                None => state.kind().to_string(),
            },
            Self::Biome(biome) => format!("biome {biome}"),
        }
    }
}

impl AddAssign for Skipped {
    fn add_assign(&mut self, other: Self) {
        self.zone += other.zone;
        self.ungenerated += other.ungenerated;
        self.height += other.height;
        self.unsupported += other.unsupported;
        self.outdated += other.outdated;
        self.conflict += other.conflict;
    }
}

/// Warnings name at most this many chunks.
const NAMED_CHUNKS: usize = 8;

/// What was left alone so far, and why. Each thread keeps one, and they add up in chunk order.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub(crate) skipped: Skipped,
    /// How many chunks were in reach and could be read.
    pub(crate) usable: u64,
    pub(crate) entities: EntityCounter,
    pub(crate) losses: Losses,
    problems: Vec<Problem>,
    unnamed_problems: u64,
    /// For each version of outdated chunks, how many there are and something that it lacks.
    outdated: BTreeMap<DataVersion, (u64, Lacking)>,
    /// Things that could not be done, each with how often.
    notes: BTreeMap<String, u64>,
    messages: BTreeSet<String>,
}

impl Tally {
    pub(crate) fn unsupported(&mut self, problem: Problem, positions: u32) {
        self.skipped.unsupported += u128::from(positions);
        self.name(problem);
    }

    pub(crate) fn outdated(&mut self, version: DataVersion, lacking: Lacking, positions: u32) {
        self.skipped.outdated += u128::from(positions);
        self.outdated.entry(version).or_insert((0, lacking)).0 += 1;
    }

    /// Counts `count` occurrences of a problem. The warning is the text, then the total.
    pub(crate) fn note(&mut self, text: String, count: u64) {
        if count > 0 {
            *self.notes.entry(text).or_default() += count;
        }
    }

    pub(crate) fn warn(&mut self, text: String) {
        self.messages.insert(text);
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.skipped += other.skipped;
        self.usable += other.usable;
        self.entities.merge(other.entities);
        self.losses.merge(other.losses);
        self.unnamed_problems += other.unnamed_problems;
        other.problems.into_iter().for_each(|problem| self.name(problem));
        for (version, (chunks, lacking)) in other.outdated {
            self.outdated.entry(version).or_insert((0, lacking)).0 += chunks;
        }
        other.notes.into_iter().for_each(|(text, count)| self.note(text, count));
        self.messages.extend(other.messages);
    }

    /// What was changed or lost, without what was skipped. Damaged records of entities stay, since
    /// no pass over the blocks reads those.
    pub(crate) fn without_skipped(self) -> Self {
        let Self { entities, losses, notes, mut problems, .. } = self;
        problems.retain(|problem| problem.key.layer == Layer::Entities);
        Self { entities, losses, notes, problems, ..Self::default() }
    }

    /// Fails if every chunk that the edit reached was damaged or unsupported.
    pub(crate) fn check(&self) -> chunkwright_world::Result<()> {
        match self.problems.first() {
            Some(problem) if self.usable == 0 => Err(problem.clone().into()),
            _ => Ok(()),
        }
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<_> = self.problems.iter().map(Problem::to_string).collect();
        if self.unnamed_problems > 0 {
            let more = self.unnamed_problems;
            warnings.push(format!("and {more} more such chunks; `chunkwright check` lists them"));
        }
        warnings.extend(self.outdated.iter().map(|(version, &(chunks, lacking))| {
            let (what, s) = (lacking.name(*version), if chunks == 1 { "" } else { "s" });
            format!(
                "skipped {chunks} chunk{s} last saved by {version}, which has no {what}. Upgrade \
                 the world with Optimize World in the game, or --forceUpgrade on a server"
            )
        }));
        warnings.extend(self.notes.iter().map(|(text, count)| format!("{text}: {count}")));
        warnings.extend(self.losses.iter().map(|(text, count)| format!("{text}: {count}")));
        warnings.extend(self.messages.iter().cloned());
        warnings
    }

    pub(crate) fn outcome(&self, frames: &Frames) -> Outcome {
        let (changed, biomes) = (frames.blocks(), frames.biomes());
        Outcome {
            changed,
            biomes,
            entities: self.entities.changes(),
            chunks: frames.whole.chunk_count(),
            files: frames.whole.file_count(),
            skipped: self.skipped,
            bounds: None,
            entry: None,
            warnings: self.warnings(),
        }
    }

    fn name(&mut self, problem: Problem) {
        if self.problems.len() >= NAMED_CHUNKS {
            self.unnamed_problems += 1;
        } else if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }
}
