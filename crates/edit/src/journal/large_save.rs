//! Which small saves may be committed ahead of a large one that started before them.
//!
//! During its first step a save has not touched the log, nor changed what any region file shows. So
//! another save can run all four steps meanwhile, if its changes would be the same without the large
//! one's. The log never has more than one uncommitted batch, so recovery knows nothing of this.

use super::memory::Batch;
use crate::cassette::Frames;
use crate::history::{Event, Step};
use crate::{EntityChanges, Error};
use chunkwright_chunk::Layer;
use chunkwright_world::{Changes, Key, RegionKey};
use std::collections::BTreeSet;

/// A save of more records than this is large.
const MAX_SMALL: usize = 128;

/// A large save that is in its first step.
#[derive(Debug)]
pub(super) struct LargeSave {
    /// The number of its last event.
    last_event: u64,
    pub(super) changes: Changes,
    /// The terrain files of the regions in which it changes any layer.
    regions: BTreeSet<RegionKey>,
    /// Those whose histories it changes.
    builders: BTreeSet<String>,
    /// Whether it may add, move or remove an entity.
    changes_entities: bool,
    /// Why a save ahead of it has failed, and that one's frames. Both are then rolled back.
    pub(super) failure: Option<(Error, Frames)>,
}

/// Whether saving these changes takes long.
pub(crate) fn is_large(changes: &Changes) -> bool {
    changes.records.values().flat_map(|records| records.iter()).nth(MAX_SMALL).is_some()
}

impl LargeSave {
    /// `None` if the save is small, or replaces any whole file. A save ahead of it would write the
    /// world's whole files too, as they are in the store's cache. The log commits our own files by
    /// their highest number, so those cannot be saved out of order.
    pub(super) fn of(batch: &Batch, changes: &Changes, last_event: u64) -> Option<Self> {
        let has_own_files = batch.events.iter().any(|it| matches!(it.1, Step::FilesChanged(_)));
        let has_whole_files = !changes.files.is_empty() || !changes.region_files.is_empty();
        let terrain = |file: &RegionKey| RegionKey { layer: Layer::Terrain, ..file.clone() };
        (is_large(changes) && !has_whole_files && !has_own_files).then(|| Self {
            last_event,
            changes: changes.clone(),
            regions: changes.records.keys().map(terrain).collect(),
            builders: builders_of(batch).cloned().collect(),
            changes_entities: may_change_entities(&batch.net),
            failure: None,
        })
    }

    /// Whether `batch` may be saved first, and so holds all unsaved events after the number `since`.
    pub(super) fn may_be_passed_by(&self, batch: &Batch, since: u64) -> bool {
        // The stored light of a chunk depends on its neighbours.
        let is_near = |key: &Key| {
            let mut near = key.neighbours().into_iter().chain([key.in_layer(Layer::Terrain)]);
            near.any(|it| self.regions.contains(&it.file()))
        };
        self.failure.is_none()
            && since >= self.last_event
            && batch.net.whole.is_empty()
            && batch.net.changes.len() <= MAX_SMALL
            && !batch.net.changes.keys().any(is_near)
            && !builders_of(batch).any(|builder| self.builders.contains(builder))
            && !(self.changes_entities && batch.events.iter().any(may_look_for_entities))
    }
}

fn may_change_entities(frames: &Frames) -> bool {
    // Up to 1.16 entities are part of the terrain.
    !frames.whole.is_empty()
        || frames
            .changes
            .iter()
            .any(|(key, it)| key.layer == Layer::Entities || it.effect.otherwise)
}

/// An undo, a redo or a restore brings an entity back only if it is nowhere in the dimension.
fn may_look_for_entities((_, step): &Event) -> bool {
    match step {
        Step::Played { .. } => true,
        Step::Edited(entry) => entry.entities != EntityChanges::default(),
        _ => false,
    }
}

fn builders_of(batch: &Batch) -> impl Iterator<Item = &String> {
    let is_listed =
        |step: &Step| !matches!(step, Step::Unlisted(_) | Step::Logged(_) | Step::Indexed(_));
    let listed = batch.events.iter().filter(move |(_, step)| is_listed(step));
    listed.map(|(builder, _)| builder)
}
