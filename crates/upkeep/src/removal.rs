//! Removing entities: a search finds where they are, and a pass rewrites only those chunks.

use std::collections::BTreeMap;

use chunkwright_blocks::DataVersion;
use chunkwright_chunk::Chunk;
use chunkwright_chunk::entity::{self, block_of, with_passengers};
use chunkwright_edit::{Canvas, Result, Selection, Transaction};
use chunkwright_geom::Mould;
use chunkwright_nbt::Compound;
use parking_lot::Mutex;

use crate::entities::{Protection, Verdict, id_of};
use crate::find::{Search, holds_entity};

/// The entities that are to be removed, as a search of one dimension found them.
#[derive(Debug)]
pub struct Removal<J> {
    judge: J,
    area: Option<Selection>,
    /// The [anchors](Canvas::entity_anchor) of those entities, or of their vehicles.
    anchors: Selection,
    /// How many were found.
    pub found: u64,
    /// How many were spared, each by the first of its protections.
    pub spared: BTreeMap<Protection, u64>,
    /// The chunks that could not be searched.
    pub warnings: Vec<String>,
}

impl<J: Fn(&Compound, DataVersion) -> Verdict + Sync> Removal<J> {
    /// Finds the entities that `judge` wants removed.
    pub fn plan(search: &Search<'_>, judge: J) -> Result<Self> {
        let totals = Mutex::new((Mould::new(), 0, BTreeMap::new()));
        let warnings = search.scan(|visit| {
            for (version, root) in visit.entities(|_| true)? {
                for entity in with_passengers(&root) {
                    let verdict = judge(entity, version);
                    let (anchors, found, spared) = &mut *totals.lock();
                    match verdict {
                        Verdict::Keep => {}
                        Verdict::Spare(protection) => *spared.entry(protection).or_default() += 1,
                        Verdict::Remove => {
                            anchors.insert(visit.anchor(&root));
                            *found += 1;
                        }
                    }
                }
            }
            Ok(())
        })?;
        let (anchors, found, spared) = totals.into_inner();
        let (area, anchors) = (search.selection().cloned(), Selection::new(anchors));
        Ok(Self { judge, area, anchors, found, spared, warnings })
    }

    /// Removes them as far as the edit may, and counts those by type. Each is judged again, since
    /// the search held no locks.
    pub fn apply(&self, edit: &mut Transaction<'_>) -> Result<BTreeMap<String, u64>> {
        let removed = Mutex::new(BTreeMap::new());
        edit.paint(&self.anchors, |canvas: &mut Canvas<'_>| {
            let chunk = canvas.chunk();
            canvas.replace_entities(|version, root| {
                let is_removed = |it: &Compound| (self.judge)(it, version) == Verdict::Remove;
                let mut going = with_passengers(root);
                going.retain(|it| is_removed(it));
                if going.is_empty() || !holds_entity(self.area.as_ref(), chunk, root) {
                    return None;
                }
                for entity in going {
                    *removed.lock().entry(id_of(entity)).or_default() += 1;
                }
                Some(survivors(root, chunk, &is_removed))
            })
        })?;
        Ok(removed.into_inner())
    }
}

/// What is left of an entity and its passengers. The game places a passenger by its vehicle, so
/// one that is dismounted may have no position of its own in this chunk, and takes the vehicle's.
fn survivors(
    root: &Compound,
    chunk: &Chunk,
    is_removed: &impl Fn(&Compound) -> bool,
) -> Vec<Compound> {
    let mut left = vec![root.clone()];
    entity::remove(&mut left, is_removed);
    for entity in &mut left {
        if block_of(entity).is_none_or(|at| at.chunk() != chunk.pos())
            && let Some(position) = root.get("Pos")
        {
            entity.insert("Pos", position.clone());
        }
    }
    left
}
