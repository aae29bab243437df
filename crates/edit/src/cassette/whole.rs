//! The frames of chunks and files that are replaced whole, without being decoded.

use super::Frame;
use crate::Result;
use crate::world_chunks::WorldChunks;
use chunkwright_world::{
    Changes, Extent, FileName, Key, Progress, RegionKey, RegionRecords, Spool,
};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Records and files that an undo restores whole or not at all.
///
/// A deleted chunk takes 32 bytes for each record that it had, and clones share those.
#[derive(Clone, Debug, Default)]
pub(crate) struct WholeFrames {
    pub(crate) records: BTreeMap<RegionKey, RegionFrame>,
    /// Region files that are kept byte for byte, since their records alone do not describe them.
    ///
    /// A side with bytes is that file. A side without is the file that holds the region's `records`
    /// of that side, which list every slot.
    pub(crate) region_files: BTreeMap<RegionKey, Frame>,
    /// All other files.
    pub(crate) files: BTreeMap<FileName, Frame>,
    /// The chunks among the `records` that count as edited. Cassettes do not store this.
    pub(crate) edited: WorldChunks,
}

/// Records of one region file, before and after. Both sides list the same slots.
#[derive(Clone, Debug, Default)]
pub(crate) struct RegionFrame {
    pub(crate) before: Arc<RegionRecords>,
    pub(crate) after: Arc<RegionRecords>,
}

impl WholeFrames {
    pub(crate) fn is_empty(&self) -> bool {
        self.records.is_empty() && self.region_files.is_empty() && self.files.is_empty()
    }

    pub(crate) fn reversed(&self) -> Self {
        let records = self.records.iter().map(|(file, RegionFrame { before, after })| {
            (file.clone(), RegionFrame { before: after.clone(), after: before.clone() })
        });
        let region_files = self.region_files.iter().map(|(file, it)| (file.clone(), it.reversed()));
        Self {
            records: records.collect(),
            region_files: region_files.collect(),
            files: self.files.iter().map(|(name, it)| (name.clone(), it.reversed())).collect(),
            edited: self.edited.clone(),
        }
    }

    /// Drops the files and regions whose sides are the same.
    pub(crate) fn drop_idle(&mut self) {
        let Self { records, region_files, files, .. } = self;
        records.retain(|file, frame| region_files.contains_key(file) || !frame.is_idle());
        files.retain(|_, frame| !frame.is_idle());
    }

    /// The frame of one record, if it is listed.
    pub(crate) fn get(&self, key: &Key) -> Option<Frame> {
        if self.records.is_empty() {
            return None;
        }
        self.records.get(&key.file())?.get(key.chunk.slot())
    }

    /// Whether a region ends up as a file that is kept byte for byte.
    pub(crate) fn restores_file(&self, file: &RegionKey) -> bool {
        self.region_files.get(file).is_some_and(|frame| frame.after.is_some())
    }

    /// The keys of all listed records.
    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        self.records.iter().flat_map(|(file, it)| it.after.iter().map(|(slot, _)| file.key(slot)))
    }

    /// The keys of the records that differ afterwards.
    pub(crate) fn changed_keys(&self) -> impl Iterator<Item = Key> {
        self.records.iter().flat_map(|(file, frame)| {
            let sides = frame.before.iter().zip(frame.after.iter());
            let sum = |side: Option<&Extent>| side.map(|it| it.checksum);
            let changed = sides.filter(move |(before, after)| sum(before.1) != sum(after.1));
            changed.map(|((slot, _), _)| file.key(slot))
        })
    }

    /// How many chunks differ afterwards, in any layer.
    pub(crate) fn chunk_count(&self) -> u64 {
        WorldChunks::from_iter(self.changed_keys()).len()
    }

    /// Whether a record or a region file that was there is removed or replaced.
    pub(crate) fn replaces_chunks(&self) -> bool {
        let records = self.records.values().flat_map(RegionFrame::iter).map(|(_, frame)| frame);
        let mut frames = records.chain(self.region_files.values().cloned());
        frames.any(|frame| frame.before.is_some() && !frame.is_idle())
    }

    /// How many files differ afterwards, apart from those in which only records changed.
    pub(crate) fn file_count(&self) -> u64 {
        let frames = self.files.values().chain(self.region_files.values());
        frames.filter(|frame| !frame.is_idle()).count() as u64
    }

    /// What differs afterwards, as the store takes it.
    pub(crate) fn results(&self) -> Changes {
        let records = self.records.iter().filter(|(file, _)| !self.restores_file(file));
        Changes {
            records: records.map(|(file, frame)| (file.clone(), frame.after.clone())).collect(),
            region_files: results(&self.region_files),
            files: results(&self.files),
        }
    }

    /// Copies all records and files to `spool`, and refers to the copies.
    pub(crate) fn copy_to(&mut self, spool: &Arc<Spool>, progress: &Progress) -> Result<()> {
        let copy = |side: Option<&Extent>| -> Result<_> {
            progress.check()?;
            Ok(side.map(|extent| extent.copy_to(spool)).transpose()?)
        };
        for side in self.records.values_mut().flat_map(|it| [&mut it.before, &mut it.after]) {
            let copies = side.iter().map(|(slot, extent)| Ok((slot, copy(extent)?)));
            *side = Arc::new(copies.collect::<Result<_>>()?);
        }
        let files = self.files.values_mut().chain(self.region_files.values_mut());
        for side in files.flat_map(|it| [&mut it.before, &mut it.after]) {
            *side = copy(side.as_ref())?;
        }
        Ok(())
    }
}

fn results<K: Ord + Clone>(frames: &BTreeMap<K, Frame>) -> BTreeMap<K, Option<Extent>> {
    let changed = frames.iter().filter(|(_, frame)| !frame.is_idle());
    changed.map(|(name, frame)| (name.clone(), frame.after.clone())).collect()
}

impl RegionFrame {
    pub(crate) fn get(&self, slot: usize) -> Option<Frame> {
        Some(Frame::whole(self.before.get(slot)?.cloned(), self.after.get(slot)?.cloned()))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, Frame)> {
        let sides = self.before.iter().zip(self.after.iter());
        sides.map(|((slot, before), (_, after))| {
            (slot, Frame::whole(before.cloned(), after.cloned()))
        })
    }

    /// Adds a frame that follows any that the slot has.
    pub(crate) fn push(&mut self, slot: usize, later: Frame) {
        if self.before.get(slot).is_none() {
            Arc::make_mut(&mut self.before).insert(slot, later.before);
        }
        Arc::make_mut(&mut self.after).insert(slot, later.after);
    }

    /// Shares each side's allocation with an equal side of `other`.
    pub(crate) fn share_with(&mut self, other: &Self) {
        for side in [&mut self.before, &mut self.after] {
            if let Some(equal) = [&other.before, &other.after].into_iter().find(|it| *it == side) {
                *side = equal.clone();
            }
        }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.iter().all(|(_, frame)| frame.is_idle())
    }
}

impl FromIterator<(usize, Frame)> for RegionFrame {
    fn from_iter<I: IntoIterator<Item = (usize, Frame)>>(frames: I) -> Self {
        let sides = frames.into_iter().map(|(slot, it)| ((slot, it.before), (slot, it.after)));
        let (before, after): (Vec<_>, Vec<_>) = sides.unzip();
        let collect = |side: Vec<_>| Arc::new(RegionRecords::from_iter(side));
        Self { before: collect(before), after: collect(after) }
    }
}
