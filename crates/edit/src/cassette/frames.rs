//! What a cassette knows about each record.

use crate::Result;
use chunkwright_chunk::{ChunkMask, Layer, Record, Rewritten, checksum};
use chunkwright_geom::{Bounds, ChunkPos};
use chunkwright_world::{self as world, Extent, Key, Progress, World};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

/// The records that one change touched, and those that it depended on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frames {
    pub(crate) changes: BTreeMap<Key, Frame>,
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

/// Tells records apart without holding them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Fingerprint {
    Absent,
    Unreadable,
    Of(u64),
}

impl Frames {
    /// The same change, the other way round.
    pub(crate) fn reversed(&self) -> Self {
        let changes = self.changes.iter().map(|(key, frame)| (key.clone(), frame.reversed()));
        Self { changes: changes.collect(), neighbour_checksums: self.neighbour_checksums.clone() }
    }

    /// Adds a frame that follows those that are here.
    pub(crate) fn push(&mut self, key: Key, later: Frame) {
        match self.changes.entry(key) {
            Entry::Vacant(entry) => drop(entry.insert(later)),
            Entry::Occupied(entry) => {
                let frame = entry.into_mut();
                frame.after = later.after;
                frame.effect = frame.effect.then(later.effect);
            }
        }
    }

    /// Adds a change that follows this one.
    pub(crate) fn append(&mut self, later: &Self) {
        later.changes.iter().for_each(|(key, frame)| self.push(key.clone(), frame.clone()));
        for (key, &fingerprint) in &later.neighbour_checksums {
            self.neighbour_checksums.entry(key.clone()).or_insert(fingerprint);
        }
    }

    /// Counts the blocks anew wherever several changes may have overlapped.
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

    /// In how many chunks the terrain differs by more than its light.
    pub(crate) fn chunks(&self) -> u64 {
        self.terrain().filter(|(_, frame)| frame.effect.is_real()).count() as u64
    }

    /// The terrain frames.
    pub(crate) fn terrain(&self) -> impl Iterator<Item = (&Key, &Frame)> {
        self.changes.iter().filter(|(key, _)| key.layer == Layer::Terrain)
    }

    /// The records that differ afterwards, as the store takes them.
    pub(crate) fn results(&self) -> impl Iterator<Item = (Key, Option<Extent>)> {
        let changed = self.changes.iter().filter(|(_, frame)| !frame.is_idle());
        changed.map(|(key, frame)| (key.clone(), frame.after.clone()))
    }

    /// Reads a record as it is after this change.
    pub(crate) fn read(&self, world: &World, key: &Key) -> world::Result<Option<Record>> {
        self.changes.get(key).map_or_else(|| world.store().read(key), |frame| load(&frame.after))
    }

    /// What `key` held after this change, if that is known.
    pub(crate) fn left(&self, key: &Key) -> Option<Fingerprint> {
        let changed = self.changes.get(key).map(|frame| Fingerprint::of(&frame.after));
        changed.or_else(|| self.neighbour_checksums.get(key).copied())
    }
}

impl Frame {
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

    /// The fingerprint of what reading a record gave. Only the disk's errors stay errors.
    pub(crate) fn of_read(read: world::Result<Option<Record>>) -> Result<Self> {
        match read {
            Ok(record) => Ok(Self::of_record(record.as_ref())),
            Err(world::Error::Chunk(_)) => Ok(Self::Unreadable),
            Err(error) => Err(error.into()),
        }
    }
}
