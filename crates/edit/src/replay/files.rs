//! Undoing changes to whole files.
//!
//! The game rewrites `level.dat` and its like whenever it saves. So a file of NBT that has changed
//! since is merged: only the fields that the edit changed go back.

use super::{ConflictPolicy, Replay};
use crate::cassette::{Fingerprint, Frame, RegionFrame, WholeFrames};
use crate::outcome::Tally;
use crate::recorder::Recorder;
use crate::{Error, Result};
use chunkwright_nbt::{Compound, Value};
use chunkwright_world::folder::{dat_bytes, parse_dat};
use chunkwright_world::{self as world, Extent, RegionKey};
use std::collections::BTreeSet;
use std::path::Path;

impl Replay<'_> {
    pub(super) fn record_files(
        &self,
        recorder: &mut Recorder<'_>,
        tally: &mut Tally,
    ) -> Result<()> {
        let is_forced = self.policy != ConflictPolicy::Spare;
        // A forced replay also restores the fields that the latest play skipped as conflicts.
        let latest = self.latest.filter(|it| it.insisted || !is_forced);
        for (name, edit) in &self.edit.whole.files {
            let played = latest.and_then(|it| it.frames.whole.files.get(name)).unwrap_or(edit);
            let path = recorder.world.store().path_of(name);
            let (now, before) = (recorder.read_file(&path)?, bytes_of(&played.before)?);
            let after = bytes_of(&played.after)?;
            let parse = |bytes: &Option<Vec<u8>>| parse_dat(&path, bytes.as_ref()?).ok();
            let (new, conflicts) = match [&now, &before, &after].map(parse) {
                _ if now == after || now == before => (before, 0),
                [Some(old), Some(before), Some(after)] => {
                    let mut new = old.clone();
                    let conflicts = take_back_fields(&mut new, &before, &after, is_forced);
                    (if new == old { now.clone() } else { Some(dat_bytes(&new)) }, conflicts)
                }
                _ if is_forced => (before, 0),
                _ => (now.clone(), 1),
            };
            tally.usable += 1;
            count_conflicts(&name.to_string(), conflicts, tally);
            if new != now {
                let [before, after] = [now, new].map(|side| recorder.put_bytes(side.as_deref()));
                recorder.frames.push_file(name.clone(), Frame::whole(before?, after?));
            }
        }
        Ok(())
    }

    /// The region files that the edit replaced whole.
    pub(super) fn replaced_files(&self) -> BTreeSet<&RegionKey> {
        let files = self.edit.whole.region_files.iter().filter(|(_, frame)| has_bytes(frame));
        files.map(|(file, _)| file).collect()
    }

    /// Takes back the region files that were replaced whole, with their records.
    pub(super) fn record_region_files(
        &self,
        recorder: &mut Recorder<'_>,
        tally: &mut Tally,
    ) -> Result<()> {
        for file in self.replaced_files() {
            let sources = [&self.played().whole, &self.edit.whole];
            let has_file = |it: &&WholeFrames| it.region_files.get(file).is_some_and(has_bytes);
            let source = sources.into_iter().find(has_file).unwrap_or(&self.edit.whole);
            let (played, records) = (&source.region_files[file], source.records.get(file));
            let path = recorder.world.store().region_path(file)?;
            let records = records.cloned().unwrap_or_default();
            let is_done = match played.before {
                Some(_) => self.restore_region_file(file, &path, played, &records, recorder),
                None => self.restore_region_records(file, &path, played, &records, recorder),
            };
            match is_done {
                Err(Error::World(world::Error::Chunk(problem))) => tally.unsupported(problem, 0),
                is_done => {
                    tally.usable += 1;
                    count_conflicts(&path.display().to_string(), u64::from(!is_done?), tally);
                }
            }
        }
        Ok(())
    }

    /// Replaces a region's records with its old file. Returns false if later work conflicts.
    fn restore_region_file(
        &self,
        file: &RegionKey,
        path: &Path,
        played: &Frame,
        records: &RegionFrame,
        recorder: &mut Recorder<'_>,
    ) -> Result<bool> {
        match recorder.read_file(path) {
            Ok(now) if now == bytes_of(&played.before)? => return Ok(true),
            Ok(_) | Err(world::Error::Unsaved(_)) => {}
            Err(error) => return Err(error.into()),
        }
        let mut frames = Vec::new();
        for (slot, key) in file.keys().enumerate() {
            let (now, left) =
                (recorder.read_slot(&key)?, records.get(slot).and_then(|it| it.after));
            let is_untouched =
                Fingerprint::of_record(now.as_ref().map(|it| &it.record)) == Fingerprint::of(&left);
            if !is_untouched && self.policy == ConflictPolicy::Spare {
                return Ok(false);
            }
            frames.push((slot, Frame::whole(self.keep_slot(now.as_ref(), &left, recorder)?, None)));
        }
        let restoration = Frame::whole(None, self.reuse_or_copy(&played.before, recorder)?);
        recorder.frames.push_region(file.clone(), &RegionFrame::from_iter(frames));
        recorder.frames.push_region_file(file.clone(), restoration);
        Ok(true)
    }

    /// Replaces a region's old file with its records. Returns false if later work conflicts.
    fn restore_region_records(
        &self,
        file: &RegionKey,
        path: &Path,
        played: &Frame,
        records: &RegionFrame,
        recorder: &mut Recorder<'_>,
    ) -> Result<bool> {
        let now = recorder.read_file(path)?;
        let before = match self.policy {
            _ if now == bytes_of(&played.after)? => self.reuse_or_copy(&played.after, recorder)?,
            // In a rollback, this means that the save did not get as far as this file.
            ConflictPolicy::Spare => return Ok(self.unfinished.is_some()),
            _ => recorder.put_bytes(now.as_deref())?,
        };
        let frame = |(slot, frame): (_, Frame)| {
            Ok((slot, Frame::whole(None, self.reuse_or_copy(&frame.before, recorder)?)))
        };
        let records = records.iter().map(frame).collect::<Result<_>>()?;
        recorder.frames.push_region_file(file.clone(), Frame::whole(before, None));
        recorder.frames.push_region(file.clone(), &records);
        Ok(true)
    }
}

