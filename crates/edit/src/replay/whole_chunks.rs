//! Undoing the deletion or replacement of whole chunks.
//!
//! Nothing is merged. A chunk goes back in all its layers, or it is spared in all of them.

use super::{ConflictPolicy, Replay};
use crate::cassette::{Fingerprint, Frame, RegionFrame, WholeFrames, load};
use crate::outcome::Tally;
use crate::recorder::{Recorder, usable};
use crate::{Error, Result};
use chunkwright_chunk::{Chunk, Layer};
use chunkwright_world::{self as world, Extent, Key, Progress, RegionKey, Slot};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// One layer of a chunk that is to go back.
struct PlayedLayer {
    key: Key,
    /// It goes from this frame's `after` to its `before`.
    played: Frame,
    now: Option<Slot>,
}

impl PlayedLayer {
    /// Whether it is as the play left it, or as it was before.
    fn is_untouched(&self) -> Result<bool> {
        if self.holds(&self.played.after) || self.holds(&self.played.before) {
            return Ok(true);
        }
        // A tool may only have recompressed it.
        let both = load(&self.played.after)?.zip(self.now.as_ref());
        Ok(both.is_some_and(|(left, now)| {
            left.inflate().is_ok_and(|it| Ok(it) == now.record.inflate())
        }))
    }

    fn holds(&self, side: &Option<Extent>) -> bool {
        Fingerprint::of_record(self.now.as_ref().map(|slot| &slot.record)) == Fingerprint::of(side)
    }
}

impl Replay<'_> {
    /// The frames that take back the whole chunks of the play, but for those in replaced files.
    pub(super) fn take_back_whole_chunks(
        &self,
        recorder: &Recorder<'_>,
        progress: &Progress,
        tally: &mut Tally,
    ) -> Result<WholeFrames> {
        let (replaced_files, mut whole) = (self.replaced_files(), WholeFrames::default());
        let sources = [&self.played().whole, &self.edit.whole];
        let files = sources.iter().flat_map(|it| it.records.keys());
        let regions = BTreeSet::from_iter(files.map(|it| (&it.dimension, it.region)));
        progress.expect(self.whole_chunks().len() as usize);
        for (dimension, region) in regions {
            let files =
                Layer::ALL.map(|layer| RegionKey { dimension: dimension.clone(), layer, region });
            let files = Vec::from_iter(files.into_iter().filter(|it| !replaced_files.contains(it)));
            let listed =
                sources.iter().flat_map(|it| files.iter().filter_map(|file| it.records.get(file)));
            let slots =
                BTreeSet::from_iter(listed.flat_map(|it| it.after.iter().map(|(slot, _)| slot)));
            let take_back = |&slot: &usize| {
                progress.step()?;
                let (mut tally, keys) = (Tally::default(), files.iter().map(|file| file.key(slot)));
                match self.take_back_chunk(&Vec::from_iter(keys), sources, recorder, &mut tally) {
                    Err(Error::World(world::Error::Chunk(problem))) => {
                        tally.unsupported(problem, 0);
                        Ok((Vec::new(), tally))
                    }
                    frames => Ok((frames?, tally)),
                }
            };
            let mut by_file = BTreeMap::<_, Vec<_>>::new();
            for (frames, left_alone) in
                slots.par_iter().map(take_back).collect::<Result<Vec<_>>>()?
            {
                tally.add(left_alone);
                for (key, frame) in frames {
                    by_file.entry(key.file()).or_default().push((key.chunk.slot(), frame));
                }
            }
            for (file, frames) in by_file {
                let mut frame = RegionFrame::from_iter(frames);
                self.edit.whole.records.get(&file).into_iter().for_each(|it| frame.share_with(it));
                whole.records.insert(file, frame);
            }
        }
        Ok(whole)
    }

    /// The frames for the layers of one chunk, as the first of `sources` that has any of them says.
    fn take_back_chunk(
        &self,
        keys: &[Key],
        sources: [&WholeFrames; 2],
        recorder: &Recorder<'_>,
        tally: &mut Tally,
    ) -> Result<Vec<(Key, Frame)>> {
        let source = sources.into_iter().find(|it| keys.iter().any(|key| it.get(key).is_some()));
        let (mut layers, mut touched) = (Vec::new(), None);
        for (key, played) in keys.iter().filter_map(|key| Some((key, source?.get(key)?))) {
            let layer = PlayedLayer { key: key.clone(), played, now: recorder.read_slot(key)? };
            if layer.is_untouched()? || self.policy != ConflictPolicy::Spare {
                layers.push(layer);
            } else {
                touched.get_or_insert(layer);
            }
        }
        tally.usable += 1;
        if let Some(layer) = touched {
            self.spare(&layer, recorder, tally)?;
            // A crash can leave the layers in different states, so a rollback takes each by itself.
            if self.unfinished.is_none() {
                return Ok(Vec::new());
            }
        }
        if layers.iter().all(|layer| layer.holds(&layer.played.before)) {
            return Ok(Vec::new());
        }
        let frame = |PlayedLayer { key, played, now }| {
            let before = self.keep_slot(now.as_ref(), &played.after, recorder)?;
            Ok((key, Frame::whole(before, self.reuse_or_copy(&played.before, recorder)?)))
        };
        layers.into_iter().map(frame).collect()
    }

    /// An extent for what a slot holds `now`. It is not copied if it is the `expected` record.
    pub(super) fn keep_slot(
        &self,
        now: Option<&Slot>,
        expected: &Option<Extent>,
        recorder: &Recorder<'_>,
    ) -> Result<Option<Extent>> {
        let Some(now) = now else { return Ok(None) };
        if Fingerprint::of_record(Some(&now.record)) != Fingerprint::of(expected) {
            return Ok(Some(recorder.spool.put_slot(now)?));
        }
        Ok(self
            .reuse_or_copy(expected, recorder)?
            .map(|it| Extent { timestamp: now.timestamp, ..it }))
    }

    /// Counts a chunk that stays as it is, since `layer` holds later work.
    fn spare(&self, layer: &PlayedLayer, recorder: &Recorder<'_>, tally: &mut Tally) -> Result<()> {
        let (world, key) = (recorder.world, layer.key.in_layer(Layer::Terrain));
        tally.skipped.conflict += key.chunk.bounds(world.height(&key.dimension)?).volume();
        let what = match layer.played.after {
            None => "deleted chunks that have been generated anew",
            Some(_) => "chunks that have changed since",
        };
        tally.note(format!("{what}, which --whole-chunks restores"), 1);

        // The history is about to forget a chunk that a forced replay overwrote.
        let overwritten =
            self.latest.filter(|it| it.insisted).and_then(|it| it.frames.whole.get(&key));
        let original = self.edit.whole.get(&key).map(|frame| Fingerprint::of(&frame.before));
        let Some(frame) = overwritten.filter(|it| Some(Fingerprint::of(&it.before)) != original)
        else {
            return Ok(());
        };
        let open = |record: world::Result<Option<_>>| {
            usable(record.and_then(|record| world.open_chunk(&key, record.as_ref())))
        };
        let Some(lost) = open(load(&frame.before))? else { return Ok(()) };
        let now = open(recorder.read(&key))?;
        let now = now.unwrap_or_else(|| Chunk::blank(key.chunk, lost.version(), lost.height()));
        let positions = lost.differences(&now).map_err(|fault| key.problem(fault))?;
        self.rescued.keep(&key, &lost, &positions)
    }
}
