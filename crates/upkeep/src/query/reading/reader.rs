//! The facts about one chunk, across its layers.

use std::collections::BTreeSet;

use chunkwright_blocks::{Biome, BlockKind, DataVersion};
use chunkwright_chunk::{Chunk, Fault, Layer, Record};
use chunkwright_geom::ChunkPos;
use chunkwright_world::{Error, Key, Problem, Result, Store};

use super::top_level::TopLevel;
use crate::query::names::Names;

/// Reads the facts about one chunk. A record is read and inflated when a fact first needs it.
///
/// A fact that cannot be read is an [`Error::Chunk`], which [`readable`] turns into `None`.
pub(crate) struct ChunkReader<'a> {
    store: &'a Store,
    key: Key,
    size: u64,
    terrain: Option<TopLevel>,
    /// The inner `None` is a chunk without such a record.
    entities: Option<Option<TopLevel>>,
}

/// A fact, or `None` if the chunk does not tell it. Other errors, such as the disk's, stay errors.
pub(crate) fn readable<T>(fact: Result<T>) -> Result<Option<T>> {
    match fact {
        Err(Error::Chunk(_)) => Ok(None),
        fact => fact.map(Some),
    }
}

impl<'a> ChunkReader<'a> {
    pub(super) fn new(store: &'a Store, key: Key, size: u64) -> Self {
        Self { store, key, size, terrain: None, entities: None }
    }

    pub(crate) fn pos(&self) -> ChunkPos {
        self.key.chunk
    }

    /// The bytes that its terrain, entities and points of interest take up.
    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    /// When its terrain was last written, in seconds since 1970.
    pub(crate) fn timestamp(&self) -> Result<u32> {
        self.store.timestamp(&self.key)?.ok_or_else(|| self.lacks("record"))
    }

    /// Its terrain, still compressed.
    pub(crate) fn record(&self) -> Result<Record> {
        self.store.read(&self.key)?.ok_or_else(|| self.lacks("record"))
    }

    /// The first top-level tag that has one of these names, if it is a whole number.
    pub(crate) fn integer(&mut self, names: &[&str]) -> Result<Option<i64>> {
        self.in_terrain(|tags| tags.integer(names))
    }

    /// A top-level number that every chunk has.
    pub(crate) fn required(&mut self, name: &str) -> Result<i64> {
        self.integer(&[name])?.ok_or_else(|| self.lacks(name))
    }

    /// Whether it is a chunk from before 1.18 that waits for its lower layers. Its status says that
    /// it is unfinished, yet it holds all that was built in it.
    pub(crate) fn is_being_upgraded(&mut self) -> Result<bool> {
        self.in_terrain(|tags| Ok(tags.get(&["below_zero_retrogen"])?.is_some()))
    }

    pub(crate) fn version(&mut self) -> Result<Option<DataVersion>> {
        self.in_terrain(TopLevel::version)
    }

    pub(crate) fn status(&mut self) -> Result<String> {
        self.in_terrain(TopLevel::status)
    }

    pub(crate) fn is_finished(&mut self) -> Result<bool> {
        self.in_terrain(TopLevel::is_finished)
    }

    pub(crate) fn blocks(&mut self) -> Result<Names> {
        self.in_terrain(TopLevel::blocks)
    }

    pub(crate) fn biomes(&mut self) -> Result<BTreeSet<Biome>> {
        self.in_terrain(TopLevel::biomes)
    }

    pub(crate) fn main_biome(&mut self) -> Result<Option<Biome>> {
        self.in_terrain(TopLevel::main_biome)
    }

    pub(crate) fn structure_references(&mut self) -> Result<Vec<(String, ChunkPos)>> {
        self.in_terrain(TopLevel::structure_references)
    }

    pub(crate) fn starts_structure(&mut self) -> Result<bool> {
        self.in_terrain(TopLevel::starts_structure)
    }