fn has_bytes(frame: &Frame) -> bool {
    frame.before.is_some() || frame.after.is_some()
}

fn bytes_of(side: &Option<Extent>) -> Result<Option<Vec<u8>>> {
    Ok(side.as_ref().map(Extent::load_bytes).transpose()?)
}

fn count_conflicts(file: &str, conflicts: u64, tally: &mut Tally) {
    tally.skipped.conflict += u128::from(conflicts);
    tally.note(format!("later changes to {file}, which only --force overwrites"), conflicts);
}

/// Gives `now` the value from `before` of each field that differs in `after`. Gives the count of
/// those that stay, because they have changed again.
fn take_back_fields(now: &mut Compound, before: &Compound, after: &Compound, force: bool) -> u64 {
    let added = after.iter().filter(|(name, _)| !before.contains(&name.to_str()));
    let mut conflicts = 0;
    for (name, _) in before.iter().chain(added) {
        let key = name.to_str();
        match (now.get_mut(&key), before.get(&key), after.get(&key)) {
            (now, old, new) if old == new || now.as_deref() == old => {}
            (
                Some(Value::Compound(now)),
                Some(Value::Compound(old)),
                Some(Value::Compound(new)),
            ) => {
                conflicts += take_back_fields(now, old, new, force);
            }
            (now, _, new) if now.as_deref() != new && !force => conflicts += 1,
            (_, Some(old), _) => drop(now.insert(name.clone(), old.clone())),
            (_, None, _) => drop(now.remove(&key)),
        }
    }
    conflicts
}
