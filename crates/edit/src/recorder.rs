//! Making a cassette, for an edit and for an undo alike.

use crate::cassette::{Effect, Fingerprint, Frame, Frames, load};
use crate::sandbox::Written;
use crate::{Error, Result};
use chunkwright_chunk::poi::Points;
use chunkwright_chunk::{Layer, Record};
use chunkwright_world::{self as world, DimensionId, Extent, Key, Progress, Slot, Spool, World};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

/// A cassette that is being recorded. Its records are on the spool; the world does not see them.
#[derive(Debug)]
pub(crate) struct Recorder<'a> {
    pub(crate) world: &'a World,
    /// Changes that come before this one, but are not in the store yet.
    base: &'a Frames,
    pub(crate) spool: Arc<Spool>,
    pub(crate) frames: Frames,
    /// Kept only for a sandbox.
    pub(crate) written: Option<Written>,
    /// A rollback must also change a file whose header the interrupted save has left partly zeroed.
    pub(crate) is_rollback: bool,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(world: &'a World, base: &'a Frames, spool: Arc<Spool>) -> Self {
        Self { world, base, spool, frames: Frames::default(), written: None, is_rollback: false }
    }

    /// Reads a record as it is after the frames so far. One that may not be changed counts as
    /// damaged, so that every edit, undo and redo leaves it alone.
    pub(crate) fn read(&self, key: &Key) -> world::Result<Option<Record>> {
        match self.recorded_slot(key) {
            Some(slot) => slot?.map(|slot| slot.into_record(key)).transpose(),
            None => self.check_changeable(key).and_then(|()| self.world.store().read(key)),
        }
    }

    /// Reads all that a slot holds after the frames so far, even if that is damaged.
    pub(crate) fn read_slot(&self, key: &Key) -> world::Result<Option<Slot>> {
        let stored = || self.check_changeable(key).and_then(|()| self.world.store().read_slot(key));
        self.recorded_slot(key).unwrap_or_else(stored)
    }

    /// Fails for a record that the store protects until its file is repaired.
    pub(crate) fn check_changeable(&self, key: &Key) -> world::Result<()> {
        if self.is_rollback { Ok(()) } else { self.world.store().check_changeable(key) }
    }

    fn recorded_slot(&self, key: &Key) -> Option<world::Result<Option<Slot>>> {
        self.frames.slot(self.world, key).or_else(|| self.base.slot(self.world, key))
    }

    /// Reads a file of the world as it is after the frames so far.
    pub(crate) fn read_file(&self, path: &Path) -> world::Result<Option<Vec<u8>>> {
        let store = self.world.store();
        let (name, region) = (store.name_of(path)?, store.region_at(path));
        for Frames { changes, whole, .. } in [&self.frames, self.base] {
            let frame = match &region {
                Some(file) if whole.restores_file(file) => whole.region_files.get(file),
                Some(file)
                    if whole.records.contains_key(file)
                        || file.keys().any(|key| changes.contains_key(&key)) =>
                {
                    return Err(world::Error::Unsaved(path.to_owned()));
                }
                _ => whole.files.get(&name),
            };
            if let Some(frame) = frame {
                return frame.after.as_ref().map(Extent::load_bytes).transpose();
            }
        }
        store.read_file(path)
    }

    /// The keys of one layer of a dimension that may have a record after the frames so far.
    pub(crate) fn keys(&self, dimension: &DimensionId, layer: Layer) -> Result<BTreeSet<Key>> {
        let unstored = [self.base, &self.frames]
            .into_iter()
            .flat_map(|frames| frames.changes.keys().cloned().chain(frames.whole.changed_keys()));
        let mut keys: BTreeSet<_> =
            unstored.filter(|key| key.layer == layer && key.dimension == *dimension).collect();
        for region in self.world.store().regions(dimension, layer)? {
            let chunks = self.world.store().chunks(dimension, layer, region)?;
            keys.extend(chunks.iter().map(|it| Key::terrain(dimension, it.0).in_layer(layer)));
        }
        Ok(keys)
    }

    /// Spools the change of `key` from what [`read`](Self::read) gave to `after`. Any thread may do
    /// that; the frame counts once it is pushed.
    pub(crate) fn frame(
        &self,
        key: &Key,
        before: Option<&Record>,
        after: Option<&Record>,
        effect: Effect,
    ) -> Result<(Key, Frame)> {
        let before = match self.frames.changes.get(key) {
            Some(earlier) => earlier.after.clone(),
            None => self.put(before)?,
        };
        Ok((key.clone(), Frame { before, after: self.put(after)?, effect }))
    }

    pub(crate) fn put(&self, record: Option<&Record>) -> Result<Option<Extent>> {
        Ok(record.map(|record| self.spool.put(record)).transpose()?)
    }

    pub(crate) fn put_bytes(&self, contents: Option<&[u8]>) -> Result<Option<Extent>> {
        Ok(contents.map(|bytes| self.spool.put_bytes(bytes)).transpose()?)
    }

    /// The frame for a change to the points of interest of `chunk`, if it changes anything. Damaged
    /// ones stay as they are, since the game scans for them anew.
    pub(crate) fn points_frame(
        &self,
        chunk: &Key,
        change: impl FnOnce(&mut Points) -> Result<()>,
    ) -> Result<Option<(Key, Frame)>> {
        let key = chunk.in_layer(Layer::Poi);
        let Some(record) = usable(self.read(&key))? else { return Ok(None) };
        let Ok(old) = Points::open(&record) else { return Ok(None) };
        let mut new = old.clone();
        change(&mut new)?;
        let frame = || self.frame(&key, Some(&record), Some(&new.to_record()), Effect::default());
        (new != old).then(frame).transpose()
    }

    pub(crate) fn push(&mut self, frames: impl IntoIterator<Item = (Key, Frame)>) {
        frames.into_iter().for_each(|(key, frame)| self.frames.push(key, frame));
    }

    /// Rebases the frames onto the records that the store holds now. A neighbouring edit may have
    /// cleared a locked chunk's light, which then stays cleared. Any other difference is an error.
    pub(crate) fn rebase(&mut self) -> Result<()> {
        let rebase = |(key, frame): (&Key, &Frame)| {
            let now = usable(self.world.store().read(key))?;
            if Fingerprint::of_record(now.as_ref()) == Fingerprint::of(&frame.before) {
                return Ok(None);
            }
            let clear_light = |side| self.clear_light(key, load(side)?.as_ref());
            if key.layer != Layer::Terrain || now.is_none() || clear_light(&frame.before)? != now {
                return Err(Error::StaleRead);
            }
            let after =
                self.put(clear_light(&frame.after)?.as_ref())?.or_else(|| frame.after.clone());
            Ok(Some((key.clone(), Frame { before: self.put(now.as_ref())?, after, ..*frame })))
        };
        let rebased: Vec<_> = self.frames.changes.par_iter().map(rebase).collect::<Result<_>>()?;
        self.frames.changes.extend(rebased.into_iter().flatten());
        Ok(())
    }

    /// Clears the light of the neighbours that the changes can affect, unless `is_settled` says
    /// that it is still valid. Then records the checksums of the unchanged records around.
    pub(crate) fn finish(
        &mut self,
        progress: &Progress,
        is_settled: impl Fn(&Key) -> bool,
    ) -> Result<()> {
        let in_reach = self.frames.terrain().flat_map(|(key, it)| it.effect.reach.around(key));
        let has_new_blocks =
            |key: &Key| self.frames.changes.get(key).is_some_and(|frame| frame.effect.blocks > 0);
        let stale: BTreeSet<_> =
            in_reach.filter(|it| !has_new_blocks(it) && !is_settled(it)).collect();
        progress.expect(stale.len());
        let clear_light = |key| {
            progress.step()?;
            let lit = usable(self.read(key))?;
            let frame = |dark| self.frame(key, lit.as_ref(), Some(&dark), Effect::default());
            self.clear_light(key, lit.as_ref())?.map(frame).transpose()
        };
        let cleared: Vec<_> = stale.par_iter().map(clear_light).collect::<Result<_>>()?;
        self.push(cleared.into_iter().flatten());

        let beside = self.frames.terrain().flat_map(|(key, frame)| {
            let points = frame.effect.is_real().then(|| key.in_layer(Layer::Poi));
            key.neighbours().into_iter().chain(points)
        });
        let beside: BTreeSet<_> =
            beside.filter(|it| !self.frames.changes.contains_key(it)).collect();
        let checksum_of = |key: Key| {
            progress.check()?;
            Fingerprint::of_read(self.read(&key)).map(|print| (key, print))
        };
        self.frames.neighbour_checksums =
            beside.into_par_iter().map(checksum_of).collect::<Result<_>>()?;
        Ok(())
    }

    /// The record without its light, if it is a finished chunk that has any.
    pub(crate) fn clear_light(&self, key: &Key, record: Option<&Record>) -> Result<Option<Record>> {
        let Some(chunk) = usable(self.world.open_chunk(key, record))? else { return Ok(None) };
        // A damaged chunk is never rewritten, and some damage shows only in its blocks.
        if !chunk.is_lit() || chunk.verify().is_err() {
            return Ok(None);
        }
        Ok(chunk.without_light().map_err(|cause| key.refusal(cause))?)
    }
}

/// Treats a corrupt or unsupported chunk as missing.
pub(crate) fn usable<T>(read: world::Result<Option<T>>) -> Result<Option<T>> {
    match read {
        Err(world::Error::Chunk(_)) => Ok(None),
        read => Ok(read?),
    }
}
