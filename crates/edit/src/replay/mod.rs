//! Undo and redo. Both reverse the latest *play* of an edit: the edit itself, or its last undo or
//! redo.
//!
//! A chunk that is just as that play left it gets its old record back, and no codec runs. Any other
//! is [merged](merge) position by position. Either way the result is recorded like an edit, so the
//! opposite command can bring back whatever this one displaced.

mod entities;
mod files;
mod locking;
mod merge;
mod rescued;
mod unchanged_records;
mod whole;
mod whole_chunks;

pub use entities::identity;
pub(crate) use locking::lock;
pub(crate) use merge::{copy, copy_biomes};
pub use rescued::Rescue;

use crate::cassette::{Cassette, Effect, Fingerprint, Frame, Frames, load};
use crate::history::{EntryFilter, Way};
use crate::outcome::Tally;
use crate::recorder::{Recorder, usable};
use crate::synchronizer::ChunkLocks;
use crate::world_chunks::WorldChunks;
use crate::{Error, Permit, Result};
use chunkwright_chunk::poi::Points;
use chunkwright_chunk::{ChunkMask, Layer};
use chunkwright_geom::BlockPos;
use chunkwright_world::{self as world, Extent, Key, Progress, Spill, Spool, World};
use rayon::prelude::*;
use rescued::RescuedBlocks;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;
use unchanged_records::UnchangedRecords;

/// What an undo or a redo does about later work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConflictPolicy {
    /// Leaves it, and counts it as conflicts.
    #[default]
    Spare,
    /// Restores every position that the edit changed.
    Force,
    /// Restores the whole of each chunk that the edit changed.
    WholeChunks,
}

/// What an undo or a redo is asked to do.
#[derive(Clone, Copy, Debug)]
pub struct ReplayOptions<'a> {
    /// Which of the two it is.
    pub way: Way,
    /// Which entries it plays.
    pub entries: EntryFilter,
    /// What it does about later work.
    pub policy: ConflictPolicy,
    /// It is refused whole if it would change anything that this does not allow.
    pub zones: Option<&'a Permit>,
    /// Who asks for it, for the block log.
    pub requester: Requester<'a>,
}

/// Who asks for an undo or a redo, and how.
#[derive(Clone, Copy, Debug, Default)]
pub struct Requester<'a> {
    /// Their key.
    pub builder: &'a str,
    /// The command, as it was typed.
    pub command: &'a str,
    /// Set if they may not take back others' work. Their rollbacks are then all of their own work,
    /// and undoing one is new work of theirs.
    pub only_own_work: bool,
}

/// One undo or redo. It goes from the `after` of its frames to their `before`.
pub(crate) struct Replay<'a> {
    /// The edit's frames, in the direction in which it was last played.
    edit: Cow<'a, Frames>,
    /// The latest undo or redo, if there has been one.
    latest: Option<&'a Cassette>,
    /// The spool of the edit's own cassette, which the new one may refer to.
    original: Option<&'a Arc<Spool>>,
    /// In a rollback, the whole change, also the part that has not reached the world.
    unfinished: Option<&'a Frames>,
    policy: ConflictPolicy,
    /// The records that are merged even if they are as the latest play left them.
    merged: Option<&'a FxHashSet<Key>>,
    pub(crate) rescued: RescuedBlocks,
}

/// The changes that a replay makes to one chunk.
#[derive(Default)]
struct ChunkReplay {
    /// Set if it gets its old terrain back. Old light is kept only if all neighbours are
    /// restored or unchanged.
    restored: Option<Effect>,
    /// All other changes to it.
    frames: Vec<(Key, Frame)>,
}

impl<'a> Replay<'a> {
    pub(crate) fn new(
        way: Way,
        original: &'a Cassette,
        latest: Option<&'a Cassette>,
        policy: ConflictPolicy,
    ) -> Self {
        let edit = match way {
            Way::Undo => Cow::Borrowed(&original.frames),
            Way::Redo => Cow::Owned(original.frames.reversed()),
        };
        // Whole chunks come from the edit itself, unless there is displaced work to bring back.
        let latest = latest.filter(|it| it.insisted || policy != ConflictPolicy::WholeChunks);
        let (original, rescued) = (Some(&original.spool), RescuedBlocks::default());
        Self { edit, latest, original, unfinished: None, policy, merged: None, rescued }
    }

    /// Has it merge these records in any case. Their frames are not as they were recorded, so the
    /// old light around them is of no use.
    pub(crate) fn merging(self, records: &'a FxHashSet<Key>) -> Self {
        Self { merged: Some(records), ..self }
    }

    /// The chunks that it may replace whole.
    fn whole_chunks(&self) -> WorldChunks {
        self.edit.whole.keys().chain(self.played().whole.keys()).collect()
    }

