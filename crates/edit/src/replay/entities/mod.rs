//! Taking back what a play did to entities, which may have wandered since.
//!
//! This comes after the untouched records have gone back whole. It goes by UUID: what the play
//! added is removed wherever it is now, and what the play removed comes back unless it is in the
//! dimension already. Only a search of the whole dimension can tell that, so one is made whenever an
//! entity is to come back or is not where it was.

mod traffic;

pub(crate) use traffic::identity;

use super::{Insistence, Replay};
use crate::cassette::Effect;
use crate::outcome::Tally;
use crate::population::Population;
use crate::recorder::{Recorder, usable};
use crate::synchronizer::{ChunkLocks, Margin};
use crate::{Error, Result};
use chunkwright_chunk::{ChunkWriter, Layer};
use chunkwright_geom::Seed;
use chunkwright_world::{self as world, DimensionId, Key, Progress};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use traffic::{Resident, Traffic, alone, remove, residents};

/// What is still to be done in one chunk.
#[derive(Default)]
struct Errand {
    leaving: FxHashSet<(Layer, u128)>,
    returning: Vec<Resident>,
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
            let traffic = |frames| Traffic::of(frames, dimension, recorder.world);
            let mut played = traffic(self.unfinished.unwrap_or(self.played()))?;
            if self.insistence != Insistence::Spare && self.latest.is_some() {
                let edit = traffic(&self.edit)?;
                played.went.extend(edit.went);
                played.came.extend(edit.came);
            }
            let so_far = traffic(&recorder.frames)?;
            if played.went.is_empty() && played.came.is_empty() && so_far.came.is_empty() {
                so_far.count(&mut tally.entities);
                continue;
            }
            let found = search(dimension, &played, &so_far, recorder, progress)?;
            let errands = plan(played, &so_far, &found, tally);
            if errands.is_empty() {
                so_far.count(&mut tally.entities);
                continue;
            }
            if let Some(locks) = locks {
                locks.take(errands.keys().cloned(), Margin::Light)?;
            }
            for (key, errand) in errands {
                match run(&key, errand, recorder, tally) {
                    Err(Error::World(world::Error::Chunk(problem))) => {
                        tally.unsupported(problem, 0);
                    }
                    done => done?,
                }
            }
            Traffic::of(&recorder.frames, dimension, recorder.world)?.count(&mut tally.entities);
        }
        Ok(())
    }
}

/// The entities in the world that are, or carry, any of those that came or went.
fn search(
    dimension: &DimensionId,
    played: &Traffic,
    so_far: &Traffic,
    recorder: &Recorder<'_>,
    progress: &Progress,
) -> Result<Vec<Resident>> {
    let all = || played.came.iter().chain(&played.went).chain(&so_far.came);
    let wanted = identities(all());
    let look_in = |keys: BTreeSet<Key>| -> Result<Vec<Resident>> {
        progress.expect(keys.len());
        let found = keys.par_iter().map(|key| {
            progress.step()?;
            let mut here = residents(recorder.world, key, recorder.read(key))?;
            here.retain(|resident| resident.members().any(|(id, _)| wanted.contains(&id)));
            Ok(here)
        });
        Ok(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    };
    if played.went.is_empty() && so_far.came.is_empty() {
        let near = look_in(all().map(|resident| resident.key.clone()).collect())?;
        if wanted.is_subset(&identities(near.iter().chain(&so_far.went))) {
            return Ok(near);
        }
    }
    let mut keys = recorder.keys(dimension, Layer::Entities)?;
    // The game never moves an entity from its own layer back into the terrain.
    if all().any(|resident| resident.key.layer == Layer::Terrain) {
        keys.extend(recorder.keys(dimension, Layer::Terrain)?);
    }
    look_in(keys)
}

/// What leaves and what returns, so that each entity ends up in the dimension once or not at all.
fn plan(
    played: Traffic,
    so_far: &Traffic,
    found: &[Resident],
    tally: &mut Tally,
) -> BTreeMap<Key, Errand> {
    let added = identities(played.came.iter());
    let removed: FxHashMap<_, _> = played.went.iter().rev().flat_map(Resident::members).collect();
    let is_back: FxHashSet<_> =
        so_far.came.iter().flat_map(|it| it.members().map(|(id, _)| (&it.key, id))).collect();
    let sightings = found.iter().flat_map(|it| it.members().map(|(id, data)| (&it.key, id, data)));
    let (restored, others): (Vec<_>, Vec<_>) =
        sightings.partition(|&(key, id, _)| is_back.contains(&(key, id)));

    let mut errands = BTreeMap::<Key, Errand>::new();
    let mut dismiss = |key: &Key, id| {
        errands.entry(key.in_layer(Layer::Terrain)).or_default().leaving.insert((key.layer, id));
    };
    let mut present = FxHashSet::default();
    for (key, id, data) in others {
        let is_as_before = || removed.get(&id).is_some_and(|old| alone(old) == alone(data));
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

    for Resident { key, version, data } in played.went {
        let mut missing = vec![data];
        remove(&mut missing, &|member| present.contains(&identity(member)));
        for data in missing {
            let resident = Resident { key: key.clone(), version, data };
            present.extend(resident.members().map(|(id, _)| id));
            errands.entry(key.in_layer(Layer::Terrain)).or_default().returning.push(resident);
        }
    }
    errands
}

fn run(key: &Key, errand: Errand, recorder: &mut Recorder<'_>, tally: &mut Tally) -> Result<()> {
    let record = usable(recorder.read(key))?;
    let chunk = usable(recorder.world.open_chunk(key, record.as_ref()))?;
    let mut population = Population::read(recorder, key, chunk.as_ref())?;
    for (layer, list) in population.entities.lists_mut() {
        remove(list, &|data| errand.leaving.contains(&(layer, identity(data))));
    }
    if population.entities.entrance().is_none() {
        let text = "entities not restored, as their chunk is gone or damaged";
        tally.note(text.into(), errand.returning.len() as u64);
    }
    for Resident { data, version, .. } in errand.returning {
        population.add(data, version, Seed(0), &mut tally.losses);
    }

    let mut frames = Vec::from_iter(population.frame(recorder).transpose()?);
    if let Some(chunk) = &chunk {
        let mut writer = ChunkWriter::new(chunk);
        writer.set_inline_entities(population.inline());
        if let Some(new) = writer.finish().map_err(|cause| key.refusal(cause))? {
            let effect = Effect::of_rewritten(&new, key.chunk);
            frames.push(recorder.frame(key, record.as_ref(), Some(&new.record), effect)?);
        }
    }
    tally.usable += 1;
    recorder.push(frames);
    Ok(())
}

fn identities<'a>(residents: impl Iterator<Item = &'a Resident>) -> FxHashSet<u128> {
    residents.flat_map(Resident::members).map(|(id, _)| id).collect()
}
