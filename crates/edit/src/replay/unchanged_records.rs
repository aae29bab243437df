//! The records that have not changed since the latest play.

use crate::Result;
use crate::cassette::{Fingerprint, Frames, load};
use crate::recorder::{Recorder, usable};
use chunkwright_world::{Key, Progress};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// What a replay finds in the world.
pub(super) struct UnchangedRecords<'a> {
    pub(super) recorder: &'a Recorder<'a>,
    /// The records that are byte for byte as the latest play left them.
    pub(super) identical: FxHashSet<&'a Key>,
    /// Those, and the ones that have only been recompressed.
    pub(super) untouched: FxHashSet<&'a Key>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum RecordMatch {
    Different,
    SameNbt,
    Identical,
}

impl<'a> UnchangedRecords<'a> {
    pub(super) fn new(
        played: &'a Frames,
        recorder: &'a Recorder<'a>,
        progress: &Progress,
    ) -> Result<Self> {
        let keys: Vec<_> = played.changes.keys().chain(played.neighbour_checksums.keys()).collect();
        let compare = |key: &&Key| {
            progress.check()?;
            compare(key, played, recorder)
        };
        let found: Vec<_> = keys.par_iter().map(compare).collect::<Result<_>>()?;
        let at_least = |least: RecordMatch| {
            keys.iter().zip(&found).filter(|(_, found)| **found >= least).map(|it| *it.0).collect()
        };
        let (identical, untouched) =
            (at_least(RecordMatch::Identical), at_least(RecordMatch::SameNbt));
        Ok(Self { recorder, identical, untouched })
    }
}

fn compare(key: &Key, played: &Frames, recorder: &Recorder<'_>) -> Result<RecordMatch> {
    if Some(Fingerprint::of_read(recorder.read(key))?) == played.left(key) {
        return Ok(RecordMatch::Identical);
    }
    let left = played.changes.get(key).map(|frame| load(&frame.after)).transpose()?.flatten();
    Ok(match left.zip(usable(recorder.read(key))?) {
        Some((left, now)) if now.inflate().is_ok_and(|now| Ok(now) == left.inflate()) => {
            RecordMatch::SameNbt
        }
        _ => RecordMatch::Different,
    })
}