    /// Records its frames, and says what it left alone. It takes more `locks` if entities have
    /// moved to other chunks.
    pub(crate) fn record(
        &self,
        recorder: &mut Recorder<'_>,
        locks: Option<&ChunkLocks<'_>>,
        progress: &Progress,
    ) -> Result<Tally> {
        let terrain = self.edit.terrain().chain(self.played().terrain());
        let chunks: BTreeSet<_> = terrain.map(|(key, _)| key.clone()).collect();
        progress.expect(chunks.len());
        let mut found = UnchangedRecords::new(self.played(), recorder, progress)?;
        found.untouched.retain(|key| self.merged.is_none_or(|merged| !merged.contains(key)));
        let decide = |key| {
            progress.step()?;
            progress.spend(self.edit.changes.get(key).map_or(0, |it| it.effect.blocks.into()))?;
            let mut tally = Tally::default();
            match self.decide(key, &found, &mut tally) {
                Err(Error::World(world::Error::Chunk(problem))) => {
                    let blocks = self.edit.changes.get(key).map_or(0, |it| it.effect.blocks);
                    tally.unsupported(problem, blocks);
                    Ok((ChunkReplay::default(), tally))
                }
                chunk_replay => Ok((chunk_replay?, tally)),
            }
        };
        let chunk_replays: Vec<_> = chunks.par_iter().map(decide).collect::<Result<_>>()?;

        let (mut tally, mut frames, mut restored) =
            (Tally::default(), Vec::new(), FxHashMap::default());
        for (key, (chunk_replay, left_alone)) in chunks.iter().zip(chunk_replays) {
            tally.add(left_alone);
            frames.extend(chunk_replay.frames);
            // A neighbour that another job is working on does not get its light back.
            let effect = chunk_replay.restored.filter(|_| locks.is_none_or(|it| it.holds(key)));
            restored.extend(effect.map(|effect| (key, effect)));
        }
        let whole = self.take_back_whole_chunks(recorder, progress, &mut tally)?;
        let is_as_before = |key: &Key| match self.played().whole.get(key) {
            Some(Frame { before, .. }) => {
                whole.get(key).is_some()
                    || Fingerprint::of_read(recorder.read(key)).ok()
                        == Some(Fingerprint::of(&before))
            }
            None => {
                restored.contains_key(key) || found.untouched.contains(key) && !chunks.contains(key)
            }
        };
        let restore = |(&key, &effect): (&&Key, &Effect)| {
            progress.check()?;
            let light_is_right = key.neighbours().iter().all(is_as_before);
            self.restore(key, effect, light_is_right, &found)
        };
        frames.extend(restored.par_iter().map(restore).collect::<Result<Vec<_>>>()?);
        let of_entities = self.played().changes.keys().filter(|key| key.layer == Layer::Entities);
        for key in of_entities.filter(|key| found.untouched.contains(key)) {
            progress.check()?;
            frames.push(self.restore(key, Effect::default(), true, &found)?);
            tally.usable += 1;
        }
        recorder.push(frames);
        whole.records.iter().for_each(|(file, it)| recorder.frames.push_region(file.clone(), it));
        self.settle_entities(recorder, locks, progress, &mut tally)?;
        recorder.take_back_notes(self.played())?;
        recorder.finish(progress, |key| restored.contains_key(key) || whole.get(key).is_some())?;
        // Last, since the records of a region whose old file is back cannot be read before a save.
        self.record_region_files(recorder, &mut tally)?;
        self.record_files(recorder, &mut tally)?;
        Ok(tally)
    }

    /// The frames of the latest play.
    fn played(&self) -> &Frames {
        self.latest.map_or(&self.edit, |latest| &latest.frames)
    }

    fn decide(
        &self,
        key: &Key,
        found: &UnchangedRecords<'_>,
        tally: &mut Tally,
    ) -> Result<ChunkReplay> {
        let played = self.played().changes.get(key);
        let untouched = played.filter(|_| found.untouched.contains(key));
        let Some(edit) = self.edit.changes.get(key).filter(|edit| edit.effect.is_real()) else {
            // The edit only cleared this chunk's light.
            return Ok(ChunkReplay { restored: untouched.map(|it| it.effect), frames: Vec::new() });
        };
        let goes_back_entire =
            |played: &&Frame| played.is_same_as(edit) || self.had_no_blocks(key, played, found);
        let chunk_replay = match untouched.filter(goes_back_entire) {
            Some(played) if found.untouched.contains(&key.in_layer(Layer::Poi)) => {
                let frames = Vec::from_iter(self.restore_points(key, found)?);
                ChunkReplay { restored: Some(played.effect), frames }
            }
            Some(played) => self.restore_whole(key, played, found, tally)?,
            None if self.policy == ConflictPolicy::WholeChunks => {
                self.restore_whole(key, played.unwrap_or(edit), found, tally)?
            }
            None => self.merge(key, edit, found, tally)?,
        };
        tally.usable += 1;
        Ok(chunk_replay)
    }

