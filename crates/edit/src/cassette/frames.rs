//! The frames of a cassette: each record before and after a change.

use super::{RegionFrame, WholeFrames};
use crate::Result;
use crate::world_chunks::WorldChunks;
use chunkwright_chunk::{ChunkMask, Layer, Record, Rewritten, checksum};
use chunkwright_geom::{Bounds, ChunkPos};
use chunkwright_world::{
    self as world, Changes, Extent, FileName, Key, Progress, RegionKey, Slot, World,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

/// The records that one change touched, and those that it depended on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frames {
    /// The records that an undo can merge position by position.
    pub(crate) changes: BTreeMap<Key, Frame>,
    /// All other records, and files. A record that is changed in both ways is only here.
    pub(crate) whole: WholeFrames,
    /// Unchanged records beside the changed ones: neighbours, and points of interest. Old light is
    /// right only while these are as they were.
    pub(crate) neighbour_checksums: BTreeMap<Key, Fingerprint>,
}

/// One record, before and after. `None` is "absent".
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub(crate) before: Option<Extent>,
    pub(crate) after: Option<Extent>,
    pub(crate) effect: Effect,
}

/// What differs between the two sides of a terrain frame, so that playing it needs no decoding.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Effect {
    /// The positions with another block or block entity.
    pub(crate) blocks: u32,
    /// The positions in another biome.
    pub(crate) biomes: u32,
    pub(crate) reach: Reach,
    /// Whether more differs than blocks, the light that goes with them, and biomes.
    pub(crate) otherwise: bool,
    /// Whether the counts are sums over several changes, which may overlap.
    #[serde(skip)]
    pub(crate) summed: bool,
}

/// The neighbours whose light a change can affect: a bit for each of [`ChunkPos::neighbours`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reach(u8);

/// Identifies a record's contents by checksum, so that they need not stay in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Fingerprint {
    Absent,
    Unreadable,
    Of(u64),
}

impl Frames {
    /// The inverse change, with the two sides swapped.
    pub(crate) fn reversed(&self) -> Self {
        let changes = self.changes.iter().map(|(key, frame)| (key.clone(), frame.reversed()));
        let (whole, neighbour_checksums) =
            (self.whole.reversed(), self.neighbour_checksums.clone());
        Self { changes: changes.collect(), whole, neighbour_checksums }
    }

