//! A clip's entities, which may stand where it has no block, and so have passes of their own.

use super::Row;
use crate::transaction::Reporting;
use crate::{Result, Selection, Transaction};
use chunkwright_clip::Placement;
use chunkwright_clip::entity::make_new;
use chunkwright_geom::{Mould, Shape};
use chunkwright_nbt::Compound;
use chunkwright_world::entity::{block_of, uuid_of};
use rustc_hash::FxHashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How far outside a clip's box one of its entities can be.
const MARGIN: i32 = 4;

impl Transaction<'_> {
    pub(super) fn paste_entities(&mut self, row: &Row) -> Result<()> {
        let (mut places, mut total, reached) = (Mould::new(), 0, AtomicUsize::new(0));
        for copy in row.copies() {
            for_each_entity(&copy, |entity| {
                block_of(entity).into_iter().for_each(|pos| places.insert(pos));
                total += 1;
            })?;
        }
        self.pass(&Selection::new(places), Reporting::Silent, |canvas| {
            let chunk = canvas.chunk().pos();
            for copy in row.copies_in(chunk.bounds(canvas.chunk().height()).grown(MARGIN)) {
                for (version, mut entity) in copy.entities(chunk)? {
                    if block_of(&entity).is_some_and(|pos| canvas.writable().contains(pos)) {
                        make_new(&mut entity);
                        canvas.add_entity(entity, version)?;
                        reached.fetch_add(1, Relaxed);
                    }
                }
            }
            Ok(())
        })?;
        if let missed @ 1.. = total - reached.into_inner() {
            self.warn(format!(
                "entities left out, as they land where nothing can change: {missed}"
            ));
        }
        Ok(())
    }

    /// Removes the entities that a clip was copied from, as far as they are still in its box.
    pub(super) fn remove_entities(&mut self, source: &Placement) -> Result<()> {
        let Some(bounds) = source.bounds() else { return Ok(()) };
        let (mut uuids, removed) = (FxHashSet::default(), AtomicUsize::new(0));
        for_each_entity(source, |entity| uuids.extend(uuid_of(entity)))?;
        self.pass(&bounds.grown(MARGIN).into(), Reporting::Silent, |canvas| {
            let is_copied =
                |entity: &Compound| uuid_of(entity).is_some_and(|it| uuids.contains(&it));
            removed.fetch_add(canvas.remove_entities(is_copied)?, Relaxed);
            Ok(())
        })?;
        if let missed @ 1.. = uuids.len().saturating_sub(removed.into_inner()) {
            self.warn(format!(
                "entities not removed, as they are no longer at the source or may not be changed: {missed}"
            ));
        }
        Ok(())
    }
}

fn for_each_entity(placement: &Placement, mut visit: impl FnMut(&Compound)) -> Result<()> {
    for chunk in placement.entity_chunks()? {
        placement.entities(chunk)?.iter().for_each(|(_, entity)| visit(entity));
    }
    Ok(())
}
