//! The records of an undo or a redo that does more than take an entry away or bring it back.

use super::LogRecord;
use super::change::Change;
use super::edits::ChunkChanges;
use crate::cassette::{Fingerprint, Frame, Frames};
use crate::{Result, Way};
use chunkwright_chunk::Layer;
use chunkwright_world::{Key, Progress, World};

/// One undo or redo gets at most this many records. Larger work that it overwrites was made by
/// command, and is still in its own builder's history.
const MAX_RECORDS: usize = 10_000;

/// Collects the records of one undo or redo of any number of entries.
pub(crate) struct ReplayRecords<'a> {
    world: &'a World,
    command: &'a str,
    progress: &'a Progress,
    pub(crate) records: Vec<LogRecord>,
}

impl<'a> ReplayRecords<'a> {
    pub(crate) fn new(world: &'a World, command: &'a str, progress: &'a Progress) -> Self {
        Self { world, command, progress, records: Vec::new() }
    }

    /// Records all that `played` changes.
    pub(crate) fn add_all(&mut self, played: &Frames) -> Result<()> {
        ChunkChanges::keys(played).iter().try_for_each(|key| self.add(played, key, |_| Ok(())))
    }

    /// Records the later work that `played` overwrites, which is the frames of `edit` played this
    /// way.
    pub(crate) fn add_overwritten(
        &mut self,
        played: &Frames,
        edit: &Frames,
        way: Way,
    ) -> Result<()> {
        let expected_side = usize::from(way == Way::Undo);
        let is_as_expected = |key: &Key| {
            let side = |it: &Frame, side| Fingerprint::of([&it.before, &it.after][side]);
            played.changes.get(key).is_none_or(|found| {
                edit.changes.get(key).is_some_and(|own| side(own, expected_side) == side(found, 0))
            })
        };
        for key in &ChunkChanges::keys(played) {
            if is_as_expected(key) && is_as_expected(&key.in_layer(Layer::Entities)) {
                continue;
            }
            let world = self.world;
            self.add(played, key, |changes| {
                let own = ChunkChanges::of(world, edit, key)?;
                if let Some(([found, _], sides)) = changes.chunks.as_ref().zip(own.chunks.as_ref())
                {
                    let later = found.differences(&sides[expected_side]);
                    changes.blocks = &changes.blocks & &later.map_err(|it| key.problem(it))?;
                }
                let turned = |it: Change| if way == Way::Undo { it.reversed() } else { it };
                let own = Vec::from_iter(own.entities.into_iter().map(turned));
                changes.entities.retain(|change| !own.contains(change));
                Ok(())
            })?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        played: &Frames,
        key: &Key,
        narrow: impl FnOnce(&mut ChunkChanges<'_>) -> Result<()>,
    ) -> Result<()> {
        self.progress.check()?;
        let room @ 1.. = MAX_RECORDS - self.records.len() else { return Ok(()) };
        let mut changes = ChunkChanges::of(self.world, played, key)?;
        narrow(&mut changes)?;
        for change in changes.each(&changes.blocks).take(room) {
            self.records.push(LogRecord::of_change(&key.dimension, &change?, Some(self.command)));
        }
        Ok(())
    }
}
