//! Leaving [undone edits](crate::history::Covered) out of what a later edit had before it.

use super::Editor;
use crate::Result;
use crate::cassette::{Frame, Frames, load};
use crate::difference::Difference;
use crate::replay::{copy, copy_biomes, identity};
use chunkwright_chunk::{ChunkWriter, Entities, Layer, Record};
use chunkwright_convert::Losses;
use chunkwright_nbt::Compound;
use chunkwright_world::{Key, Progress, Spill, Spool, World};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

impl Editor {
    /// Takes the undone edits that the entry `number` covers out of the first sides of its `frames`,
    /// except those whose numbers pass `is_redone`. Gives the records that this changes. The
    /// cassettes must be pinned.
    pub(crate) fn leave_out_undone(
        &self,
        number: u64,
        frames: &mut Frames,
        is_redone: impl Fn(u64) -> bool,
        progress: &Progress,
    ) -> Result<FxHashSet<Key>> {
        let (mut amended, spool) = (FxHashSet::default(), Spool::new(Spill::Temporary));
        let covered = self.journal.memory().history.covered_by(number);
        for entry in covered.iter().filter(|entry| !is_redone(entry.number)) {
            let undone = self.frames_of(entry)?;
            let amend = |(key, frame): (&Key, &mut Frame)| {
                progress.check()?;
                let is_shared = undone.changes.get(key).is_some_and(|it| it.is_edit(key.layer));
                if !is_shared || !frame.is_edit(key.layer) {
                    return Ok(None);
                }
                let Some(record) = without(&self.world, key, frame, &undone)? else {
                    return Ok(None);
                };
                (frame.before, frame.effect.summed) =
                    (Some(spool.put(&record)?), key.layer == Layer::Terrain);
                Ok(Some(key.clone()))
            };
            let keys: Vec<_> = frames.changes.par_iter_mut().map(amend).collect::<Result<_>>()?;
            amended.extend(keys.into_iter().flatten());
        }
        frames.recount(&self.world, progress).map(|()| amended)
    }
}

/// The first side of `frame` as it would have been without the edit `undone`, wherever the frame
/// covers that. `None` if that is no different.
fn without(world: &World, key: &Key, frame: &Frame, undone: &Frames) -> Result<Option<Record>> {
    let (terrain, problem) = (key.in_layer(Layer::Terrain), |fault| key.problem(fault));
    let height = world.height(&key.dimension)?;
    let own = Frames { changes: [(key.clone(), frame.clone())].into(), ..Frames::default() };
    let (ours, theirs) =
        (Difference::of(&own, &terrain, height)?, Difference::of(undone, &terrain, height)?);
    let lists = |list: &[(_, Compound)], data: &Compound| {
        list.iter().any(|it| identity(&it.1) == identity(data))
    };
    // An entity that the undone edit added, and that this one removed.
    let stays = |data: &Compound| {
        !lists(&theirs.added, data)
            || lists(&theirs.removed, data)
            || !lists(&ours.removed, data)
            || lists(&ours.added, data)
    };
    let record = load(&frame.before)?;
    if key.layer == Layer::Entities {
        let mut entities = Entities::open(None, record.as_ref()).map_err(problem)?;
        let is_changed = !entities.iter().all(|(_, data)| stays(data));
        entities.lists_mut().for_each(|(_, list)| list.retain(stays));
        return Ok(entities.to_record().filter(|_| is_changed));
    }
    let older = world.open_chunk(key, load(&undone.changes[key].before)?.as_ref())?;
    let (Some(before), Some(older), Some(left)) =
        (world.open_chunk(key, record.as_ref())?, older, &theirs.after)
    else {
        return Ok(None);
    };
    let mut writer = ChunkWriter::new(&before);
    let blocks = &(&ours.blocks & &theirs.blocks) - &before.differences(left).map_err(problem)?;
    copy(&older, &blocks, &mut writer, &mut Losses::default()).map_err(problem)?;
    let biomes =
        &(&ours.biomes & &theirs.biomes) - &before.biome_differences(left).unwrap_or_default();
    copy_biomes(&older, &biomes, &mut writer).map_err(problem)?;
    writer.set_inline_entities(before.inline_entities().into_iter().filter(stays).collect());
    Ok(writer.finish().map_err(|cause| key.refusal(cause))?.map(|new| new.record))
}
