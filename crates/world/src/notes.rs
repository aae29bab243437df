//! Chunkwright's own metadata for a chunk.

use crate::{Key, Result, Store};
use chunkwright_chunk::{Fault, Layer, Record};
use chunkwright_nbt::{Compound, compound};

const VERSION: i32 = 1;

/// The record of a chunk in [`Layer::Notes`], which is `{version, facts}`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// The entries are independent, so an undo can take back one and leave the others.
    pub facts: Compound,
}

impl Notes {
    /// The notes that `store` has on the chunk of `key`.
    pub fn read(store: &Store, key: &Key) -> Result<Self> {
        let key = key.in_layer(Layer::Notes);
        Self::open(store.read(&key)?.as_ref()).map_err(|fault| key.problem(fault))
    }

    /// Reads a record. An absent one holds no facts.
    pub fn open(record: Option<&Record>) -> Result<Self, Fault> {
        let Some(record) = record else { return Ok(Self::default()) };
        let root = Compound::from_bytes(&record.inflate()?)?;
        match (root.int("version"), root.compound("facts")) {
            (Some(version), _) if version > VERSION.into() => Err(Fault::NewerNotes),
            (Some(_), Some(facts)) => Ok(Self { facts: facts.clone() }),
            _ => Err(Fault::damaged("it has no version or no facts")),
        }
    }

    /// Adds facts, in place of any of the same names.
    pub fn add(&mut self, facts: Compound) {
        facts.into_iter().for_each(|(name, fact)| drop(self.facts.insert(name, fact)));
    }

    /// Its record, or `None` if it holds no facts.
    pub fn to_record(&self) -> Option<Record> {
        let root = compound! { "version" => VERSION, "facts" => self.facts.clone() };
        (!self.facts.is_empty()).then(|| Record::deflate(&root.to_bytes()))
    }
}
