//! Changing the entities of one chunk, for an edit and for an undo alike.

use crate::cassette::{Effect, Frame};
use crate::entity_changes::EntityCounter;
use crate::outcome::Tally;
use crate::recorder::Recorder;
use crate::{Canvas, Result};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Chunk, Entities, Layer, Record, checksum, entity};
use chunkwright_convert::{Converter, Losses};
use chunkwright_geom::{Axis, BlockPos, Bounds, ChunkPos, Height, Seed};
use chunkwright_nbt::Compound;
use chunkwright_world::Key;
use rustc_hash::FxHashSet;

impl<'a> Canvas<'a> {
    /// All the chunk's entities with the changes so far, each with the version that it is in.
    pub fn entities(&mut self) -> Result<impl Iterator<Item = (DataVersion, &Compound)>> {
        Ok(self.entity_buffer()?.0.entities.iter())
    }

    /// Adds an entity of the version `from`, whose `Pos` must be writable, and says whether it did.
    ///
    /// It keeps its UUID, so give a copy [a new one](entity::set_uuid); one that has none gets one.
    /// Whatever has to be left out becomes a warning.
    pub fn add_entity(&mut self, data: Compound, from: DataVersion) -> Result<bool> {
        let Some(pos) = entity::block_of(&data).filter(|&pos| self.may_change_entity_at(pos))
        else {
            self.tally.note("entities left out, as they lie outside what may be changed".into(), 1);
            return Ok(false);
        };
        let seed = self.seed;
        let (entity_buffer, tally) = self.entity_buffer()?;
        let is_added = entity_buffer.add(data, from, seed, &mut tally.losses);
        self.moves.extend(is_added.then_some(pos));
        Ok(is_added)
    }

    /// Removes the entities at writable positions that `goes` picks, with their passengers, and
    /// says how many it picked.
    pub fn remove_entities(&mut self, mut goes: impl FnMut(&Compound) -> bool) -> Result<usize> {
        let (may_change, mut gone) = (self.entity_filter(), Vec::new());
        let EntityBuffer { entities, counter, .. } = self.entity_buffer()?.0;
        for (_, list) in entities.lists_mut() {
            list.retain(|data| {
                let pos = entity::block_of(data).filter(|&pos| may_change(pos) && goes(data));
                if let Some(pos) = pos {
                    gone.push(pos);
                    counter.removed(data);
                }
                pos.is_none()
            });
        }
        self.moves.extend(&gone);
        Ok(gone.len())
    }

    /// Hands `replace` each entity whose [anchor](Self::entity_anchor) is writable, with its passengers
    /// inside and with its version. The entities that it returns take that one's place; `None` keeps it.
    pub fn replace_entities(
        &mut self,
        mut replace: impl FnMut(DataVersion, &Compound) -> Option<Vec<Compound>>,
    ) -> Result<()> {
        let (chunk, writable, mut places) = (self.chunk(), self.writable(), Vec::new());
        let EntityBuffer { entities, counter, .. } = self.entity_buffer()?.0;
        let mut versions = Vec::from_iter(entities.iter().map(|(version, _)| version)).into_iter();
        for (_, list) in entities.lists_mut() {
            for (old, version) in std::mem::take(list).into_iter().zip(&mut versions) {
                let anchor = Self::entity_anchor(&old, chunk.pos(), chunk.height());
                let Some(new) = writable.contains(anchor).then(|| replace(version, &old)).flatten()
                else {
                    list.push(old);
                    continue;
                };
                places.push(anchor);
                counter.removed(&old);
                new.iter().for_each(|entity| counter.added(entity));
                list.extend(new);
            }
        }
        self.moves.extend(places);
        Ok(())
    }

    /// The block nearest to an entity in the chunk that stores it. An entity has one even if it
    /// lies outside that chunk or has no position.
    pub fn entity_anchor(data: &Compound, chunk: ChunkPos, height: Height) -> BlockPos {
        let Bounds { min, max } = chunk.bounds(height);
        let BlockPos { x, y, z } = entity::block_of(data).unwrap_or(min);
        BlockPos::new(x.clamp(min.x, max.x), y.clamp(min.y, max.y), z.clamp(min.z, max.z))
    }

    /// Whether the [nearest block](nearest_block) to an entity at `pos` is writable.
    pub(crate) fn may_change_entity_at(&self, pos: BlockPos) -> bool {
        self.entity_filter()(pos)
    }