    /// Whether it has no frame.
    pub(crate) fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.whole.is_empty()
    }

    /// Adds a frame that follows those that are here.
    pub(crate) fn push(&mut self, key: Key, later: Frame) {
        if self.whole.get(&key).is_none() {
            return push(&mut self.changes, key, later);
        }
        self.whole.edited.extend(later.is_edit(key.layer).then(|| key.clone()));
        self.whole.records.entry(key.file()).or_default().push(key.chunk.slot(), later);
    }

    /// Adds frames of whole records that follow those that are here.
    pub(crate) fn push_region(&mut self, file: RegionKey, later: &RegionFrame) {
        let mut earlier = Vec::new();
        for (slot, _) in
            later.after.iter().take_while(|_| !self.changes.is_empty()).collect::<Vec<_>>()
        {
            if let Some((key, frame)) = self.changes.remove_entry(&file.key(slot)) {
                self.whole.edited.extend(frame.is_edit(key.layer).then_some(key));
                earlier.push((slot, frame));
            }
        }
        match self.whole.records.entry(file) {
            Entry::Vacant(entry) if earlier.is_empty() => drop(entry.insert(later.clone())),
            entry => {
                let (ours, frames) = (entry.or_default(), earlier.into_iter().chain(later.iter()));
                frames.for_each(|(slot, frame)| ours.push(slot, frame));
            }
        }
    }

    /// Adds a frame of a whole region file. One of its records must come with it.
    pub(crate) fn push_region_file(&mut self, file: RegionKey, later: Frame) {
        push(&mut self.whole.region_files, file, later);
    }

    /// Adds a frame of any other file.
    pub(crate) fn push_file(&mut self, name: FileName, later: Frame) {
        push(&mut self.whole.files, name, later);
    }

    /// Adds a change that follows this one.
    pub(crate) fn append(&mut self, later: &Self) {
        later.changes.iter().for_each(|(key, frame)| self.push(key.clone(), frame.clone()));
        let WholeFrames { records, region_files, files, edited } = &later.whole;
        records.iter().for_each(|(file, frame)| self.push_region(file.clone(), frame));
        region_files.iter().for_each(|(file, it)| self.push_region_file(file.clone(), it.clone()));
        files.iter().for_each(|(name, frame)| self.push_file(name.clone(), frame.clone()));
        self.whole.edited.unite(edited);
        for (key, &fingerprint) in &later.neighbour_checksums {
            self.neighbour_checksums.entry(key.clone()).or_insert(fingerprint);
        }
    }

    /// Recounts the blocks wherever several changes may have overlapped.
    pub(crate) fn recount(&mut self, world: &World, progress: &Progress) -> Result<()> {
        let summed = self.changes.par_iter_mut().filter(|(_, frame)| frame.effect.summed);
        summed.try_for_each(|(key, Frame { before, after, effect })| {
            progress.check()?;
            let open = |side: &Option<Extent>| world.open_chunk(key, load(side)?.as_ref());
            if let (Some(before), Some(after)) = (open(before)?, open(after)?) {
                effect.blocks = before.differences(&after).map_err(|it| key.problem(it))?.count();
                if effect.biomes > 0 {
                    effect.biomes = before.biome_differences(&after).unwrap_or_default().count();
                }
            }
            effect.summed = false;
            Ok(())
        })
    }

    /// How many positions hold another block or block entity.
    pub(crate) fn blocks(&self) -> u64 {
        self.changes.values().map(|frame| u64::from(frame.effect.blocks)).sum()
    }

    /// How many positions lie in another biome.
    pub(crate) fn biomes(&self) -> u64 {
        self.changes.values().map(|frame| u64::from(frame.effect.biomes)).sum()
    }

    /// In how many chunks the terrain differs by more than its light, or a record was replaced.
    pub(crate) fn chunks(&self) -> u64 {
        let changed = self.terrain().filter(|(_, frame)| frame.effect.is_real());
        changed.count() as u64 + self.whole.chunk_count()
    }

    /// The terrain frames.
    pub(crate) fn terrain(&self) -> impl Iterator<Item = (&Key, &Frame)> {
        self.changes.iter().filter(|(key, _)| key.layer == Layer::Terrain)
    }

    /// The chunks that count as edited by this change. One that was only generated does not.
    pub(crate) fn edited_chunks(&self) -> WorldChunks {
        let is_generated = |key: &Key| {
            let terrain = self.changes.get(&key.in_layer(Layer::Terrain));
            terrain.is_some_and(|frame| frame.before.is_none() && frame.effect.blocks == 0)
        };
        let edits =
            self.changes.iter().filter(|(key, it)| it.is_edit(key.layer) && !is_generated(key));
        let mut chunks = self.whole.edited.clone();
        chunks.extend(edits.map(|(key, _)| key.clone()));
        chunks
    }

    /// What differs afterwards, as the store takes it.
    pub(crate) fn results(&self) -> Changes {
        let changed = self.changes.iter().filter(|(_, frame)| !frame.is_idle());
        let mut results = self.whole.results();
        results.extend(changed.map(|(key, frame)| (key.clone(), frame.after.clone())));
        results
    }

    /// The slot of `key` after this change, or `None` if the change does not include it.
    pub(crate) fn slot(&self, world: &World, key: &Key) -> Option<world::Result<Option<Slot>>> {
        let after = match self.changes.get(key) {
            Some(frame) => frame.after.clone(),
            None => self.whole.get(key)?.after,
        };
        if self.whole.restores_file(&key.file()) {
            let path = world.store().region_path(&key.file());
            return Some(path.and_then(|path| Err(world::Error::Unsaved(path))));
        }
        Some(after.as_ref().map(Slot::load).transpose())
    }

    /// What `key` held after this change, if that is known.
    pub(crate) fn left(&self, key: &Key) -> Option<Fingerprint> {
        let changed = self.changes.get(key).map(|frame| Fingerprint::of(&frame.after));
        changed.or_else(|| self.neighbour_checksums.get(key).copied())
    }
}

/// Adds a frame that follows any that `frames` has under the same name.
fn push<K: Ord>(frames: &mut BTreeMap<K, Frame>, name: K, later: Frame) {
    match frames.entry(name) {
        Entry::Vacant(entry) => drop(entry.insert(later)),
        Entry::Occupied(entry) => {
            let frame = entry.into_mut();
            frame.after = later.after;
            frame.effect = frame.effect.then(later.effect);
        }
    }
}