    /// Whether the latest play overwrote a missing or unfinished chunk, which no merge brings back.
    fn had_no_blocks(&self, key: &Key, played: &Frame, found: &UnchangedRecords<'_>) -> bool {
        let open = |record: Option<_>| found.recorder.world.open_chunk(key, record.as_ref());
        self.policy == ConflictPolicy::Spare
            && self.latest.is_some_and(|it| it.insisted)
            && matches!(load(&played.before).and_then(open), Ok(None))
    }

    /// The frame that gives `key` the record that it had before the latest play, or before the edit
    /// if that play had to leave it out.
    fn restore(
        &self,
        key: &Key,
        effect: Effect,
        keep_light: bool,
        found: &UnchangedRecords<'_>,
    ) -> Result<(Key, Frame)> {
        let (recorder, played) = (found.recorder, self.played().changes.get(key));
        let (was_played, played) =
            (played.is_some(), played.unwrap_or_else(|| &self.edit.changes[key]));
        let keep_light = keep_light && was_played;
        let before = match was_played && found.identical.contains(key) {
            true => self.reuse_or_copy(&played.after, recorder)?,
            false => recorder.put(usable(recorder.read(key))?.as_ref())?,
        };
        let dark = if keep_light {
            None
        } else {
            recorder.clear_light(key, load(&played.before)?.as_ref())?
        };
        let after = match dark {
            Some(dark) => recorder.put(Some(&dark))?,
            None => self.reuse_or_copy(&played.before, recorder)?,
        };
        Ok((key.clone(), Frame { before, after, effect }))
    }

    /// The frame that gives a chunk its old points of interest, if the latest play changed them.
    fn restore_points(
        &self,
        chunk: &Key,
        found: &UnchangedRecords<'_>,
    ) -> Result<Option<(Key, Frame)>> {
        let key = chunk.in_layer(Layer::Poi);
        let restore = || self.restore(&key, Effect::default(), true, found);
        self.played().changes.contains_key(&key).then(restore).transpose()
    }

    /// The frame that brings a chunk's points of interest in line with its `changed` blocks. If the
    /// chunk is restored `exactly` and they have not changed since, they are restored too.
    fn settle_points(
        &self,
        chunk: &Key,
        exactly: bool,
        changed: &ChunkMask,
        is_replaced: impl Fn(BlockPos) -> bool,
        found: &UnchangedRecords<'_>,
    ) -> Result<Option<(Key, Frame)>> {
        let key = chunk.in_layer(Layer::Poi);
        if exactly && found.untouched.contains(&key) {
            return self.restore_points(chunk, found);
        }
        found.recorder.points_frame(chunk, |points| {
            points.invalidate(changed, is_replaced);
            let frame = self.played().changes.get(&key).or_else(|| self.edit.changes.get(&key));
            let old = frame.map(|frame| load(&frame.before)).transpose()?.flatten();
            if let Some(Ok(old)) = old.as_ref().map(Points::open) {
                points.restore(old, changed);
            }
            Ok(())
        })
    }

    /// An extent that the new cassette may hold: the same one if it is the original's, else a copy.
    fn reuse_or_copy(
        &self,
        side: &Option<Extent>,
        recorder: &Recorder<'_>,
    ) -> Result<Option<Extent>> {
        match (side, self.original) {
            (Some(extent), Some(original)) if !Arc::ptr_eq(&extent.spool, original) => {
                Ok(Some(extent.copy_to(&recorder.spool)?))
            }
            _ => Ok(side.clone()),
        }
    }
}

/// The frames that take back a change of which any part may have reached the world, and what they
/// leave alone.
pub(crate) fn roll_back(world: &World, change: &Frames) -> Result<(Frames, Tally)> {
    // The cassettes are deleted after a rollback, so whatever it skipped in such a file could never
    // be restored.
    let Frames { changes, whole, .. } = change;
    let files = changes.keys().map(Key::file).chain(whole.records.keys().cloned());
    let files = files.filter(|file| !whole.region_files.contains_key(file));
    world.check_region_files(files).map_err(Error::UnreadableRegion)?;
    let mut reached = change.clone();
    reached.changes.par_iter_mut().try_for_each(|(key, frame)| -> Result<()> {
        if Fingerprint::of_read(world.store().read(key))? == Fingerprint::of(&frame.before) {
            frame.after = frame.before.clone();
        }
        Ok(())
    })?;
    let replay = Replay {
        edit: Cow::Owned(reached),
        latest: None,
        original: None,
        unfinished: Some(change),
        policy: ConflictPolicy::Spare,
        merged: None,
        rescued: RescuedBlocks::default(),
    };
    let base = Frames::default();
    let mut recorder = Recorder::new(world, &base, Spool::new(Spill::Temporary));
    recorder.is_rollback = true;
    let tally = replay.record(&mut recorder, None, &Progress::default())?;
    Ok((recorder.frames, tally))
}
