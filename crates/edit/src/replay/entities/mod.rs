//! Taking back what a play did to entities, which may have moved since.
//!
//! This runs after the unchanged records have been restored whole. It matches entities by UUID:
//! what the play added is removed wherever it is now, and what the play removed comes back unless
//! it is in the dimension already. Only a search of the whole dimension can tell that, so one is
//! made whenever an entity is to come back or is not where it was.

mod entity_diff;

pub use entity_diff::identity;

use super::{ConflictPolicy, Replay};
use crate::cassette::Effect;
use crate::entity_buffer::EntityBuffer;
use crate::outcome::Tally;
use crate::recorder::{Recorder, usable};
use crate::synchronizer::{ChunkLocks, Margin};
use crate::{Error, Result};
use chunkwright_chunk::entity::remove;
use chunkwright_chunk::{ChunkWriter, Layer};
use chunkwright_geom::Seed;
use chunkwright_world::{self as world, DimensionId, Key, Progress};
use entity_diff::{EntityDiff, StoredEntity, stored_entities, without_passengers};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// What is still to be done in one chunk.
#[derive(Default)]
struct EntityMoves {
    leaving: FxHashSet<(Layer, u128)>,
    returning: Vec<StoredEntity>,
}

impl Replay<'_> {
    pub(super) fn settle_entities(
        &self,
        recorder: &mut Recorder<'_>,
        locks: Option<&ChunkLocks<'_>>,
        progress: &Progress,
        tally: &mut Tally,
    ) -> Result<()> {
        let keys = self.edit.changes.keys().chain(self.played().changes.keys());
        for dimension in keys.map(|key| &key.dimension).collect::<BTreeSet<_>>() {
            let entity_diff = |frames| EntityDiff::of(frames, dimension, recorder.world);
            let mut played = entity_diff(self.unfinished.unwrap_or(self.played()))?;
            if self.policy != ConflictPolicy::Spare && self.latest.is_some() {
                let edit = entity_diff(&self.edit)?;
                played.removed.extend(edit.removed);
                played.added.extend(edit.added);
            }
            let so_far = entity_diff(&recorder.frames)?;
            if played.removed.is_empty() && played.added.is_empty() && so_far.added.is_empty() {
                so_far.count(&mut tally.entities);
                continue;
            }
            let found = search(dimension, &played, &so_far, recorder, progress)?;
            let moves_by_chunk = plan(played, &so_far, &found, tally);
            if moves_by_chunk.is_empty() {
                so_far.count(&mut tally.entities);
                continue;
            }
            if let Some(locks) = locks {
                locks.take(moves_by_chunk.keys().cloned(), Margin::Light)?;
            }
            for (key, moves) in moves_by_chunk {
                match run(&key, moves, recorder, tally) {
                    Err(Error::World(world::Error::Chunk(problem))) => {
                        tally.unsupported(problem, 0);
                    }
                    done => done?,
                }
            }
            EntityDiff::of(&recorder.frames, dimension, recorder.world)?.count(&mut tally.entities);
        }
        Ok(())
    }
}

