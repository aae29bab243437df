//! A clip's entities, which may stand where it has no block, and so have passes of their own.

use super::Row;
use crate::entity_buffer::nearest_block;
use crate::transaction::Reporting;
use crate::{Result, Selection, Transaction};
use chunkwright_chunk::entity::{block_of, uuid_of};
use chunkwright_clip::Placement;
use chunkwright_clip::entity::strip_identity;
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Mould, Shape};
use chunkwright_nbt::Compound;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How far an entity may have left the source of a move, and still be removed.
const MARGIN: i32 = 4;

impl Transaction<'_> {
    /// An entity may land above or below the world, unless the block that it stands in is cut off.
    pub(super) fn paste_entities(&mut self, row: &Row) -> Result<()> {
        let (mut places, mut total, reached) = (Mould::new(), 0, AtomicUsize::new(0));
        let (height, mut copies) = (self.height()?, FxHashMap::<ChunkPos, Vec<_>>::default());
        for copy in row.copies() {
            self.progress().check()?;
            let mut chunks = FxHashSet::default();
            for_each_entity(&copy, |entity| {
                if let Some(pos) = block_of(entity) {
                    places.insert(nearest_block(pos, height));
                    chunks.insert(pos.chunk());
                }
                total += 1;
            })?;
            chunks.into_iter().for_each(|it| copies.entry(it).or_default().push(copy.clone()));
        }
        self.pass(&Selection::new(places), Reporting::Silent, |canvas| {
            let chunk = canvas.chunk();
            for copy in copies.get(&chunk.pos()).into_iter().flatten() {
                let is_cut_off =
                    |pos: BlockPos| !chunk.height().contains(pos.y) && copy.contains(pos);
                for (version, mut entity) in copy.entities(chunk.pos())? {
                    let fits = |pos| canvas.may_change_entity_at(pos) && !is_cut_off(pos);
                    if block_of(&entity).is_some_and(fits) {
                        strip_identity(&mut entity);
                        if copy.clip().provenance().may_be_foreign() {
                            canvas.reset_foreign_times(&mut entity);
                        }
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

    /// Removes the entities that a clip was copied from, as far as they are still in the box around
    /// its blocks and entities.
    pub(super) fn remove_entities(&mut self, source: &Placement) -> Result<()> {
        let Some(mut bounds) = source.extent() else { return Ok(()) };
        let (height, mut uuids, removed) =
            (self.height()?, FxHashSet::default(), AtomicUsize::new(0));
        for_each_entity(source, |entity| {
            uuids.extend(uuid_of(entity));
            if let Some(pos) = block_of(entity).map(|pos| nearest_block(pos, height)) {
                bounds = bounds.union(Bounds::new(pos, pos));
            }
        })?;
        self.pass(&bounds.grown(MARGIN).into(), Reporting::Silent, |canvas| {
            let is_copied =
                |entity: &Compound| uuid_of(entity).is_some_and(|it| uuids.contains(&it));
            removed.fetch_add(canvas.remove_entities(is_copied)?, Relaxed);
            Ok(())
        })?;
        if let missed @ 1.. = source.clip().entities().saturating_sub(removed.into_inner() as u64) {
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
