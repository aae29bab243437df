//! The entities of one chunk, wherever its version keeps them.
//!
//! Up to 1.16 they are in the terrain record. Later versions give them a record of their own, which
//! is `{DataVersion, Position, Entities}` and absent when there are none. Each of the two records
//! has its own version, and the game loads the entities of both.

use crate::{Chunk, Fault, Layer, Record};
use chunkwright_blocks::DataVersion;
use chunkwright_nbt::{Compound, List, Value, compound};

/// The entities of one chunk.
#[derive(Clone, Debug, PartialEq)]
pub struct Entities {
    /// One for each record that can hold any. New entities go into the last.
    lists: Vec<EntityList>,
    /// The record of the `entities` layer, without its entities.
    root: Compound,
}

#[derive(Clone, Debug, PartialEq)]
struct EntityList {
    layer: Layer,
    version: DataVersion,
    list: Vec<Compound>,
}

impl Entities {
    /// Reads them from a chunk and from its record of the `entities` layer, where those exist.
    pub fn open(chunk: Option<&Chunk>, record: Option<&Record>) -> Result<Self, Fault> {
        let root = match record {
            Some(record) => Some(Compound::from_bytes(&record.inflate()?)?),
            None => chunk.filter(|chunk| !chunk.takes_entities()).map(|chunk| {
                let position = vec![chunk.pos().x, chunk.pos().z];
                compound! { "DataVersion" => chunk.version().0, "Position" => position }
            }),
        };
        let inline = |chunk: &Chunk| EntityList {
            layer: Layer::Terrain,
            version: chunk.version(),
            list: chunk.inline_entities(),
        };
        let mut lists = Vec::from_iter(chunk.map(inline));
        let Some(mut root) = root else { return Ok(Self { lists, root: Compound::new() }) };

        let version = root.int("DataVersion").and_then(|it| it.try_into().ok());
        let version = Fault::check(version.map(DataVersion))?;
        let list = match root.insert("Entities", List::new()) {
            Some(Value::List(mut list)) => list.compounds_mut().map(std::mem::take).collect(),
            Some(_) => return Err(Fault::damaged("its entities are not a list")),
            None => Vec::new(),
        };
        lists.push(EntityList { layer: Layer::Entities, version, list });
        Ok(Self { lists, root })
    }

    /// Each entity with its passengers inside, and the version that it is in.
    pub fn iter(&self) -> impl Iterator<Item = (DataVersion, &Compound)> {
        self.lists.iter().flat_map(|it| it.list.iter().map(|entity| (it.version, entity)))
    }

    /// Those that lie in the record of one layer.
    pub fn in_layer(&self, layer: Layer) -> &[Compound] {
        self.lists.iter().find(|it| it.layer == layer).map_or(&[], |it| &it.list)
    }

    /// The entity list of each record, for changing it.
    pub fn lists_mut(&mut self) -> impl Iterator<Item = (Layer, &mut Vec<Compound>)> {
        self.lists.iter_mut().map(|it| (it.layer, &mut it.list))
    }

    /// The list that new entities go into, and the version that they must have for it.
    pub fn list_for_new(&mut self) -> Option<(DataVersion, &mut Vec<Compound>)> {
        self.lists.last_mut().map(|it| (it.version, &mut it.list))
    }

    /// The record of the `entities` layer, or `None` if it would hold none.
    pub fn to_record(&self) -> Option<Record> {
        let list = Some(self.in_layer(Layer::Entities)).filter(|list| !list.is_empty())?;
        let mut root = self.root.clone();
        root.insert("Entities", List::from_iter(list.iter().cloned()));
        Some(Record::deflate(&root.to_bytes()))
    }
}