/// The entities in the world that are, or carry, any of those that were added or removed.
fn search(
    dimension: &DimensionId,
    played: &EntityDiff,
    so_far: &EntityDiff,
    recorder: &Recorder<'_>,
    progress: &Progress,
) -> Result<Vec<StoredEntity>> {
    let all = || played.added.iter().chain(&played.removed).chain(&so_far.added);
    let wanted = identities(all());
    let look_in = |keys: BTreeSet<Key>| -> Result<Vec<StoredEntity>> {
        progress.expect(keys.len());
        let found = keys.par_iter().map(|key| {
            progress.step()?;
            let mut here = stored_entities(recorder.world, key, recorder.read(key))?;
            here.retain(|stored| stored.members().any(|(id, _)| wanted.contains(&id)));
            Ok(here)
        });
        Ok(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    };
    if played.removed.is_empty() && so_far.added.is_empty() {
        let near = look_in(all().map(|stored| stored.key.clone()).collect())?;
        if wanted.is_subset(&identities(near.iter().chain(&so_far.removed))) {
            return Ok(near);
        }
    }
    let mut keys = recorder.keys(dimension, Layer::Entities)?;
    // The game never moves an entity from its own layer back into the terrain.
    if all().any(|stored| stored.key.layer == Layer::Terrain) {
        keys.extend(recorder.keys(dimension, Layer::Terrain)?);
    }
    look_in(keys)
}

/// Chooses the entities to remove and to add, so that each entity ends up in the dimension once or
/// not at all.
fn plan(
    played: EntityDiff,
    so_far: &EntityDiff,
    found: &[StoredEntity],
    tally: &mut Tally,
) -> BTreeMap<Key, EntityMoves> {
    let added = identities(played.added.iter());
    let removed: FxHashMap<_, _> =
        played.removed.iter().rev().flat_map(StoredEntity::members).collect();
    let is_back: FxHashSet<_> =
        so_far.added.iter().flat_map(|it| it.members().map(|(id, _)| (&it.key, id))).collect();
    let sightings = found.iter().flat_map(|it| it.members().map(|(id, data)| (&it.key, id, data)));
    let (restored, others): (Vec<_>, Vec<_>) =
        sightings.partition(|&(key, id, _)| is_back.contains(&(key, id)));

    let mut moves_by_chunk = BTreeMap::<Key, EntityMoves>::new();
    let mut dismiss = |key: &Key, id| {
        moves_by_chunk
            .entry(key.in_layer(Layer::Terrain))
            .or_default()
            .leaving
            .insert((key.layer, id));
    };
    let mut present = FxHashSet::default();
    for (key, id, data) in others {
        let is_as_before = || {
            removed.get(&id).is_some_and(|old| without_passengers(old) == without_passengers(data))
        };
        if added.contains(&id) && !is_as_before() {
            dismiss(key, id);
        } else {
            present.insert(id);
        }
    }
    let kept = removed.keys().filter(|id| present.contains(id)).count();
    tally.note("entities not restored, as they are in the world already".into(), kept as u64);
    for (key, id, _) in restored {
        if present.contains(&id) || added.contains(&id) && !removed.contains_key(&id) {
            dismiss(key, id);
        }
    }
    present.extend(is_back.iter().map(|(_, id)| id));

    for StoredEntity { key, version, data } in played.removed {
        let mut missing = vec![data];
        remove(&mut missing, &|member| present.contains(&identity(member)));
        for data in missing {
            let stored = StoredEntity { key: key.clone(), version, data };
            present.extend(stored.members().map(|(id, _)| id));
            moves_by_chunk.entry(key.in_layer(Layer::Terrain)).or_default().returning.push(stored);
        }
    }
    moves_by_chunk
}

fn run(
    key: &Key,
    moves: EntityMoves,
    recorder: &mut Recorder<'_>,
    tally: &mut Tally,
) -> Result<()> {
    let record = usable(recorder.read(key))?;
    let chunk = usable(recorder.world.open_chunk(key, record.as_ref()))?;
    let mut entity_buffer = EntityBuffer::read(recorder, key, chunk.as_ref())?;
    for (layer, list) in entity_buffer.entities.lists_mut() {
        remove(list, &|data| moves.leaving.contains(&(layer, identity(data))));
    }
    if entity_buffer.entities.list_for_new().is_none() {
        let text = "entities not restored, as their chunk is gone or damaged";
        tally.note(text.into(), moves.returning.len() as u64);
    }
    for StoredEntity { data, version, .. } in moves.returning {
        entity_buffer.add(data, version, Seed(0), &mut tally.losses);
    }

    let mut frames = Vec::from_iter(entity_buffer.frame(recorder).transpose()?);
    if let Some(chunk) = &chunk {
        let mut writer = ChunkWriter::new(chunk);
        writer.set_inline_entities(entity_buffer.inline());
        if let Some(new) = writer.finish().map_err(|cause| key.refusal(cause))? {
            let effect = Effect::of_rewritten(&new, key.chunk);
            frames.push(recorder.frame(key, record.as_ref(), Some(&new.record), effect)?);
        }
    }
    tally.usable += 1;
    recorder.push(frames);
    Ok(())
}

fn identities<'a>(stored_entities: impl Iterator<Item = &'a StoredEntity>) -> FxHashSet<u128> {
    stored_entities.flat_map(StoredEntity::members).map(|(id, _)| id).collect()
}