    fn entity_filter(&self) -> impl Fn(BlockPos) -> bool + use<'a> {
        let (chunk, writable) = (self.chunk(), self.writable());
        move |pos| {
            pos.chunk() == chunk.pos() && writable.contains(nearest_block(pos, chunk.height()))
        }
    }

    fn entity_buffer(&mut self) -> Result<(&mut EntityBuffer, &mut Tally)> {
        let entity_buffer = match self.entity_buffer.take() {
            Some(entity_buffer) => entity_buffer,
            None => EntityBuffer::read(self.recorder, self.key, Some(self.chunk()))?,
        };
        Ok((self.entity_buffer.insert(entity_buffer), self.tally))
    }
}

/// The block that decides whether an entity may be changed. An entity above or below the world
/// goes by the highest or lowest block of its column.
pub(crate) fn nearest_block(pos: BlockPos, height: Height) -> BlockPos {
    pos.with(Axis::Y, pos.y.clamp(height.min_y, height.max_y))
}

/// The entities of one chunk while they change.
#[derive(Debug)]
pub(crate) struct EntityBuffer {
    pub(crate) entities: Entities,
    pub(crate) counter: EntityCounter,
    /// Where the `entities` layer has them, and what it held.
    key: Key,
    record: Option<Record>,
    before: Vec<Compound>,
    /// The UUIDs in use: those of the stored entities, and those generated since.
    uuids: FxHashSet<u128>,
}

impl EntityBuffer {
    /// `chunk` is the terrain at `key`, if that is finished.
    pub(crate) fn read(recorder: &Recorder<'_>, key: &Key, chunk: Option<&Chunk>) -> Result<Self> {
        let key = key.in_layer(Layer::Entities);
        let record = recorder.read(&key)?;
        let entities = Entities::open(chunk, record.as_ref()).map_err(|it| key.problem(it))?;
        let before = entities.in_layer(Layer::Entities).to_vec();
        let uuids = entities.iter().filter_map(|(_, data)| entity::uuid_of(data)).collect();
        Ok(Self { entities, counter: EntityCounter::default(), key, record, before, uuids })
    }

    /// Adds an entity of the version `from`, and says whether the chunk can store it and it could
    /// be converted.
    pub(crate) fn add(
        &mut self,
        data: Compound,
        from: DataVersion,
        seed: Seed,
        losses: &mut Losses,
    ) -> bool {
        let Some((version, list)) = self.entities.list_for_new() else { return false };
        let Some(mut data) = Converter::new(from, version).entity(data, losses) else {
            return false;
        };
        identify(&mut data, seed, version, &mut self.uuids);
        self.counter.added(&data);
        list.push(data);
        true
    }

    /// The entities that are stored in the terrain record.
    pub(crate) fn inline(&self) -> Vec<Compound> {
        self.entities.in_layer(Layer::Terrain).to_vec()
    }

    /// The frame for the `entities` layer, if anything has changed there.
    pub(crate) fn frame(&self, recorder: &Recorder<'_>) -> Option<Result<(Key, Frame)>> {
        (self.entities.in_layer(Layer::Entities) != self.before).then(|| {
            let after = self.entities.to_record();
            recorder.frame(&self.key, self.record.as_ref(), after.as_ref(), Effect::default())
        })
    }
}

/// Gives a UUID to each that lacks one. Otherwise the game would pick a random one, and undo could
/// not find the entity.
///
/// The UUID depends only on the entity's own data and on identical entities at the same position.
/// So a copy gets the same UUID whether or not zones exclude other entities, and a leftover does
/// not duplicate it.
fn identify(data: &mut Compound, seed: Seed, version: DataVersion, taken: &mut FxHashSet<u128>) {
    let mut seed = seed.derive(checksum(&data.to_bytes()));
    if entity::uuid_of(data).is_none() {
        let uuid = |seed: Seed| u128::from(seed.derive(0).0) << 64 | u128::from(seed.derive(1).0);
        while !taken.insert(uuid(seed)) {
            seed = seed.derive(u64::MAX);
        }
        entity::set_uuid(data, uuid(seed), version);
    }
    let passengers = data.list_mut("Passengers").into_iter().flat_map(|it| it.compounds_mut());
    for (passenger, place) in passengers.zip(2..) {
        identify(passenger, seed.derive(place), version, taken);
    }
}