impl Frame {
    /// A frame of something that is replaced whole, and so has no [`Effect`].
    pub(crate) fn whole(before: Option<Extent>, after: Option<Extent>) -> Self {
        Self { before, after, effect: Effect::default() }
    }

    /// Whether it changes the blocks, biomes or entities of a record in that layer.
    pub(crate) fn is_edit(&self, layer: Layer) -> bool {
        self.effect.is_real() || layer == Layer::Entities && !self.is_idle()
    }

    pub(crate) fn reversed(&self) -> Self {
        Self { before: self.after.clone(), after: self.before.clone(), effect: self.effect }
    }

    /// Whether both sides are the same.
    pub(crate) fn is_idle(&self) -> bool {
        Fingerprint::of(&self.before) == Fingerprint::of(&self.after)
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        Fingerprint::of(&self.before) == Fingerprint::of(&other.before)
            && Fingerprint::of(&self.after) == Fingerprint::of(&other.after)
    }
}

/// Reads one side of a frame.
pub(crate) fn load(side: &Option<Extent>) -> world::Result<Option<Record>> {
    side.as_ref().map(Extent::load).transpose()
}

impl Effect {
    pub(crate) fn of(changed: &ChunkMask, chunk: ChunkPos, otherwise: bool) -> Self {
        let reach = changed.bounds(chunk).map(Reach::of).unwrap_or_default();
        Self { blocks: changed.count(), biomes: 0, reach, otherwise, summed: false }
    }

    pub(crate) fn of_rewritten(new: &Rewritten, chunk: ChunkPos) -> Self {
        Self { biomes: new.changed_biomes, ..Self::of(&new.changed, chunk, new.changed_otherwise) }
    }

    /// Whether nothing differs but blocks and light.
    pub(crate) fn is_only_blocks(self) -> bool {
        !Self { blocks: 0, ..self }.is_real()
    }

    /// Whether more differs than light.
    pub(crate) fn is_real(self) -> bool {
        self.blocks > 0 || self.biomes > 0 || self.otherwise
    }

    fn then(self, later: Self) -> Self {
        Self {
            blocks: self.blocks.saturating_add(later.blocks),
            biomes: self.biomes.saturating_add(later.biomes),
            reach: Reach(self.reach.0 | later.reach.0),
            otherwise: self.otherwise || later.otherwise,
            summed: self.summed
                || later.summed
                || self.blocks > 0 && later.blocks > 0
                || self.biomes > 0 && later.biomes > 0,
        }
    }
}

impl Reach {
    /// Light loses a level with each block that it moves sideways.
    const LIGHT_RANGE: i32 = 15;

    /// `changed` lies in one chunk.
    fn of(changed: Bounds) -> Self {
        let gap =
            |low: i32, high: i32, chunk: i32| (chunk * 16 - high).max(low - chunk * 16 - 15).max(0);
        let Bounds { min, max } = changed;
        let near =
            |at: ChunkPos| gap(min.x, max.x, at.x) + gap(min.z, max.z, at.z) <= Self::LIGHT_RANGE;
        let neighbours = min.chunk().neighbours().into_iter().enumerate();
        Self(neighbours.fold(0, |bits, (bit, at)| bits | u8::from(near(at)) << bit))
    }

    /// The neighbours of `key` that are in reach.
    pub(crate) fn around(self, key: &Key) -> impl Iterator<Item = Key> + use<> {
        let neighbours = key.neighbours().into_iter().enumerate();
        neighbours.filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, key)| key)
    }
}

impl Fingerprint {
    pub(crate) fn of(side: &Option<Extent>) -> Self {
        side.as_ref().map_or(Self::Absent, |extent| Self::Of(extent.checksum))
    }

    pub(crate) fn of_record(record: Option<&Record>) -> Self {
        record.map_or(Self::Absent, |it| Self::Of(checksum(it.as_bytes())))
    }

    /// The fingerprint of what reading a record gave. Fails only for an I/O error.
    pub(crate) fn of_read(read: world::Result<Option<Record>>) -> Result<Self> {
        match read {
            Ok(record) => Ok(Self::of_record(record.as_ref())),
            Err(world::Error::Chunk(_)) => Ok(Self::Unreadable),
            Err(error) => Err(error.into()),
        }
    }
}
