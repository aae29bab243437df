//! Finding and counting the entities that pass a filter.

use std::collections::BTreeMap;

use chunkwright_blocks::DataVersion;
use chunkwright_chunk::entity::{uuid_of, with_passengers};
use chunkwright_edit::Result;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::Compound;
use parking_lot::Mutex;

use super::collector::Collector;
use super::{Matches, Search};
use crate::entities::{EntityFilter, custom_name, id_of};

/// An entity or a passenger.
#[derive(Clone, Debug)]
pub struct FoundEntity {
    /// Its type as it is stored, with the namespace.
    pub id: String,
    /// Its UUID.
    pub uuid: Option<u128>,
    /// Its custom name, without style.
    pub name: Option<String>,
    /// For a passenger, the type of the entity at the bottom of the stack.
    pub vehicle: Option<String>,
    /// The block that a pass must select to change it.
    pub anchor: BlockPos,
    /// All of its tags, with its passengers.
    pub data: Compound,
    /// The version that `data` is in.
    pub version: DataVersion,
}

impl Search<'_> {
    /// Finds the entities and passengers that pass `filter`.
    pub fn entities(&self, filter: &EntityFilter) -> Result<Matches<FoundEntity>> {
        let collector = Collector::new(self);
        let warnings = self.scan(|visit| {
            collector.in_chunk(visit, |batch| {
                for (version, root) in visit.entities(|_| true)? {
                    let stack = with_passengers(&root).into_iter().enumerate();
                    for (index, entity) in stack.filter(|(_, it)| filter.matches(it, version)) {
                        batch.add(visit.position_of(&root), || FoundEntity {
                            id: id_of(entity),
                            uuid: uuid_of(entity),
                            name: custom_name(entity, version),
                            vehicle: (index > 0).then(|| id_of(&root)),
                            anchor: visit.anchor(&root),
                            data: entity.clone(),
                            version,
                        });
                    }
                }
                Ok(())
            })
        })?;
        Ok(collector.finish(warnings))
    }

    /// Counts the entities and passengers that pass `filter` by type. Also returns the warnings.
    pub fn count_entities(
        &self,
        filter: &EntityFilter,
    ) -> Result<(BTreeMap<String, u64>, Vec<String>)> {
        let counts = Mutex::new(BTreeMap::new());
        let warnings = self.scan(|visit| {
            for (version, root) in visit.entities(|_| true)? {
                let stack = with_passengers(&root).into_iter();
                for entity in stack.filter(|it| filter.matches(it, version)) {
                    *counts.lock().entry(id_of(entity)).or_default() += 1;
                }
            }
            Ok(())
        })?;
        Ok((counts.into_inner(), warnings))
    }
}