    pub(crate) fn block_entity_count(&mut self) -> Result<usize> {
        self.in_terrain(TopLevel::block_entity_count)
    }

    /// Its entities, without those that wait for it to be finished.
    pub(crate) fn entity_count(&mut self) -> Result<usize> {
        let inline = self.in_terrain(TopLevel::entity_count)? - self.proto_entity_count()?;
        Ok(inline + self.in_entities(TopLevel::entity_count)?)
    }

    /// The entities that the game will add once it has finished the chunk.
    pub(crate) fn proto_entity_count(&mut self) -> Result<usize> {
        if self.is_finished()? { Ok(0) } else { self.in_terrain(TopLevel::entity_count) }
    }

    pub(crate) fn entity_types(&mut self) -> Result<Names> {
        let mut types = self.in_terrain(TopLevel::entity_types)?;
        types.extend(self.in_entities(TopLevel::entity_types)?);
        Ok(types)
    }

    pub(crate) fn has_entities(&mut self) -> Result<bool> {
        Ok(self.entity_count()? + self.proto_entity_count()? > 0)
    }

    /// Whether it has no entity, and no block but air.
    pub(crate) fn is_empty(&mut self) -> Result<bool> {
        let is_air = |name: &String| {
            BlockKind::named(name).is_some_and(|kind| kind.default_state().is_air())
        };
        Ok(self.blocks()?.iter().all(is_air) && !self.has_entities()?)
    }

    /// Opens it for its blocks, after checking all of its records. `None` if it is unfinished.
    pub(crate) fn open(&mut self) -> Result<Option<Chunk>> {
        self.in_entities(TopLevel::verify)?;
        let poi = self.key.in_layer(Layer::Poi);
        if let Some(mut points) = load(self.store, &poi)? {
            points.verify().map_err(|fault| poi.problem(fault))?;
        }
        let pos = self.pos();
        self.in_terrain(|tags| {
            let chunk = Chunk::from_nbt(tags.nbt().to_vec(), pos, None)?;
            chunk.as_ref().map_or(Ok(()), Chunk::verify)?;
            Ok(chunk)
        })
    }

    /// What is wrong with it. A version or a compression that we do not know is no damage.
    pub(crate) fn damage(&mut self) -> Result<Option<Problem>> {
        let problem = match self.open() {
            Err(Error::Chunk(problem @ Problem { fault: Fault::Damaged(_), .. })) => problem,
            other => return readable(other).map(|_| None),
        };
        let record = readable(self.store.read(&problem.key))?.flatten();
        Ok(record.is_none_or(|it| Record::is_scheme(it.scheme())).then_some(problem))
    }

    fn in_terrain<T>(&mut self, read: impl FnOnce(&mut TopLevel) -> Result<T, Fault>) -> Result<T> {
        if self.terrain.is_none() {
            self.terrain = load(self.store, &self.key)?;
        }
        match &mut self.terrain {
            Some(tags) => read(tags).map_err(|fault| self.key.problem(fault)),
            None => Err(self.lacks("record")),
        }
    }

    /// Gives the default if the chunk has no record of entities.
    fn in_entities<T: Default>(
        &mut self,
        read: impl FnOnce(&mut TopLevel) -> Result<T, Fault>,
    ) -> Result<T> {
        let key = self.key.in_layer(Layer::Entities);
        let tags = match &mut self.entities {
            Some(tags) => tags,
            unread => unread.insert(load(self.store, &key)?),
        };
        tags.as_mut().map_or_else(|| Ok(T::default()), read).map_err(|fault| key.problem(fault))
    }

    fn lacks(&self, what: &str) -> Error {
        self.key.problem(Fault::Damaged(format!("it has no {what}")))
    }
}

fn load(store: &Store, key: &Key) -> Result<Option<TopLevel>> {
    let tags = store.read(key)?.map(|record| TopLevel::new(record.inflate()?));
    tags.transpose().map_err(|fault| key.problem(fault))
}
